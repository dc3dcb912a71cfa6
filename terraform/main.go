// The Quorate provider for Terraform and OpenTofu.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"

	"terraform-provider-quorate/internal/provider"
)

func main() {
	options := providerserver.ServeOpts{Address: "registry.terraform.io/quorate/quorate"}
	if err := providerserver.Serve(context.Background(), provider.New, options); err != nil {
		log.Fatal(err)
	}
}
