package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"pathrule/internal/action"
	"pathrule/internal/knowledge"
)

// object is a JSON object read loosely: a field of an unexpected type is
// absent, so that it cannot void the rest. Where a method takes several keys,
// they are spellings of one field.
type object map[string]any

func (o object) lookup(keys ...string) (string, bool) {
	for _, key := range keys {
		if text, ok := o[key].(string); ok {
			return text, true
		}
	}
	return "", false
}

func (o object) text(keys ...string) string {
	for _, key := range keys {
		if text, _ := o[key].(string); text != "" {
			return text
		}
	}
	return ""
}

// texts reads a string or a list of strings.
func (o object) texts(keys ...string) []string {
	if text := o.text(keys...); text != "" {
		return []string{text}
	}
	var texts []string
	for _, key := range keys {
		list, _ := o[key].([]any)
		for _, item := range list {
			if text, _ := item.(string); text != "" {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func (o object) objects(key string) []object {
	list, _ := o[key].([]any)
	var objects []object
	for _, item := range list {
		if item, ok := item.(map[string]any); ok {
			objects = append(objects, item)
		}
	}
	return objects
}

func (o object) flag(key string) bool { return o[key] == true || o[key] == "true" }

func (o object) number(key string) int {
	n, _ := o[key].(float64)
	return int(n)
}

func (o object) has(key string) bool {
	_, ok := o[key]
	return ok
}

// payload is what a client sent.
type payload struct {
	object
	argument string // the event named on the command line
	raw      string // the input, if it was not a JSON object
	tooLarge bool   // object holds only the first fields
}

func readPayload(stdin io.Reader, args []string) payload {
	var p payload
	if len(args) > 0 {
		p.argument = args[0]
	}
	data, _ := io.ReadAll(io.LimitReader(stdin, knowledge.MaxPayload+1)) // what is cut short does not parse
	p.tooLarge = len(data) > knowledge.MaxPayload
	data = bytes.TrimLeft(data, "\ufeff") // Cursor on Windows sends up to two
	if p.tooLarge {
		// A client whose write fails may count the hook as failed, and go ahead.
		_, _ = io.CopyN(io.Discard, stdin, 8*knowledge.MaxPayload)
		p.object = firstFields(data[:min(len(data), 64<<10)])
		if p.name() == "" && p.has("tool_input") {
			p.argument = "PreToolUse"
		}
	} else if _ = json.Unmarshal(data, &p.object); p.object == nil {
		p.raw = string(data)
	}
	return p
}

// firstFields reads the start of an object. The field that is cut off is null.
func firstFields(head []byte) object {
	fields := object{}
	decoder := json.NewDecoder(bytes.NewReader(head))
	for _, err := decoder.Token(); err == nil; {
		token, _ := decoder.Token()
		key, ok := token.(string)
		if !ok {
			break
		}
		var value any
		err = decoder.Decode(&value)
		fields[key] = value
	}
	return fields
}

// name is the event's name with a capital, as Claude Code spells it.
func (p payload) name() string {
	name := cmp.Or(p.text("hook_event_name", "hookEventName", "hookName"), p.argument)
	if name == "" || p.object == nil {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// heldMark leads the reason for holding a turn in clients that send that reason
// back as a prompt. Such a prompt must not count as the start of a new turn.
const heldMark = "[pathrule] "

func marked(reason string) string { return heldMark + strings.TrimPrefix(reason, "pathrule: ") }

// common translates what all four clients say alike. translate gives the
// action of a tool call.
func (p payload) common(name string, agent action.Agent, at place, translate func(tool) action.Action) action.Event {
	e := action.Event{Agent: agent, Dir: at.dir}
	switch name {
	case "SessionStart", "SubagentStart":
		source := p.text("source")
		e.Moment, e.Forgot = action.Start, source == "compact" || source == "clear"
	case "UserPromptSubmit":
		e.Moment, e.Prompt = action.Prompt, p.text("prompt")
		if strings.HasPrefix(e.Prompt, heldMark) {
			return action.Event{}
		}
	case "PreToolUse":
		e.Moment, e.Action = action.BeforeTool, translate(p.tool(at))
	case "PostToolUse":
		e.Moment, e.Action = action.AfterTool, translate(p.tool(at))
	case "PostToolUseFailure":
		// A failed file tool did nothing, but a failed command may have.
		e.Moment, e.Action = action.AfterTool, translate(p.tool(at))
		e.Action.Effects = action.Effects{}
	case "PreCompact":
		e.Moment, e.Forgot, e.Mute = action.Compact, true, true
	case "Stop", "SubagentStop":
		e.Moment, e.Mute = action.Stop, true
		e.Continued = p.flag("stop_hook_active") || p.number("loop_count") > 0
	}
	return e
}

// tool reads the call's arguments from an object, an object encoded in a
// string, or a bare string.
func (p payload) tool(at place) tool {
	t := tool{name: p.text("tool_name", "toolName"), place: at}
	input := p.object["tool_input"]
	if input == nil {
		input = p.object["toolArgs"]
	}
	if text, ok := input.(string); ok {
		_ = json.Unmarshal([]byte(text), &input) // if it is not JSON, it stays a bare string
	}
	t.object, _ = input.(map[string]any)
	t.bare, _ = input.(string)
	return t
}
