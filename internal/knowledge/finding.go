package knowledge

import "fmt"

// Severity grades a finding or a problem.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Finding is a place where a file breaks a rule.
type Finding struct {
	Rule     *Item
	Check    Check
	InForce  bool // the check is the approved one
	Path     string
	Start    int // byte offsets in the text that was checked; both 0 for the file as a whole
	End      int
	From, To Position
	Text     string // what matched
	Excerpt  string // the line that it starts on, trimmed
	Severity Severity
	Message  string
	Fix      *string // replaces Start to End
}

// Position counts lines and characters from 1.
type Position struct{ Line, Column int }

// Problem is a mistake in one of the files that hold items or settings.
type Problem struct {
	Source   string
	Line     int // from 1
	Column   int // in characters from 1; 0 for the whole line
	Severity Severity
	Message  string // the cause, then the fix
}

func (p Problem) String() string {
	return fmt.Sprintf("%s:%d: %s: %s", p.Source, max(p.Line, 1), p.Severity, p.Message)
}

// DuplicateID is the problem of an item whose id another has too.
func DuplicateID(item, other *Item) Problem {
	return Problem{Source: item.Source, Line: 1, Severity: Error,
		Message: fmt.Sprintf("the id %q is also used by %s; rename one of the two", item.ID, other.Source)}
}
