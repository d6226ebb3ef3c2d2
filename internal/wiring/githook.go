package wiring

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"pathrule/internal/disk"
	"pathrule/internal/git"
)

// StagedCheck is what the pre-commit hook runs.
const StagedCheck = "pathrule check --staged"

// GitHook is the state of a repository's pre-commit hook.
type GitHook struct {
	Path string // absolute; it need not exist
	// Shared means that core.hooksPath leads outside this repository, to a
	// folder that others may use.
	Shared bool
	// Manager is the tool that writes the hooks, and ManagerFile the file in
	// which a person lists them. Both are "" if there is none.
	Manager, ManagerFile string
	// Present means that git will start a hook, and that it or ManagerFile names StagedCheck.
	Present bool
}

// InspectGitHook finds the pre-commit hook that git would run.
func InspectGitHook(ctx context.Context, repo *git.Repo) (GitHook, error) {
	dir, err := hooksDir(ctx, repo)
	if err != nil {
		return GitHook{}, err
	}
	_, inTree := disk.Rel(repo.Root, dir)
	_, inGit := disk.Rel(disk.Resolve(repo.CommonDir), dir)
	hook := GitHook{Path: filepath.Join(dir, "pre-commit"), Shared: !inTree && !inGit}
	text, _, _ := ReadFile(hook.Path, hook.Path)
	hook.Manager, hook.ManagerFile = manager(repo.Root, dir)
	if hook.Manager != "" {
		listed, _, _ := read(repo.Root, hook.ManagerFile)
		text += "\n" + listed
	}
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		hook.Present = hook.Present || strings.Contains(code, StagedCheck) && Executable(hook.Path)
	}
	return hook, nil
}

// Executable reports whether git would start a hook.
func Executable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (runtime.GOOS == "windows" || info.Mode()&0o100 != 0)
}

func hooksDir(ctx context.Context, repo *git.Repo) (string, error) {
	output, err := repo.Output(ctx, "config", "-z", "--type=path", "--get-all", "core.hooksPath")
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return "", err
	}
	// The last value is the one with which Output itself switches hooks off.
	values := strings.Split(strings.TrimSuffix(output, "\x00"), "\x00")
	dir := filepath.Join(repo.CommonDir, "hooks")
	if len(values) > 1 {
		if dir = values[len(values)-2]; !filepath.IsAbs(dir) {
			dir = filepath.Join(repo.Root, dir)
		}
	}
	return disk.Resolve(dir), nil
}

func manager(root, hooksDir string) (name, file string) {
	if disk.IsDir(filepath.Join(root, ".husky")) || strings.HasSuffix(filepath.ToSlash(hooksDir), "/.husky/_") {
		return "husky", ".husky/pre-commit"
	}
	for _, stem := range []string{"lefthook", ".lefthook", ".config/lefthook"} {
		for _, extension := range []string{".yml", ".yaml", ".toml", ".json"} {
			if disk.Exists(filepath.Join(root, stem+extension)) {
				return "lefthook", stem + extension
			}
		}
	}
	if file := ".pre-commit-config.yaml"; disk.Exists(filepath.Join(root, file)) {
		return "pre-commit", file
	}
	return "", ""
}
