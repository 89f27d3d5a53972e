# What is destroyed

variable "cloud" {
  description = "The cloud: aws or openstack. Default: aws if the network is a VPC, otherwise openstack."
  type        = string
  default     = null

  validation {
    condition     = var.cloud == null || can(regex("^(aws|openstack)$", var.cloud))
    error_message = "cloud must be \"aws\" or \"openstack\"."
  }
}

variable "account" {
  description = "The AWS account ID or the OpenStack project ID. A hook that finds itself in another one refuses. Default: from the network's vpc_arn."
  type        = string
  default     = null

  validation {
    condition     = var.account == null || can(regex("^[0-9A-Za-z_-]+$", var.account))
    error_message = "account must be the ID of an AWS account or of an OpenStack project."
  }
}

variable "region" {
  description = "The region, which AWS needs. Default: from the network's vpc_arn."
  type        = string
  default     = null

  validation {
    condition     = var.region == null || can(regex("\\S", var.region))
    error_message = "region must not be empty."
  }
}

variable "cluster_name" {
  description = "The cluster's exact name. Use a variable or a local, not an output of the cluster: the sweep has to outlast it."
  type        = string
  nullable    = false

  validation {
    condition     = trimspace(var.cluster_name) != ""
    error_message = "cluster_name must not be empty."
  }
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

variable "cluster" {
  description = "The whole module that holds the cluster and its nodes, or a list of modules and resources. They stay until the drain ends."
  type        = any
  nullable    = false

  validation {
    condition     = alltrue([for each in flatten([var.cluster]) : !can(tostring(each))])
    error_message = "Pass whole modules or resources, such as module.eks, not one attribute: Terraform would destroy the rest too early."
  }
}

variable "network_id" {
  description = "The ID of the cluster's VPC or Neutron network. Default: from the network's vpc_arn."
  type        = string
  default     = null

  validation {
    condition     = var.network_id == null || can(regex("\\S", var.network_id))
    error_message = "network_id must not be empty."
  }
}

variable "network" {
  description = "The whole module that holds the network, or a list of modules and resources. They stay until the sweep ends."
  type        = any
  nullable    = false

  validation {
    condition     = alltrue([for each in flatten([var.network]) : !can(tostring(each))])
    error_message = "Pass whole modules or resources, such as module.vpc, not one attribute: Terraform would destroy the rest too early."
  }
}

# How to log in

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

variable "eks" {
  description = "Reach the EKS cluster by its name, with no kubeconfig. Default: on AWS, unless context is set. Without either, nothing is drained."
  type        = bool
  default     = null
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

variable "kubeconfig" {
  description = "The file that has the context, relative to the root module. Default: $KUBECONFIG, then ~/.kube/config."
  type        = string
  default     = null

  validation {
    condition     = var.kubeconfig == null || (can(regex("\\S", var.kubeconfig)) && !can(regex("^([/~\\\\]|[A-Za-z]:)", var.kubeconfig)))
    error_message = "kubeconfig must be a relative path, since another machine may run the destroy. Otherwise set KUBECONFIG there."
  }
}

variable "trust_context" {
  description = "Drain without proof that the context is the named cluster."
  type        = bool
  default     = false
  nullable    = false
}

# What may go

variable "data" {
  description = "Whether volumes and other data may go: keep, delete or force. What is marked Retain always stays."
  type        = string
  default     = "keep"
  nullable    = false

  validation {
    condition     = contains(["keep", "delete", "force"], var.data)
    error_message = "data must be \"keep\", \"delete\" or \"force\"."
  }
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

variable "disable_protection" {
  description = "Switch off deletion protection on what is proven to be the cluster's."
  type        = bool
  default     = false
  nullable    = false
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

variable "grace" {
  description = "How long a stage waits while nothing moves."
  type        = string
  default     = "60s"
  nullable    = false

  validation {
    condition     = can(regex("^([0-9]+(ms|s|m|h))+$", var.grace))
    error_message = "grace must be a duration, such as 90s or 1h30m."
  }
}

variable "timeout" {
  description = "The time limit of each stage."
  type        = string
  default     = "20m"
  nullable    = false

  validation {
    condition     = can(regex("^([0-9]+(ms|s|m|h))+$", var.timeout)) && can(regex("[1-9]", var.timeout))
    error_message = "timeout must be a duration above zero, such as 90s or 1h30m."
  }
}
