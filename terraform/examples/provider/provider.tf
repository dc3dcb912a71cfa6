terraform {
  required_providers {
    quorate = { source = "quorate/quorate" }
  }
}

# A local daemon needs no settings. The password is in NATS_PASSWORD.
provider "quorate" {
  url     = "tls://bastion.example.com:4222"
  user    = "pipeline"
  ca_file = "bastion-ca.pem"
}
