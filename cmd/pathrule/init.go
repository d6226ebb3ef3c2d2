package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"pathrule/internal/engine"
	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

func init() { register(newInitCommand) }

func newInitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Create .pathrule/ at the root of this repository",
		GroupID: groupSetup,
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			dir, err := a.workDir()
			if err != nil {
				return err
			}
			root, created, err := engine.Init(dir)
			if err != nil {
				return err
			}
			if !created {
				fmt.Fprintf(a.stdout, "%s is set up already.\n", plain.Line(root))
				return nil
			}
			fmt.Fprintf(a.stdout, "Created %s in %s.\n", knowledge.ConfigFile, plain.Line(root))
			fmt.Fprintln(a.stderr, "Next: `pathrule add rule ID` writes a rule, and `pathrule install-hooks` gives the rules to your agents.")
			return nil
		},
	}
}
