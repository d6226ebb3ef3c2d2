package doctor

import (
	"slices"
	"strings"
	"time"

	"pathrule/internal/action"
	"pathrule/internal/wiring"
)

// State sums up a client's hooks.
type State string

// The states of a client.
const (
	Live         State = "live"
	Partial      State = "partial" // some entries do not run, or could not be tested
	Dead         State = "dead"    // no tool call is checked
	NotInstalled State = "not_installed"
	Absent       State = "absent" // the client is not on this machine
)

// Label is the state as it reads in a sentence.
func (s State) Label() string {
	if s == Absent {
		return "not on this machine"
	}
	return strings.ReplaceAll(string(s), "_", " ")
}

// Reach is how surely something takes effect. The greater is the surer.
type Reach int

// The degrees of reach.
const (
	Never Reach = iota
	Maybe       // for some calls only, or untested
	Always
)

// Layer is a defence of the client's own, which needs no hook.
type Layer struct {
	Reach
	Does   string // what it holds, or why it is off
	Bypass string
}

// Client is what one agent would do if it were started now.
type Client struct {
	*wiring.Client
	State    State
	FoundBy  string // the program, folder or call that shows it is here
	Answered bool   // its command denied the test call
	LastCall time.Time
	Findings []Finding
	Cause    string // why some hook does not run, or may not
	// Assumes lists what must also hold, and nothing here has shown.
	Assumes []string
	// Gaps lists the ways of using this client in which its hooks do not run.
	Gaps []string

	MCP, Reviewer bool
	Deny, Sandbox Layer
	DocBudget     int // bytes of AGENTS.md that it loads; 0 for no limit

	m         *machine
	status    wiring.Status
	version   string // of the binary that answered
	entries   []*entry
	explained bool             // entries exist that could not be loaded, and a finding says why
	borrowed  bool             // it may run another client's entries
	reach     map[string]Reach // by event
}

// The codes of the findings that are weighed again later.
const (
	notInstalled    = "not-installed"
	folderUntrusted = "folder-untrusted"
	subfolder       = "subfolder"
)

// Runs says whether the hook is called at a moment. What rests on an assumption is never sure.
func (c *Client) Runs(moment action.Moment) Reach {
	reach := c.reach[c.event(moment)]
	if len(c.Assumes) > 0 {
		reach = min(reach, Maybe)
	}
	if moment == action.Stop { // the turn is compared with how its prompt found things
		return min(reach, c.Runs(action.Prompt))
	}
	return reach
}

func (c *Client) event(moment action.Moment) string {
	var names []string
	switch moment {
	case action.Start:
		names = []string{"sessionstart"}
	case action.Prompt:
		names = []string{"userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt"}
	case action.BeforeTool:
		names = []string{"pretooluse"}
	case action.AfterTool:
		names = []string{"posttooluse"}
	case action.Stop:
		names = []string{"stop", "agentstop"}
	}
	for _, event := range c.Events {
		if slices.Contains(names, strings.ToLower(event)) {
			return event
		}
	}
	return ""
}

func (c *Client) report(severity Severity, code, message, fix string) {
	if f := (Finding{severity, code, message, fix}); !slices.Contains(c.Findings, f) {
		c.Findings = append(c.Findings, f)
	}
}

// assumeTrust is for a trust that no file shows. A real call proves it.
func (c *Client) assumeTrust(assumption string) {
	if c.LastCall.IsZero() {
		c.Assumes = append(c.Assumes, assumption)
	}
}

// installed reports whether someone meant the client to have hooks.
func (c *Client) installed() bool { return len(c.entries) > 0 || c.explained || c.status.Reviewer }

// committed reports whether the hook file that the team shares has entries.
func (c *Client) committed() bool { return c.status.Hooks[c.HookFiles[0]] != nil }

func (c *Client) reinstall() string { return "run `pathrule install-hooks --client " + c.Name + "`" }

func (c *Client) limit(reach Reach) {
	for event := range c.reach {
		c.reach[event] = min(c.reach[event], reach)
	}
}

func (c *Client) conclude() {
	if c.m.outdated {
		c.limit(Maybe)
	}
	switch {
	case !c.installed():
		c.State, c.Cause, c.Findings = NotInstalled, c.Title+" has no pathrule hook", nil
		if c.Runs(action.BeforeTool) != Never {
			c.State, c.Cause = Partial, c.Cause+" of its own"
		}
		if c.FoundBy != "" {
			c.report(Warning, notInstalled, c.Cause, c.reinstall())
		}
	case c.Runs(action.BeforeTool) == Never:
		c.State, c.Cause = Dead, c.cause()
	case slices.ContainsFunc(c.Events, func(event string) bool { return c.reach[event] != Always }):
		c.State, c.Cause = Partial, c.cause()
	default:
		c.State = Live
	}
	if c.State != Live && c.State != Partial {
		c.Assumes = nil
	}
	if c.FoundBy == "" {
		// Its reach stays what the files would give on a first start here.
		c.State, c.Sandbox = Absent, Layer{Does: c.Title + " is not on this machine"}
		// Nobody can give a missing client trust. A fault in the shared files
		// can be repaired, and matters to teammates.
		c.Findings = slices.DeleteFunc(c.Findings, func(f Finding) bool { return f.Code == folderUntrusted })
	}
}

func (c *Client) cause() string {
	findings := slices.Concat(c.m.Findings, c.Findings)
	for _, telling := range []func(Finding) bool{isError, func(f Finding) bool { return f.Code == "entry-changed" }} {
		if i := slices.IndexFunc(findings, telling); i >= 0 {
			return findings[i].Message
		}
	}
	return "its hooks could not be tested"
}
