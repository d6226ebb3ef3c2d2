// Command pathrule holds a team's path-scoped rules, memories and skills, and
// serves them to editors and coding agents.
package main

import (
	"context"
	"os"
)

func main() {
	os.Exit(run(context.Background(), os.Args[1:], &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}))
}
