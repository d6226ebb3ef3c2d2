package check

import (
	"slices"

	"pathrule/internal/knowledge"
)

// Owed reports whether a changed_with check still waits for its companion
// change. The caller has seen that something in the rule's scope changed.
func (c *Check) Owed(changed []string) (Match, bool) {
	paid := func(path string) bool { return knowledge.MatchGlob(c.spec.Value, path) }
	if c.spec.Kind != knowledge.ChangedWith || slices.ContainsFunc(changed, paid) {
		return Match{}, false
	}
	return c.match(c.spec.Value, "A change here also needs a change to "+c.spec.Value+"."), true
}
