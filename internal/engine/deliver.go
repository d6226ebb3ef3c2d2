package engine

import (
	"fmt"
	"slices"
	"strings"

	"pathrule/internal/action"
	"pathrule/internal/conversation"
	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

// deliver words the rules of the paths that a call touches, once for each agent.
func (c *call) deliver(memory *conversation.Conversation) string {
	if c.Mute || c.Moment != action.BeforeTool {
		return ""
	}
	var text strings.Builder
	for _, s := range c.sites {
		var paths []string
		for _, read := range s.effects.Reads {
			paths = append(paths, read.Path)
		}
		for _, change := range s.effects.Changes {
			paths = append(paths, change.Path)
		}
		for _, file := range slices.DeleteFunc(paths, func(path string) bool { return path == "" }) {
			path, inside := s.Rel(file)
			if !inside {
				continue
			}
			for _, rule := range s.Applicable(path) {
				entry := fmt.Sprintf("\n## %s [%s, %s]\n%s\n", plain.Line(rule.Title), rule.ID, rule.State().Label(), plain.Text(strings.TrimSpace(rule.Body)))
				if rule.Kind == knowledge.Rule && text.Len()+len(entry) <= s.Config.ContextBudget && memory.Set("told "+c.Agent.ID+" "+s.Abs(rule.Source), "yes") {
					text.WriteString(entry)
				}
			}
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return "pathrule: these rules apply here.\n" + text.String()
}
