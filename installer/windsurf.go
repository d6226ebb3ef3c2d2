package installer

func installWindsurf(p *plan) {
	if p.Harden {
		p.warn("Windsurf is not hardened: pathrule writes no deny rules or sandbox for it")
	}
	p.next("Windsurf: it gets no hook, so rules are only suggested there. `pathrule sync` writes them out for it.")
}

func uninstallWindsurf(p *plan) {
	p.next("Windsurf: it has no hook to remove. The rule files that `pathrule sync` wrote stay.")
}
