package git

import (
	"context"
	"fmt"
	"strings"
)

// Removal is a path that was deleted or renamed.
type Removal struct {
	Path   string
	Commit string // "" if it is not committed yet
}

// Removals lists the paths that went in the working tree and in the last
// commits, the latest first. If git cannot say, there are none.
func (r *Repo) Removals(ctx context.Context, commits int) []Removal {
	deletions := []string{"-z", "--raw", "--no-renames", "--diff-filter=D", "--no-ext-diff", "--no-textconv"}
	pending, _ := r.Output(ctx, append(append([]string{"diff-index"}, deletions...), "HEAD", "--")...)
	ids, _ := r.Output(ctx, "rev-list", "--no-merges", fmt.Sprint("--max-count=", commits), "HEAD", "--")
	past, _ := r.pipe(ctx, ids, append([]string{"diff-tree", "--stdin", "-r"}, deletions...)...)
	var removals []Removal
	commit := ""
	for rest := fields(pending + past); len(rest) > 1; rest = rest[1:] {
		if !strings.HasPrefix(rest[0], ":") {
			commit = rest[0]
			continue
		}
		rest = rest[1:]
		removals = append(removals, Removal{rest[0], commit})
	}
	return removals
}

// Renames returns the new name of each file that a Removal's commit renamed.
func (r *Repo) Renames(ctx context.Context, commit string) map[string]string {
	span := []string{"HEAD"}
	if commit != "" {
		span = []string{commit + "^", commit}
	}
	deltas, _ := r.Diff(ctx, span...) // a rename that git cannot see is a deletion
	renames := map[string]string{}
	for _, d := range deltas {
		if d.From != "" {
			renames[d.From] = d.Path
		}
	}
	return renames
}
