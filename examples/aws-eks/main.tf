# An EKS cluster whose `terraform destroy` also removes what its controllers made.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

variable "name" {
  description = "The cluster's name."
  type        = string
  default     = "demo"
}

variable "region" {
  description = "The AWS region."
  type        = string
  default     = "us-east-1"
}

provider "aws" {
  region = var.region
}

module "network" {
  source = "./modules/network"

  cluster_name = var.name
  zones        = ["${var.region}a", "${var.region}b"]
}

module "cluster" {
  source = "./modules/cluster"

  name       = var.name
  vpc_id     = module.network.vpc_id
  subnet_ids = module.network.subnet_ids
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source = "../../packages/terraform/module"

  cluster_name = var.name # Not module.cluster's output: the sweep runs beside the cluster's deletion.

  # Whole modules, so that no node and no route goes before the drain has ended.
  # The network's output vpc_arn gives the account, the region and the VPC.
  cluster = module.cluster
  network = module.network
}

output "vpc_id" {
  value = module.network.vpc_id
}

output "subnet_ids" {
  value = module.network.subnet_ids
}

output "node_security_group_id" {
  value = module.cluster.node_security_group_id
}
