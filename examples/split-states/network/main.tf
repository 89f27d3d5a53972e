# The first of three states, and the last to be destroyed. It needs no hook: by then its VPC is free.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
  }
}

variable "region" {
  description = "The AWS region."
  type        = string
  default     = "us-east-1"
}

locals {
  cluster_name = "demo"
}

provider "aws" {
  region = var.region
}

module "network" {
  source = "../../aws-eks/modules/network"

  cluster_name = local.cluster_name
  zones        = ["${var.region}a", "${var.region}b"]
}

output "cluster_name" {
  value = local.cluster_name
}

output "region" {
  value = var.region
}

output "vpc_id" {
  value = module.network.vpc_id
}

output "vpc_arn" {
  value = module.network.vpc_arn
}

output "subnet_ids" {
  value = module.network.subnet_ids
}
