package provider

import (
	"cmp"
	"os"
	"path/filepath"

	"terraform-provider-quorate/internal/quorate"
)

// markOf is a file in Terraform's working data. It has the id of a cluster that is being created, and is not yet in the state.
func markOf(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform"), "quorate", name)
}

// mark does its best: without a mark, the cluster can still be imported.
func mark(name, id string) {
	_ = os.MkdirAll(filepath.Dir(markOf(name)), 0o700)
	_ = os.WriteFile(markOf(name), []byte(id), 0o600)
}

func unmark(name string) { _ = os.Remove(markOf(name)) }

// isUnfinished says that a create may take the cluster over. Either this working folder began it, or it has failed
// without ever being Ready, as a pipeline finds it from a fresh checkout. Any other may be somebody else's.
func isUnfinished(name string, status *quorate.Status) bool {
	marked, _ := os.ReadFile(markOf(name))
	return string(marked) == status.ID || (status.Phase == "Failed" && status.Operation.Kind != "delete")
}
