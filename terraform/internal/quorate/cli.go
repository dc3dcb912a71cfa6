// Package quorate runs the quorate command, which finds or starts the daemon, and reads its JSON.
package quorate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// CLI is a quorate command, and the variables that lead it to a daemon.
type CLI struct {
	Command string
	Env     []string
}

// Spec is a cluster file.
type Spec = map[string]any

const exitInterrupted = 130

// ErrInterrupted means that Ctrl-C ended a command, while its operation goes on.
var ErrInterrupted = errors.New("interrupted")

// run gives the command a spec on its standard input, if there is one. A failure of Quorate's is a *Problem.
func run[Reply any](ctx context.Context, cli CLI, spec Spec, args ...string) (Reply, error) {
	var reply Reply
	command := exec.CommandContext(ctx, cli.Command, append(args, "--json")...)
	command.Env = append(os.Environ(), cli.Env...)
	if spec != nil {
		file, err := json.Marshal(spec)
		if err != nil {
			return reply, err
		}
		// A cluster file would take ${NAME} from the environment.
		command.Stdin = bytes.NewReader(bytes.ReplaceAll(file, []byte("${"), []byte("$${")))
		command.Args = append(command.Args, "--file=-")
	}
	printed, err := command.Output()
	if err == nil {
		err = json.Unmarshal(printed, &reply)
		return reply, err
	}

	var failed struct{ Error *Problem }
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil || command.ProcessState.ExitCode() == exitInterrupted:
		return reply, ErrInterrupted
	case !errors.As(err, &exit):
		return reply, fmt.Errorf("cannot run Quorate: %w. Put it on the PATH, or set the provider's `command`", err)
	case json.Unmarshal(printed, &failed) == nil && failed.Error != nil:
		return reply, failed.Error
	}
	return reply, fmt.Errorf("`quorate %s` failed with %w: %s", args[0], err, cmp.Or(string(exit.Stderr), string(printed)))
}

func withTimeout(timeout time.Duration, args ...string) []string {
	if timeout == 0 {
		return args
	}
	return append(args, "--timeout="+timeout.String())
}

// Existing probes a cluster.
func (cli CLI) Existing(ctx context.Context, name string) (*Status, error) {
	// It would be taken for a flag.
	if strings.HasPrefix(name, "-") {
		return nil, &Problem{Message: fmt.Sprintf("%q is not a cluster's name", name)}
	}
	return run[*Status](ctx, cli, nil, "status", name)
}

// Status probes a cluster. It is nil if the daemon answers that it has none of that name.
func (cli CLI) Status(ctx context.Context, name string) (*Status, error) {
	status, err := cli.Existing(ctx, name)
	if HasCode(err, "not-found") {
		return nil, nil
	}
	return status, err
}

// Daemon says which daemon the last command reached.
func (cli CLI) Daemon(ctx context.Context) (Daemon, error) {
	return run[Daemon](ctx, cli, nil, "daemon", "status")
}

// Spec is a cluster's stored spec, with its secrets masked.
func (cli CLI) Spec(ctx context.Context, name string, flags ...string) (Spec, error) {
	file, err := run[json.RawMessage](ctx, cli, nil, append([]string{"spec", name}, flags...)...)
	if err != nil {
		return nil, err
	}
	var spec Spec
	err = json.Unmarshal(bytes.ReplaceAll(file, []byte("$${"), []byte("${")), &spec)
	return spec, err
}

// Validate checks a spec as that of a new cluster.
func (cli CLI) Validate(ctx context.Context, spec Spec) error {
	_, err := run[any](ctx, cli, spec, "validate")
	return err
}

// Plan is the dry run of Create or Apply.
func (cli CLI) Plan(ctx context.Context, spec Spec) (Plan, error) {
	return run[Plan](ctx, cli, spec, "apply", "--whole", "--dry-run")
}

// Create starts to create a cluster, and returns its id. It refuses a name in use.
func (cli CLI) Create(ctx context.Context, spec Spec, timeout time.Duration) (string, error) {
	reply, err := run[struct{ Operation Operation }](ctx, cli, spec, withTimeout(timeout, "create", "--detach")...)
	return reply.Operation.ClusterID, err
}

// Apply starts to carry out the plan, and is refused if the plan is another by now.
func (cli CLI) Apply(ctx context.Context, spec Spec, plan Plan, timeout time.Duration) error {
	_, err := run[any](ctx, cli, spec, withTimeout(timeout, "apply", "--whole", "--detach", "--digest="+plan.Digest)...)
	return err
}

// Wait returns the result of a cluster's running or last operation.
func (cli CLI) Wait(ctx context.Context, name string, timeout time.Duration) error {
	_, err := run[any](ctx, cli, nil, withTimeout(timeout, "wait", name, "--no-merge")...)
	return err
}

// Finish waits for the operation that has been started, and cancels it if the wait is interrupted.
func (cli CLI) Finish(ctx context.Context, name string) error {
	err := cli.Wait(ctx, name, 0)
	if !errors.Is(err, ErrInterrupted) {
		return err
	}
	if _, err := run[any](context.WithoutCancel(ctx), cli, nil, "cancel", name); err != nil {
		return err
	}
	return &Problem{Message: "The operation on " + name + " was interrupted, and has stopped at a safe point"}
}

// Delete removes a cluster with all its data.
func (cli CLI) Delete(ctx context.Context, name string, timeout time.Duration) error {
	_, err := run[any](ctx, cli, nil, withTimeout(timeout, "delete", "--name="+name, "--yes")...)
	return err
}
