package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pathrule/internal/check"
	"pathrule/internal/disk"
	"pathrule/internal/itemfile"
	"pathrule/internal/knowledge"
	"pathrule/internal/native"
	"pathrule/store"
)

// Inspection is what one of pathrule's or an agent's own files says, and what
// is wrong with it.
type Inspection struct {
	Item     *knowledge.Item // nil for the config and for an approval
	Problems []knowledge.Problem
}

// Inspect reads the unsaved text of an item, an approval or the config. It
// returns false for any other file.
func (ws *Workspace) Inspect(_ context.Context, source, text string) (Inspection, bool) {
	if source == knowledge.ConfigFile {
		_, problems := store.ParseConfig(text)
		return Inspection{Problems: problems}, true
	}
	if _, ok := knowledge.IdentifyApproval(source); ok {
		if _, err := itemfile.ParseApproval(source, text); err != nil {
			return Inspection{Problems: []knowledge.Problem{{Source: source, Line: 1, Severity: knowledge.Error, Message: err.Error()}}}, true
		}
		return Inspection{}, true
	}
	if _, _, ok := knowledge.Identify(source); ok {
		item, problems := itemfile.Parse(source, text)
		for _, saved := range ws.Items {
			if saved.Format != knowledge.Own || !strings.EqualFold(saved.ID, item.ID) {
				continue
			}
			if saved.Source == source || saved.Orphaned() {
				item.Approval = saved.Approval
			} else {
				problems = append(problems, knowledge.DuplicateID(&item, saved))
			}
		}
		return Inspection{&item, slices.Concat(problems, check.Examples(&item), ws.missingNodes(&item, text))}, true
	}
	if _, ok := native.Identify(source); !ok {
		return Inspection{}, false
	}
	item, problems, ok := native.Parse(source, text)
	if !ok {
		return Inspection{Problems: problems}, true
	}
	return Inspection{&item, problems}, true
}

func (ws *Workspace) missingNodes(item *knowledge.Item, text string) []knowledge.Problem {
	var problems []knowledge.Problem
	for _, node := range item.Scope.Nodes {
		if node[1:] != item.Source && !disk.Exists(ws.Abs(node[1:])) {
			problems = append(problems, knowledge.Problem{Source: item.Source, Line: lineOf(text, "path", node[1:]), Severity: knowledge.Warning,
				Message: fmt.Sprintf("there is no %s in the workspace, so nothing applies there yet; paths start at the root", node)})
		}
	}
	return problems
}

// lineOf finds the line that holds a value, at or after the line of its key.
func lineOf(text, key, value string) int {
	found := 0
	for i, line := range strings.Split(text, "\n") {
		if found == 0 && strings.HasPrefix(strings.ToLower(line), key) {
			found = i + 1
		}
		if found > 0 && strings.Contains(strings.ReplaceAll(line, `\`, "/"), value) {
			return i + 1
		}
	}
	return max(found, 1)
}
