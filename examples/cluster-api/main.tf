# The management cluster of a Cluster API project, as Sovereign Cloud Stack lays it out. Cluster API, not Terraform,
# makes the workload clusters beside it. docs/cluster-api.md removes them one by one, and then destroys this.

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

variable "prefix" {
  description = "The start of every name."
  type        = string
  default     = "capi"
}

variable "external_network" {
  description = "The name of the network that has the floating IPs."
  type        = string
  default     = "public"
}

variable "context" {
  description = "The management cluster's context in your kubeconfig."
  type        = string
  default     = "management"
}

provider "openstack" {
  cloud = var.os_cloud
}

module "network" {
  source = "../openstack/modules/network"

  name             = "${var.prefix}-net"
  external_network = var.external_network
}

module "cluster" {
  source = "../openstack/modules/cluster"

  name       = "${var.prefix}-management"
  network_id = module.network.id
  subnet_id  = module.network.subnet_id
}

# The management cluster's controllers log in with this, so it has to outlast the drain.
resource "openstack_identity_application_credential_v3" "management" {
  name = "${var.prefix}-appcred"
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source = "../../packages/terraform/module"

  os_cloud = var.os_cloud
  account  = module.network.project_id
  context  = var.context
  data     = "delete"

  # Every cluster's controllers have this name. The network says which cluster is meant.
  cluster_name = "kubernetes"
  network_id   = module.network.id

  cluster = [module.cluster, openstack_identity_application_credential_v3.management]
  network = module.network
}

output "network_id" {
  value = module.network.id
}

output "subnet_id" {
  value = module.network.subnet_id
}
