package installer

import (
	"fmt"

	"pathrule/internal/wiring"
)

func installCopilot(p *plan) {
	c := &wiring.Copilot
	name := c.HookFiles[0]
	if f, err := p.open(name); err == nil && f.after.exists && !p.hooked(c) {
		p.fail(fmt.Errorf("%s holds none of pathrule's hooks; give it another name, and Copilot will run both", name))
		return
	}
	if !p.addHooks(c, name) {
		return
	}
	p.addMCP(c)
	p.addReviewer(c)
	if p.Harden {
		p.warn("Copilot is not hardened: a repository cannot give it deny rules or a sandbox")
	}
	p.next("Copilot: trust the folder when it asks. Until then it skips the hooks in silence.")
}

func uninstallCopilot(p *plan) {
	c := &wiring.Copilot
	p.removeHooks(c, c.HookFiles[0])
	p.removeMCP(c)
	p.removeReviewer(c)
}
