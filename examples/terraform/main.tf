# One cluster, through the quorate CLI. See docs/automation.md.
terraform {
  required_version = ">= 1.4"
  required_providers {
    external = {
      source  = "hashicorp/external"
      version = "~> 2.3"
    }
  }
}

variable "name" {
  description = "The cluster's name. Changing it deletes the cluster, and creates another."
  type        = string
  default     = "demo"
  validation {
    condition     = can(regex("^[a-z0-9][a-z0-9-]*$", var.name))
    error_message = "A name has lower-case letters, digits and \"-\", and does not begin with \"-\"."
  }
}

variable "spec" {
  description = "The other keys of a cluster file."
  type        = any
  default     = { servers = 3, agents = 1 }
}

locals {
  # Quorate fills in ${NAME} from the environment, and reads $${ as a plain ${.
  file = replace(jsonencode(merge(var.spec, { name = var.name })), "$${", join("", ["$", "$${"]))
}

# The cluster's lifetime. It is apart from the spec, so that neither a change nor a failed apply deletes the cluster.
resource "terraform_data" "cluster" {
  triggers_replace = var.name

  provisioner "local-exec" {
    interpreter = ["bash"]
    command     = "${path.module}/shell/assert-unused.sh"
    environment = { CLUSTER = var.name }
  }

  provisioner "local-exec" {
    when        = destroy
    command     = "quorate delete \"$CLUSTER\" --yes"
    environment = { CLUSTER = self.triggers_replace }
  }
}

# Replacing this only applies the file again.
resource "terraform_data" "spec" {
  triggers_replace = { cluster = terraform_data.cluster.id, file = local.file }

  provisioner "local-exec" {
    command     = "printf %s \"$CLUSTER_FILE\" | quorate apply -f - --yes --no-switch-context"
    environment = { CLUSTER_FILE = local.file }
  }
}

data "external" "status" {
  program    = ["bash", "${path.module}/shell/read.sh", "status", var.name]
  depends_on = [terraform_data.spec]
}

data "external" "kubeconfig" {
  program    = ["bash", "${path.module}/shell/read.sh", "kubeconfig", var.name]
  depends_on = [terraform_data.spec]
}

locals {
  status = jsondecode(data.external.status.result.json)
  access = jsondecode(sensitive(data.external.kubeconfig.result.json))
}

output "phase" {
  value = try(local.status.phase, "Absent")
}

output "endpoint" {
  value = try(local.status.endpoint, null)
}

output "fault_tolerance" {
  value = try(local.status.faultTolerance, null)
}

output "kubeconfig" {
  value     = try(local.access.kubeconfig, null)
  sensitive = true
}
