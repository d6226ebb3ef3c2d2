// Package wiring says how pathrule is registered with each client, and reads
// what a workspace has of it. It never writes.
package wiring

import (
	"slices"
	"strings"
)

// Client is where one coding agent keeps its settings, and what goes in them.
// Paths are relative to the workspace.
type Client struct {
	Name  string // as in `pathrule hook NAME`
	Title string

	// HookFiles all get the same entries. Only the first is committed.
	HookFiles []string
	// Events and their entries must be the same in every release: Codex
	// trusts a hook by its hash, and teammates run different versions.
	Events []string
	// Grouped means that an event lists groups of handlers, not handlers.
	Grouped bool
	// Versioned means that the hook file needs "version": 1.
	Versioned bool

	MCPFile      string
	ReviewerFile string
	DenyFile     string // "" if there are no deny rules that pathrule can add to

	handler        func(event string, timeout int) Handler
	reviewerHeader string
}

// Clients are the agents that run hooks.
var Clients = []*Client{&Claude, &Codex, &Cursor, &Copilot}

// Handler is a command in a hook file.
type Handler struct {
	Type       string  `json:"type,omitempty"`
	Command    string  `json:"command,omitempty"`
	Bash       string  `json:"bash,omitempty"`
	PowerShell string  `json:"powershell,omitempty"`
	Timeout    float64 `json:"timeout,omitempty"` // seconds
	TimeoutSec float64 `json:"timeoutSec,omitempty"`
}

// Handler is what pathrule registers for an event.
func (c *Client) Handler(event string) Handler {
	if slices.Contains([]string{"Stop", "stop", "agentStop"}, event) {
		return c.handler(event, 600) // run checks may build and test
	}
	return c.handler(event, 10)
}

// Entry is the element that goes at the end of an event's list. It has no
// matcher, which every client takes to mean all tools.
func (c *Client) Entry(event string) any {
	if c.Grouped {
		return map[string]any{"hooks": []Handler{c.Handler(event)}}
	}
	return c.Handler(event)
}

// Command is the line that the client gives to a POSIX shell for a handler.
func (c *Client) Command(h Handler) string {
	if c == &Copilot && h.Bash != "" {
		return h.Bash
	}
	return h.Command
}

// calls reports whether a command runs this client's hook, however it is
// wrapped and wherever the binary is.
func (c *Client) calls(command string) bool {
	plain := strings.NewReplacer(`"`, "", "'", "", ".exe", "").Replace(command)
	return strings.Contains(strings.Join(strings.Fields(plain), " "), "pathrule hook "+c.Name)
}
