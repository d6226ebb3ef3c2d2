package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Term is something to look for: one word, or two that stand side by side.
type Term struct {
	Words []string
	// Common marks a word that any request to a programmer may hold. It cannot
	// show what a prompt is about, even if only one item has it.
	Common bool
	Prefix bool // its last word may be the start of a longer one
}

func (t Term) String() string { return strings.Join(t.Words, " ") }

// Place is where an item holds a term.
type Place uint8

// The places.
const (
	Absent Place = iota
	InBody
	InTitle
)

// Hit is an item that holds some of a query's terms.
type Hit struct {
	Source string
	Length int     // in words
	Places []Place // one for each term
}

// Limits that keep a pasted log from making a query slow.
const (
	maxQueryText = 4000
	maxWords     = 48
	maxPairs     = 24
)

// Terms picks what to look for out of a prompt or a query.
func Terms(text string) []Term {
	if len(text) > maxQueryText { // the request comes before or after what was pasted
		text = text[:maxQueryText/2] + " " + text[len(text)-maxQueryText/2:]
	}
	var singles, pairs []Term
	add := func(terms []Term, term Term) []Term {
		if slices.ContainsFunc(terms, func(t Term) bool { return slices.Equal(t.Words, term.Words) }) {
			return terms
		}
		return append(terms, term)
	}
	previous := ""
	for _, word := range Split(text) {
		if Filler(word) {
			previous = ""
			continue
		}
		singles = add(singles, Term{Words: []string{word}, Common: Common(word)})
		if previous != "" {
			pairs = add(pairs, Term{Words: []string{previous, word}, Common: Common(previous) && Common(word)})
		}
		previous = word
	}
	return append(ends(singles, maxWords), ends(pairs, maxPairs)...)
}

func ends(terms []Term, most int) []Term {
	if len(terms) <= most {
		return terms
	}
	return slices.Delete(terms, most/2, len(terms)-most/2)
}

// Filler reports a word that says nothing about a subject.
func Filler(word string) bool {
	return len(word) == 1 && utf8.RuneCountInString(word) == 1 || listed(fillers, word)
}

// Common reports a word of everyday programming, in any of its usual forms.
func Common(word string) bool {
	if strings.Trim(word, "0123456789") == "" && len(word) < 3 {
		return true
	}
	return slices.ContainsFunc([]string{"", "s", "es", "d", "ed", "ing"}, func(ending string) bool {
		stem, ok := strings.CutSuffix(word, ending)
		return ok && (listed(commonplaces, stem) || ending == "ing" && listed(commonplaces, stem+"e"))
	})
}

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// The lists are constants, since a map would be built at every start. Other
// languages' filler words are left to their frequency among the items.
const fillers = " about above after again all also am an and any anything are aren as at be because been before being below" +
	" between both but by can cannot could did didn do does doesn doing don done down during each else etc ever every for" +
	" from further had has have having he hello her here hey hi him his how if in into is isn it its itself just let ll" +
	" may me might more most much must my no nor not now of off ok okay on once only onto or other our ours out over own" +
	" per please re really same shall she should so some something such sure than thank thanks that the their them then" +
	" there these they this those through to too under until up upon us ve very via was wasn we were what whatever when" +
	" where whether which while who whom whose why will with within without won would yes yet you your yours "

const commonplaces = " actually add ahead always another answer apply ask back bad best better bit brief briefly bug call case change" +
	" check class clean code codebase come continue correct create current currently describe detail edit ensure exact exactly" +
	" example exist explain feature file find first fix folder follow function get getting give go good great handle happen help" +
	" implement improve include instead issue keep know last like line list little look made make many mean method module" +
	" move name need never new next nice old one open part place problem project put question quick read refactor remove rename" +
	" repo repository return right rule run running said say see set short show simple small start still stuff summarize take" +
	" task team tell thing think three time today try two typo understand update use used value want way well work write wrong "
