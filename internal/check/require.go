package check

func (c *Check) require(f *File) []Match {
	if !c.value.analyse().valid || c.spec.When != "" && !f.contains(&c.when) || f.contains(&c.value) {
		return nil
	}
	message := "This file must contain a match for /" + c.spec.Value + "/"
	if c.spec.When != "" {
		message += ", since it has one for /" + c.spec.When + "/"
	}
	return []Match{c.match("", message+".")}
}
