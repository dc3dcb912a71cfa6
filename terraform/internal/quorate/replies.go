package quorate

import "errors"

// Problem is a failure or a refusal.
type Problem struct {
	Code     string
	Message  string
	Hint     string
	Findings []Finding
}

func (problem *Problem) Error() string { return problem.Message }

// HasCode says whether the error is a Problem with that code.
func HasCode(err error, code string) bool {
	var problem *Problem
	return errors.As(err, &problem) && problem.Code == code
}

// Finding is one of a problem's faults. Its path is in the spec, such as `servers[0].name`.
type Finding struct{ Path, Message, Hint string }

// Operation is the running or the last one of a cluster.
type Operation struct{ ClusterID, Kind, State string }

// Status is what a probe of a cluster has found.
type Status struct {
	ID                string
	Phase             string
	Driver            string
	KubernetesVersion *string
	Endpoint          *string
	FaultTolerance    *int64
	Operation         Operation
	Nodes             []Node
	Problems          []string
	Advice            string
}

// Node is a server or an agent.
type Node struct {
	Name    string  `tfsdk:"name"`
	Role    string  `tfsdk:"role"`
	Address *string `tfsdk:"address"`
	Ready   bool    `tfsdk:"ready"`
}

// Daemon has the path and the id of a daemon's state folder.
type Daemon struct{ Home, HomeID string }

// Plan is what an apply would change, lose and do.
type Plan struct {
	Findings []string
	Changes  []Change
	Losses   []string
	Steps    []Step
	Digest   string
}

// Empty says that the cluster is as wanted.
func (plan Plan) Empty() bool { return len(plan.Changes)+len(plan.Losses)+len(plan.Steps) == 0 }

// Change is of one key. A secret is masked.
type Change struct {
	Path     string
	From, To any
}

// Step has the number of failed servers that etcd survives once it is done.
type Step struct {
	Title, Node string
	Survives    *int64
}
