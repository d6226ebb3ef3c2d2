package check

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"pathrule/internal/knowledge"
)

// agree compares the search, with and without a set, to the regexp package.
func agree(t *testing.T, source string, texts ...string) {
	re, err := regexp.Compile("(?m)" + source)
	if _, alone := regexp.Compile(source); err != nil || alone != nil {
		return
	}
	c := New(knowledge.Check{Kind: knowledge.Forbid, Value: source})
	sets := []*Set{nil, NewSet([]*Check{c})}
	for _, text := range texts {
		want := slices.DeleteFunc(re.FindAllStringSubmatchIndex(text, -1), func(groups []int) bool { return groups[0] == groups[1] })
		for _, set := range sets {
			var got [][]int
			search := c.value.search(&view{text: text, set: set})
			for groups := search.next(0); groups != nil; {
				from := groups[1]
				if groups[0] < from {
					got = append(got, groups)
				} else {
					_, width := utf8.DecodeRuneInString(text[from:])
					from += max(width, 1)
				}
				groups = search.next(from)
			}
			if !slices.EqualFunc(want, got, slices.Equal) {
				t.Fatalf("%q in %q (set: %v): %s", source, text, set != nil, cmp.Diff(want, got))
			}
		}
		if got := c.value.matches(text); got != re.MatchString(text) {
			t.Fatalf("%q in %q: matches says %v", source, text, got)
		}
	}
}

func TestSearchAgreesWithRegexp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var regex func(depth int) string
	regex = func(depth int) (source string) {
		for range 1 + random.IntN(4) {
			atom := pick("ask", "ask", "bar", "a", "é", "ÉK", " ", `\n`, `\s`, `\s`, `\w`, ".", "(?s:.)", "[ab]", "[^a]", `[ \t]`, `\(`, "^", "$", `\b`, `\B`, pick(`\A`, `\z`, `\x{fffd}`))
			if depth > 0 && random.IntN(4) == 0 {
				atom = pick("(", "(?:", "(?i:") + regex(depth-1) + pick("", "|"+regex(depth-1)) + ")"
			}
			source += atom + pick("", "", "", "", "", "*", "+", "?", "*?", "{2}", "{0,2}")
		}
		return source
	}
	for range 4000 {
		texts := make([]string, 6)
		for i := range texts {
			for range random.IntN(40) {
				texts[i] += pick("ask", "ask", "ASK", "bar", "a", "b", " ", " ", "\n", "\n", "\n\n", "\t", "(", "é", "ék", pick("\xff", "\xc3", "x", "y", "z", "Bar", "as\u212a"))
			}
		}
		agree(t, pick("", "", "(?i)")+regex(2), texts...)
	}
}

func TestSearchOutlivesItsBudget(t *testing.T) {
	text := strings.Repeat("call(a, call(b\n", 300) + ") call(c, here"
	agree(t, `\bcall\([^)]*here`, text)
	agree(t, `\bcall\(.*here`, strings.ReplaceAll(text, "\n", " ")[:2000]+"\n"+text)
	agree(t, `\Qcall(c`, text)
}

func FuzzSearch(f *testing.F) {
	for _, source := range usualPatterns {
		f.Add(source, "x := fmt.Println (\n\n  password = 'a') // TODO  \n")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		agree(t, source, text)
		fix := "$1\n"
		file := NewFile("a.tsx", text)
		for _, m := range New(knowledge.Check{Kind: knowledge.Forbid, Value: source, In: knowledge.Code, Unless: "x", Fix: &fix}).Find(file) {
			if m.Start >= m.End || m.End > len(text) || splitsCRLF(text, m.Start) || splitsCRLF(text, m.End) {
				t.Fatalf("bad range %d to %d", m.Start, m.End)
			}
			file.Silencer("id", m)
		}
	})
}

func TestNothingIsCompiledWithoutItsLiteral(t *testing.T) {
	for _, source := range []string{`\bsql\.Open\(`, `(?i)drop\s+table`, `\w+\.(Foo|Bar)\(`, `[A-Z]{20}`, `[ \t]+$`} {
		c := New(knowledge.Check{Kind: knowledge.Forbid, Value: source})
		c.Find(NewFile("a.go", "package a\n\nvar b = c.D()\n"))
		if c.value.plain.re != nil || c.value.resumed.re != nil || c.value.anchored.re != nil {
			t.Errorf("%s was compiled", source)
		}
	}
}
