//go:build linux

package main

import (
	"fmt"
	"log"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

func (b *bench) check() {
	log.Print("timing check")
	whole, tenth := b.newTree("whole", corpusSize), b.newTree("tenth", corpusSize/10)
	ours, oursTenth := whole.pathrule("check"), tenth.pathrule("check")
	ours.exit, oursTenth.exit = 1, 1
	// Without Unicode, \b, \w and \s mean what they do in Go, and ripgrep is at its fastest.
	ripgrep := b.process(whole.root, "rg", "--no-config", "--no-unicode", "--column", "--file", "-", ".")
	ripgrep.stdin = []byte(strings.Join(b.corpus.patterns, "\n"))
	findings, _ := ours.run()
	lines, _ := ripgrep.run()
	oursTenth.run()
	interleave(9, ours, oursTenth, ripgrep)

	b.atMost("`check`; 10,000 files, 50 rules", ours, 3, ripgrep, "ripgrep")
	b.atMost("The same", ours, 12, oursTenth, "a tenth of the files")
	b.other("ripgrep on the 10,000 files", ripgrep.String(),
		fmt.Sprintf("prints %d lines; `check` prints %d findings", strings.Count(lines, "\n"), strings.Count(findings, "\n")))
	b.other("`check` on a tenth of them", oursTenth.String(), "")
}

// editor runs the language server's own benchmark of its heap.
func (b *bench) editor() {
	log.Print("editing 10,000 times")
	const flat = 1.1
	output := b.ask(filepath.Join(b.bin, "lsp.test"), "-test.run", "^$", "-test.bench", "Heap", "-test.benchtime", "1x")
	heap := func(edits string) float64 {
		found := regexp.MustCompile(`([\d.]+) KiB-after-` + edits + `\b`).FindStringSubmatch(output)
		if found == nil {
			log.Panicf("no heap size in %q", output)
		}
		return must(strconv.ParseFloat(found[1], 64))
	}
	early, late := heap("1000"), heap("10000")
	b.target("Language server's live heap after 10,000 edits", fmt.Sprintf("%.0f KiB", late),
		fmt.Sprintf("%.2fx that after 1,000", late/early), fmt.Sprintf("flat: at most %gx", flat), late/early <= flat)
}
