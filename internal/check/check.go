// Package check judges a file's text, a touched path or a command against one
// of a rule's checks. It does no I/O and knows nothing of scopes or approval.
package check

import (
	"cmp"

	"pathrule/internal/knowledge"
)

// Check is a rule's check, ready to run. It is safe for concurrent use.
type Check struct {
	spec                knowledge.Check
	value, unless, when pattern
}

// Match is one breach of a check.
type Match struct {
	Start, End int // byte offsets; both 0 for the file as a whole
	// Text identifies the breach. Line ends, indentation and edits elsewhere in
	// the file leave it unchanged.
	Text    string
	Message string
	Fix     *string // replaces Start to End
}

// New prepares a check. It compiles nothing: each regex waits until a text
// holds its literals. An invalid regex matches nothing.
func New(spec knowledge.Check) *Check {
	c := &Check{spec: spec}
	c.value.source, c.unless.source, c.when.source = spec.Value, spec.Unless, spec.When
	return c
}

// Find returns, in order, where a file breaks a forbid, require or
// forbid_import check. Other kinds find nothing, and neither do binary files.
// It stops at the first match past knowledge.MaxMatches.
func (c *Check) Find(f *File) []Match {
	if f.Binary() {
		return nil
	}
	if n := f.notebook(); n != nil {
		return n.find(c)
	}
	switch c.spec.Kind {
	case knowledge.Forbid:
		return c.forbid(f)
	case knowledge.Require:
		return c.require(f)
	case knowledge.ForbidImport:
		return c.forbidImport(f)
	default:
		return nil
	}
}

// Touch is a change to a path, whatever its content.
type Touch struct {
	Path             string
	Created, Deleted bool
	// Released reports whether the file is present at the merge base with the
	// default branch. It asks git, so it is called only when the answer matters.
	Released func() bool
}

// Touched reports whether a change breaks a protect or filename check.
func (c *Check) Touched(t Touch) (Match, bool) {
	switch c.spec.Kind {
	case knowledge.Protect:
		return c.protect(t)
	case knowledge.Filename:
		return c.filename(t)
	default:
		return Match{}, false
	}
}

func (c *Check) match(text, defaultMessage string) Match {
	return Match{Text: text, Message: cmp.Or(c.spec.Message, defaultMessage)}
}
