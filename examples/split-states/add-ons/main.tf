# The third state, and the first to be destroyed. Its destroy drains the cluster, while the controllers still run.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = ">= 5.0"
    }
    kubernetes = {
      source  = "hashicorp/kubernetes"
      version = ">= 2.20"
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

data "aws_eks_cluster" "this" {
  name = local.network.cluster_name
}

data "aws_eks_cluster_auth" "this" {
  name = local.network.cluster_name
}

provider "kubernetes" {
  host                   = data.aws_eks_cluster.this.endpoint
  cluster_ca_certificate = base64decode(data.aws_eks_cluster.this.certificate_authority[0].data)
  token                  = data.aws_eks_cluster_auth.this.token
}

resource "kubernetes_service_v1" "ingress" {
  wait_for_load_balancer = false

  metadata {
    name = "ingress"
  }

  spec {
    type = "LoadBalancer"

    port {
      port = 443
    }
  }
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source = "../../../packages/terraform/module"

  stages       = ["drain"]
  other_states = ["../network", "../cluster"]
  cluster_name = local.network.cluster_name
  cluster      = [kubernetes_service_v1.ingress] # And the Helm releases of your controllers.
  network      = local.network
}
