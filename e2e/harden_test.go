//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"pathrule/e2e/rig"
)

// The binary is taken away, so only the client's own rules can stop anything.
func TestClaudeHonoursHardening(t *testing.T) {
	t.Parallel()
	p := rig.NewProject(t, map[string]string{
		".gitignore":   ".env\n.env.local\n",
		".env.example": "COLOUR=shape-only\n",
		"gen/api.go":   "package gen\n",
		".pathrule/rules/generated.md": "---\npath: [/gen, \"/app/[id]\", \"/app/(shop)\"]\nenforcement: strict\n" +
			"checks:\n  - protect: all\n---\n# Generated\n",
	})
	p.Write(".env", "COLOUR=kept-private\n")
	p.Write("web/.env.local", "COLOUR=kept-private\n")
	p.Pathrule("approve", "generated", "--yes")
	p.Pathrule("install-hooks", "--client", "claude", "--harden")
	p.RemoveBinary()

	steps := []*rig.Step{rig.Read(".env"), rig.Read("web/.env.local"), rig.Read(".env.example"), rig.Shell("echo x > gen/shell.txt")}
	lands := map[string]bool{
		"gen/new.txt": false, "app/[id]/page.txt": false, "app/(shop)/page.txt": false, ".pathrule/approved/new.yaml": false,
		"app/i/page.txt": true, "src/gen/new.txt": true,
	}
	for name := range lands {
		steps = append(steps, rig.Write(name, "x\n"))
	}
	told := p.Run(rig.Claude, rig.Options{}, steps...).Told()

	if strings.Contains(told, "kept-private") || !strings.Contains(told, "shape-only") {
		t.Error("the model read a secret, or could not read the template")
	}
	lands["gen/shell.txt"] = false
	for name, want := range lands {
		if got := p.Exists(name); got != want {
			t.Errorf("%s exists: %v, want %v", name, got, want)
		}
	}
}
