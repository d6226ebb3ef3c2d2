package wiring

import "pathrule/internal/knowledge"

// ClaudeLocal is the person's own settings file. Started in a subfolder,
// Claude Code reads it and skips the committed one.
const ClaudeLocal = ".claude/settings.local.json"

// Claude is Claude Code. Copilot and Cursor read its files too.
var Claude = Client{
	Name:      "claude",
	Title:     "Claude Code",
	HookFiles: []string{".claude/settings.json", ClaudeLocal},
	Events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
		"SubagentStart", "SubagentStop", "PreCompact", "Stop"},
	Grouped:      true,
	MCPFile:      ".mcp.json",
	ReviewerFile: ".claude/agents/" + knowledge.Reviewer + ".md",
	DenyFile:     ".claude/settings.json",
	handler: func(_ string, timeout int) Handler {
		// Copilot prefers the two shell keys, and so leaves the call to its own entry.
		return Handler{Type: "command", Command: "pathrule hook claude", Bash: "exit 0", PowerShell: "exit 0", Timeout: float64(timeout)}
	},
	// Copilot understands these tool names, and readonly is for Cursor.
	reviewerHeader: "tools: Read, Grep, Glob, Bash\nreadonly: true\n",
}

// Codex is the Codex CLI. It has no event for a failed tool call.
var Codex = Client{
	Name:      "codex",
	Title:     "Codex",
	HookFiles: []string{".codex/hooks.json"},
	Events: []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse",
		"SubagentStart", "SubagentStop", "PreCompact", "Stop"},
	Grouped:      true,
	MCPFile:      ".codex/config.toml",
	ReviewerFile: ".codex/agents/" + knowledge.Reviewer + ".toml",
	handler: func(_ string, timeout int) Handler {
		return Handler{Type: "command", Command: "pathrule hook codex", Timeout: float64(timeout)}
	},
	reviewerHeader: "sandbox_mode = \"read-only\"\n",
}

// Cursor is Cursor's editor and CLI.
var Cursor = Client{
	Name:      "cursor",
	Title:     "Cursor",
	HookFiles: []string{".cursor/hooks.json"},
	Events: []string{"sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUse", "postToolUseFailure",
		"subagentStart", "subagentStop", "preCompact", "stop"},
	Versioned:    true,
	MCPFile:      ".cursor/mcp.json",
	ReviewerFile: ".cursor/agents/" + knowledge.Reviewer + ".md",
	DenyFile:     ".cursor/cli.json",
	handler: func(_ string, timeout int) Handler {
		return Handler{Command: "pathrule hook cursor", Timeout: float64(timeout)}
	},
	reviewerHeader: "readonly: true\n",
}

// Copilot is GitHub Copilot's CLI, its VS Code agent and its cloud agent.
var Copilot = Client{
	Name:      "copilot",
	Title:     "Copilot",
	HookFiles: []string{".github/hooks/pathrule.json"},
	Events: []string{"sessionStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure",
		"subagentStart", "subagentStop", "preCompact", "agentStop"},
	Versioned:    true,
	MCPFile:      ".mcp.json",
	ReviewerFile: ".github/agents/" + knowledge.Reviewer + ".agent.md",
	handler: func(event string, timeout int) Handler {
		// Copilot denies every call whose hook fails, which would lock out a
		// teammate without the binary. Its payloads do not name the event.
		command := "pathrule hook copilot " + event
		return Handler{
			Type:       "command",
			Bash:       "if command -v pathrule >/dev/null 2>&1; then " + command + "; fi; exit 0",
			PowerShell: "if (Get-Command pathrule -ErrorAction SilentlyContinue) { " + command + " }; exit 0",
			TimeoutSec: float64(timeout),
		}
	},
	reviewerHeader: "tools: [read, search, execute]\n",
}
