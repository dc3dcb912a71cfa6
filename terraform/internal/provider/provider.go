// Package provider has the resource, the data source and the ephemeral resource.
package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-quorate/internal/quorate"
)

// quorateProvider is shared with its resources, which Terraform uses only after Configure.
type quorateProvider struct {
	cli               quorate.CLI
	storesCredentials bool
}

// New makes the provider.
func New() provider.Provider { return &quorateProvider{} }

func (*quorateProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "quorate"
}

func (*quorateProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	text := func(description string) schema.Attribute {
		return schema.StringAttribute{Optional: true, MarkdownDescription: description}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Creates highly available Kubernetes clusters, and changes them in place. " +
			"It runs the `quorate` command, and so reaches the daemon that the command would.",
		Attributes: map[string]schema.Attribute{
			"command":  text("The `quorate` command. The default is the one on the `PATH`."),
			"home":     text("A local daemon's state folder. The default is `QUORATE_HOME`."),
			"url":      text("The bus of a daemon on another machine, as `tls://HOST:PORT`. The default is `QUORATE_URL`."),
			"user":     text("Who logs in to that bus. The default is `NATS_USER`."),
			"password": schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: "The default is `NATS_PASSWORD`."},
			"ca_file":  text("The CA of that bus's certificate. The default is `NATS_CA`."),
			"store_credentials": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "With `false`, a `quorate_cluster` has no credentials, and so the state has none. The default is `true`.",
			},
		},
	}
}

func (p *quorateProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	if !req.Config.Raw.IsFullyKnown() {
		resp.Diagnostics.AddError("The provider's settings are not known yet", "A plan needs the daemon. Apply what they depend on first, with -target.")
		return
	}
	var config struct {
		Command          types.String `tfsdk:"command"`
		Home             types.String `tfsdk:"home"`
		URL              types.String `tfsdk:"url"`
		User             types.String `tfsdk:"user"`
		Password         types.String `tfsdk:"password"`
		CAFile           types.String `tfsdk:"ca_file"`
		StoreCredentials types.Bool   `tfsdk:"store_credentials"`
	}
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	p.storesCredentials = config.StoreCredentials.IsNull() || config.StoreCredentials.ValueBool()
	p.cli = quorate.CLI{Command: cmp.Or(config.Command.ValueString(), "quorate")}
	if !config.Home.IsNull() && config.URL.IsNull() {
		config.URL = types.StringValue("")
	}
	if !config.User.IsNull() {
		// A user may listen for replies only there.
		p.cli.Env = append(p.cli.Env, "NATS_INBOX_PREFIX=_INBOX_"+config.User.ValueString())
	}
	for name, value := range map[string]types.String{
		"QUORATE_HOME": config.Home, "QUORATE_URL": config.URL,
		"NATS_USER": config.User, "NATS_PASSWORD": config.Password, "NATS_CA": config.CAFile,
	} {
		if !value.IsNull() {
			p.cli.Env = append(p.cli.Env, name+"="+value.ValueString())
		}
	}
}

func (p *quorateProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return clusterResource{p} }}
}

func (p *quorateProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return clusterDataSource{p} }}
}

func (p *quorateProvider) EphemeralResources(context.Context) []func() ephemeral.EphemeralResource {
	return []func() ephemeral.EphemeralResource{func() ephemeral.EphemeralResource { return kubeconfigResource{p} }}
}
