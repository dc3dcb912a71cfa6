ephemeral "quorate_kubeconfig" "admin" {
  name       = quorate_cluster.prod.name
  cluster_id = quorate_cluster.prod.id
}

provider "kubernetes" {
  host                   = ephemeral.quorate_kubeconfig.admin.endpoint
  cluster_ca_certificate = ephemeral.quorate_kubeconfig.admin.cluster_ca_certificate
  client_certificate     = ephemeral.quorate_kubeconfig.admin.client_certificate
  client_key             = ephemeral.quorate_kubeconfig.admin.client_key
}
