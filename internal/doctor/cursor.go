package doctor

import (
	"path/filepath"
	"slices"

	"pathrule/internal/action"
	"pathrule/internal/wiring"
)

func (c *Client) inspectCursor() {
	m := c.m
	home := filepath.Join(m.Home, ".cursor")
	c.FoundBy = m.evidence(home, "cursor", "cursor-agent")
	c.assumeTrust("you have trusted the workspace in Cursor")
	c.Gaps = []string{"starting its CLI in a subfolder", "agent -p, which has no end of turn"}

	system := m.administered("/etc/cursor", "/Library/Application Support/Cursor", `C:\ProgramData\Cursor`)
	for _, path := range []string{filepath.Join(system, "hooks.json"), m.inRoot(c.HookFiles[0]), filepath.Join(home, "hooks.json")} {
		s := m.read(path)
		if entries, ok := c.load(s); ok && malformed(s) {
			c.skip(entries, "settings-discarded", s.name+" has an entry with no command, so Cursor discards the file", "repair or delete that entry")
		}
	}
	if m.Dir != m.Root && len(c.entries) > 0 {
		c.report(Warning, subfolder, "Cursor reads hooks only from the folder that it is started in", "open or start it in "+m.Root)
		c.Assumes = append(c.Assumes, "Cursor is started at the root, not in this folder")
	}
	// Cursor imports Claude Code's entries, which yield only to a working one of its own.
	own := slices.ContainsFunc(c.entries, func(e *entry) bool { return !e.skipped && e.Event == c.event(action.BeforeTool) })
	if c.borrowed = !own && len(wiring.Claude.Inspect(m.Root).Hooks) > 0; c.borrowed {
		c.Assumes = append(c.Assumes, "Cursor's import of third-party hooks is on, so that Claude Code's entries stand in")
	}

	c.Sandbox = Layer{Does: "not checked: Cursor keeps that setting outside the files that pathrule reads"}
	c.Deny = Layer{Does: c.DenyFile + " has no deny rules; " + harden + " writes some"}
	if rules := slices.Concat(c.status.Deny, value[[]string](m.read(filepath.Join(home, "cli-config.json")), "permissions", "deny")); len(rules) > 0 {
		c.Deny = Layer{Maybe, "its CLI refuses " + summary(rules), "the editor, which does not read these rules; a program that opens the file itself"}
	}
}

func malformed(s *settings) bool {
	for _, event := range s.Keys("hooks") {
		var entries []struct{ Command, Prompt string }
		if s.Decode(&entries, "hooks", event) != nil || slices.Contains(entries, struct{ Command, Prompt string }{}) {
			return true
		}
	}
	return false
}
