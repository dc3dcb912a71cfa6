resource "quorate_cluster" "prod" {
  name = "prod"

  driver {
    name = "ssh"
  }

  dynamic "server_nodes" {
    for_each = ["cp1", "cp2", "cp3"]
    content {
      host = server_nodes.value
    }
  }

  agent_nodes {
    host   = "db1"
    labels = { zone = "a" }
    taints = ["dedicated=database:NoSchedule"]
  }

  addons {
    ingress = true
  }
}
