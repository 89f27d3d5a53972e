# A destroy runs the drain; then the sweep, beside the cluster's deletion; then the network's deletion.
#
# Nothing here may replace or remove either resource, which would run its provisioner: no triggers_replace, no count,
# no new names. A changed input is an update in place.

# Where the cluster is. Never taken from var.cluster: the sweep would depend on it, and could not run beside its deletion.
locals {
  vpcs = distinct(flatten([
    for each in flatten([var.network]) :
    try([regex("^arn:[^:]+:ec2:(?P<region>[^:]+):(?P<account>[0-9]+):vpc/(?P<id>.+)$", try(each.vpc_arn, each.arn))], [])
  ]))
  vpc = length(local.vpcs) == 1 ? local.vpcs[0] : { region = null, account = null, id = null }

  google_networks = distinct(flatten([
    for each in flatten([var.network]) :
    [for id in [try(each.id, ""), try(each.network_id, "")] : id if can(regex("^projects/[^/]+/global/networks/[^/]+$", id))]
  ]))
  google_network = length(local.google_networks) == 1 ? local.google_networks[0] : null

  network_id      = var.network_id != null ? var.network_id : local.vpc.id != null ? local.vpc.id : local.google_network
  network_project = try(regex("projects/([^/]+)/global/networks/", local.network_id)[0], null)

  account = var.account != null ? var.account : local.vpc.account != null ? local.vpc.account : local.network_project
  region  = var.region != null ? var.region : local.vpc.region
  cloud   = var.cloud != null ? var.cloud : can(regex("^vpc-", local.network_id)) ? "aws" : local.network_project != null ? "gcp" : "openstack"
}

locals {
  shared_flags = merge(local.shared_options, {
    "provider" = local.cloud
    "account"  = local.account
    "region"   = local.region
    "cluster"  = var.cluster_name
    "network"  = local.network_id
    "stages"   = var.stages

    "project"      = local.cloud == "gcp" ? local.account : null
    "host-project" = local.network_project != local.account ? local.network_project : null

    # The sweep only reads whether the cluster is left frozen.
    "eks"        = coalesce(var.eks, local.cloud == "aws" && var.context == null)
    "gke"        = coalesce(var.gke, local.cloud == "gcp" && var.context == null)
    "kubeconfig" = var.kubeconfig
  })

  drain_flags = merge(local.shared_flags, local.drain_options)
  sweep_flags = merge(local.shared_flags, local.sweep_options)

  # Each EKS cluster in var.cluster, as REGION:ACCOUNT:cluster/NAME.
  eks_clusters = flatten([
    for each in flatten([var.cluster]) :
    try(regex("^arn:[^:]+:eks:([^:]+:[0-9]+:cluster/.+)$", try(each.cluster_arn, each.arn)), [])
  ])

  gke_clusters = flatten([
    for each in flatten([var.cluster]) :
    try([regex("^projects/(?P<project>[^/]+)/locations/(?P<location>[^/]+)/clusters/(?P<name>[^/]+)$", try(each.cluster_id, each.id))], [])
  ])
  # Another location may have a cluster of the same name, which the drain must never take for this one.
  gke_location = try(one(distinct([for each in local.gke_clusters : each.location if each.project == local.account && each.name == var.cluster_name])), null)
}

# Fails every plan on a machine without unmoor, so that nobody finds out in the middle of a destroy.
# Terraform's error quotes the line of `program`, so its comment is the message.
data "external" "hook" {
  program = ["unmoor", "hook", "check"] # Install unmoor 0.2.0 or later on this machine: put the one file "unmoor" on the PATH.
  query   = { version = "3" }
}

# Tries the hook's login, and fails the plan of a destroy whose applied settings would take more than these.
data "external" "settings" {
  program    = ["unmoor", "hook", "check"]
  query      = { drain = jsonencode(local.drain_flags), sweep = jsonencode(local.sweep_flags) }
  depends_on = [data.external.hook]
}

resource "terraform_data" "sweep" {
  input      = { flags = local.sweep_flags }
  depends_on = [var.network]

  # With an interpreter no shell is involved: this runs `unmoor hook sweep`.
  provisioner "local-exec" {
    when        = destroy
    interpreter = ["unmoor", "hook"]
    command     = "sweep"
    environment = { UNMOOR_FLAGS = jsonencode(self.input.flags) }
  }

  lifecycle {
    precondition {
      condition     = local.network_id != null && local.account != null
      error_message = "Set network_id and account, or pass as network one VPC, or one module that has the output vpc_arn or, on Google Cloud, network_id."
    }
    precondition {
      condition     = local.fits_cloud
      error_message = local.fits_cloud_message
    }
    precondition {
      condition     = local.cloud != "aws" || local.region != null
      error_message = "Set region: the shell that runs the destroy may have another one than Terraform's provider."
    }
  }
}

resource "terraform_data" "drain" {
  input      = { flags = merge(local.drain_flags, { region = local.region != null ? local.region : local.gke_location }) }
  depends_on = [var.cluster, terraform_data.sweep]

  provisioner "local-exec" {
    when        = destroy
    interpreter = ["unmoor", "hook"]
    command     = "drain"
    environment = { UNMOOR_FLAGS = jsonencode(self.input.flags) }
  }

  lifecycle {
    precondition {
      condition     = length(local.eks_clusters) == 0 || contains(local.eks_clusters, try("${local.region}:${local.account}:cluster/${var.cluster_name}", ""))
      error_message = "The EKS cluster in cluster has another name, account or region than the hook would use. Check cluster_name; if the VPC is another account's, set account."
    }
    precondition {
      condition     = length(local.gke_clusters) == 0 || local.gke_location != null
      error_message = "The GKE cluster in cluster has another name or project than the hook would use. Check cluster_name; in a Shared VPC, set account."
    }
    precondition {
      condition     = var.gke != true || (local.cloud == "gcp" && var.context == null)
      error_message = "gke needs cloud = \"gcp\", and no context."
    }
    precondition {
      condition     = var.eks != true || (local.cloud == "aws" && var.context == null)
      error_message = "eks needs cloud = \"aws\", and no context."
    }
    precondition {
      condition     = var.kubeconfig == null || var.context != null
      error_message = "kubeconfig needs context: the current context is never used."
    }
  }
}
