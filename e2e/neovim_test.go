//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"pathrule/e2e/rig"
)

func TestNeovimShowsAndClearsAFinding(t *testing.T) {
	t.Parallel()
	// The comment makes bytes, characters and UTF-16 units all differ.
	p := newShop(t, map[string]string{"api/legacy.go": "package api\n\n/* ß𝄞 */ " + violation})
	script, err := filepath.Abs("testdata/neovim.lua")
	if err != nil {
		t.Fatal(err)
	}
	stdout, stderr, code := p.Exec(rig.Tool(t, "nvim"), "--clean", "--headless", "-n", "-l", script, "api/legacy.go", strings.TrimSpace(cleanLine))
	var seen struct {
		Errors []struct {
			Line                        int
			Text, Source, Code, Message string
		}
		Hover string
	}
	if err := json.Unmarshal([]byte(stdout), &seen); err != nil || code != 0 || len(seen.Errors) != 1 {
		t.Fatalf("want one error; nvim exited with %d:\n%s\n%s", code, stdout, stderr)
	}

	got := seen.Errors[0]
	if got.Line != 3 || got.Text != "sql.Open(" || got.Source != "pathrule" || got.Code != "use-store" {
		t.Errorf("the diagnostic is %+v", got)
	}
	wantText(t, "the diagnostic", got.Message, storeMessage)
	wantText(t, "the hover", seen.Hover, "Handlers go through the store", "Reach the database through one pool")
	wantChanges(t, p) // the edit that cleared it was never saved
}
