package engine

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"pathrule/internal/disk"
	"pathrule/internal/git"
)

// history keeps git's answers briefly, so that typing does not start git on
// every keystroke and a commit is still noticed.
type history struct {
	mu      sync.Mutex
	since   time.Time
	answers map[[2]string]string
}

const historyAge = 5 * time.Second

func (h *history) recall(question, path string, ask func() string) string {
	h.mu.Lock()
	if time.Since(h.since) > historyAge {
		h.since, h.answers = time.Now(), map[[2]string]string{}
	}
	answer, known := h.answers[[2]string{question, path}]
	h.mu.Unlock()
	if !known {
		answer = ask()
		h.mu.Lock()
		h.answers[[2]string{question, path}] = answer
		h.mu.Unlock()
	}
	return answer
}

// repoOf returns the repository that holds a file, and the file's name there.
// It is not the workspace's own when the file is in a nested repository.
func (ws *Workspace) repoOf(path string) (repo *git.Repo, name string, ok bool) {
	if repo, ok = git.Find(ws.Abs(path)); ok {
		name, _ = disk.Rel(repo.Root, ws.Abs(path))
	}
	return repo, name, ok
}

func (ws *Workspace) ignored(ctx context.Context, path string) bool {
	return ws.history.recall("ignored", path, func() string {
		repo, name, ok := ws.repoOf(path)
		if !ok {
			return ""
		}
		return strings.Join(repo.Ignored(ctx, name), "")
	}) != ""
}

// committed returns a file's text in a commit. Where there is no git to ask,
// the file on disk counts as committed, so that no deny is lost.
func (ws *Workspace) committed(ctx context.Context, commit func(*git.Repo) string, question, path string) (string, bool) {
	const present = "+"
	return strings.CutPrefix(ws.history.recall(question, path, func() string {
		if repo, name, ok := ws.repoOf(path); ok {
			text, err := repo.Show(ctx, commit(repo), name)
			if err == nil {
				return present + disk.Text([]byte(text))
			}
			if !errors.Is(err, git.ErrMissing) {
				return ""
			}
		}
		if text, err := ws.read(path); err == nil {
			return present + text
		}
		return ""
	}), present)
}

// atHead returns a file as it was last committed.
func (ws *Workspace) atHead(ctx context.Context, path string) (string, bool) {
	return ws.committed(ctx, func(*git.Repo) string { return "HEAD" }, "head", path)
}

// released returns a file as it is at the merge base with the default branch.
func (ws *Workspace) released(ctx context.Context, path string) (string, bool) {
	return ws.committed(ctx, func(repo *git.Repo) string {
		return ws.history.recall("fork point", repo.Root, func() string { return repo.ForkPoint(ctx, ws.Config.ProtectedBranches) })
	}, "released", path)
}
