# The second state. Its destroy sweeps, beside the cluster's deletion.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

data "terraform_remote_state" "network" {
  backend = "local"
  config  = { path = "../network/terraform.tfstate" }
}

locals {
  network = data.terraform_remote_state.network.outputs
}

provider "aws" {
  region = local.network.region
}

module "cluster" {
  source = "../../aws-eks/modules/cluster"

  name       = local.network.cluster_name
  vpc_id     = local.network.vpc_id
  subnet_ids = local.network.subnet_ids
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source = "../../../packages/terraform/module"

  stages       = ["sweep"]
  other_states = ["../network"]
  cluster_name = local.network.cluster_name
  cluster      = module.cluster
  network      = local.network # It has vpc_arn.
}
