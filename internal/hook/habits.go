package hook

import "pathrule/internal/action"

// Habits lists the rule files that a client puts before its model by itself.
// Where that is in doubt the file is left out: a repeat costs less than a miss.
func Habits(client string) []action.Habit {
	const start, read = action.AtStart, action.OnRead
	const anyContact = start | read | action.OnWrite | action.OnCat
	switch client {
	case "claude":
		return []action.Habit{
			{Files: "{CLAUDE.md,CLAUDE.local.md}", On: anyContact},
			{Files: "AGENTS.md", On: start | read, Unless: "CLAUDE.md"},
			{Files: ".claude/rules/", On: anyContact},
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
			{Files: "{AGENTS.md,CLAUDE.md}", On: start | read},
			{Files: ".github/copilot-instructions.md", On: start},
			{Files: "{.github/instructions,.claude/rules}/", On: start | read},
			{Files: "{.agents,.claude}/skills/", On: start},
		}
	}
	return nil
}
