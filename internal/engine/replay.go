package engine

import (
	"context"
	"fmt"
	"slices"

	"pathrule/internal/git"
	"pathrule/internal/knowledge"
)

// Replay is what a rule would have done to the recent history.
type Replay struct {
	Commits int // how many were judged
	Stopped []StoppedCommit
	// Unjudged lists the rule's kinds of check that leave no trace in a commit.
	Unjudged []knowledge.CheckKind
	// Shallow means that the clone ended the history before the count was reached.
	Shallow bool
}

// StoppedCommit is a commit with its new violations.
type StoppedCommit struct {
	git.Commit
	Findings []knowledge.Finding
}

// Replay judges the last commits under a rule as it is written, approved or not.
func (ws *Workspace) Replay(ctx context.Context, id string, count int) (Replay, error) {
	rule, err := ws.Item(id)
	if err != nil {
		return Replay{}, err
	}
	clauses := asWritten(rule)
	if len(clauses) == 0 {
		return Replay{}, fmt.Errorf("%s has no check, so it would have stopped nothing", rule.ID)
	}
	repo, err := ws.repo()
	if err != nil {
		return Replay{}, err
	}
	commits, err := repo.Recent(ctx, count)
	if err != nil {
		return Replay{}, err
	}
	replay := Replay{Commits: len(commits), Shallow: len(commits) < count && repo.Shallow()}
	for _, c := range clauses {
		if kind := c.spec.Kind; (kind == knowledge.Run || kind == knowledge.ForbidCommand) && !slices.Contains(replay.Unjudged, kind) {
			replay.Unjudged = append(replay.Unjudged, kind)
		}
	}
	blobs := repo.Blobs(ctx, knowledge.MaxFile)
	defer blobs.Close()
	for _, commit := range commits {
		deltas, err := repo.Diff(ctx, commit.Parent, commit.ID)
		if err != nil {
			return Replay{}, err
		}
		revisions := ws.revisionsOf(deltas, blobs)
		for i := range revisions {
			revisions[i].past = true
		}
		if findings := ws.reviseAll(ctx, clauses, revisions).Findings; len(findings) > 0 {
			replay.Stopped = append(replay.Stopped, StoppedCommit{commit, findings})
		}
	}
	return replay, nil
}
