package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/spec"
)

type kubeconfigResource struct{ *quorateProvider }

func (kubeconfigResource) Metadata(_ context.Context, _ ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = "quorate_kubeconfig"
}

func (kubeconfigResource) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"name": schema.StringAttribute{Required: true, MarkdownDescription: "The cluster's name."},
		"cluster_id": schema.StringAttribute{
			Optional:            true,
			MarkdownDescription: "The `id` of its `quorate_cluster`, through a local value. With it, this waits until the cluster has been made, and refuses any other of that name.",
		},
		"user":       schema.StringAttribute{Optional: true, MarkdownDescription: "Issue a new credential with this name, in place of the administrator's."},
		"groups":     schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "That user's groups."},
		"ttl":        schema.StringAttribute{Optional: true, MarkdownDescription: "How long that credential is valid. The default is `8h`."},
		"endpoint":   schema.StringAttribute{Computed: true, MarkdownDescription: endpointText},
		"expires_at": schema.StringAttribute{Computed: true, MarkdownDescription: "When the credential ends."},
	}
	for name, text := range credentials {
		attributes[name] = schema.StringAttribute{Computed: true, Sensitive: true, MarkdownDescription: text}
	}
	resp.Schema = schema.Schema{MarkdownDescription: "Credentials for a cluster that are in no plan and no state.", Attributes: attributes}
}

func (k kubeconfigResource) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	config, name := req.Config.Raw, nameOf(req.Config.Raw)
	status, err := k.cli.Existing(ctx, name)
	if failed(&resp.Diagnostics, err, config) {
		return
	}
	if id := textIn(config, "cluster_id"); id != "" && id != status.ID {
		resp.Diagnostics.AddAttributeError(path.Root("cluster_id"), "Another cluster has the name "+name, "Its id is "+status.ID+".")
		return
	}
	var flags, groups []string
	for _, flag := range []string{"user", "ttl"} {
		if !spec.FieldsOf(config)[flag].IsNull() {
			flags = append(flags, "--"+flag+"="+textIn(config, flag))
		}
	}
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("groups"), &groups)...)
	for _, group := range groups {
		flags = append(flags, "--group="+group)
	}
	access, err := k.cli.Access(ctx, name, flags...)
	if failed(&resp.Diagnostics, err, config) {
		return
	}
	fields := accessFields(access)
	fields["endpoint"] = tftypes.NewValue(tftypes.String, access.Endpoint)
	fields["expires_at"] = tftypes.NewValue(tftypes.String, access.ExpiresAt)
	resp.Result.Raw = spec.With(config, fields)
}
