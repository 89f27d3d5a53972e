# One network for several workload clusters, each with a hook of its own.

terraform {
  required_providers {
    openstack = {
      source  = "terraform-provider-openstack/openstack"
      version = ">= 1.31"
    }
  }
}

variable "os_cloud" {
  description = "The cloud in clouds.yaml."
  type        = string
}

variable "external_network" {
  description = "The name of the network that has the floating IPs."
  type        = string
  default     = "public"
}

variable "clusters" {
  description = "The workload clusters by name. One without a kubeconfig context is swept, but not drained first."
  type        = map(object({ context = optional(string) }))
  default     = { blue = { context = "blue" }, green = { context = "green" } }
}

provider "openstack" {
  cloud = var.os_cloud
}

module "network" {
  source = "./modules/network"

  external_network = var.external_network
}

module "cluster" {
  source   = "./modules/cluster"
  for_each = var.clusters

  name       = each.key
  network_id = module.network.id
  subnet_id  = module.network.subnet_id
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source   = "../../packages/terraform/module"
  for_each = var.clusters

  os_cloud     = var.os_cloud
  account      = module.network.project_id
  cluster_name = each.key
  context      = each.value.context
  network_id   = module.network.id

  cluster = module.cluster[each.key]
  network = module.network
}

output "network_id" {
  value = module.network.id
}

output "subnet_id" {
  value = module.network.subnet_id
}

output "node_addresses" {
  value = { for name, cluster in module.cluster : name => cluster.node_address }
}
