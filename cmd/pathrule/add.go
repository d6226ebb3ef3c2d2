package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"pathrule/internal/disk"
	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

func init() { register(newAddCommand) }

func newAddCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add rule|memory|skill ID",
		Short:   "Write a new rule, memory or skill",
		GroupID: groupItems,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		},
	}
	for _, kind := range []knowledge.Kind{knowledge.Rule, knowledge.Memory, knowledge.Skill} {
		cmd.AddCommand(newAddKindCommand(a, kind))
	}
	return cmd
}

func newAddKindCommand(a *app, kind knowledge.Kind) *cobra.Command {
	item := knowledge.Item{Kind: kind, Priority: knowledge.Medium}
	cmd := &cobra.Command{
		Use:               string(kind) + " ID",
		Short:             "Write a new " + string(kind) + " and print its file",
		Args:              takes(1, 1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	paths := flags.StringArray("path", nil, "a `NODE` where it applies, from the workspace's root (default /); repeatable")
	flags.StringArrayVar(&item.Scope.Globs, "glob", nil, "only the files that match `GLOB`; repeatable")
	flags.StringArrayVar(&item.Scope.Exclude, "exclude", nil, "not the files that match `GLOB`; repeatable")
	flags.StringVar(&item.Body, "body", "", "the Markdown `TEXT`, or - to read it from stdin")
	flags.StringVar(&item.Title, "title", "", "a one-line `TITLE` (default: the id)")
	finish := func() {}
	switch kind {
	case knowledge.Rule:
		finish = ruleFlags(cmd, &item)
	case knowledge.Skill:
		flags.StringVar(&item.Description, "description", "", "`TEXT` that says when to use the skill (default: the title)")
		finish = func() { item.Description = cmp.Or(item.Description, item.Title, item.ID) }
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		item.ID = args[0]
		finish()
		for _, path := range *paths {
			node, err := knowledge.ParseNode(path)
			if err != nil {
				return err
			}
			item.Scope.Nodes = append(item.Scope.Nodes, node)
		}
		return a.add(cmd, item)
	}
	return cmd
}

// ruleFlags adds the flags that only a rule has. The function that it returns
// puts their values into the rule.
func ruleFlags(cmd *cobra.Command, rule *knowledge.Item) func() {
	cmd.Example = `  pathrule add rule no-console --path src --glob '*.ts' --forbid 'console\.log\(' --in code --strict`
	flags := cmd.Flags()
	flags.BoolVar(&rule.Strict, "strict", false, "propose it for enforcement; it blocks once a person approves it")
	priority := choiceFlag(cmd, "priority", "how prominent it is", "medium", "high", "low")
	forbid := flags.StringArray("forbid", nil, "a `REGEX` that must not occur; repeatable")
	in := choiceFlag(cmd, "in", "where --forbid looks", "anywhere", "code", "strings", "comments")
	message := flags.String("message", "", "the `TEXT` shown when --forbid matches")
	return func() {
		rule.Priority = knowledge.Priority(priority.value)
		for _, pattern := range *forbid {
			check := knowledge.Check{Kind: knowledge.Forbid, Value: pattern, Message: *message, Action: knowledge.Deny}
			if in.value != "anywhere" {
				check.In = knowledge.Region(in.value)
			}
			rule.Checks = append(rule.Checks, check)
		}
	}
}

func (a *app) add(cmd *cobra.Command, item knowledge.Item) error {
	ws, err := a.open(cmd.Context())
	if err != nil {
		return err
	}
	if item.Body == "-" {
		body, err := io.ReadAll(io.LimitReader(a.stdin, knowledge.MaxItem+1))
		if err != nil {
			return err
		}
		item.Body = disk.Text(body)
	}
	source, err := ws.Add(item)
	if err != nil {
		return err
	}
	fmt.Fprintln(a.stdout, plain.Line(source))
	if item.Strict {
		_, id, _ := knowledge.Identify(source)
		fmt.Fprintf(a.stderr, "It is a proposal, and blocks nothing until a person runs `pathrule approve %s`.\n", id)
	}
	return nil
}
