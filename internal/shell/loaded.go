package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pathrule/internal/action"
)

// loaded is what the line has taken from private files into variables. That
// shows nothing; printing such a variable afterwards does.
type loaded struct {
	picked  map[string][]string // the files that a hole's value was picked from
	sourced []string            // the files whose variables are set, under names that are not known
	inherit []string            // those whose variables are exported too
}

// pick expands an assignment's value. A setting that is picked out of a file,
// as in TOKEN=$(grep TOKEN .env | cut -d= -f2), is loaded rather than shown.
func (a *analyzer) pick(word *syntax.Word) string {
	mark, commands := len(a.printed), len(a.Commands)
	value := a.literal(word)
	if len(a.printed) <= mark || len(a.Commands) == commands || len(value) != len(anyName) || known(value) {
		return value
	}
	if !slices.ContainsFunc(a.Commands[commands:], func(c action.Command) bool { return listed("grep rg sed awk jq yq", programName(c.Args[0].Text)) }) {
		return value
	}
	if a.picked == nil {
		a.picked = map[string][]string{}
	}
	a.picked[value] = nil
	for _, i := range a.printed[mark:] {
		a.picked[value] = append(a.picked[value], a.Reads[i].Path)
	}
	a.conceal(mark)
	return value
}

// noteSourced records a file that the shell has run without the analysis reading it.
func (a *analyzer) noteSourced(name string) {
	path := a.locate(name)
	if !looksPrivate(path) || slices.Contains(a.sourced, path) {
		return
	}
	a.spend(len(a.sourced))
	if a.sourced = append(a.sourced, path); a.option("allexport") {
		a.inherit = append(a.inherit, path)
	}
}

// reveal reports the files behind the variables that echo or printf shows. A
// sourced one that goes down a pipe is on its way to a program, as a password is.
func (a *analyzer) reveal(args []string) {
	if len(a.picked)+len(a.sourced) == 0 {
		return
	}
	for _, arg := range args {
		mapHoles(arg, func(r rune) string {
			a.changeAll(a.picked[string(r)], prints)
			if h := a.at(r); h.unset && a.out == nil && namesSecret(h.typed) {
				a.changeAll(a.sourced, prints)
			}
			return ""
		})
	}
}

// printEnv follows printenv, and env with no command.
func (a *analyzer) printEnv(o options) status {
	if len(o.operands) == 0 || slices.ContainsFunc(o.operands, namesSecret) {
		a.changeAll(a.inherit, prints)
	}
	a.out.write(anyOutput)
	return likely
}

// namesSecret tells TOKEN from PORT, which the same file may set.
func namesSecret(variable string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToUpper(strings.TrimPrefix(variable, "$")), "_"), func(word string) bool {
		return listed("TOKEN SECRET KEY APIKEY PASSWORD PASSWD PASS CREDENTIALS DSN DATABASE", word)
	})
}
