package provider

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/quorate"
	"terraform-provider-quorate/internal/spec"
)

// change is what an apply has been asked and allowed to do.
type change struct {
	name    string
	spec    quorate.Spec
	losses  []string
	timeout time.Duration
}

func changeOf(ctx context.Context, plan tfsdk.Plan, verb string, diags *diag.Diagnostics) change {
	wanted := change{name: nameOf(plan.Raw), spec: spec.Of(plan.Raw), timeout: timeoutOf(plan.Raw, verb)}
	diags.Append(plan.GetAttribute(ctx, path.Root("confirmed_losses"), &wanted.losses)...)
	return wanted
}

// timeoutOf is 0 where none is set. The schema has checked its form.
func timeoutOf(cluster tftypes.Value, verb string) time.Duration {
	timeout, _ := time.ParseDuration(textIn(spec.FieldsOf(cluster)["timeouts"], verb))
	return timeout
}

func nameInUse(name string) *quorate.Problem {
	return &quorate.Problem{Message: "A cluster named " + name + " exists already", Hint: "Import it by that name, or choose another."}
}

// Create stores no state if it fails, since Terraform would taint that and destroy the cluster. The next one resumes it.
func (r clusterResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	wanted := changeOf(ctx, req.Plan, "create", &resp.Diagnostics)
	err := r.create(ctx, wanted)
	if err == nil {
		err = r.store(ctx, req.Plan, &resp.State, resp.Private)
	}
	if !failed(&resp.Diagnostics, err, req.Config.Raw) {
		unmark(wanted.name)
		return
	}
	if status, _ := r.cli.Status(context.WithoutCancel(ctx), wanted.name); status != nil && isUnfinished(wanted.name, status) {
		resp.Diagnostics.AddWarning("The machines of "+wanted.name+" are kept, and the next apply resumes its create",
			"It is not in the state until then, so `destroy` leaves it. To give up, run `quorate delete "+wanted.name+"`.")
	}
}

func (r clusterResource) create(ctx context.Context, wanted change) error {
	status, err := r.cli.Status(ctx, wanted.name)
	if err != nil {
		return err
	}
	if status != nil && !isUnfinished(wanted.name, status) {
		return nameInUse(wanted.name)
	}
	if status != nil {
		mark(wanted.name, status.ID)
		return r.update(ctx, wanted, status)
	}
	// Once the daemon may have accepted it, Ctrl-C has to wait for the answer, to cancel it.
	id, err := r.cli.Create(context.WithoutCancel(ctx), wanted.spec, wanted.timeout)
	if err != nil {
		return err
	}
	mark(wanted.name, id)
	return r.cli.Finish(ctx, wanted.name)
}

func (r clusterResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	wanted := changeOf(ctx, req.Plan, "update", &resp.Diagnostics)
	status, err := r.find(ctx, req.State.Raw, req.Private)
	if err == nil && status == nil {
		err = &quorate.Problem{Message: wanted.name + " has been deleted since the plan", Hint: "Plan again."}
	}
	if err == nil {
		err = r.update(ctx, wanted, status)
	}
	if err == nil {
		err = r.store(ctx, req.Plan, &resp.State, resp.Private)
	}
	failed(&resp.Diagnostics, err, req.Config.Raw)
}

func (r clusterResource) update(ctx context.Context, wanted change, status *quorate.Status) error {
	if status.Operation.State == "running" {
		// Whatever came of it, the dry run says what is left to do.
		if err := r.cli.Wait(ctx, wanted.name, wanted.timeout); errors.Is(err, quorate.ErrInterrupted) {
			return err
		}
	}
	plan, err := r.cli.Plan(ctx, wanted.spec)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Losses, func(loss string) bool { return !slices.Contains(wanted.losses, loss) }) {
		return &quorate.Problem{
			Message: "This change to " + wanted.name + " would lose more than its plan showed",
			Hint:    paragraphs(strings.Join(plan.Losses, "\n"), "Nothing was changed. Plan again."),
		}
	}
	if err := r.cli.Apply(context.WithoutCancel(ctx), wanted.spec, plan, wanted.timeout); err != nil {
		return err
	}
	return r.cli.Finish(ctx, wanted.name)
}

// store makes the plan the state, with the outputs that it left unknown.
func (r clusterResource) store(ctx context.Context, plan tfsdk.Plan, state *tfsdk.State, private privateState) error {
	name := nameOf(plan.Raw)
	status, err := r.cli.Existing(ctx, name)
	if err != nil {
		return err
	}
	outputs, err := r.outputs(ctx, name, status)
	if err != nil {
		return err
	}
	if _, err := r.remember(ctx, name, private); err != nil {
		return err
	}
	maps.DeleteFunc(outputs, func(name string, _ tftypes.Value) bool { return spec.FieldsOf(plan.Raw)[name].IsKnown() })
	state.Raw = spec.With(plan.Raw, outputs)
	return nil
}

func (r clusterResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	status, err := r.find(ctx, req.State.Raw, req.Private)
	if status != nil {
		err = r.cli.Delete(ctx, nameOf(req.State.Raw), timeoutOf(req.State.Raw, "delete"))
	}
	failed(&resp.Diagnostics, err, req.State.Raw)
}
