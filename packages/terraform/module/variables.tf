# The variables that say where the cluster is. Those that only set a flag are in options.tf.
#
# A destroy uses the values of the last apply. Its plan fails if those would take more than the configuration does now,
# but under -refresh=false Terraform gives the module no way to know: apply a change before you destroy.

variable "cloud" {
  description = "The cloud: aws, gcp or openstack. Default: by the form of the network's ID."
  type        = string
  default     = null

  validation {
    condition     = var.cloud == null || can(regex("^(aws|gcp|openstack)$", var.cloud))
    error_message = "cloud must be \"aws\", \"gcp\" or \"openstack\"."
  }
}

variable "account" {
  description = "The AWS account ID or the project's. A hook that finds itself in another one refuses. Default: the network's."
  type        = string
  default     = null

  validation {
    condition     = var.account == null || can(regex("^[0-9A-Za-z_.:-]+$", var.account))
    error_message = "account must be the ID of an AWS account or of a project."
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

variable "eks" {
  description = "Reach the EKS cluster by its name, with no kubeconfig. Default: on AWS, unless context is set. Without either, nothing is drained."
  type        = bool
  default     = null
}

variable "gke" {
  description = "The same for a GKE cluster. Default: on Google Cloud, unless context is set."
  type        = bool
  default     = null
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

variable "stages" {
  description = "Which of drain and sweep this state runs. With split states, drain where the add-ons are, and sweep where the cluster is."
  type        = list(string)
  default     = ["drain", "sweep"]
  nullable    = false

  validation {
    condition     = length(var.stages) > 0 && alltrue([for each in var.stages : contains(["drain", "sweep"], each)])
    error_message = "stages must have \"drain\", \"sweep\" or both."
  }
}
