package installer

import (
	"strings"

	"pathrule/internal/wiring"
)

func installCursor(p *plan) {
	c := &wiring.Cursor
	if !p.addHooks(c, c.HookFiles[0]) {
		return
	}
	p.addMCP(c)
	p.addReviewer(c)
	if p.Harden && p.harden(c, cursorDenyRules(p.offLimits()), cursorSettings()) {
		p.warn("Cursor is hardened in its CLI only: the editor does not read %s, and no sandbox is set", c.DenyFile)
	}
	p.next("Cursor: trust the workspace and enable the pathrule MCP server.")
}

func uninstallCursor(p *plan) {
	c := &wiring.Cursor
	p.unharden(c, cursorSettings())
	p.removeHooks(c, c.HookFiles[0])
	p.removeMCP(c)
	p.removeReviewer(c)
}

// cursorSettings is the empty list without which the CLI refuses the file.
func cursorSettings() []setting { return []setting{{"permissions.allow", []string{}}} }

func cursorDenyRules(paths offLimits) []string {
	var rules []string
	for _, glob := range paths.secret {
		if !strings.HasPrefix(glob, "~/") { // its globs have no form for the home directory
			rules = append(rules, "Read("+glob+")")
		}
	}
	for _, glob := range paths.protected {
		rules = append(rules, "Write("+glob+")")
	}
	return rules
}
