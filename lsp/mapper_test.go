package lsp

import (
	"testing"

	"go.lsp.dev/protocol"

	"pathrule/internal/knowledge"
)

func position(line, character uint32) protocol.Position {
	return protocol.Position{Line: line, Character: character}
}

const mixed = "a😀b\r\né\rc\n\nend" // lines start at 0, 8, 11, 13 and 14

func TestMapperRoundTrips(t *testing.T) {
	m := newMapper(mixed)
	for offset, p := range map[int]protocol.Position{
		0: position(0, 0), 1: position(0, 1), 5: position(0, 3), 6: position(0, 4), 8: position(1, 0),
		10: position(1, 1), 11: position(2, 0), 13: position(3, 0), 17: position(4, 3),
	} {
		equal(t, "position", m.offsetPosition(offset), p)
		equal(t, "offset", m.positionOffset(p), offset)
	}
}

func TestMapperTakesTheNearestPlaceThatExists(t *testing.T) {
	m := newMapper(mixed)
	equal(t, "inside a surrogate pair", m.positionOffset(position(0, 2)), 1)
	equal(t, "past a line's end", m.positionOffset(position(0, 1<<32-1)), 6)
	equal(t, "past the last line", m.positionOffset(position(1<<32-1, 0)), len(mixed))
	equal(t, "inside a character", m.offsetPosition(3), position(0, 1))
	equal(t, "inside CRLF", m.offsetPosition(7), position(0, 4))
	equal(t, "past the end", m.offsetPosition(99), position(4, 3))
	equal(t, "before the start", m.offsetPosition(-1), position(0, 0))
	equal(t, "in no text", newMapper("").offsetPosition(1), position(0, 0))
	equal(t, "after invalid bytes", newMapper("\xff\xfex").offsetPosition(2), position(0, 2))
}

func TestMapperPlacesProblems(t *testing.T) {
	m := newMapper("---\r\n  😀: x \r\nlast")
	for problem, want := range map[knowledge.Problem]protocol.Range{
		{}:                    {Start: position(0, 0), End: position(0, 3)},
		{Line: 2}:             {Start: position(1, 2), End: position(1, 7)},
		{Line: 2, Column: 6}:  {Start: position(1, 6), End: position(1, 7)},
		{Line: 2, Column: 40}: {Start: position(1, 2), End: position(1, 7)},
		{Line: 9}:             {Start: position(2, 0), End: position(2, 4)},
	} {
		equal(t, problem.String(), m.problemRange(problem), want)
	}
}
