package check

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// search finds one pattern's matches in one text. It gives the same answers as
// the regexp package, but runs the regex only near the pattern's literals.
type search struct {
	*pattern
	text string

	keyed      bool
	hits       []int // where the keys occur, in order
	budget     int   // the bytes that failed tries at a prefix may still read
	start, end int   // the current window; end is -1 before the first
}

func (p *pattern) search(v *view) search {
	// The budget ends tries that each read to the end of the text, as `a[^x]*y` can.
	s := search{pattern: p, text: v.text, end: -1, budget: len(v.text) + 1024}
	if plan := p.analyse(); plan.keys != nil {
		s.hits, s.keyed = v.hitsOf(p)
	}
	return s
}

// next returns the groups of the first match that starts at or after from, or
// nil. from must not go back between calls.
func (s *search) next(from int) []int {
	for s.plan.valid && from <= len(s.text) {
		for len(s.hits) > 0 && s.hits[0] < from {
			s.hits = s.hits[1:]
		}
		switch {
		case s.keyed && len(s.hits) == 0:
			return nil
		case s.keyed && s.plan.prefixed && s.budget > 0:
			if groups := s.try(s.hits[0]); groups != nil {
				return groups
			}
			_, width := utf8.DecodeRuneInString(s.text[s.hits[0]:])
			from = s.hits[0] + width
			continue
		case from > s.end && !s.openWindow(from):
			from = s.end + 1
			continue
		}
		if !s.keyed || s.hits[0] <= s.end {
			if groups := s.find(max(from, s.start)); groups != nil {
				return groups
			}
		}
		from = s.end + 1
	}
	return nil
}

// openWindow picks the next lines to search, so that no match crosses their
// edges, and reports whether they can hold one.
func (s *search) openWindow(from int) bool {
	switch {
	case s.plan.wholly || s.plan.breaks == unbounded || s.plan.breaks > 0 && !s.keyed:
		s.start, s.end = from, len(s.text)
	case !s.keyed:
		s.start, s.end = from, lineEnd(s.text, from)
		for s.end < len(s.text) && !s.plan.hasRuns(s.text[s.start:s.end]) {
			s.start, s.end = s.end+1, lineEnd(s.text, s.end+1)
		}
	default:
		s.start, s.end = s.reachBack(s.hits[0]), -1
		line := -1 // the end of the last line with a hit
		for _, hit := range s.hits {
			if hit <= line {
				continue
			}
			if line >= 0 && s.reachBack(hit) > s.end {
				break
			}
			line = lineEnd(s.text, hit)
			s.end = s.reachOn(line)
		}
	}
	window := s.text[s.start:s.end]
	if !s.plan.hasRuns(window) {
		return false
	}
	return !slices.ContainsFunc(s.plan.others, func(set []literal) bool { return !containsAny(window, set) })
}

func (s *search) reachBack(hit int) int {
	at := lineStart(s.text, hit)
	for range s.plan.breaks {
		at = lineStart(s.text, len(strings.TrimRight(s.text[:at], spaces)))
	}
	return at
}

func (s *search) reachOn(at int) int {
	for range s.plan.breaks {
		at = lineEnd(s.text, len(s.text)-len(strings.TrimLeft(s.text[at:], spaces)))
	}
	return at
}

// find searches the rest of the window.
func (s *search) find(from int) []int {
	into, context := &s.plain, ""
	resumed := from > 0 && s.plan.looksOut && (s.text[from-1] != '\n' || s.plan.wholly)
	if resumed {
		into, context, from = &s.resumed, `(?s:.)`, from-1
	}
	re := s.compile(into, context)
	if re == nil {
		return nil
	}
	groups := shift(re.FindStringSubmatchIndex(s.text[from:s.end]), from)
	if resumed && groups != nil {
		_, width := utf8.DecodeRuneInString(s.text[groups[0]:])
		groups[0] += width
	}
	return groups
}

// try matches at one offset.
func (s *search) try(at int) []int {
	re := s.compile(&s.anchored, `\A(?s:.)`)
	if re == nil {
		s.budget = 0
		return nil
	}
	reader := contextReader{text: s.text, at: at}
	groups := shift(re.FindReaderSubmatchIndex(&reader), at-1)
	if groups == nil {
		s.budget -= reader.at - at
		return nil
	}
	groups[0] = at
	return groups
}

func shift(groups []int, by int) []int {
	for i, offset := range groups {
		if offset >= 0 {
			groups[i] += by
		}
	}
	return groups
}

// contextReader reads a text from an offset, after the one byte that precedes it.
type contextReader struct {
	text    string
	at      int
	started bool
}

func (r *contextReader) ReadRune() (rune, int, error) {
	switch {
	case !r.started && r.at == 0:
		r.started = true
		return '\n', 1, nil
	case !r.started:
		r.started = true
		return rune(r.text[r.at-1]), 1, nil
	case r.at == len(r.text):
		return 0, 0, io.EOF
	}
	c, width := utf8.DecodeRuneInString(r.text[r.at:])
	r.at += width
	return c, width, nil
}
