package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// ErrMissing reports that git is not installed.
var ErrMissing = errors.New("git is not on PATH")

// inert switches off the settings through which a repository makes a
// read-only git command start a program.
var inert = []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "log.showSignature=false", "-c", "protocol.allow=never"}

// Output runs a git command that only reads, and returns what it prints.
// Commands that diff must be given --no-ext-diff and --no-textconv.
func (r *Repo) Output(ctx context.Context, args ...string) (string, error) {
	return r.pipe(ctx, "", args...)
}

func (r *Repo) pipe(ctx context.Context, stdin string, args ...string) (string, error) {
	cmd := r.command(ctx, args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	switch err := cmd.Run(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrMissing
	case err != nil:
		cause, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		return stdout.String(), fmt.Errorf("git %s: %s (%w)", args[0], cause, err)
	}
	return stdout.String(), nil
}

func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(inert, args)...)
	cmd.Dir = r.Root
	cmd.WaitDelay = time.Second
	cmd.Env = append(os.Environ(), "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	return cmd
}

// fields splits the output of a command run with -z.
func fields(output string) []string {
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 })
}
