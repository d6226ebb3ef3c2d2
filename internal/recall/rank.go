// Package recall picks the items that an agent should be told, and fits them
// into a budget. It is deterministic, and prefers silence to noise.
package recall

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pathrule/internal/words"
)

// Evidence is measured in words that only one item holds: such a word in the
// body weighs 1. BM25 alone can order items, but cannot say that none fits.
const (
	titleWeight  = 1.6
	pairWeight   = 0.5
	commonWeight = 0.2
	// A word that no item holds says that the prompt is about something else,
	// though less surely, since it may be a synonym.
	unknownWeight = 0.5
	// usualLength is the number of words past which a body holds a word by chance.
	usualLength = 120
	// smoothing keeps rarity meaningful in a workspace of a few items.
	smoothing = 40

	leastEvidence = 1.3  // more than one word by itself in a body
	leastShare    = 0.3  // of all that the prompt says
	longPrompt    = 7.0  // no item answers more of a prompt than this
	nearBest      = 0.65 // of the best match
	mostMatches   = 5
)

// Match is an item that holds words of a query.
type Match struct {
	Source   string
	Evidence float64
	Words    []string
	// Fits means that the evidence is strong enough to send it unasked.
	Fits bool

	shares []float64 // of Evidence, by term
}

// Rank orders the hits for a query over a number of items, the best first.
func Rank(terms []words.Term, hits []words.Hit, items int) []Match {
	weights, said := weigh(terms, hits, items)
	matches := make([]Match, len(hits))
	for i, hit := range hits {
		m := Match{Source: hit.Source, shares: make([]float64, len(terms))}
		body := min(1, math.Sqrt(usualLength/float64(max(hit.Length, 1))))
		for t, place := range hit.Places {
			m.shares[t] = weights[t] * [...]float64{words.Absent: 0, words.InBody: body, words.InTitle: titleWeight}[place]
			m.Evidence += m.shares[t]
			if place != words.Absent && len(terms[t].Words) == 1 {
				m.Words = append(m.Words, terms[t].Words[0])
			}
		}
		matches[i] = m
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.Evidence, a.Evidence), strings.Compare(a.Source, b.Source))
	})
	markFitting(matches, max(leastEvidence, leastShare*min(said, longPrompt)), len(terms))
	return matches
}

// weigh gives each term a weight by its rarity, and sums what the query says.
func weigh(terms []words.Term, hits []words.Hit, items int) (weights []float64, said float64) {
	weights = make([]float64, len(terms))
	for t, term := range terms {
		holders := 0
		for _, hit := range hits {
			if hit.Places[t] != words.Absent {
				holders++
			}
		}
		weight := unknownWeight
		if all := float64(items + smoothing); holders > 0 {
			weight = math.Log(all/float64(holders)) / math.Log(all)
		}
		if term.Common {
			weight *= commonWeight
		}
		if len(term.Words) > 1 {
			weight *= pairWeight
		} else {
			said += weight
		}
		weights[t] = weight
	}
	return weights, said
}

// markFitting takes the best match and those near it. A prompt may have a
// second subject, so it also takes what has enough evidence in other words.
func markFitting(matches []Match, enough float64, terms int) {
	answered := make([]bool, terms)
	taken := 0
	for i := range matches {
		m := &matches[i]
		if m.Evidence < enough || taken == mostMatches {
			return
		}
		fresh := 0.0
		for t, share := range m.shares {
			if !answered[t] {
				fresh += share
			}
		}
		if m.Fits = m.Evidence >= nearBest*matches[0].Evidence || fresh >= enough; m.Fits {
			taken++
			for t, share := range m.shares {
				answered[t] = answered[t] || share > 0
			}
		}
	}
}
