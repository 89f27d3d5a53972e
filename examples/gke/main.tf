# A GKE cluster whose `terraform destroy` also removes what its controllers made.

terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 5.0"
    }
  }
}

variable "project" {
  description = "The Google Cloud project."
  type        = string
}

variable "name" {
  description = "The cluster's name."
  type        = string
  default     = "demo"
}

provider "google" {
  project = var.project
  region  = "us-central1"
}

resource "google_compute_network" "this" {
  name                    = var.name
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "this" {
  name          = var.name
  network       = google_compute_network.this.id
  ip_cidr_range = "10.0.0.0/20"
}

resource "google_container_cluster" "this" {
  name                = var.name
  location            = "us-central1-a"
  network             = google_compute_network.this.id
  subnetwork          = google_compute_subnetwork.this.id
  initial_node_count  = 1
  deletion_protection = false
}

module "unmoor" {
  # In your own stack, run `unmoor init` and write "./modules/unmoor".
  source = "../../packages/terraform/module"

  cluster_name = var.name
  cluster      = google_container_cluster.this # With its node pools, if it has any.

  # The network's ID gives the project.
  network = [google_compute_network.this, google_compute_subnetwork.this]
}
