package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"pathrule/internal/knowledge"
	"pathrule/internal/plain"
)

func init() { register(newContextCommand) }

func newContextCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "context [PATH]",
		Short:   "Show what applies at a path, and why",
		GroupID: groupItems,
		Args:    takes(0, 1),
	}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ws, err := a.open(cmd.Context())
		if err != nil {
			return err
		}
		path, err := a.locate(ws, append(args, ".")[0])
		if err != nil {
			return err
		}
		a.warn(ws.Problems)
		type applied struct {
			itemJSON
			Why string `json:"why"`
		}
		entries, rows := []applied{}, [][]string{}
		for _, item := range ws.Applicable(path) {
			entries = append(entries, applied{newItemJSON(item.Item), item.Why()})
			rows = append(rows, []string{item.ID, standing(item.Item), item.Title, item.Why()})
		}
		if format.json() {
			return a.printJSON(map[string]any{"items": entries})
		}
		if len(rows) == 0 {
			fmt.Fprintf(a.stderr, "Nothing applies at %s.\n", plain.Line(knowledge.Root+path))
		}
		return a.printTable(rows)
	}
	return cmd
}
