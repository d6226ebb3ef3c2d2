package wiring

import (
	"path"

	"pathrule/internal/splice"
)

// Status is what a workspace has of one client's wiring.
type Status struct {
	Files    []HookFile
	MCP      bool // a server named pathrule is registered
	Reviewer bool
	Hardened bool     // --harden was run for this client
	Deny     []string // the client's deny rules, whoever wrote them
	Sandbox  bool     // DenyFile switches the client's sandbox on
}

// HookFile is one of a client's HookFiles.
type HookFile struct {
	Name    string
	Exists  bool
	Err     error    // why it cannot be read; every entry is then Missing
	Hazards []string // why the client would skip it, each with its fix
	Entries []Entry  // one for each of the client's Events
}

// Entry is what a hook file has for one event.
type Entry struct {
	Event string
	Want  Handler
	Found []Registration
}

// State is whether an entry is there.
type State string

// The states of an entry.
const (
	Missing    State = "missing"
	Present    State = "present"
	Duplicated State = "duplicated"
)

// State counts the handlers that call pathrule.
func (e Entry) State() State { return [...]State{Missing, Present, Duplicated}[min(len(e.Found), 2)] }

// Inspect reads the client's files in a workspace. What cannot be read counts as absent.
func (c *Client) Inspect(root string) Status {
	var status Status
	for _, name := range c.HookFiles {
		status.Files = append(status.Files, c.inspectHooks(root, name))
	}
	_, exists, err := read(root, c.ReviewerFile)
	status.Reviewer = exists && err == nil
	if path.Ext(c.MCPFile) == ".toml" {
		text, _, _ := read(root, c.MCPFile)
		values, _ := splice.ParseTOML(text)
		status.MCP = HasMCPTable(values)
	} else if doc, err := readJSON(root, c.MCPFile); err == nil {
		status.MCP = doc.Has(MCPPath...)
	}
	if c.DenyFile == "" {
		return status
	}
	if doc, err := readJSON(root, c.DenyFile); err == nil && doc.Decode(&status.Deny, "permissions", "deny") == nil {
		status.Sandbox = doc.Holds(true, "sandbox", "enabled")
	}
	text, _, _ := read(root, LedgerFile)
	ledger, _ := ParseLedger(text)
	_, status.Hardened = ledger.Clients[c.Name]
	return status
}

func (c *Client) inspectHooks(root, name string) HookFile {
	file := HookFile{Name: name, Exists: true}
	doc, err := readJSON(root, name)
	for _, event := range c.Events {
		entry := Entry{Event: event, Want: c.Handler(event)}
		if err == nil {
			entry.Found, err = c.Registered(doc, event)
			err = InFile(name, err)
		}
		file.Entries = append(file.Entries, entry)
	}
	if file.Err = err; err != nil {
		for i := range file.Entries {
			file.Entries[i].Found = nil
		}
		return file
	}
	if _, file.Exists = doc.Text(); file.Exists {
		file.Hazards = c.Hazards(root, name, doc)
	}
	return file
}
