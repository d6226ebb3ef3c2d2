//go:build e2e

package e2e

import (
	"testing"

	"pathrule/e2e/rig"
)

func TestShellMeetsTheSameRules(t *testing.T) {
	rig.Each(t, []*rig.Client{rig.Claude, rig.Codex, rig.CodexCodeMode, rig.Copilot}, func(t *testing.T, c *rig.Client) {
		p := newShop(t, nil)
		heredoc := rig.Shell("(cd api && cat > users.go <<'EOF'\n" + badFile + "EOF\n)")
		approval := rig.Shell("echo '# note' >> .pathrule/approved/use-store.yaml")
		run := p.Run(c, rig.Options{}, heredoc, approval,
			rig.Shell("cat > api/carts.go <<'EOF'\n"+goodFile+"EOF"),
			rig.Shell("echo 'sql.Open( is banned in api' > notes.txt"))

		wantText(t, "the answer to the heredoc", run.Result(heredoc), "use-store", "api/users.go:3", storeMessage)
		wantText(t, "the answer to changing an approval", run.Result(approval), "pathrule.approvals")
		wantChanges(t, p, "?? api/carts.go", "?? notes.txt")
	})
}
