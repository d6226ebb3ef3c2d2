package check

import (
	"slices"
	"sort"
	"strings"
)

// view is a file's text as regexes see it, with the way back to file offsets.
type view struct {
	text    string
	skipped int   // the length of the byte order mark
	crlf    []int // the line feeds in text that lost a carriage return

	set                     *Set
	hits                    [][]int // by the set's slots; nil until a check asks
	lowered                 string
	foldingRead, foldsOddly bool
}

func newView(text string) *view {
	rest := strings.TrimPrefix(text, byteOrderMark)
	return &view{text: rest, skipped: len(text) - len(rest)}
}

func (v *view) dropCarriageReturns() {
	if strings.IndexByte(v.text, '\r') < 0 {
		return
	}
	var unix strings.Builder
	unix.Grow(len(v.text))
	for rest, found := v.text, true; found; {
		var line string
		line, rest, found = strings.Cut(rest, "\r\n")
		unix.WriteString(line)
		if found {
			v.crlf = append(v.crlf, unix.Len())
			unix.WriteByte('\n')
		}
	}
	v.text = unix.String()
}

// toFile never lands between a dropped carriage return and its line feed.
func (v *view) toFile(offset int) int {
	dropped, _ := slices.BinarySearch(v.crlf, offset)
	return v.skipped + offset + dropped
}

func (v *view) fromFile(offset int) int {
	offset -= v.skipped
	return offset - sort.Search(len(v.crlf), func(i int) bool { return v.crlf[i]+i >= offset })
}
