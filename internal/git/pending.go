package git

import (
	"context"
	"strings"
)

// Pending is a path whose content no commit holds. A deleted file is not one,
// since nothing is lost by bringing it back.
type Pending struct {
	Path string // relative to the root
	// Folder marks an ignored folder or a nested repository, which is listed whole.
	Folder bool

	Staged, Unstaged, Conflicted bool
	Untracked, Ignored           bool
}

// Pending lists what is in the working tree or the index and in no commit.
// settings are the repository's: status would run the filters that they name.
func (r *Repo) Pending(ctx context.Context, settings []Setting) ([]Pending, error) {
	// A submodule has filters of its own, so status must not enter it.
	output, err := r.unfiltered(ctx, settings, "status", "--porcelain", "-z", "--untracked-files=all",
		"--ignored=matching", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return nil, err
	}
	var pending []Pending
	for _, line := range fields(output) {
		code := line[:2]
		path, folder := strings.CutSuffix(line[3:], "/")
		p := Pending{Path: path, Folder: folder}
		switch {
		case code == "??":
			p.Untracked = true
		case code == "!!":
			p.Ignored = true
		case code == "AA" || strings.Contains(code, "U"):
			p.Conflicted, p.Unstaged = true, true
		default:
			p.Staged, p.Unstaged = strings.ContainsAny(code[:1], "MAT"), strings.ContainsAny(code[1:], "MAT")
			if !p.Staged && !p.Unstaged {
				continue
			}
		}
		pending = append(pending, p)
	}
	return pending, nil
}

// Indexed lists the files that the index holds.
func (r *Repo) Indexed(ctx context.Context) ([]string, error) {
	output, err := r.Output(ctx, "ls-files", "-z")
	return fields(output), err
}
