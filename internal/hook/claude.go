package hook

import (
	"slices"
	"strings"

	"pathrule/internal/action"
)

type claude struct{ payload }

// viaClaudeSettings finds out who is calling, since Cursor and Copilot also run
// the hooks in Claude Code's settings. Only the payload tells: environment
// variables leak when one client starts another.
func viaClaudeSettings(p payload) adapter {
	switch {
	case p.has("cursor_version"):
		if c := (cursor{p}); !c.hasOwnEntry() {
			return c
		}
		return nil
	case p.has("timestamp"):
		return copilot{p}
	}
	return claude{p}
}

func (c claude) event() action.Event {
	agent := action.Agent{Client: "claude", Conversation: c.text("session_id"), ID: c.text("agent_id"), Role: c.text("agent_type")}
	switch name := c.name(); {
	case name == "SubagentStop" && agent.Role == "":
		// The summariser of a compaction, which changes nothing.
	case name == "UserPromptSubmit" && strings.HasPrefix(c.text("prompt"), "<task-notification>"):
		// A background task's result. The user's turn goes on.
	case name == "Stop" && slices.ContainsFunc(c.objects("background_tasks"), isRunningSubagent):
		// Its work is half done. Another Stop follows its result.
	default:
		return c.common(name, agent, placeAt(c.text("cwd")), claudeAction)
	}
	return action.Event{}
}

func isRunningSubagent(task object) bool {
	return task.text("type") == "subagent" && task.text("status") == "running"
}

func claudeAction(t tool) action.Action {
	switch t.name {
	case "Write":
		return t.write()
	case "Edit", "MultiEdit":
		return t.edit()
	case "NotebookEdit":
		return t.change(action.Edit, cellEdit(t.text("edit_mode"), t.text("cell_id"), t.text("new_source")))
	case "Read", "NotebookRead":
		return t.read()
	case "Grep":
		return t.search("files_with_matches")
	case "Glob", "LS":
		return t.list()
	case "Bash", "Monitor": // Git Bash on Windows
		return t.posixShell()
	case "PowerShell":
		return powerShell()
	}
	if name, ok := strings.CutPrefix(t.name, "mcp__"); ok {
		return t.mcp(name, "__")
	}
	return action.Action{}
}

func (c claude) reply(e action.Event, r action.Reply, _ bool) *output {
	out := output{SystemMessage: r.Notice}
	if v := verdictOf(e, r); e.Moment == action.Stop {
		out.verdict = v
	} else {
		out.Specific = v.under(c.name())
	}
	return out.orSilence()
}
