package main

import (
	"cmp"
	"fmt"
	"io"

	"pathrule/internal/engine"
	"pathrule/internal/knowledge"
	"pathrule/internal/listing"
	"pathrule/internal/plain"
)

func (a *app) printReport(ws *engine.Workspace, report engine.Report, format *choice) error {
	unsound := a.warn(ws.Problems)
	a.warn(report.Skipped)
	count := map[knowledge.Severity]int{}
	for _, f := range report.Findings {
		count[f.Severity]++
	}
	if format.json() {
		if err := a.printJSON(map[string]any{"findings": listing.Each(report.Findings, listing.NewFinding)}); err != nil {
			return err
		}
	} else {
		printFindings(a.stdout, report.Findings)
	}
	if isTerminal(a.stderr) {
		fmt.Fprintf(a.stderr, "%s, %s\n", plain.Count(count[knowledge.Error], "error"), plain.Count(count[knowledge.Warning], "warning"))
	}
	if unsound || count[knowledge.Error] > 0 {
		return errProblems
	}
	return nil
}

func printFindings(w io.Writer, findings []knowledge.Finding) {
	for _, f := range findings {
		fmt.Fprintf(w, "%s:%d:%d: %s: %s [%s]\n", plain.Line(f.Path), f.From.Line, f.From.Column,
			paint(w, severityColour(f.Severity), string(f.Severity)), plain.Line(f.Message), plain.Line(f.Rule.ID))
	}
}

// hitLine shows a finding by the line that it is on, for a person to judge the rule by.
func hitLine(f knowledge.Finding) string {
	return plain.Line(fmt.Sprintf("%s:%d: %s", f.Path, f.From.Line, cmp.Or(f.Excerpt, f.Message)))
}
