package check

import "strings"

// Excerpt is the line that a match starts on, trimmed, or the part of a very
// long line around it. It is "" for a match on the file as a whole.
func (f *File) Excerpt(m Match) string {
	const reach = 100
	if m.End == 0 {
		return ""
	}
	if n := f.notebook(); n != nil {
		return n.Excerpt(n.decodedMatch(m))
	}
	start, end := max(m.Start-reach, 0), min(m.Start+reach, len(f.text))
	around, at := f.text[start:end], m.Start-start
	line := around[lineStart(around, at):lineEnd(around, at)]
	return strings.Clone(strings.ToValidUTF8(strings.TrimSpace(line), ""))
}
