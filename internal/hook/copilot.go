package hook

import (
	"cmp"
	"slices"
	"strings"

	"pathrule/internal/action"
	"pathrule/internal/knowledge"
)

// copilot speaks the CLI's two dialects, camelCase and PascalCase, and that of
// VS Code's Local harness, which reads the same hook files.
type copilot struct{ payload }

func (c copilot) eventName() string {
	switch name := c.name(); {
	case name == "UserPromptSubmitted":
		return "UserPromptSubmit"
	case name == "AgentStop":
		return "Stop"
	case name == "" && c.has("agentDescription"): // unnamed even in PascalCase
		return "SubagentStart"
	default:
		return name
	}
}

// local reports a call from the Local harness. To a camelCase entry the CLI
// sends a number for the time; it never sends the other two fields.
func (c copilot) local() bool {
	camelEntry := c.argument != "" && c.argument[0] >= 'a'
	return c.has("tool_use_id") || c.has("hookEventName") || camelEntry && c.text("timestamp") != ""
}

func (c copilot) event() action.Event {
	name := c.eventName()
	agent := action.Agent{
		Client: "copilot",
		// Inside a subagent the session's id is the subagent's own.
		Conversation: c.text("parentAgentId", "parent_agent_id", "sessionId", "session_id"),
		ID:           c.text("agentId", "agent_id"),
		Role:         c.text("agentType", "agent_type", "agentName"),
	}
	if name == "Stop" && agent.ID != "" { // cannot be held; a SubagentStop follows
		return action.Event{}
	}
	e := c.common(name, agent, placeAt(c.text("cwd")), copilotAction)
	e.Forgot = e.Forgot || e.Moment == action.Start && c.text("source") == "resume"
	// The CLI pastes a subagent's start context into its prompt, where it would
	// be matched as if it were the task. That prompt carries it instead.
	e.Mute = e.Mute || e.Moment == action.Prompt && c.local() || name == "SubagentStart" && !c.local()
	return e
}

func copilotAction(t tool) action.Action {
	switch t.name {
	case "create", "Write", "create_file":
		return t.write()
	case "edit", "Edit", "str_replace", "str_replace_editor", "replace_string_in_file":
		return copilotEdit(t)
	case "apply_patch":
		return t.patch()
	case "multi_replace_string_in_file":
		var all []action.Change
		for _, t.object = range t.objects("replacements") {
			all = append(all, t.edit().Changes...)
		}
		return changes(all...)
	case "insert_edit_into_file": // a second model decides where the code goes
		return t.change(action.Edit, func(before string) (string, error) {
			return withNewLines(before, before, t.text("code")), nil
		})
	case "edit_notebook_file":
		return t.change(action.Edit, cellEdit(t.text("editType"), t.text("cellId"), strings.Join(t.texts("newCode"), "\n")))
	case "editFiles":
		var all []action.Change
		for _, name := range t.texts("files") {
			all = append(all, action.Change{Op: action.Edit, Path: t.path(name), Word: name})
		}
		return changes(all...)
	case "view", "Read", "read_file":
		return t.read()
	case "grep", "rg", "Grep", "grep_search":
		return t.search("content")
	case "glob", "Glob", "file_search", "list_dir":
		return t.list()
	case "bash":
		return t.posixShell()
	case "Bash", "run_in_terminal":
		return t.nativeShell()
	case "powershell", "PowerShell", "write_powershell":
		return powerShell()
	}
	if name, ok := strings.CutPrefix(t.name, "mcp_"); ok {
		return t.mcp(name, "_")
	}
	if strings.Contains(t.name, "-") {
		return t.mcp(t.name, "-")
	}
	if slices.Contains([]string{"write_bash", "run_task", "create_and_run_task", "run_notebook_cell", "run_vscode_command"}, t.name) {
		return action.Action{Opaque: t.name}
	}
	return action.Action{}
}

// copilotEdit goes by the arguments, since PascalCase calls three tools "Edit".
func copilotEdit(t tool) action.Action {
	if t.target() == "" {
		return t.patch()
	}
	switch t.text("command") {
	case "view":
		return t.read()
	case "create":
		return t.write()
	case "insert":
		return t.change(action.Edit, insertion(t.number("insert_line"), cmp.Or(t.text("new_str"), t.text("insert_text"))))
	}
	return t.edit()
}

func (c copilot) reply(e action.Event, r action.Reply, room bool) *output {
	if e.Moment == action.Stop && r.Decision != knowledge.Pass {
		r.Reason = marked(r.Reason)
	}
	name, local := c.eventName(), c.local()
	if !local {
		r = withoutNotice(e, r)
	}
	// The CLI reads the top level and the Local harness the wrapper. Named
	// payloads can come from either, so those get both where there is room.
	both := room && c.text("timestamp") != ""
	out, v := output{SystemMessage: r.Notice}, verdictOf(e, r)
	if !local || both || name == "SubagentStop" {
		out.verdict = v
	}
	if (local || both) && name != "SubagentStop" {
		out.Specific = v.under(name)
	}
	return out.orSilence()
}
