# Generated from the table of options in packages/library/src/option-table.ts. Do not edit.
# To write it again: npx vitest run packages/library/src/module-variables --update

variable "profile" {
  description = "AWS: the profile to log in with."
  type        = string
  default     = null

  validation {
    condition     = var.profile == null || can(regex("\\S", var.profile))
    error_message = "profile must not be empty."
  }
}

variable "role_arn" {
  description = "AWS: a role to assume, usually the one that Terraform's provider assumes."
  type        = string
  default     = null

  validation {
    condition     = var.role_arn == null || can(regex("^arn:[a-z-]+:iam::[0-9]{12}:role/.", var.role_arn))
    error_message = "role_arn must be the ARN of an IAM role."
  }
}

variable "os_cloud" {
  description = "OpenStack: the cloud in clouds.yaml."
  type        = string
  default     = null

  validation {
    condition     = var.os_cloud == null || can(regex("\\S", var.os_cloud))
    error_message = "os_cloud must not be empty."
  }
}

variable "impersonate_service_account" {
  description = "Google Cloud: a service account to act as, usually the one that Terraform's provider acts as."
  type        = string
  default     = null

  validation {
    condition     = var.impersonate_service_account == null || can(regex("\\S", var.impersonate_service_account))
    error_message = "impersonate_service_account must not be empty."
  }
}

variable "context" {
  description = "The kubeconfig context of the cluster."
  type        = string
  default     = null

  validation {
    condition     = var.context == null || can(regex("\\S", var.context))
    error_message = "context must not be empty."
  }
}

variable "trust_context" {
  description = "Drain without proof that the context is the named cluster."
  type        = bool
  default     = false
  nullable    = false
}

variable "cluster_aliases" {
  description = "Other names that the cluster's controllers were given."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.cluster_aliases : can(regex("\\S", each))])
    error_message = "cluster_aliases must not have an empty entry."
  }
}

variable "assume_dead" {
  description = "The sweep takes the cluster for dead if nothing shows whether it is alive."
  type        = bool
  default     = false
  nullable    = false
}

variable "adopt" {
  description = "The IDs of resources that you vouch for as the cluster's."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.adopt : can(regex("\\S", each))])
    error_message = "adopt must not have an empty entry."
  }
}

variable "dns_owners" {
  description = "AWS: the external-dns owner IDs whose records may go."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.dns_owners : can(regex("\\S", each))])
    error_message = "dns_owners must not have an empty entry."
  }
}

variable "dns_prefixes" {
  description = "AWS: the --txt-prefix of each external-dns in dns_owners."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.dns_prefixes : can(regex("\\S", each))])
    error_message = "dns_prefixes must not have an empty entry."
  }
}

variable "dns_suffixes" {
  description = "AWS: the --txt-suffix of each external-dns in dns_owners."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.dns_suffixes : can(regex("\\S", each))])
    error_message = "dns_suffixes must not have an empty entry."
  }
}

variable "app_credentials" {
  description = "OpenStack: the names of application credentials to remove."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.app_credentials : can(regex("\\S", each))])
    error_message = "app_credentials must not have an empty entry."
  }
}

variable "ec2_credentials" {
  description = "OpenStack: the access keys of EC2 credentials to remove."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.ec2_credentials : can(regex("\\S", each))])
    error_message = "ec2_credentials must not have an empty entry."
  }
}

variable "containers" {
  description = "OpenStack: the names of containers to remove, where data is force."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.containers : can(regex("\\S", each))])
    error_message = "containers must not have an empty entry."
  }
}

variable "cluster_ids" {
  description = "Google Cloud: the UID of the cluster's kube-system, its ingress-uid or its node tag."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.cluster_ids : can(regex("\\S", each))])
    error_message = "cluster_ids must not have an empty entry."
  }
}

variable "include" {
  description = "Kinds to delete that are otherwise only reported: log-group."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.include : can(regex("\\S", each))])
    error_message = "include must not have an empty entry."
  }
}

variable "also_drain" {
  description = "Custom resources that the drain deletes too, as KIND.GROUP. Their databases and buckets go with them."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.also_drain : can(regex("^[A-Za-z0-9]+[.][^ ]+$", each))])
    error_message = "also_drain must be a list of KIND.GROUP."
  }
}

variable "data" {
  description = "Whether volumes and other data may go: keep, delete or force. What is marked Retain always stays."
  type        = string
  default     = "keep"
  nullable    = false

  validation {
    condition     = can(regex("^(keep|delete|force)$", var.data))
    error_message = "data must be \"keep\", \"delete\" or \"force\"."
  }
}

variable "other_states" {
  description = "The files or directories of other states, relative to the root module. Their resources are spared too."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.other_states : can(regex("^[^/~ ]", each))])
    error_message = "other_states must be a list of relative paths, since another machine may run the destroy."
  }
}

variable "skip" {
  description = "Kinds that are neither listed nor deleted, such as dns-record."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.skip : can(regex("\\S", each))])
    error_message = "skip must not have an empty entry."
  }
}

variable "strict" {
  description = "Stop the destroy, before any change, if anything is undecided, unread, unhandled or holds the network."
  type        = bool
  default     = false
  nullable    = false
}

variable "keep" {
  description = "The IDs of resources to keep."
  type        = list(string)
  default     = []
  nullable    = false

  validation {
    condition     = alltrue([for each in var.keep : can(regex("\\S", each))])
    error_message = "keep must not have an empty entry."
  }
}

variable "min_age" {
  description = "Spare resources that are younger than this."
  type        = string
  default     = null

  validation {
    condition     = var.min_age == null || can(regex("^(0|([0-9]+(ms|s|m|h|d))+)$", var.min_age))
    error_message = "min_age must be a duration, such as 90s or 1h30m."
  }
}

variable "max_deletions" {
  description = "Each stage refuses a plan with more deletions than this."
  type        = number
  default     = null

  validation {
    condition     = var.max_deletions == null || can(regex("^[0-9]+$", var.max_deletions))
    error_message = "max_deletions must be a whole number."
  }
}

variable "disable_protection" {
  description = "Switch off deletion protection on what is proven to be the cluster's."
  type        = bool
  default     = false
  nullable    = false
}

variable "grace" {
  description = "How long a stage waits while nothing moves."
  type        = string
  default     = "60s"
  nullable    = false

  validation {
    condition     = can(regex("^(0|([0-9]+(ms|s|m|h|d))+)$", var.grace))
    error_message = "grace must be a duration, such as 90s or 1h30m."
  }
}

variable "timeout" {
  description = "The time limit of each stage."
  type        = string
  default     = "20m"
  nullable    = false

  validation {
    condition     = can(regex("^(0+(ms|s|m|h|d))*0*[1-9][0-9]*(ms|s|m|h|d)([0-9]+(ms|s|m|h|d))*$", var.timeout))
    error_message = "timeout must be a duration above zero, such as 90s or 1h30m."
  }
}

locals {
  shared_options = {
    "profile"                     = var.profile
    "role-arn"                    = var.role_arn
    "os-cloud"                    = var.os_cloud
    "impersonate-service-account" = var.impersonate_service_account
    "context"                     = var.context
    "cluster-alias"               = var.cluster_aliases
    "adopt"                       = var.adopt
    "dns-owner"                   = var.dns_owners
    "dns-prefix"                  = var.dns_prefixes
    "dns-suffix"                  = var.dns_suffixes
    "cluster-id"                  = var.cluster_ids
    "include"                     = var.include
    "data"                        = var.data
    "other-state"                 = var.other_states
    "skip"                        = var.skip
    "strict"                      = var.strict
    "keep"                        = var.keep
    "min-age"                     = var.min_age
    "max-deletions"               = var.max_deletions
    "disable-protection"          = var.disable_protection
    "grace"                       = var.grace
    "timeout"                     = var.timeout
  }

  drain_options = {
    "trust-context" = var.trust_context
    "also-drain"    = var.also_drain
  }

  sweep_options = {
    "assume-dead"    = var.assume_dead
    "app-credential" = var.app_credentials
    "ec2-credential" = var.ec2_credentials
    "container"      = var.containers
  }

  fits_cloud = alltrue([
    local.cloud == "aws" || var.profile == null,
    local.cloud == "aws" || var.role_arn == null,
    local.cloud == "openstack" || var.os_cloud == null,
    local.cloud == "gcp" || var.impersonate_service_account == null,
    local.cloud == "aws" || length(var.dns_owners) == 0,
    local.cloud == "aws" || length(var.dns_prefixes) == 0,
    local.cloud == "aws" || length(var.dns_suffixes) == 0,
    local.cloud == "openstack" || length(var.app_credentials) == 0,
    local.cloud == "openstack" || length(var.ec2_credentials) == 0,
    local.cloud == "openstack" || length(var.containers) == 0,
    local.cloud == "gcp" || length(var.cluster_ids) == 0,
  ])

  fits_cloud_message = "profile, role_arn, dns_owners, dns_prefixes and dns_suffixes apply only where cloud is \"aws\". os_cloud, app_credentials, ec2_credentials and containers apply only where cloud is \"openstack\". impersonate_service_account and cluster_ids apply only where cloud is \"gcp\"."
}
