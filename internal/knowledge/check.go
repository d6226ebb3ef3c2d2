package knowledge

import (
	"fmt"
	"slices"
	"strings"
)

// CheckKind is the key that introduces a check in a rule's header.
type CheckKind string

// The kinds of check.
const (
	Forbid        CheckKind = "forbid"
	Require       CheckKind = "require"
	ForbidImport  CheckKind = "forbid_import"
	Protect       CheckKind = "protect"
	Filename      CheckKind = "filename"
	ForbidCommand CheckKind = "forbid_command"
	ChangedWith   CheckKind = "changed_with"
	Run           CheckKind = "run"
)

// The values of a Protect check.
const (
	ProtectAll      = "all"
	ProtectExisting = "existing"
)

// Region is a class of source text. The zero value means anywhere.
type Region string

// The values of a Forbid check's "in".
const (
	Code     Region = "code"
	Strings  Region = "strings"
	Comments Region = "comments"
)

// Check is one entry under a rule's "checks", as written.
type Check struct {
	Kind    CheckKind
	Value   string   // the regex, mode, words, glob or command after the kind
	Modules []string // ForbidImport's list, in place of Value
	In      Region
	Unless  string
	When    string
	Fix     *string // nil for none; an empty fix deletes the match
	Message string
	Action  Decision // Ask or Deny
	Line    int      // in the rule's file, from 1
}

// Equal reports whether two checks say the same, wherever they are written.
func (c Check) Equal(o Check) bool {
	sameFix := c.Fix == o.Fix || c.Fix != nil && o.Fix != nil && *c.Fix == *o.Fix
	return sameFix && c.Kind == o.Kind && c.Value == o.Value && slices.Equal(c.Modules, o.Modules) &&
		c.In == o.In && c.Unless == o.Unless && c.When == o.When && c.Message == o.Message && c.Action == o.Action
}

// String gives all that the check enforces, on one line.
func (c Check) String() string {
	parts := []string{fmt.Sprintf("%s: %s%s", c.Kind, c.Value, strings.Join(c.Modules, ", "))}
	for _, option := range [][2]string{{"in", string(c.In)}, {"unless", c.Unless}, {"when", c.When}} {
		if option[1] != "" {
			parts = append(parts, option[0]+": "+option[1])
		}
	}
	if c.Fix != nil {
		parts = append(parts, "fix: "+*c.Fix)
	}
	if c.Action == Ask {
		parts = append(parts, "action: ask")
	}
	return strings.Join(parts, "  ")
}

// Decision is what happens to a call. The greater is the stricter.
type Decision int

// The decisions. Pass is no opinion: pathrule never grants a permission.
const (
	Pass Decision = iota
	Ask
	Deny
)

func (d Decision) String() string { return [...]string{"pass", "ask", "deny"}[d] }
