package check

import "path"

func (c *Check) filename(t Touch) (Match, bool) {
	name := path.Base(t.Path)
	if !t.Created || t.Deleted || !c.value.analyse().valid || c.value.matches(name) {
		return Match{}, false
	}
	return c.match(name, "The name "+quote(name)+" must match /"+c.spec.Value+"/."), true
}
