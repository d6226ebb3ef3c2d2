package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pathrule/internal/knowledge"
)

// The words that schemas limits to a few values.
type (
	priority    string
	enforcement string
	reaction    string
)

const (
	strict = "strict"
	ask    = "ask"
)

type ruleInput struct {
	itemInput
	Priority    priority      `json:"priority,omitempty" jsonschema:"How prominent it is. Default: medium."`
	Enforcement enforcement   `json:"enforcement,omitempty" jsonschema:"strict proposes it for a person to approve. Default: advisory."`
	Checks      []ruleCheck   `json:"checks,omitempty" jsonschema:"Each has one of forbid, require, forbid_import, protect, filename, forbid_command, changed_with and run."`
	Examples    *ruleExamples `json:"examples,omitempty" jsonschema:"Text that tests the checks. The result lists those that fail."`
}

type ruleExamples struct {
	Bad  list `json:"bad,omitempty" jsonschema:"The checks must catch each."`
	Good list `json:"good,omitempty" jsonschema:"The checks must let each through."`
}

type ruleCheck struct {
	Forbid        string   `json:"forbid,omitempty" jsonschema:"An RE2 regex that must not match."`
	Require       string   `json:"require,omitempty" jsonschema:"A regex that the file must contain."`
	ForbidImport  list     `json:"forbid_import,omitempty" jsonschema:"Modules that must not be imported."`
	Protect       string   `json:"protect,omitempty" jsonschema:"all: no change. existing: only new files."`
	Filename      string   `json:"filename,omitempty" jsonschema:"A regex that a new file's name must match."`
	ForbidCommand string   `json:"forbid_command,omitempty" jsonschema:"The words of a command that must not run."`
	ChangedWith   string   `json:"changed_with,omitempty" jsonschema:"A glob of files that must change too."`
	Run           string   `json:"run,omitempty" jsonschema:"A command that must pass. It never runs unapproved."`
	In            string   `json:"in,omitempty" jsonschema:"For forbid: code, strings or comments. Default: anywhere."`
	Unless        string   `json:"unless,omitempty" jsonschema:"For forbid: a regex that excuses the line."`
	Fix           *string  `json:"fix,omitempty" jsonschema:"For forbid: the replacement; $1 works."`
	When          string   `json:"when,omitempty" jsonschema:"For require: only files that match this regex."`
	Message       string   `json:"message,omitempty" jsonschema:"What to do instead."`
	Action        reaction `json:"action,omitempty" jsonschema:"What a hook does once it is approved. Default: deny."`
}

func (s server) writeRule(ctx context.Context, in ruleInput) (writeOutput, error) {
	return s.write(ctx, knowledge.Rule, in.itemInput, func(rule *knowledge.Item) error {
		rule.Priority = cmp.Or(knowledge.Priority(in.Priority), rule.Priority)
		if in.Enforcement != "" {
			rule.Strict = in.Enforcement == strict
		}
		if in.Examples != nil {
			rule.Examples = in.Examples.replace(rule.Examples)
		}
		if in.Checks != nil {
			rule.Checks = nil
		}
		for i, given := range in.Checks {
			kinds := given.kinds()
			if len(kinds) != 1 {
				return fmt.Errorf("check %d has %d kinds; give each check exactly one, such as forbid", i+1, len(kinds))
			}
			check := kinds[0]
			check.In, check.Unless, check.When, check.Fix = knowledge.Region(given.In), given.Unless, given.When, given.Fix
			check.Message, check.Action = given.Message, knowledge.Deny
			if given.Action == ask {
				check.Action = knowledge.Ask
			}
			rule.Checks = append(rule.Checks, check)
		}
		return nil
	})
}

// replace puts the lists that were given in place of the old ones.
func (e ruleExamples) replace(old []knowledge.Example) []knowledge.Example {
	examples := slices.DeleteFunc(slices.Clone(old), func(example knowledge.Example) bool {
		return example.Bad && e.Bad != nil || !example.Bad && e.Good != nil
	})
	for i, text := range slices.Concat(e.Bad, e.Good) {
		examples = append(examples, knowledge.Example{Text: text, Bad: i < len(e.Bad)})
	}
	return examples
}

func (c ruleCheck) kinds() []knowledge.Check {
	return slices.DeleteFunc([]knowledge.Check{
		{Kind: knowledge.Forbid, Value: c.Forbid}, {Kind: knowledge.Require, Value: c.Require},
		{Kind: knowledge.ForbidImport, Modules: c.ForbidImport}, {Kind: knowledge.Protect, Value: c.Protect},
		{Kind: knowledge.Filename, Value: c.Filename}, {Kind: knowledge.ForbidCommand, Value: c.ForbidCommand},
		{Kind: knowledge.ChangedWith, Value: c.ChangedWith}, {Kind: knowledge.Run, Value: c.Run},
	}, func(check knowledge.Check) bool { return check.Value == "" && len(check.Modules) == 0 })
}
