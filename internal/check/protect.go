package check

import "pathrule/internal/knowledge"

func (c *Check) protect(t Touch) (Match, bool) {
	if c.spec.Value != knowledge.ProtectExisting {
		return c.match(t.Path, "This path is protected: do not change it directly."), true
	}
	// Created is no excuse: a released file can be deleted and then written anew.
	if t.Released == nil || !t.Released() {
		return Match{}, false
	}
	if t.Deleted {
		return c.match(t.Path, "This file is already on the default branch and must stay."), true
	}
	return c.match(t.Path, "This file is already on the default branch: add a new file instead of changing it."), true
}
