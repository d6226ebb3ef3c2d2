//go:build e2e

package e2e

import (
	"testing"

	"pathrule/e2e/rig"
)

// The text that sed leaves is not known before it runs.
const unseenViolation = "sed -i s/store.Open/sql.Open/ api/orders.go"

func TestBackstopHoldsUntilTheFix(t *testing.T) {
	rig.Each(t, rig.Agents, func(t *testing.T, c *rig.Client) {
		p := newShop(t, nil)
		end := rig.EndTurn()
		run := p.Run(c, rig.Options{}, rig.Shell(unseenViolation), end, rig.Shell("sed -i s/sql.Open/store.Open/ api/orders.go"))

		wantText(t, "the held turn", run.After(end), "api/orders.go:3", storeMessage)
		if run.Holds() != 1 {
			t.Errorf("the turn was held %d times, want 1", run.Holds())
		}
		wantChanges(t, p)
	})
}

func TestBackstopLetsGoAfterThreeHolds(t *testing.T) {
	rig.Each(t, rig.Agents, func(t *testing.T, c *rig.Client) {
		if run := newShop(t, nil).Run(c, rig.Options{}, rig.Shell(unseenViolation)); run.Holds() != 3 {
			t.Errorf("the turn was held %d times, want 3", run.Holds())
		}
	})
}
