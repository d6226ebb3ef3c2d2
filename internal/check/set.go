package check

import (
	"slices"
	"strings"

	"pathrule/internal/knowledge"
)

// Set finds the literals of many checks in one pass over a text. Build one for
// checks that will see many files or many edits. It is safe for concurrent use.
type Set struct {
	slots   map[*pattern]int
	table   [1 << hashBits]uint16 // by the hash of three bytes: a bucket, or 0
	buckets [][]entry
}

const (
	hashBits = 15
	gramSize = 3
)

type entry struct {
	literal
	slot int
	end  int // the offset in the literal of the last of its three bytes
}

// NewSet indexes the checks that have literals of three bytes or more.
func NewSet(checks []*Check) *Set {
	s := &Set{slots: map[*pattern]int{}, buckets: make([][]entry, 1)}
	for _, c := range checks {
		if c.spec.Kind == knowledge.Forbid || c.spec.Kind == knowledge.Require {
			s.add(&c.value)
			s.add(&c.when)
		}
	}
	return s
}

// Prefilter lets the set's checks share one pass over the file. It changes no
// result, and the file may still be given to checks outside the set.
func (f *File) Prefilter(s *Set) {
	v := f.unixView()
	v.set, v.hits = s, nil
}

func (s *Set) add(p *pattern) {
	if _, added := s.slots[p]; added || p.source == "" {
		return
	}
	keys := p.analyse().keys
	if keys == nil || slices.ContainsFunc(keys, func(l literal) bool { return len(l.text) < gramSize }) {
		return
	}
	slot := len(s.slots)
	s.slots[p] = slot
	for _, key := range keys {
		end := rarestGram(key.text)
		bucket := &s.table[hash(uint32(key.text[end-2])<<16|uint32(key.text[end-1])<<8|uint32(key.text[end]))]
		if *bucket == 0 {
			*bucket = uint16(len(s.buckets))
			s.buckets = append(s.buckets, nil)
		}
		s.buckets[*bucket] = append(s.buckets[*bucket], entry{key, slot, end})
	}
}

// hash reads the low three bytes, and ignores the bit that holds an ASCII letter's case.
func hash(gram uint32) uint32 { return (gram | 0x202020) * 0x9e377900 >> (32 - hashBits) }

// rarestGram returns where the three bytes that are least usual in source code end.
func rarestGram(text string) (end int) {
	const usual = "qzjkwy[]{}vx_bh=g,m().fpudlcsoainrte\n\t " // the most usual last
	lowest := 0
	for i := gramSize - 1; i < len(text); i++ {
		score := 0
		for _, c := range []byte(text[i+1-gramSize : i+1]) {
			score += strings.IndexByte(usual, lower(c))
		}
		if end == 0 || score < lowest {
			end, lowest = i, score
		}
	}
	return end
}

func (s *Set) scan(text string) [][]int {
	hits := make([][]int, len(s.slots))
	for i, gram := 0, uint32(0); ; i++ {
		if i, gram = s.nextCandidate(text, i, gram); i == len(text) {
			return hits
		}
		bucket := s.buckets[s.table[hash(gram)]]
		for j := range bucket {
			if e := &bucket[j]; i >= e.end && e.starts(text[i-e.end:]) {
				hits[e.slot] = append(hits[e.slot], i-e.end)
			}
		}
	}
}

// nextCandidate is the hot loop. Kept apart, it holds its variables in registers.
//
//go:noinline
func (s *Set) nextCandidate(text string, i int, gram uint32) (int, uint32) {
	for ; uint(i) < uint(len(text)); i++ {
		if gram = gram<<8 | uint32(text[i]); s.table[hash(gram)] != 0 {
			break
		}
	}
	return i, gram
}

// hitsOf returns where a pattern's keys occur, in order. ok is false if that cannot be told.
func (v *view) hitsOf(p *pattern) (hits []int, ok bool) {
	folds := slices.ContainsFunc(p.plan.keys, func(l literal) bool { return l.fold })
	if folds && !v.foldingRead {
		v.foldingRead, v.foldsOddly = true, foldsOddly(v.text)
	}
	if folds && v.foldsOddly {
		return nil, false
	}
	if v.set != nil {
		if slot, indexed := v.set.slots[p]; indexed {
			if v.hits == nil {
				v.hits = v.set.scan(v.text)
			}
			slices.Sort(v.hits[slot])
			return v.hits[slot], true
		}
	}
	if folds && v.lowered == "" {
		v.lowered = lowerASCII(v.text)
	}
	for _, key := range p.plan.keys {
		text := v.text
		if key.fold {
			text = v.lowered
		}
		for at := 0; ; at++ {
			n := strings.Index(text[at:], key.text)
			if n < 0 {
				break
			}
			at += n
			hits = append(hits, at)
		}
	}
	slices.Sort(hits)
	return hits, true
}
