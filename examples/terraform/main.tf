# A cluster on Docker, and a ConfigMap in it. Run `quorate terraform install` first. See docs/use/terraform.md.
terraform {
  required_providers {
    quorate    = { source = "quorate/quorate" }
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}

variable "servers" {
  description = "Apply with 1, and then with 3."
  type        = number
  default     = 1
}

resource "quorate_cluster" "demo" {
  name    = "demo"
  servers = var.servers
}

provider "kubernetes" {
  host                   = quorate_cluster.demo.endpoint
  cluster_ca_certificate = quorate_cluster.demo.cluster_ca_certificate
  client_certificate     = quorate_cluster.demo.client_certificate
  client_key             = quorate_cluster.demo.client_key
}

resource "kubernetes_config_map_v1" "greeting" {
  metadata {
    name = "greeting"
  }
  data = { text = "hello" }
}

output "fault_tolerance" {
  value = quorate_cluster.demo.fault_tolerance
}
