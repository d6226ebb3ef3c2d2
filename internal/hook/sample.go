package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"pathrule/internal/action"
	"pathrule/internal/knowledge"
)

// Call is what a client would give the hook: Run's args and stdin.
type Call struct {
	Args  []string
	Stdin []byte
}

// Caller plays one client's side of the protocol.
type Caller struct {
	Client       string // one of Clients
	Dir          string // the agent's working directory
	Conversation string
}

// Write is the call made before a whole file is written. A relative path
// starts at Dir. Codex's patch ends the text with a newline.
func (c Caller) Write(path, text string) Call {
	if !filepath.IsAbs(path) {
		path = filepath.Join(c.Dir, path)
	}
	switch c.Client {
	case "codex":
		var body strings.Builder
		for line := range strings.Lines(endLine(text)) {
			body.WriteString("+" + line)
		}
		return c.call("apply_patch", object{"command": "*** Begin Patch\n*** Add File: " + path + "\n" + body.String() + "*** End Patch\n"})
	case "copilot":
		return c.call("create", object{"path": path, "file_text": text})
	}
	return c.call("Write", object{"file_path": path, "content": text})
}

// Command is the call made before a command line is run.
func (c Caller) Command(line string) Call {
	name := "Bash"
	switch c.Client {
	case "cursor":
		name = "Shell"
	case "copilot":
		name = "bash"
	}
	return c.call(name, object{"command": line})
}

func (c Caller) call(tool string, input object) Call {
	switch c.Client {
	case "copilot":
		return Call{[]string{c.Client, "preToolUse"}, marshal(object{
			"sessionId": c.Conversation, "timestamp": 0, "cwd": c.Dir, "toolName": tool, "toolArgs": input,
		}, "")}
	case "cursor":
		return Call{[]string{c.Client}, marshal(object{
			"conversation_id": c.Conversation, "cursor_version": "0", "workspace_roots": []string{c.Dir},
			"hook_event_name": "preToolUse", "tool_name": tool, "tool_input": input,
		}, "")}
	}
	return Call{[]string{c.Client}, marshal(object{
		"session_id": c.Conversation, "cwd": c.Dir, "hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input,
	}, "")}
}

// Decode reads the reply to a Write or a Command, from only the fields that
// this client obeys.
func (c Caller) Decode(stdout []byte) (action.Reply, error) {
	if len(bytes.TrimSpace(stdout)) == 0 {
		return action.Reply{}, nil
	}
	var out output
	if err := json.Unmarshal(stdout, &out); err != nil {
		return action.Reply{}, fmt.Errorf("the reply %.80q is not one JSON object", stdout)
	}
	var v verdict
	switch {
	case c.Client == "cursor":
		v = verdict{PermissionDecision: out.Permission, PermissionReason: out.UserMessage, Context: out.CursorContext}
	case c.Client == "copilot":
		v = out.verdict
	case out.Specific != nil && out.Specific.Event == "PreToolUse":
		v = out.Specific.verdict
	}
	r := action.Reply{Reason: v.PermissionReason, Context: v.Context, Notice: out.SystemMessage}
	switch v.PermissionDecision {
	case "":
	case "ask":
		r.Decision = knowledge.Ask
	case "deny":
		r.Decision = knowledge.Deny
	default:
		return r, fmt.Errorf("the reply holds the decision %q", v.PermissionDecision)
	}
	return r, nil
}

const probeConversation = "pathrule-probe"

// Probe is a call that a live hook denies, and that leaves no trace.
func Probe(client, dir string) Call {
	return Caller{client, dir, probeConversation}.Command("true")
}

// CheckProbe returns the reason in the reply to a Probe, which names the
// version that answered, or why the client would not have been stopped.
func CheckProbe(client string, stdout []byte) (reason string, err error) {
	r, err := Caller{Client: client}.Decode(stdout)
	if r.Decision != knowledge.Deny {
		return "", cmp.Or(err, errors.New("the hook did not deny a test call"))
	}
	return r.Reason, nil
}
