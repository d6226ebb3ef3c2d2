package main

import (
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Go initialises every linked package before main, so each hook call pays for
// all of them. Bytes stand in for time, since they hardly vary.
func TestStartingAllocatesLittle(t *testing.T) {
	const limitInAll, limitOfOurs = 360 << 10, 4 << 10
	linked := linkedPackages(t)
	self := exec.CommandContext(t.Context(), "pathrule", "hook", "claude") // the test binary, by way of TestMain
	self.Env = append(os.Environ(), "GODEBUG=inittrace=1")
	trace, err := self.CombinedOutput()
	if err != nil {
		t.Fatal(err)
	}
	var all, ours int
	for _, line := range regexp.MustCompile(`(?m)^init (\S+) .* (\d+) bytes`).FindAllStringSubmatch(string(trace), -1) {
		// The test's own imports and flags are not in the program.
		if name := strings.ReplaceAll(line[1], "%2e", "."); linked[name] && name != "pathrule/cmd/pathrule" {
			size, _ := strconv.Atoi(line[2])
			if all += size; strings.HasPrefix(name, "pathrule/") {
				ours += size
			}
		}
	}
	t.Logf("%d bytes in all, %d in our packages", all, ours)
	if all == 0 || all > limitInAll || ours > limitOfOurs {
		t.Errorf("the limits are %d and %d; put tables and regexps behind sync.OnceValue, or drop the import\n%s", limitInAll, limitOfOurs, trace)
	}
}

func TestNothingSlowToStartIsLinked(t *testing.T) {
	banned := map[string]string{
		"github.com/alecthomas/chroma":    "its lexers parse hundreds of XML files at start",
		"github.com/zricethezav/gitleaks": "its detector builds tables and regexps at start",
		"go.uber.org/zap":                 "it comes only with an old go.lsp.dev",
		"runtime/cgo":                     "it adds the dynamic loader",
		"testing":                         "a test helper has leaked into the program",
	}
	for name := range linkedPackages(t) {
		for prefix, why := range banned {
			if name == prefix || strings.HasPrefix(name, prefix+"/") {
				t.Errorf("%s is linked: %s", name, why)
			}
		}
	}
}

func linkedPackages(t *testing.T) map[string]bool {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", ".")
	list.Env = append(os.Environ(), "CGO_ENABLED=0")
	output, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := map[string]bool{}
	for name := range strings.FieldsSeq(string(output)) {
		linked[name] = true
	}
	return linked
}
