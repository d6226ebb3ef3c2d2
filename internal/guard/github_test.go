package guard_test

import "testing"

func TestPullRequestClosesAnIssue(t *testing.T) {
	r := project(t, "guards: {github: {issue: deny}}\n", map[string]string{"good.md": "\ufeffFixes #3\r\n", "bad.md": "<!-- Closes #1 -->\n"})
	r.Commit("Start")
	r.Git("switch", "-qc", "topic")
	r.Commit("Do the work")
	expect(t, r, decisions{
		"gh pr create -t x -b 'Closes #12'":                          pass,
		"gh pr create --body=\"$(cat <<'EOF'\nfixes a/b#1\nEOF\n)\"": pass,
		"gh pr create -F good.md":                                    pass,
		"echo 'Resolves #4' >> bad.md && gh pr create -F bad.md":     pass,
		"gh pr create -F - <<EOF\nCloses #5\nEOF":                    pass,
		"git commit -m 'Closes #6' && gh pr create --fill":           pass,
		"gh pr create -b 'Closes #12' && gh pr merge --auto":         pass,
		"gh pr list; gh issue create -b x; gh pr create --help":      pass,
		"gh pr create -t 'Closes #12' -b 'See #12'":                  deny,
		"gh pr create -b 'Write `Closes #12` here'":                  deny,
		"gh -R a/b pr create --body-file bad.md":                     deny,
		"gh pr create --fill":                                        deny,
		`gh pr create -b "$(./describe)"`:                            ask,
	})
}

func TestPullRequestShowsProof(t *testing.T) {
	r := project(t, "guards: {github: {proof: deny}}\n", nil)
	want := decisions{}
	for body, decision := range map[string]bool{
		"![after](after.png)": true, `<img width=1 src="a.png">`: true, "## Proof\n```\nok\n```": true,
		"### Preuve\n\nLes tests passent.": true, "**Proof:** the tests pass": true, "## Proof\n### Linux\nok": true,
		"It is foolproof.": false, "## Proof\n<!-- add one -->\n\n## Notes\nSome.": false, "## Proof\nTODO\n- [ ] screenshot\n\nCloses #1": false,
	} {
		if want["gh pr create -b '"+body+"'"] = deny; decision {
			want["gh pr create -b '"+body+"'"] = pass
		}
	}
	expect(t, r, want)
}

func TestMergeIsLookedUp(t *testing.T) {
	r := project(t, "guards: {github: {issue: deny, proof: deny}}\n", nil)
	lastCall := standIn(t, "gh")
	for output, decision := range (decisions{
		`{"body": "Closes #1\r\n## Proof\r\nok"}`: pass, `{"body": "Closes #1"}`: deny, "": ask, "not JSON": ask,
	}) {
		t.Setenv("STAND_IN_OUTPUT", output)
		expect(t, r, decisions{"gh pr merge 7 -R a/b --squash -b 'Closes #1'": decision})
		if call := lastCall(); call != "pr view --json body --repo=a/b -- 7" {
			t.Errorf("gh was started with %q", call)
		}
	}
	standIn(t)
	expect(t, r, decisions{"gh pr merge": ask})
}
