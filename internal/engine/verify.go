package engine

import (
	"context"
	"iter"
	"slices"

	"pathrule/internal/conversation"
	"pathrule/internal/git"
	"pathrule/internal/knowledge"
	"pathrule/internal/process"
	"pathrule/store"
)

// Run is the outcome of one run check.
type Run struct {
	Rule    *knowledge.Item
	Check   knowledge.Check
	Cached  bool   // it passed before, and nothing has changed since
	Failure string // "" for a pass
	Output  string // the end of what it printed
}

// Verify runs the approved run checks that the uncommitted files owe, or with
// since, the files changed since that ref. again disregards earlier passes.
func (ws *Workspace) Verify(ctx context.Context, since string, again bool) (iter.Seq[Run], error) {
	repo, err := ws.repo()
	if err != nil {
		return nil, err
	}
	_, changed, err := repo.Uncommitted(ctx)
	if err == nil && since != "" {
		var deltas []git.Delta
		deltas, err = Span{Since: since}.deltas(ctx, repo)
		for _, r := range ws.revisionsOf(deltas, nil) {
			changed = append(changed, r.path)
		}
	}
	return ws.verify(ctx, changed, again), err
}

func (ws *Workspace) verify(ctx context.Context, changed []string, again bool) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		var done []string
		tree := ""
		for _, c := range ws.enforced() {
			command := c.spec.Value
			if c.spec.Kind != knowledge.Run || slices.Contains(done, command) || !slices.ContainsFunc(changed, c.demands) {
				continue
			}
			if done = append(done, command); len(done) == 1 {
				tree = ws.treeVersion(ctx)
			}
			run := Run{Rule: c.rule, Check: c.spec}
			ws.withPasses(func(passes *conversation.Conversation) {
				run.Cached = !again && tree != "" && passes.Get(digest(command)) == tree
			})
			if !run.Cached {
				var err error
				passed := tree
				if run.Output, err = process.Run(ctx, ws.Root, command, ws.Config.VerifyTimeout); err != nil {
					run.Failure, passed = err.Error(), ""
				}
				ws.withPasses(func(passes *conversation.Conversation) { passes.Set(digest(command), passed) })
			}
			if !yield(run) {
				return
			}
		}
	}
}

// withPasses opens the record of which command last passed on which tree. It
// is never held while a command runs.
func (ws *Workspace) withPasses(use func(*conversation.Conversation)) {
	passes := conversation.Open(store.StateDir(), "verify "+ws.Root)
	defer passes.Close()
	use(passes)
}

// treeVersion stands for the content of the whole working tree, since a
// command may depend on more than its rule's scope. It is "" if git cannot say.
func (ws *Workspace) treeVersion(ctx context.Context) string {
	repo, err := ws.repo()
	if err != nil {
		return ""
	}
	version, files, err := repo.Uncommitted(ctx)
	if err != nil {
		return ""
	}
	for _, path := range files {
		version = digest(version, path, ws.version(path))
	}
	return version
}
