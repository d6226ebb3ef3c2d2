package wiring

import (
	"path"
	"strings"

	"pathrule/internal/knowledge"
)

// managed marks a whole file as pathrule's.
const managed = "# Written by pathrule install-hooks. To keep changes to this file, delete this line.\n"

// Managed reports whether a file is one that pathrule may rewrite and delete.
func Managed(text string) bool { return strings.Contains(text, strings.TrimSpace(managed)) }

const reviewerDescription = "Reviews a diff against the rules of the paths it touches, and changes nothing. Use it before a commit or a pull request."

const reviewerPrompt = "You review a change against this repository's rules. You only read: do not edit files, build, test, commit or push.\n" +
	"\n" +
	"1. Find the change. Unless you were given a range or paths, run `git diff HEAD`, and `git status --short` for new files.\n" +
	"2. For each changed file, run `pathrule context PATH` to see the rules and memories that apply. `pathrule show ID` prints one in full.\n" +
	"3. Run `pathrule check PATH...` on the changed files. Keep the findings that the change brought in.\n" +
	"4. Read the change against the rules that have no check, since no tool will.\n" +
	"\n" +
	"Report each problem as `path:line`, the rule's id, what is wrong and how to fix it. Put rules in force first.\n" +
	"Keep remarks that no rule backs apart, and brief. If nothing is wrong, say so and name the rules you read.\n"

// Reviewer is the text of the client's ReviewerFile.
func (c *Client) Reviewer() string {
	if path.Ext(c.ReviewerFile) == ".toml" {
		return managed + `name = "` + knowledge.Reviewer + "\"\n" + `description = "` + reviewerDescription + "\"\n" +
			c.reviewerHeader + "developer_instructions = '''\n" + reviewerPrompt + "'''\n"
	}
	return "---\nname: " + knowledge.Reviewer + "\ndescription: " + reviewerDescription + "\n" + c.reviewerHeader + managed + "---\n" + reviewerPrompt
}
