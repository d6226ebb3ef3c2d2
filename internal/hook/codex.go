package hook

import (
	"strings"

	"pathrule/internal/action"
)

type codex struct{ payload }

func (c codex) event() action.Event {
	if c.flag("review_only") { // nothing will run
		return action.Event{}
	}
	agent := action.Agent{Client: "codex", Conversation: c.text("session_id"), ID: c.text("agent_id"), Role: c.text("agent_type")}
	at := placeAt(c.text("cwd"))
	e := c.common(c.name(), agent, at, c.action)
	// A heredoc patch comes as a command and then, in newer releases, again as a
	// patch. Both are judged, but the first has said all there is to say.
	if e.Moment == action.BeforeTool && c.text("parent_tool_use_id") != "" && !at.windows {
		e.Mute = true
	}
	return e
}

func (c codex) action(t tool) action.Action {
	if name, ok := strings.CutPrefix(t.name, "mcp__"); ok {
		return t.mcp(name, "__")
	}
	if c.flag("tool_target_is_remote") { // this disk says nothing about its files
		return action.Action{Opaque: "remote " + t.name}
	}
	switch t.name {
	case "apply_patch":
		return t.patch()
	case "Bash":
		return t.nativeShell()
	case "view_image":
		return t.read()
	}
	return action.Action{}
}

func (c codex) reply(e action.Event, r action.Reply, room bool) *output {
	return claude(c).reply(e, withoutAsk(r), room)
}
