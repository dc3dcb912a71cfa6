package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/quorate"
	"terraform-provider-quorate/internal/spec"
)

// memory is what the state has beside the attributes: the daemon that had the cluster, and its stored spec.
type memory struct {
	Daemon quorate.Daemon
	Spec   quorate.Spec
}

type privateState interface {
	GetKey(ctx context.Context, key string) ([]byte, diag.Diagnostics)
	SetKey(ctx context.Context, key string, value []byte) diag.Diagnostics
}

const memoryKey = "memory"

func recall(ctx context.Context, private privateState) (kept memory) {
	stored, _ := private.GetKey(ctx, memoryKey)
	// An import has none yet.
	_ = json.Unmarshal(stored, &kept)
	return kept
}

func (r clusterResource) remember(ctx context.Context, name string, private privateState) (now memory, err error) {
	if now.Spec, err = r.cli.Spec(ctx, name); err != nil {
		return now, err
	}
	if now.Daemon, err = r.cli.Daemon(ctx); err != nil {
		return now, err
	}
	stored, err := json.Marshal(now)
	private.SetKey(ctx, memoryKey, stored)
	return now, err
}

// find gives the status of the cluster in the state. It is nil only if the state folder that had the cluster has it no more.
func (r clusterResource) find(ctx context.Context, state tftypes.Value, private privateState) (*quorate.Status, error) {
	status, err := r.cli.Status(ctx, nameOf(state))
	if err != nil || (status != nil && status.ID == textIn(state, "id")) {
		return status, err
	}
	own := recall(ctx, private).Daemon
	asked, err := r.cli.Daemon(ctx)
	if err != nil || (asked.HomeID != "" && asked.HomeID == own.HomeID) {
		return nil, err
	}
	return nil, &quorate.Problem{
		Message: fmt.Sprintf("%s was made by another daemon", nameOf(state)),
		Hint: fmt.Sprintf("That one had the state folder %s. This one has a different folder, at %s, so it cannot say whether the cluster still runs.\n\n"+
			"Set the provider's `home` or `url`. If that folder is lost, `quorate adopt` the cluster. "+
			"If the cluster is gone too, take it out of the state with `state rm`.", own.Home, asked.Home),
	}
}

func accessFields(access quorate.Access) spec.Fields {
	fields := spec.Fields{}
	for name, text := range map[string]string{
		"kubeconfig": access.Kubeconfig, "cluster_ca_certificate": access.Authority,
		"client_certificate": access.Certificate, "client_key": access.Key,
	} {
		fields[name] = tftypes.NewValue(tftypes.String, nil)
		if text != "" {
			fields[name] = tftypes.NewValue(tftypes.String, text)
		}
	}
	return fields
}

// outputs are the attributes that Quorate computes.
func (r clusterResource) outputs(ctx context.Context, name string, status *quorate.Status) (_ spec.Fields, err error) {
	var access quorate.Access
	if r.storesCredentials && status.Endpoint != nil {
		access, err = r.cli.Access(ctx, name)
	}
	fields := accessFields(access)
	fields["id"] = tftypes.NewValue(tftypes.String, status.ID)
	fields["endpoint"] = tftypes.NewValue(tftypes.String, status.Endpoint)
	fields["fault_tolerance"] = tftypes.NewValue(tftypes.Number, status.FaultTolerance)
	return fields, err
}

func (r clusterResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	state, name := req.State.Raw, nameOf(req.State.Raw)
	status, err := r.find(ctx, state, req.Private)
	if failed(&resp.Diagnostics, err, state) {
		return
	}
	if status == nil {
		resp.State.RemoveResource(ctx)
		return
	}
	if len(status.Problems) > 0 {
		resp.Diagnostics.AddWarning(name+" is "+status.Phase, paragraphs(strings.Join(status.Problems, "\n"), status.Advice))
	}
	outputs, err := r.outputs(ctx, name, status)
	if failed(&resp.Diagnostics, err, state) {
		return
	}
	before := recall(ctx, req.Private)
	now, err := r.remember(ctx, name, resp.Private)
	if failed(&resp.Diagnostics, err, state) {
		return
	}
	if before.Spec != nil {
		state = spec.Refreshed(state, before.Spec, now.Spec)
	}
	resp.State.Raw = spec.With(state, outputs)
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("confirmed_losses"), []string{})...)
}

func (r clusterResource) ImportState(ctx context.Context, req resource.ImportStateRequest, resp *resource.ImportStateResponse) {
	status, err := r.cli.Existing(ctx, req.ID)
	if failed(&resp.Diagnostics, err, tftypes.Value{}) {
		return
	}
	short, err := r.cli.Spec(ctx, req.ID, "--short")
	if failed(&resp.Diagnostics, err, tftypes.Value{}) {
		return
	}
	resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), status.ID)...)
	resp.State.Raw = spec.Imported(resp.State.Raw, short)
}
