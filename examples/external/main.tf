# Two uses of `unmoor external`, which only reads.

terraform {
  required_version = ">= 1.5"

  required_providers {
    external = {
      source  = "hashicorp/external"
      version = ">= 2.3"
    }
  }
}

variable "cluster_name" {
  description = "The EKS cluster. It need not exist yet."
  type        = string
}

variable "retired_cluster_name" {
  description = "The cluster that it takes over from."
  type        = string
}

variable "account" {
  description = "The AWS account. unmoor logs in as the shell does, which may be another account than the provider's."
  type        = string
}

variable "region" {
  description = "The AWS region."
  type        = string
  default     = "us-east-1"
}

# A warning on every plan while the cluster has orphans.
check "no_orphans" {
  data "external" "orphans" {
    program = ["unmoor", "external"]
    query   = { cluster = var.cluster_name, account = var.account, region = var.region, eks = true }
  }

  assert {
    condition     = data.external.orphans.result.count == "0"
    error_message = "Orphans of ${var.cluster_name}: ${join(", ", jsondecode(data.external.orphans.result.ids))}"
  }
}

# An error that stops the apply while a retired cluster still has resources.
data "external" "retired" {
  program = ["unmoor", "external"]
  query   = { provider = "aws", cluster = var.retired_cluster_name, account = var.account, region = var.region }
}

resource "terraform_data" "handover" {
  input = var.cluster_name

  lifecycle {
    precondition {
      condition     = data.external.retired.result.count == "0"
      error_message = "Run `unmoor sweep --cluster ${var.retired_cluster_name}` first. It left: ${data.external.retired.result.ids}"
    }
  }
}
