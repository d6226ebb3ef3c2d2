package check

import (
	"regexp"
	"sync"
)

type pattern struct {
	source string
	once   sync.Once
	re     *regexp.Regexp
}

type plan struct{ needsCR, valid bool }

func (p *pattern) analyse() *plan { return &plan{valid: p.regexp() != nil} }

func (p *pattern) regexp() *regexp.Regexp {
	p.once.Do(func() { p.re, _ = regexp.Compile("(?m)" + p.source) })
	return p.re
}

func (p *pattern) matches(text string) bool { return p.regexp() != nil && p.re.MatchString(text) }

type search struct{ all [][]int }

func (p *pattern) search(v *view) *search {
	if p.regexp() == nil {
		return &search{}
	}
	return &search{p.re.FindAllStringSubmatchIndex(v.text, -1)}
}

func (s *search) next(from int) []int {
	for ; len(s.all) > 0; s.all = s.all[1:] {
		if s.all[0][0] >= from {
			return s.all[0]
		}
	}
	return nil
}

// Set is a group of checks that run on the same files.
type Set struct{}

// NewSet groups checks.
func NewSet([]*Check) *Set { return &Set{} }

// Prefilter is optional, and changes no result.
func (f *File) Prefilter(*Set) {}
