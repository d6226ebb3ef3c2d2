package engine

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"pathrule/internal/check"
	"pathrule/internal/knowledge"
)

// revision is the net change to one file: by a tool call, a turn or a commit.
type revision struct {
	path  string
	alias string // the name it was reached by, if a link led to path
	from  string // where the old text was, if the file moved

	created, deleted bool
	// past marks a commit of the history, for which all before it was released.
	past bool
	// texts gives the old and the new text. It is nil when the new one is unknown,
	// and is called only if a rule needs them.
	texts func() (before, after string, err error)
	// forebears, if set, gives further old texts that the new one succeeds.
	forebears func(after string) []forebear
}

// review is what a revision does wrong that the file did not do already.
type review struct {
	findings []knowledge.Finding
	// silenced lists the rules in force that it adds an ignore comment for.
	silenced []*knowledge.Item
	// undecided is why the text could not be judged, and blind the rules in
	// force that needed it.
	undecided error
	blind     []*knowledge.Item
}

func (r revision) names() []string {
	if r.alias == "" {
		return []string{r.path}
	}
	return []string{r.path, r.alias}
}

// keepsName reports a move that brings no new name into a clause's scope.
func (r revision) keepsName(c *clause) bool {
	return r.from != "" && path.Base(r.from) == path.Base(r.path) && c.covers(r.from)
}

// revise judges a revision under clauses.
func (ws *Workspace) revise(ctx context.Context, clauses []*clause, r revision) review {
	var result review
	if r.texts != nil && !r.deleted && !exempt(r.path) {
		result = reviseText(textClauses(clauses, r.names()...), r)
		if len(result.findings)+len(result.silenced)+len(result.blind) > 0 && ws.ignored(ctx, r.path) {
			result = review{}
		}
	}
	touch := check.Touch{Path: r.path, Created: r.created, Deleted: r.deleted, Released: func() bool {
		if r.past || r.created {
			return !r.created
		}
		return ws.released(ctx, r.path)
	}}
	for _, c := range clauses {
		if c.judgesText() || !slices.ContainsFunc(r.names(), c.covers) {
			continue
		}
		m, ok := c.check.Touched(touch)
		if ok && (c.spec.Kind != knowledge.Filename || !exempt(r.path) && !r.keepsName(c) && !ws.ignored(ctx, r.path)) {
			result.findings = append(result.findings, c.finding(r.path, nil, m))
		}
	}
	return result
}

func reviseText(clauses []*clause, r revision) review {
	if len(clauses) == 0 {
		return review{}
	}
	var enforced []*knowledge.Item
	for _, c := range clauses {
		if c.inForce && !slices.Contains(enforced, c.rule) {
			enforced = append(enforced, c.rule)
		}
	}
	before, after, err := r.texts()
	if err != nil {
		return review{undecided: err, blind: enforced}
	}
	now := check.NewFile(r.path, after)
	findings, silenced := search(clauses, r.path, now)
	if len(findings) == 0 && len(now.Ignores()) == 0 {
		return review{}
	}

	var oldFindings, oldSilenced []knowledge.Finding
	var oldIgnores []check.Ignore
	allow := func(clauses []*clause, path, text string) {
		was := check.NewFile(path, text)
		findings, silenced := search(clauses, path, was)
		oldFindings, oldSilenced = append(oldFindings, findings...), append(oldSilenced, silenced...)
		oldIgnores = append(oldIgnores, was.Ignores()...)
	}
	if r.from != "" { // what a move brings into a rule's scope is new there
		allow(textClauses(clauses, r.from), r.from, before)
	} else if !r.created {
		allow(clauses, r.path, before)
	}
	if r.forebears != nil {
		for _, old := range r.forebears(after) {
			allow(textClauses(clauses, old.path), old.path, old.text)
		}
	}
	var result review
	// With the old ones not all counted, there is no telling which are new.
	if flooded := floodedChecks(oldFindings, oldSilenced); len(flooded) > 0 {
		findings = slices.DeleteFunc(findings, func(f knowledge.Finding) bool {
			if !flooded[checkOf(f)] {
				return false
			}
			if result.undecided = errFlooded; f.InForce && !slices.Contains(result.blind, f.Rule) {
				result.blind = append(result.blind, f.Rule)
			}
			return true
		})
	}
	result.findings = risen(oldFindings, findings)
	for _, rule := range enforced {
		if naming(now.Ignores(), rule) > naming(oldIgnores, rule) || countOf(silenced, rule) > countOf(oldSilenced, rule) {
			result.silenced = append(result.silenced, rule)
		}
	}
	return result
}

// sameness is what makes two findings in a file count as one violation.
type sameness struct {
	rule        *knowledge.Item
	check       knowledge.CheckKind
	value, text string
	inForce     bool
}

func samenessOf(f knowledge.Finding) sameness {
	// A client writes back bytes that are not UTF-8 as U+FFFD.
	text := strings.ReplaceAll(strings.ToValidUTF8(f.Text, ""), string(utf8.RuneError), "")
	return sameness{f.Rule, f.Check.Kind, f.Check.Value, text, f.InForce}
}

var errFlooded = errors.New("one check has more matches in the file than the limit of 10,000")

func checkOf(f knowledge.Finding) sameness {
	f.Text = ""
	return samenessOf(f)
}

// floodedChecks returns the checks whose search of a file stopped at the limit.
func floodedChecks(findings, silenced []knowledge.Finding) map[sameness]bool {
	if len(findings)+len(silenced) <= knowledge.MaxMatches {
		return nil
	}
	counts, flooded := map[sameness]int{}, map[sameness]bool{}
	for _, f := range slices.Concat(findings, silenced) {
		if counts[checkOf(f)]++; counts[checkOf(f)] > knowledge.MaxMatches {
			flooded[checkOf(f)] = true
		}
	}
	return flooded
}

// risen returns as many findings of each (rule, check, matched text) as their
// count rose by. It blames those on lines that the old text did not have.
func risen(old, current []knowledge.Finding) []knowledge.Finding {
	type place struct {
		sameness
		excerpt string
	}
	allowed, known := map[sameness]int{}, map[place]int{}
	for _, f := range old {
		allowed[samenessOf(f)]++
		known[place{samenessOf(f), f.Excerpt}]++
	}
	var unplaced []knowledge.Finding
	for _, f := range current {
		if at := (place{samenessOf(f), f.Excerpt}); known[at] > 0 {
			known[at]--
			allowed[at.sameness]--
		} else {
			unplaced = append(unplaced, f)
		}
	}
	return slices.DeleteFunc(unplaced, func(f knowledge.Finding) bool {
		allowed[samenessOf(f)]--
		return allowed[samenessOf(f)] >= 0
	})
}

func naming(ignores []check.Ignore, rule *knowledge.Item) (n int) {
	for _, ignore := range ignores {
		if strings.EqualFold(ignore.ID, rule.ID) {
			n++
		}
	}
	return n
}

func countOf(findings []knowledge.Finding, rule *knowledge.Item) (n int) {
	for _, f := range findings {
		if f.Rule == rule && f.InForce {
			n++
		}
	}
	return n
}
