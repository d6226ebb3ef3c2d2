package git

import (
	"context"
	"strings"
)

// Setting is one line of git's configuration. Its key has the section and the
// name in lower case, and a subsection as it was written.
type Setting struct{ Key, Value string }

// Settings lists the configuration in force, the weakest setting first.
func (r *Repo) Settings(ctx context.Context) ([]Setting, error) {
	output, err := r.Output(ctx, "config", "-z", "--list")
	var settings []Setting
	for _, field := range fields(output) {
		key, value, valued := strings.Cut(field, "\n")
		if !valued {
			value = "true"
		}
		settings = append(settings, Setting{key, value})
	}
	// The last ones are those that pathrule itself passes to git.
	return settings[:max(0, len(settings)-len(inert)/2)], err
}
