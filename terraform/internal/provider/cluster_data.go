package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
)

type clusterDataSource struct{ *quorateProvider }

func (clusterDataSource) Metadata(_ context.Context, _ datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = "quorate_cluster"
}

func (clusterDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{Computed: true, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "A cluster's status. It has no credentials, so a viewer can read it.",
		Attributes: map[string]schema.Attribute{
			"name":               schema.StringAttribute{Required: true, MarkdownDescription: "The cluster's name."},
			"id":                 text("Tells it from another cluster of the same name."),
			"phase":              text("Such as `Ready` or `Degraded`."),
			"driver":             text("What supplies its machines."),
			"kubernetes_version": text("Such as `v1.36.8`."),
			"endpoint":           text(endpointText),
			"fault_tolerance":    schema.Int64Attribute{Computed: true, MarkdownDescription: toleranceText},
			"nodes": schema.ListNestedAttribute{
				Computed:            true,
				MarkdownDescription: "Its servers and agents.",
				NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
					"name":    text("The Node's name."),
					"role":    text("`server` or `agent`."),
					"address": text("The address that other nodes use."),
					"ready":   schema.BoolAttribute{Computed: true, MarkdownDescription: "It and its parts are healthy."},
				}},
			},
		},
	}
}

func (d clusterDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	status, err := d.cli.Existing(ctx, nameOf(req.Config.Raw))
	if failed(&resp.Diagnostics, err, req.Config.Raw) {
		return
	}
	for name, value := range map[string]any{
		"id": status.ID, "phase": status.Phase, "driver": status.Driver, "kubernetes_version": status.KubernetesVersion,
		"endpoint": status.Endpoint, "fault_tolerance": status.FaultTolerance, "nodes": status.Nodes,
	} {
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root(name), value)...)
	}
}
