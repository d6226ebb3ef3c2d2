package main

import (
	"fmt"
	"io"

	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

// standing is a rule's state and priority. The other kinds have neither.
func standing(item *knowledge.Item) string {
	if item.Kind != knowledge.Rule {
		return string(item.Kind)
	}
	return fmt.Sprintf("%s rule, %s", item.Priority, item.State().Label())
}

func printChecks(w io.Writer, scope knowledge.Scope, checks []knowledge.Check) {
	fmt.Fprintln(w, "  applies to", plain.Line(scope.String()))
	for _, check := range checks {
		fmt.Fprintln(w, " ", plain.Line(check.String()))
	}
}
