//go:build e2e

package rig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// shim stands on PATH as pathrule. It keeps each hook call in a folder of its
// own, since a client may run several at once.
const shim = `#!/bin/sh
real=%s
[ "$1" = hook ] || exec "$real" "$@"
call=$(mktemp -d %s/"$(date +%%s%%N)".XXXXXX)
echo "$2 $3" >"$call/args"
cat >"$call/stdin"
"$real" "$@" <"$call/stdin" >"$call/stdout" 2>"$call/stderr"
status=$?
echo $status >"$call/status"
cat "$call/stdout"
cat "$call/stderr" >&2
exit $status
`

// HookCall is one run of `pathrule hook`.
type HookCall struct {
	Client         string // its first argument
	Event          string // in the client's spelling
	Payload, Reply string
	stderr, status string
}

func (p *Project) installShim() {
	// A process forked while the script is open for writing would make it "busy".
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	script := fmt.Sprintf(shim, quote(os.Getenv(binaryVariable)), quote(filepath.Join(p.base, "hooks")))
	p.put(filepath.Join(p.base, "bin", "pathrule"), script, 0o777)
}

// RemoveBinary takes pathrule off PATH, as for a teammate who never installed it.
func (p *Project) RemoveBinary() {
	p.t.Helper()
	p.must(os.Remove(filepath.Join(p.base, "bin", "pathrule")))
}

// takeHookCalls returns the calls recorded since it last ran, oldest first.
func (p *Project) takeHookCalls() []HookCall {
	folders, err := filepath.Glob(filepath.Join(p.base, "hooks", "*"))
	p.must(err)
	var calls []HookCall
	for _, dir := range folders {
		part := func(name string) string {
			data, _ := os.ReadFile(filepath.Join(dir, name)) // a killed hook leaves only some
			return strings.TrimSpace(string(data))
		}
		c := HookCall{Payload: part("stdin"), Reply: part("stdout"), stderr: part("stderr"), status: part("status")}
		var payload struct {
			Event string `json:"hook_event_name"`
		}
		_ = json.Unmarshal([]byte(c.Payload), &payload) // Copilot's event is an argument
		c.Client, c.Event, _ = strings.Cut(part("args"), " ")
		c.Event = cmp.Or(c.Event, payload.Event)
		calls = append(calls, c)
		p.must(os.RemoveAll(dir))
	}
	return calls
}
