package guard

import (
	"slices"
	"strings"

	"pathrule/internal/action"
)

// options is a command's arguments, read the way git and getopt_long read them.
type options struct {
	set      map[string][]action.Word // by an option's last name in the grammar
	unlisted []string                 // options that the grammar does not name
	operands []action.Word
	dashes   int // how many operands stood before "--"; -1 without one
}

// option is one entry of a grammar.
type option struct {
	names []string
	value byte // '=' if it takes a value, '?' if only an attached one, else 0
}

// parse reads arguments by a grammar such as "f,force m,message= S?": an
// option's names, then "=" if it takes a value, or "?" if one may be attached.
// Short options cluster, long ones may be cut to a unique prefix, and
// --no-NAME takes NAME back.
func parse(args []action.Word, grammar string) options {
	var known []option
	for field := range strings.FieldsSeq(grammar) {
		names := strings.TrimRight(field, "=?")
		o := option{names: strings.Split(names, ",")}
		if names != field {
			o.value = field[len(names)]
		}
		known = append(known, o)
	}
	o := options{set: map[string][]action.Word{}, dashes: -1}
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		switch {
		case word.Text == "--" || word.Text == "--end-of-options":
			o.dashes, o.operands = len(o.operands), append(o.operands, args...)
			return o
		case strings.HasPrefix(word.Text, "--"):
			args = o.long(known, word, args)
		case len(word.Text) > 1 && word.Text[0] == '-':
			args = o.cluster(known, word, args)
		default:
			o.operands = append(o.operands, word)
		}
	}
	return o
}

func (o *options) long(known []option, word action.Word, rest []action.Word) []action.Word {
	name, value, attached := strings.Cut(word.Text[2:], "=")
	if found, ok := lookUp(known, name); ok {
		return o.take(found, action.Word{Text: value, Unknown: word.Unknown}, attached, rest)
	}
	opposite, negated := strings.CutPrefix(name, "no-")
	if !negated {
		opposite = "no-" + name
	}
	if found, ok := lookUp(known, opposite); ok {
		delete(o.set, found.key())
	} else {
		o.unlisted = append(o.unlisted, "--"+name)
	}
	return rest
}

func (o *options) cluster(known []option, word action.Word, rest []action.Word) []action.Word {
	for letters := word.Text[1:]; letters != ""; letters = letters[1:] {
		i := slices.IndexFunc(known, func(k option) bool { return slices.Contains(k.names, letters[:1]) })
		switch {
		case i < 0:
			o.unlisted = append(o.unlisted, "-"+letters[:1])
		case known[i].value == 0:
			o.take(known[i], action.Word{}, false, nil)
		default:
			return o.take(known[i], action.Word{Text: letters[1:], Unknown: word.Unknown}, len(letters) > 1, rest)
		}
	}
	return rest
}

func (o *options) take(k option, value action.Word, attached bool, rest []action.Word) []action.Word {
	if k.value == '=' && !attached && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	o.set[k.key()] = append(o.set[k.key()], value)
	return rest
}

func (k option) key() string { return k.names[len(k.names)-1] }

// lookUp finds the long option that has a name, or is alone in starting with it.
func lookUp(known []option, name string) (option, bool) {
	var candidates []option
	for _, k := range known {
		if len(name) > 1 && slices.Contains(k.names, name) {
			return k, true
		}
		if slices.ContainsFunc(k.names, func(full string) bool { return len(full) > 1 && strings.HasPrefix(full, name) }) {
			candidates = append(candidates, k)
		}
	}
	if len(candidates) != 1 {
		return option{}, false
	}
	return candidates[0], true
}

// has reports whether any of these options is set.
func (o options) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return len(o.set[name]) > 0 })
}

// value is the last value given to the first of these options that is set.
func (o options) value(names ...string) action.Word {
	for _, name := range names {
		if values := o.set[name]; len(values) > 0 {
			return values[len(values)-1]
		}
	}
	return action.Word{}
}

// operand is the operand at an index from 0, or the empty word.
func (o options) operand(i int) action.Word {
	if i < len(o.operands) {
		return o.operands[i]
	}
	return action.Word{}
}

// rest lists the operands that follow the first.
func (o options) rest() []action.Word { return o.operands[min(1, len(o.operands)):] }

// among reports whether a word is in a list that spaces separate. Such lists
// cost nothing at start-up, as a map would.
func among(word, list string) bool {
	for candidate := range strings.FieldsSeq(list) {
		if candidate == word {
			return true
		}
	}
	return false
}

// omittedOr is among for a word that may also have been left out.
func omittedOr(word, list string) bool { return word == "" || among(word, list) }
