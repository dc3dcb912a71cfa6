package provider

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/quorate"
	"terraform-provider-quorate/internal/spec"
)

const nothingConfirmed = "The apply is confirmed for no loss. If it would lose or interrupt something, it stops before any change, and the next plan shows that."

const noReplacement = "The provider replaces no cluster unasked. Keep the present value, or lose all the cluster's data: " +
	"destroy it before this change, or `taint` it."

// ModifyPlan runs Quorate's dry run. Terraform runs it again as it applies, and stops if `confirmed_losses` has changed.
func (r clusterResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	var plan quorate.Plan
	switch {
	case req.Plan.Raw.IsNull():
		planDestroy(ctx, req.State, &resp.Diagnostics)
		return
	case req.State.Raw.IsNull():
		plan = r.planCreate(ctx, req.Config.Raw, &resp.Diagnostics)
	default:
		var changes bool
		if plan, changes = r.planUpdate(ctx, req, &resp.Diagnostics); !changes {
			resp.Plan.Raw = req.State.Raw
			return
		}
		resp.Plan.Raw = spec.With(req.Plan.Raw, keptOutputs(ctx, req))
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("fault_tolerance"), types.Int64Unknown())...)
	}
	warnOf(ctx, plan, req, &resp.Diagnostics)
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("confirmed_losses"), append([]string{}, plan.Losses...))...)
}

func planDestroy(ctx context.Context, state tfsdk.State, diags *diag.Diagnostics) {
	var protect types.Bool
	diags.Append(state.GetAttribute(ctx, path.Root("protect"), &protect)...)
	if protect.ValueBool() {
		diags.AddError(nameOf(state.Raw)+" is protected", "Apply it without `protect` first.")
	}
}

func (r clusterResource) planCreate(ctx context.Context, config tftypes.Value, diags *diag.Diagnostics) (plan quorate.Plan) {
	name := nameOf(config)
	if !config.IsFullyKnown() || failed(diags, r.cli.Validate(ctx, spec.Of(config)), config) {
		return plan
	}
	status, err := r.cli.Status(ctx, name)
	if failed(diags, err, config) {
		return plan
	}
	if status != nil && !isUnfinished(name, status) {
		// This is no error, since a replacement is planned in the same way.
		diags.AddWarning(nameInUse(name).Message, "Unless this plan destroys it first, the apply fails. "+nameInUse(name).Hint)
		return plan
	}
	if status != nil {
		diags.AddWarning("This resumes the unfinished create of "+name, "To start afresh, run `quorate delete "+name+"` first.")
	}
	plan, err = r.cli.Plan(ctx, spec.Of(config))
	if !quorate.HasCode(err, "busy") {
		failed(diags, err, config)
	}
	return plan
}

// planUpdate also says whether there is anything to apply.
func (r clusterResource) planUpdate(ctx context.Context, req resource.ModifyPlanRequest, diags *diag.Diagnostics) (quorate.Plan, bool) {
	config, state, name := req.Config.Raw, req.State.Raw, nameOf(req.State.Raw)
	if !spec.FieldsOf(config)["name"].Equal(spec.FieldsOf(state)["name"]) {
		diags.AddAttributeError(path.Root("name"), fmt.Sprintf("name: cannot change from %q, or be unknown", name), noReplacement)
		return quorate.Plan{}, false
	}
	if !config.IsFullyKnown() {
		diags.AddWarning(name+" has no dry run, since some of its values are not known yet", nothingConfirmed)
		return quorate.Plan{}, true
	}
	edited := !req.Plan.Raw.Equal(state)
	plan, err := r.cli.Plan(ctx, spec.Of(config))
	switch {
	case err == nil:
		return plan, edited || !plan.Empty()
	case quorate.HasCode(err, "busy") && edited:
		diags.AddWarning(err.Error(), "The apply waits for that, and there is no dry run. "+nothingConfirmed)
	case !edited && r.isUnwell(ctx, name, err):
		diags.AddWarning(name+" has no dry run", err.Error())
	default:
		var problem *quorate.Problem
		if errors.As(err, &problem) && problem.Code == "cannot-change" {
			problem.Hint = noReplacement
		}
		failed(diags, err, config)
	}
	return plan, edited
}

// isUnwell says that the cluster's health made a dry run fail. That must not hold up a plan that leaves it alone.
func (r clusterResource) isUnwell(ctx context.Context, name string, cause error) bool {
	if quorate.HasCode(cause, "invalid-spec") {
		return false
	}
	if quorate.HasCode(cause, "busy") {
		return true
	}
	status, err := r.cli.Status(ctx, name)
	return err == nil && status != nil && status.Phase != "Ready"
}

// keptOutputs stay known during an update, so that the providers which are chained to them can plan.
func keptOutputs(ctx context.Context, req resource.ModifyPlanRequest) spec.Fields {
	state := spec.FieldsOf(req.State.Raw)
	kept := spec.Fields{"id": state["id"], "endpoint": state["endpoint"]}
	for name := range credentials {
		kept[name] = state[name]
	}
	forget := func(name string) { kept[name] = tftypes.NewValue(tftypes.String, tftypes.UnknownValue) }
	if state["endpoint"].IsNull() {
		forget("endpoint")
		for name := range credentials {
			forget(name)
		}
	}
	for _, key := range []string{"endpoint", "vip"} {
		var from, to types.String
		req.State.GetAttribute(ctx, path.Root("api").AtName(key), &from)
		req.Config.GetAttribute(ctx, path.Root("api").AtName(key), &to)
		if !to.Equal(from) {
			forget("endpoint")
			forget("kubeconfig")
		}
	}
	return kept
}
