package knowledge

import (
	"slices"
	"testing"
)

func TestParseNode(t *testing.T) {
	for text, want := range map[string]string{
		"apps/web": "/apps/web", "./apps/web/": "/apps/web", `apps\web`: "/apps/web",
		"": "/", ".": "/", "/": "/", "/app/[id]": "/app/[id]", "a/../b": "/b",
		"../x": "", "/a/../..": "",
	} {
		if got, err := ParseNode(text); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseNode(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestCovers(t *testing.T) {
	list := func(s ...string) []string { return s }
	for _, c := range []struct {
		scope   Scope
		in, out []string
	}{
		{Scope{Nodes: list("/apps/web")}, list("apps/web", "apps/web/a/b.ts"), list("apps/webhooks/a.ts", "Apps/web/a", "")},
		{Scope{Nodes: list("/apps/web"), IgnoreCase: true}, list("Apps/WEB/a"), nil},
		{Scope{Nodes: list("/app/[id]")}, list("app/[id]/page.tsx"), list("app/i/page.tsx")},
		{Scope{Nodes: list("/"), Globs: list("*.js")}, list("a.js", "x/y/a.js"), list("next.js/README.md")},
		{Scope{Nodes: list("/a"), Globs: list("src/*")}, list("a/src/x"), list("a/src/x/y", "a/b/src/x", "src/x")},
		{Scope{Nodes: list("/"), Globs: list("/*.go")}, list("a.go"), list("x/a.go")},
		{Scope{Nodes: list("/a/b.go"), Globs: list("*.go")}, list("a/b.go"), nil},
		{Scope{Nodes: list("/"), Exclude: list("vendor", "gen*/", "*_test.go")}, list("a.go", "vendors/a"), list("x/vendor/y/a.go", "gen2/a", "x/a_test.go")},
		{Scope{Nodes: list("/"), Globs: list("*.ts", "src/api"), Plain: true}, list("a.ts"), list("src/a.ts", "src/api/a.go")},
	} {
		for _, file := range slices.Concat(c.in, c.out) {
			if got := c.scope.Covers(file); got != slices.Contains(c.in, file) {
				t.Errorf("%v covers %q: %v", c.scope, file, got)
			}
		}
	}
}

func TestIdentify(t *testing.T) {
	for source, want := range map[string]string{
		".pathrule/rules/pay/no-sql.v2.md": "no-sql.v2", ".pathrule/memories/a.MD": "a",
		".pathrule/skills/tdd/SKILL.md": "tdd", ".pathrule/skills/tdd/notes.md": "",
		".pathrule/rules/.#a.md": "", ".pathrule/rules/a.md~": "", "rules/a.md": "",
	} {
		if _, id, ok := Identify(source); ok != (want != "") || ok && id != want {
			t.Errorf("Identify(%q) = %q, %v; want %q", source, id, ok, want)
		}
	}
}
