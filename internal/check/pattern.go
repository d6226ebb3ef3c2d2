package check

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"sync"
)

// pattern is a regex with ^ and $ at line ends. Parsing it is cheap and happens
// on first use. Compiling is not, and waits for a text that may match.
type pattern struct {
	source string

	analysed sync.Once
	plan     plan

	// Go's regexp cannot start in the middle of a text, so resumed and anchored
	// take one byte of context first, which ^ and \b then see.
	plain, resumed, anchored program
}

type program struct {
	once sync.Once
	re   *regexp.Regexp
}

// plan is what every match of a pattern must look like.
type plan struct {
	valid    bool
	tree     *syntax.Regexp
	needsCR  bool // no text with LF line ends can match
	looksOut bool // it has ^, \b or \B, which read the byte before
	wholly   bool // it has \A or \z, which no window can stand in for

	keys     []literal   // a match holds one of these; nil if nothing is known
	prefixed bool        // and starts with it
	others   [][]literal // it also holds one of each of these
	runs     []run       // and all of these
	breaks   int         // it crosses at most so many runs of line breaks
}

func (p *pattern) analyse() *plan {
	p.analysed.Do(func() {
		tree, err := syntax.Parse(p.source, syntax.Perl&^syntax.OneLine)
		if err != nil {
			return
		}
		p.plan = plan{
			valid:    true,
			tree:     tree,
			needsCR:  needsCR(tree),
			looksOut: uses(tree, syntax.OpBeginLine, syntax.OpBeginText, syntax.OpWordBoundary, syntax.OpNoWordBoundary),
			wholly:   uses(tree, syntax.OpBeginText, syntax.OpEndText),
			runs:     runsOf(tree),
			breaks:   breaksOf(tree),
		}
		p.plan.chooseKeys(literalsOf(tree))
	})
	return &p.plan
}

func (p *plan) chooseKeys(found literals) {
	p.others = found.required
	if best := mostSelective(found.required); selectivity(best) > 0 {
		p.keys = best
	}
	// Trying a match at one offset beats searching a window for it, and is the
	// only shortcut where no window is sound.
	const rareEnough = 6
	score := selectivity(found.prefix)
	if !p.wholly && score > 0 && (score >= min(selectivity(p.keys), rareEnough) || p.breaks == unbounded) {
		p.keys, p.prefixed = found.prefix, true
	}
	p.others = slices.DeleteFunc(p.others, func(set []literal) bool { return slices.Equal(set, p.keys) })
}

// compile returns nil for an invalid pattern.
func (p *pattern) compile(into *program, context string) *regexp.Regexp {
	into.once.Do(func() {
		if !p.analyse().valid {
			return
		}
		var err error
		if into.re, err = regexp.Compile(context + "(?m:" + p.source + ")"); err != nil {
			into.re, _ = regexp.Compile(context + "(?m:" + p.source + `\E)`) // an open \Q took the parenthesis
		}
	})
	return into.re
}

// matches is for short texts, such as a line or a name.
func (p *pattern) matches(text string) bool {
	plan := p.analyse()
	if !plan.valid || plan.keys != nil && !containsAny(text, plan.keys) {
		return false
	}
	re := p.compile(&p.plain, "")
	return re != nil && re.MatchString(text)
}
