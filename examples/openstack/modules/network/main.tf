# A network with a route to the outside.

terraform {
  required_providers {
    openstack = {
      source = "terraform-provider-openstack/openstack"
    }
  }
}

variable "name" {
  type    = string
  default = "workloads"
}

variable "external_network" {
  type = string
}

data "openstack_networking_network_v2" "external" {
  name = var.external_network
}

resource "openstack_networking_network_v2" "this" {
  name = var.name
}

resource "openstack_networking_subnet_v2" "this" {
  network_id = openstack_networking_network_v2.this.id
  cidr       = "10.8.0.0/20"
}

resource "openstack_networking_router_v2" "this" {
  name                = var.name
  external_network_id = data.openstack_networking_network_v2.external.id
}

resource "openstack_networking_router_interface_v2" "this" {
  router_id = openstack_networking_router_v2.this.id
  subnet_id = openstack_networking_subnet_v2.this.id
}

output "id" {
  value = openstack_networking_network_v2.this.id
}

output "project_id" {
  value = openstack_networking_network_v2.this.tenant_id
}

output "subnet_id" {
  value = openstack_networking_subnet_v2.this.id
}
