package lsp

import (
	"regexp"
	"strings"
	"testing"
)

func FuzzMarkdown(f *testing.F) {
	f.Add("- [x](command:quit) <img src=x> \\![y](z)\n\n[a]: command:quit\n# `<b>`\n```\n<i>")
	active := regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*(?:\[[^\\\[\]]*\]\(command:|<[a-zA-Z])`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, shown := range []string{markdownBody(text), markdownTitle(text)} {
			// Inside code anything is harmless, and only a Markdown parser can say what is code.
			if strings.Contains(shown, "\x1b") || !strings.Contains(shown, "`") && active.MatchString(shown) {
				t.Errorf("shown as %q", shown)
			}
		}
	})
}
