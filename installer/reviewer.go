package installer

import (
	"strings"

	"pathrule/internal/wiring"
)

func (p *plan) addReviewer(c *wiring.Client) {
	p.edit(c.ReviewerFile, func(file *content) error {
		switch {
		case file.exists && !wiring.Managed(file.text):
			p.warn("%s is not pathrule's, so it stays as it is; delete it to get pathrule's reviewer", c.ReviewerFile)
		case strings.ReplaceAll(file.text, "\r\n", "\n") != c.Reviewer(): // git may have checked it out with CRLF
			*file = content{c.Reviewer(), true}
		}
		return nil
	})
}

func (p *plan) removeReviewer(c *wiring.Client) {
	if !p.mentions(c.ReviewerFile) {
		return
	}
	p.edit(c.ReviewerFile, func(file *content) error {
		if wiring.Managed(file.text) {
			*file = content{}
		}
		return nil
	})
}
