# Warnings at plan time. Terraform 1.4 has no check blocks: there, delete this file.

terraform {
  required_version = ">= 1.5"
}

locals {
  # A name stands in the cluster's attributes as a whole value, or at the end of an ARN or of a tag's key.
  is_named_in_cluster = anytrue(flatten([
    for name in concat([var.cluster_name], var.cluster_aliases) :
    [for start in ["\"", "/"] : strcontains(jsonencode(var.cluster), "${start}${name}\"")]
  ]))
}

# Where the stack does not show the name, the cloud is asked for it.
data "external" "name" {
  program    = ["unmoor", "hook", "check"]
  query      = { name = jsonencode(local.is_named_in_cluster ? null : local.sweep_flags) }
  depends_on = [data.external.hook]
}

check "settings" {
  assert {
    condition     = data.external.settings.result.warning == ""
    error_message = "unmoor's hook would stop a destroy: ${data.external.settings.result.warning}"
  }
}

check "cluster_name" {
  assert {
    condition     = data.external.name.result.warning == ""
    error_message = data.external.name.result.warning
  }
}
