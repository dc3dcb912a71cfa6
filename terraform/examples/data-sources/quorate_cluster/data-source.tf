data "quorate_cluster" "prod" {
  name = "prod"
}
