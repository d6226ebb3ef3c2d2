package check

import (
	_ "embed"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pathrule/internal/knowledge"
)

//go:embed testdata/usual-patterns.txt
var usualPatternLines string

// usualPatterns are some fifty of the shapes that rules take, some with no literal at all.
var usualPatterns = strings.Split(strings.TrimSpace(usualPatternLines), "\n")

func usualChecks() (checks []*Check) {
	for i, source := range usualPatterns {
		checks = append(checks, New(knowledge.Check{Kind: knowledge.Forbid, Value: source, In: []knowledge.Region{knowledge.Code, ""}[i%2]}))
	}
	return checks
}

// BenchmarkFiftyChecks runs on the first 2,000 lines of net/http's server.
func BenchmarkFiftyChecks(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "src", "net", "http", "server.go"))
	if err != nil {
		b.Fatal(err)
	}
	text := strings.Join(strings.SplitAfter(string(data), "\n")[:2000], "")
	run := func(name string, do func()) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				do()
			}
		})
	}
	find := func(checks []*Check, set *Set) {
		f := NewFile("server.go", text)
		f.Prefilter(set)
		for _, c := range checks {
			for _, m := range c.Find(f) {
				f.Position(m.Start)
			}
		}
	}
	checks := usualChecks()
	set := NewSet(checks)
	run("set", func() { find(checks, set) })
	run("no set", func() { find(checks, nil) })
	run("first use", func() { find(usualChecks(), nil) })
	var plain []*regexp.Regexp
	for _, source := range usualPatterns {
		plain = append(plain, regexp.MustCompile("(?m)"+source))
	}
	run("plain regexp", func() {
		for _, re := range plain {
			re.FindAllStringIndex(text, -1)
		}
	})
}
