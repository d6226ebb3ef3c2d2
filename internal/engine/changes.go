package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"pathrule/internal/check"
	"pathrule/internal/git"
	"pathrule/internal/knowledge"
)

// Span names a change to judge: what is staged, or all that differs from where
// HEAD parts from a ref, untracked files included.
type Span struct {
	Staged bool
	Since  string
}

func (ws *Workspace) repo() (*git.Repo, error) {
	repo, ok := git.At(ws.Root)
	if !ok {
		return nil, fmt.Errorf("%s is not a git repository, so there is no change to judge", ws.Root)
	}
	return repo, nil
}

func (span Span) deltas(ctx context.Context, repo *git.Repo) ([]git.Delta, error) {
	if span.Staged {
		return repo.Diff(ctx, "--cached")
	}
	base, err := repo.MergeBase(ctx, span.Since)
	if err != nil {
		return nil, err
	}
	deltas, diffErr := repo.DiffWorking(ctx, base)
	untracked, err := repo.Untracked(ctx)
	for _, path := range untracked {
		deltas = append(deltas, git.Delta{Path: path, Created: true, Regular: true})
	}
	return deltas, errors.Join(diffErr, err)
}

// CheckChange reports only what a change makes worse, under the paths given or
// everywhere, and every approval that it touches.
func (ws *Workspace) CheckChange(ctx context.Context, span Span, paths []string) (Report, error) {
	repo, err := ws.repo()
	if err != nil {
		return Report{}, err
	}
	deltas, err := span.deltas(ctx, repo)
	if err != nil {
		return Report{}, err
	}
	blobs := repo.Blobs(ctx, knowledge.MaxFile)
	defer blobs.Close()
	revisions := ws.revisionsOf(deltas, blobs)
	judge := func(clauses []*clause) Report {
		if len(clauses) == 0 {
			return Report{}
		}
		report := ws.reviseAll(ctx, clauses, revisions)
		// What a merge takes over unchanged from the other side is not this commit's doing.
		if span.Staged {
			for _, move := range repo.Incoming(ctx) {
				report.Findings = ws.withoutIncoming(ctx, clauses, report.Findings, repo, move, blobs)
			}
		}
		return report
	}
	report := judge(ws.clauses())
	if span.Staged {
		report.Findings = withLapsed(report.Findings, judge(ws.stagedApprovals(ctx, repo, blobs)).Findings,
			knowledge.Error, "The staged approval forbids this; the change to it is not staged.")
	}
	report.Findings = withLapsed(report.Findings, judge(ws.formerApprovals(deltas, blobs)).Findings,
		knowledge.Warning, "This passes only because the same change revokes or alters the approval.")
	for _, r := range revisions {
		if knowledge.Within(r.path, knowledge.ApprovedDir) {
			report.Findings = append(report.Findings, approvalChanged(r))
		}
	}
	unasked := outside(paths)
	report.Findings = slices.DeleteFunc(report.Findings, func(f knowledge.Finding) bool { return unasked(f.Path) })
	sortFindings(report.Findings)
	return report, ctx.Err()
}

func (ws *Workspace) withoutIncoming(ctx context.Context, clauses []*clause, findings []knowledge.Finding, repo *git.Repo, move git.Move, blobs *git.Blobs) []knowledge.Finding {
	deltas, _ := repo.Diff(ctx, move.From, move.To) // with none, nothing is excused
	type key struct {
		sameness
		path string
	}
	theirs := map[key]int{}
	for _, f := range ws.reviseAll(ctx, clauses, ws.revisionsOf(deltas, blobs)).Findings {
		theirs[key{samenessOf(f), f.Path}]++
	}
	return slices.DeleteFunc(findings, func(f knowledge.Finding) bool {
		theirs[key{samenessOf(f), f.Path}]--
		return theirs[key{samenessOf(f), f.Path}] >= 0
	})
}

func (ws *Workspace) revisionsOf(deltas []git.Delta, blobs *git.Blobs) []revision {
	var revisions []revision
	for _, d := range deltas {
		if d.From != "" {
			revisions = append(revisions, revision{path: d.From, deleted: true})
		}
		r := revision{path: d.Path, from: d.From, created: d.Created, deleted: d.Deleted}
		if d.Regular {
			r.texts = func() (before, after string, err error) {
				if d.New != "" {
					after, err = blobs.Text(d.New)
				} else if ws.isRegular(d.Path) {
					after, err = ws.read(d.Path)
				}
				if err == nil && d.Old != "" {
					before, err = blobs.Text(d.Old)
				}
				return before, after, err
			}
		}
		revisions = append(revisions, r)
	}
	return revisions
}

// isRegular is false for a link, whose target is judged under its own name or
// is outside the workspace.
func (ws *Workspace) isRegular(path string) bool {
	info, err := os.Lstat(ws.Abs(path))
	return err == nil && info.Mode().IsRegular()
}

// reviseAll judges revisions that belong together, as a commit's do.
func (ws *Workspace) reviseAll(ctx context.Context, clauses []*clause, revisions []revision) Report {
	var report Report
	var changed []string
	ws.history.expect(revisions)
	for _, r := range revisions {
		changed = append(changed, r.path)
		result := ws.revise(ctx, clauses, r)
		report.Findings = append(report.Findings, result.findings...)
		for _, rule := range result.silenced {
			report.Findings = append(report.Findings, remark(rule, r.path, "this change adds an exception (pathrule:ignore) to a rule in force"))
		}
		if result.undecided != nil {
			report.Skipped = append(report.Skipped, skipped(r.path, result.undecided))
		}
	}
	report.Findings = append(report.Findings, owed(clauses, changed, changed)...)
	return report
}

// owed applies changed_with: a change in scope needs a companion among all changes.
func owed(clauses []*clause, changed, all []string) []knowledge.Finding {
	var findings []knowledge.Finding
	for _, c := range clauses {
		if c.spec.Kind != knowledge.ChangedWith {
			continue
		}
		if i := slices.IndexFunc(changed, c.demands); i >= 0 {
			if m, ok := c.check.Owed(all); ok {
				findings = append(findings, c.finding(changed[i], nil, m))
			}
		}
	}
	return findings
}

// demands reports whether a change to a file sets off a changed_with or a run.
func (c *clause) demands(path string) bool { return !exempt(path) && c.covers(path) }

// remark is a warning about a change that a person should look at.
func remark(rule *knowledge.Item, path, message string) knowledge.Finding {
	return (&clause{rule: rule}).finding(path, nil, check.Match{Message: message})
}

func approvalChanged(r revision) knowledge.Finding {
	what := "changes"
	if r.deleted {
		what = "revokes"
	} else if r.created {
		what = "adds"
	}
	guard := &knowledge.Item{ID: string(knowledge.GuardApprovals), Kind: knowledge.Rule, Title: "Only a person changes what is in force"}
	return remark(guard, r.path, "this "+what+" an approval; a person who owns the rules should review it")
}
