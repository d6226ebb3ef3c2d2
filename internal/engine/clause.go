package engine

import (
	"slices"
	"strings"
	"sync"

	"pathrule/internal/check"
	"pathrule/internal/knowledge"
)

// clause is one check of one rule, with the scope in which it holds. A rule
// that changed since its approval gives the approved clauses, in force, and
// the new ones, which only warn.
type clause struct {
	rule    *knowledge.Item
	scope   knowledge.Scope
	spec    knowledge.Check
	check   *check.Check
	inForce bool
	// approved is the scope in which the same check is in force, if it is. The
	// proposal has nothing to add there.
	approved *knowledge.Scope
	// set finds, in one pass over a file, which of the clauses made with this
	// one can match there at all.
	set func() *check.Set
}

func clausesOf(items []*knowledge.Item) []*clause {
	var clauses []*clause
	for _, rule := range items {
		approval := rule.Approval
		if approval != nil {
			for _, spec := range approval.Checks {
				clauses = append(clauses, &clause{rule: rule, scope: approval.Scope, spec: spec, check: check.New(spec), inForce: true})
			}
		}
		if rule.State() == knowledge.InForce {
			continue
		}
		for _, spec := range rule.Checks {
			proposed := &clause{rule: rule, scope: rule.Scope, spec: spec, check: check.New(spec)}
			if approval != nil && slices.ContainsFunc(approval.Checks, spec.Equal) {
				proposed.approved = &approval.Scope
			}
			clauses = append(clauses, proposed)
		}
	}
	set := sync.OnceValue(func() *check.Set {
		checks := make([]*check.Check, len(clauses))
		for i, c := range clauses {
			checks[i] = c.check
		}
		return check.NewSet(checks)
	})
	for _, c := range clauses {
		c.set = set
	}
	return clauses
}

// asWritten returns the clauses of a rule's own file, whatever is approved.
func asWritten(rule *knowledge.Item) []*clause {
	written := *rule
	if !rule.Orphaned() {
		written.Approval = nil
	}
	return clausesOf([]*knowledge.Item{&written})
}

func (c *clause) covers(path string) bool {
	return c.scope.Covers(path) && (c.approved == nil || !c.approved.Covers(path))
}

// judgesText reports whether the clause needs nothing but a file's text.
func (c *clause) judgesText() bool {
	return c.spec.Kind == knowledge.Forbid || c.spec.Kind == knowledge.Require || c.spec.Kind == knowledge.ForbidImport
}

// finding places a match. file is nil for a match on the path alone.
func (c *clause) finding(path string, file *check.File, m check.Match) knowledge.Finding {
	f := knowledge.Finding{
		Rule: c.rule, Check: c.spec, InForce: c.inForce, Path: path,
		Start: m.Start, End: m.End, Text: m.Text, Message: m.Message, Fix: m.Fix,
		From: knowledge.Position{Line: 1, Column: 1}, Severity: knowledge.Warning,
	}
	f.To = f.From
	if file != nil {
		f.From, f.To = file.Position(m.Start), file.Position(m.End)
		f.Text, f.Excerpt = strings.Clone(m.Text), file.Excerpt(m) // neither keeps the file alive
	}
	// Generators commit to fully protected paths, so only an agent is stopped there.
	if c.inForce && (c.spec.Kind != knowledge.Protect || c.spec.Value != knowledge.ProtectAll) {
		f.Severity = knowledge.Error
	}
	return f
}

// textClauses picks the clauses that judge the text of a file with these names.
func textClauses(clauses []*clause, names ...string) []*clause {
	var picked []*clause
	for _, c := range clauses {
		if c.judgesText() && slices.ContainsFunc(names, c.covers) {
			picked = append(picked, c)
		}
	}
	return picked
}

// exempt reports a file whose text and name no rule judges: rules quote what they forbid.
func exempt(path string) bool {
	return knowledge.Within(path, knowledge.Dir) || knowledge.Within(path, ".git")
}
