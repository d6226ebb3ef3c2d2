package guard_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// TestMain lets a copy of the test binary stand in for git or gh. It notes its
// arguments, then prints STAND_IN_OUTPUT, or fails if that is empty.
func TestMain(m *testing.M) {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	if name != "gh" && name != "git" {
		os.Exit(m.Run())
	}
	output := os.Getenv("STAND_IN_OUTPUT")
	if err := os.WriteFile(os.Getenv("STAND_IN_LOG"), []byte(strings.Join(os.Args[1:], " ")), 0o666); err != nil || output == "" {
		os.Exit(1)
	}
	fmt.Print(output)
}

// standIn leaves only stand-ins on PATH. It returns what tells the arguments
// of the last one that was started, or "" if none was.
func standIn(t *testing.T, names ...string) (lastCall func() string) {
	dir := t.TempDir()
	self, err := os.Executable()
	must(t, err)
	binary, err := os.ReadFile(self)
	must(t, err)
	for _, name := range names {
		if runtime.GOOS == "windows" {
			name += ".exe"
		}
		must(t, os.WriteFile(filepath.Join(dir, name), binary, 0o755))
	}
	log := filepath.Join(dir, "log")
	t.Setenv("PATH", dir)
	t.Setenv("STAND_IN_LOG", log)
	return func() string {
		call, _ := os.ReadFile(log)
		os.Remove(log)
		return string(call)
	}
}
