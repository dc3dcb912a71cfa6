package provider

import (
	"errors"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-quorate/internal/quorate"
	"terraform-provider-quorate/internal/spec"
)

func paragraphs(texts ...string) string { return strings.TrimSpace(strings.Join(texts, "\n\n")) }

// failed reports an error, and each of its findings at its attribute in `config`. It says whether there was one.
func failed(diags *diag.Diagnostics, err error, config tftypes.Value) bool {
	var problem *quorate.Problem
	if !errors.As(err, &problem) {
		if err != nil {
			diags.AddError("Quorate gave no answer", err.Error())
		}
		return err != nil
	}
	if len(problem.Findings) == 0 {
		summary, more, _ := strings.Cut(problem.Message, "\n")
		diags.AddError(summary, paragraphs(more, problem.Hint))
	}
	for _, finding := range problem.Findings {
		at, written := spec.Locate(config, finding.Path)
		summary := strings.TrimPrefix(written+": "+finding.Message, ": ")
		diags.AddAttributeError(at, summary, paragraphs(finding.Hint, problem.Hint))
	}
	return true
}
