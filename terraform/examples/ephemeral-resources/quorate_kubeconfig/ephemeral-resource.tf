# With a direct reference to the cluster, OpenTofu would not open it while the cluster has a change planned.
locals {
  cluster_id = quorate_cluster.prod.id
}

ephemeral "quorate_kubeconfig" "admin" {
  name       = "prod"
  cluster_id = local.cluster_id
}

provider "kubernetes" {
  host                   = ephemeral.quorate_kubeconfig.admin.endpoint
  cluster_ca_certificate = ephemeral.quorate_kubeconfig.admin.cluster_ca_certificate
  client_certificate     = ephemeral.quorate_kubeconfig.admin.client_certificate
  client_key             = ephemeral.quorate_kubeconfig.admin.client_key
}
