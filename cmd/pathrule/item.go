package main

import (
	"fmt"
	"io"

	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

// itemJSON is how every listing names an item.
type itemJSON struct {
	ID       string             `json:"id"`
	Kind     knowledge.Kind     `json:"kind"`
	Title    string             `json:"title"`
	Source   string             `json:"source"`
	Priority knowledge.Priority `json:"priority"`
	State    knowledge.State    `json:"state"`
}

func newItemJSON(item *knowledge.Item) itemJSON {
	return itemJSON{item.ID, item.Kind, item.Title, item.Source, item.Priority, item.State()}
}

// scopeJSON is a scope under the keys of a file's header.
type scopeJSON struct {
	Scope   string   `json:"scope"`
	Path    []string `json:"path"`
	Globs   []string `json:"globs"`
	Exclude []string `json:"exclude"`
}

func newScopeJSON(scope knowledge.Scope) scopeJSON {
	return scopeJSON{scope.Shape(), orEmpty(scope.Nodes), orEmpty(scope.Globs), orEmpty(scope.Exclude)}
}

// orEmpty makes a list encode as [], never as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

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
