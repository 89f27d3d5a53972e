# A destroy runs the drain; then the sweep, beside the cluster's deletion; then the network's deletion.
#
# Nothing here may replace or remove either resource, which would run its provisioner: no triggers_replace, no count,
# no new names. A changed input is an update in place.

# Where the cluster is. Never taken from var.cluster: the sweep would depend on it, and could not run beside its deletion.
locals {
  vpc = try(
    regex("^arn:[^:]+:ec2:(?P<region>[^:]+):(?P<account>[0-9]+):vpc/(?P<id>.+)$", try(var.network.vpc_arn, var.network.arn)),
    { region = null, account = null, id = null },
  )

  network_id = var.network_id != null ? var.network_id : local.vpc.id
  account    = var.account != null ? var.account : local.vpc.account
  region     = var.region != null ? var.region : local.vpc.region
  cloud      = var.cloud != null ? var.cloud : can(regex("^vpc-", local.network_id)) ? "aws" : "openstack"
}

locals {
  sweep_flags = {
    "provider"           = local.cloud
    "account"            = local.account
    "region"             = local.region
    "profile"            = var.profile
    "role-arn"           = var.role_arn
    "os-cloud"           = var.os_cloud
    "cluster"            = var.cluster_name
    "cluster-alias"      = var.cluster_aliases
    "network"            = local.network_id
    "data"               = var.data
    "keep"               = var.keep
    "dns-owner"          = var.dns_owners
    "disable-protection" = var.disable_protection
    "max-deletions"      = var.max_deletions
    "grace"              = var.grace
    "timeout"            = var.timeout
  }

  drain_flags = merge(local.sweep_flags, {
    "eks"           = coalesce(var.eks, local.cloud == "aws" && var.context == null)
    "context"       = var.context
    "kubeconfig"    = var.kubeconfig
    "trust-context" = var.trust_context
  })

  # Each EKS cluster in var.cluster, as REGION:ACCOUNT:cluster/NAME.
  eks_clusters = flatten([
    for each in flatten([var.cluster]) :
    try(regex("^arn:[^:]+:eks:([^:]+:[0-9]+:cluster/.+)$", try(each.cluster_arn, each.arn)), [])
  ])

  # The cluster may use these until it is gone, so only the sweep takes them.
  named_flags = {
    "app-credential" = var.app_credentials
    "ec2-credential" = var.ec2_credentials
    "container"      = var.containers
  }
}

# Fails every plan on a machine without unmoor-hook, so that nobody finds out in the middle of a destroy.
data "external" "hook" {
  program = ["unmoor-hook", "check"]
  query   = { version = "1" }
}

resource "terraform_data" "sweep" {
  input      = { flags = merge(local.sweep_flags, local.named_flags) }
  depends_on = [var.network]

  # With an interpreter no shell is involved: this runs `unmoor-hook sweep`.
  provisioner "local-exec" {
    when        = destroy
    interpreter = ["unmoor-hook"]
    command     = "sweep"
    environment = { UNMOOR_FLAGS = jsonencode(self.input.flags) }
  }

  lifecycle {
    precondition {
      condition     = local.network_id != null && local.account != null
      error_message = "Set network_id and account, or pass as network a module that has the output vpc_arn."
    }
    precondition {
      condition     = local.cloud == "aws" || (var.profile == null && var.role_arn == null && length(var.dns_owners) == 0)
      error_message = "profile, role_arn and dns_owners apply only where cloud is \"aws\"."
    }
    precondition {
      condition     = local.cloud == "openstack" || (var.os_cloud == null && length(concat(var.app_credentials, var.ec2_credentials, var.containers)) == 0)
      error_message = "os_cloud, app_credentials, ec2_credentials and containers apply only where cloud is \"openstack\"."
    }
    precondition {
      condition     = local.cloud != "aws" || local.region != null
      error_message = "Set region: the shell that runs the destroy may have another one than Terraform's provider."
    }
  }
}

resource "terraform_data" "drain" {
  input      = { flags = local.drain_flags }
  depends_on = [var.cluster, terraform_data.sweep]

  provisioner "local-exec" {
    when        = destroy
    interpreter = ["unmoor-hook"]
    command     = "drain"
    environment = { UNMOOR_FLAGS = jsonencode(self.input.flags) }
  }

  lifecycle {
    precondition {
      condition     = length(local.eks_clusters) == 0 || contains(local.eks_clusters, try("${local.region}:${local.account}:cluster/${var.cluster_name}", ""))
      error_message = "The EKS cluster in cluster has another name, account or region than the hook would use. Check cluster_name; if the VPC is another account's, set account."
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
