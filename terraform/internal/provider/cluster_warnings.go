package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-quorate/internal/quorate"
	"terraform-provider-quorate/internal/spec"
)

const mostSteps = 10

// warnOf shows the parts of a dry run that Terraform's own list of attributes does not.
func warnOf(ctx context.Context, plan quorate.Plan, req resource.ModifyPlanRequest, diags *diag.Diagnostics) {
	name := nameOf(req.Config.Raw)
	warn := func(summary string, lines []string) {
		if len(lines) > 0 {
			diags.AddWarning(summary, "- "+strings.Join(lines, "\n- "))
		}
	}
	warn("Quorate's notes on "+name, plan.Findings)
	warn("This change to "+name+" loses or interrupts something", plan.Losses)
	if req.State.Raw.IsNull() {
		return
	}
	warn("What Quorate's dry run would do to "+name, unshown(plan, req))

	var now types.Int64
	diags.Append(req.State.GetAttribute(ctx, path.Root("fault_tolerance"), &now)...)
	for _, step := range slices.Backward(plan.Steps) {
		if step.Survives == nil {
			continue
		}
		if *step.Survives < now.ValueInt64() {
			diags.AddWarning(fmt.Sprintf("The fault tolerance of %s drops from %s to %d", name, now, *step.Survives),
				"That is how many servers can fail before etcd loses quorum.")
		}
		return
	}
}

// unshown lists the changes that no attribute may show, such as a manifest's content. With no change, it lists the steps.
func unshown(plan quorate.Plan, req resource.ModifyPlanRequest) (lines []string) {
	for _, change := range plan.Changes {
		if !spec.Differ(req.Config.Raw, req.State.Raw, change.Path) {
			_, written := spec.Locate(req.Config.Raw, change.Path)
			from, _ := json.Marshal(change.From)
			to, _ := json.Marshal(change.To)
			lines = append(lines, fmt.Sprintf("%s: %s -> %s", written, from, to))
		}
	}
	if len(plan.Changes) > 0 {
		return lines
	}
	for index, step := range plan.Steps {
		if index == mostSteps {
			return append(lines, fmt.Sprintf("and %d more steps", len(plan.Steps)-index))
		}
		lines = append(lines, strings.TrimPrefix(step.Node+": "+step.Title, ": "))
	}
	return lines
}
