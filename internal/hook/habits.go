package hook

import "pathrule/internal/action"

// Habits lists the rule files that a client puts before its model by itself.
// Where that is in doubt the file is left out: a repeat costs less than a miss.
func Habits(client string) []action.Habit {
	const start, read = action.AtStart, action.OnRead
	switch client {
	case "claude":
		return []action.Habit{
			{Files: "{CLAUDE.md,CLAUDE.local.md}", On: start | read},
			{Files: "AGENTS.md", On: start, Unless: "CLAUDE.md"},
			{Files: ".claude/rules/", On: start | read | action.OnWrite | action.OnCat},
			{Files: ".claude/skills/", On: start},
		}
	case "codex":
		return []action.Habit{
			{Files: "{AGENTS.md,AGENTS.override.md}", On: start},
			{Files: ".agents/skills/", On: start},
		}
	case "cursor":
		return []action.Habit{
			{Files: "{AGENTS.md,.cursorrules}", On: start},
			{Files: ".cursor/rules/**/*.mdc", On: start | read},
			{Files: "{.agents,.claude}/skills/", On: start},
		}
	case "copilot":
		return []action.Habit{
			{Files: "/{AGENTS.md,CLAUDE.md,.github/copilot-instructions.md}", On: start},
			{Files: "{.github/instructions,.claude/rules}/", On: start | read},
			{Files: "{.agents,.claude}/skills/", On: start},
		}
	}
	return nil
}
