// Package guard holds the built-in guards. They judge effects, so a file tool
// and a command line that do the same thing get the same answer.
//
// Git is asked only when a verdict depends on its answer, and once per call.
package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pathrule/internal/action"
	"pathrule/internal/git"
	"pathrule/internal/knowledge"
)

// Scene is where a call takes place.
type Scene struct {
	Root   string    // the workspace, resolved
	Repo   *git.Repo // nil outside git
	Config knowledge.Config
	Home   string // "" if unknown
	// Created reports whether this conversation created a resolved, absolute path.
	Created func(path string) bool
}

// Judge returns what the guards have against the effects of one call.
func Judge(ctx context.Context, scene Scene, effects action.Effects) []action.Objection {
	j := newJudge(ctx, scene)
	j.judge(effects)
	return j.objections
}

// judge follows one call from its first effect to its last.
type judge struct {
	Scene
	ctx        context.Context
	objections []action.Objection

	ignoresCase func() bool
	landmarks   func() []landmark
}

func (j *judge) judge(effects action.Effects) {
	for _, command := range effects.Commands {
		j.pathruleCommand(command)
	}
	for _, change := range effects.Changes {
		j.ownFiles(newChange(change))
	}
}

// mostPerGuard keeps a glob of a thousand files from giving a thousand reasons.
const mostPerGuard = 4

// on reports whether any of these guards is switched on and has more to say.
func (j *judge) on(ids ...knowledge.GuardID) bool {
	return slices.ContainsFunc(ids, func(id knowledge.GuardID) bool {
		raised := 0
		for _, objection := range j.objections {
			if objection.ID == string(id) {
				raised++
			}
		}
		return raised < mostPerGuard && j.Config.Guard(id) != knowledge.Pass
	})
}

// object records a guard's reason to stop the call. path is absolute, or "".
func (j *judge) object(id knowledge.GuardID, path, format string, args ...any) {
	j.raise(id, j.Config.Guard(id), path, fmt.Sprintf(format, args...))
}

// doubt is object for a guard that could not find out, which at most asks.
func (j *judge) doubt(id knowledge.GuardID, format string, args ...any) {
	j.raise(id, knowledge.Ask, "", fmt.Sprintf(format, args...))
}

func (j *judge) raise(id knowledge.GuardID, decision knowledge.Decision, path, reason string) {
	objection := action.Objection{ID: string(id), Decision: decision, Path: j.show(path), Reason: redact(reason)}
	if j.on(id) && !slices.Contains(j.objections, objection) {
		j.objections = append(j.objections, objection)
	}
}

// list names the first few of some absolute paths.
func (j *judge) list(paths []string) string {
	const most = 3
	var names []string
	for _, path := range paths[:min(most, len(paths))] {
		names = append(names, j.show(path))
	}
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(paths)-most)
	}
	return strings.Join(names, ", ")
}
