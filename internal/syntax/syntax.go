// Package syntax tells code, strings and comments apart.
package syntax

// Class is what a stretch of text is.
type Class uint8

// The classes.
const (
	Code Class = iota
	String
	Comment
)

// Source is a scanned text.
type Source struct{ text string }

// Module is a name in an import.
type Module struct{ Start, End int }

// Import is one imported module.
type Import struct {
	Module
	From Module
}

func Scan(_, text string) *Source                        { return &Source{text} }
func Known(string) bool                                  { return false }
func (s *Source) At(int) (Class, int)                    { return Code, len(s.text) }
func (s *Source) Imports() []Import                      { return nil }
func (s *Source) CommentAround(int) (int, int, bool)     { return 0, 0, false }
func (Module) Under(string) bool                         { return false }
func CommentAt(_, _ string, _ int) (_, _ string, _ bool) { return "", "", false }

// IsWord reports whether a byte can be part of an identifier.
func IsWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}
