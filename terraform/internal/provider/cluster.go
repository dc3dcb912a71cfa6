package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/spec"
)

// clusterResource is quorate_cluster. Its methods are in cluster_plan.go, cluster_apply.go and cluster_read.go.
type clusterResource struct{ *quorateProvider }

var (
	_ resource.ResourceWithValidateConfig = clusterResource{}
	_ resource.ResourceWithModifyPlan     = clusterResource{}
	_ resource.ResourceWithImportState    = clusterResource{}
)

const (
	endpointText  = "The API's URL from the daemon's machine."
	toleranceText = "How many more servers can fail before etcd loses quorum. Null while etcd cannot be asked."
)

var credentials = map[string]string{
	"kubeconfig":             "The whole kubeconfig, as YAML.",
	"cluster_ca_certificate": "The cluster's CA, in PEM.",
	"client_certificate":     "The client's certificate, in PEM.",
	"client_key":             "That certificate's key, in PEM.",
}

func (clusterResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = "quorate_cluster"
}

func (clusterResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = spec.Schema()
	resp.Schema.MarkdownDescription = "A cluster, with the keys of a cluster file. It is changed in place, and its credentials are the administrator's."
	const timeoutText = "A time such as `30m`. Without it, each step has 4 minutes, times `patience`."
	resp.Schema.Blocks["timeouts"] = timeouts.Block(ctx, timeouts.Opts{
		Create: true, Update: true, Delete: true,
		CreateDescription: timeoutText, UpdateDescription: timeoutText, DeleteDescription: timeoutText,
	})
	attributes := resp.Schema.Attributes
	attributes["id"] = schema.StringAttribute{Computed: true, MarkdownDescription: "Tells it from another cluster of the same name."}
	attributes["endpoint"] = schema.StringAttribute{Computed: true, MarkdownDescription: endpointText}
	attributes["fault_tolerance"] = schema.Int64Attribute{Computed: true, MarkdownDescription: toleranceText}
	attributes["confirmed_losses"] = schema.ListAttribute{
		Computed:            true,
		ElementType:         types.StringType,
		MarkdownDescription: "What the planned change loses or interrupts. Its apply is confirmed for just these, and the next refresh empties it.",
	}
	for name, text := range credentials {
		attributes[name] = schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: text}
	}
}

func (clusterResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	for _, role := range []string{"server", "agent"} {
		var count types.Number
		var list types.List
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(role+"s"), &count)...)
		resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root(role+"_nodes"), &list)...)
		if count.ValueBigFloat() != nil && len(list.Elements()) > 0 {
			resp.Diagnostics.AddAttributeError(path.Root(role+"s"), "The "+role+"s are both counted and listed",
				"Take out `"+role+"s`, or the `"+role+"_nodes` blocks.")
		}
	}
}

// textIn is empty for an attribute that is null or unknown.
func textIn(object tftypes.Value, attribute string) (text string) {
	_ = spec.FieldsOf(object)[attribute].As(&text)
	return text
}

func nameOf(cluster tftypes.Value) string { return textIn(cluster, "name") }
