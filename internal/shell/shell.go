// Package shell reduces a POSIX or bash command line to its effects. It reads
// the disk, but executes nothing and starts no process.
package shell

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"pathrule/internal/action"
)

// Env is where a command line would start.
type Env struct {
	Dir, Home string
	// Lookup gives the variables that the shell inherits. It may be nil.
	Lookup func(name string) (string, bool)
}

// Analysis is what a command line would do.
type Analysis struct {
	action.Effects

	// Invalid is set when the line itself does not parse.
	Invalid error
	// Limit names the limit that was passed, if any. The effects are then partial.
	Limit string
	// Unresolved means that some program name, script or code could not be followed.
	Unresolved bool
}

// Analyze lists the commands of a script.
func Analyze(script string, env Env) Analysis {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return Analysis{Invalid: err}
	}
	var result Analysis
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		fields, err := expand.Fields(&expand.Config{NoUnset: true}, call.Args...)
		if err != nil || len(fields) == 0 {
			result.Unresolved = true
			continue
		}
		command := action.Command{Dir: env.Dir}
		for _, field := range fields {
			command.Args = append(command.Args, action.Word{Text: field})
		}
		result.Commands = append(result.Commands, command)
	}
	return result
}
