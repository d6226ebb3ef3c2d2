package lsp

import (
	"time"

	"go.lsp.dev/protocol"

	"pathrule/internal/engine"
	"pathrule/internal/knowledge"
)

// pollInterval bounds how long a change on disk goes unnoticed. Many editors
// cannot watch files, and those that can leave out what git ignores.
const pollInterval = time.Second

// watch keeps every workspace current for as long as the server runs.
func (s *server) watch() {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-tick:
		case <-s.changes:
		case <-s.life.Done():
			return
		}
		s.contain(func() {
			for _, w := range s.survey() {
				if ws := s.refresh(w); ws != nil {
					s.followGit(w, ws)
					s.recheckListed(w, ws)
				}
			}
		})
	}
}

// followGit has git asked again when its state changes, and not on a keystroke.
func (s *server) followGit(w *workspace, ws *engine.Workspace) {
	buffers, moved := s.buffersIn(w.root), false
	for _, b := range buffers {
		stamp := engine.GitStamp(b.path)
		b.git, moved = stamp, moved || stamp != b.git
	}
	if moved {
		ws.ForgetHistory()
		s.rediagnose(w)
	}
}

func (s *server) didChangeWatchedFiles(*none) { signal(s.changes) }

// registerWatcher only shortens the wait for the next poll, so it may fail.
func (s *server) registerWatcher() {
	options := protocol.DidChangeWatchedFilesRegistrationOptions{
		Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/" + knowledge.Dir + "/**")}},
	}
	_, _ = s.conn.Call(s.life, protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{
		Registrations: []protocol.Registration{{ID: name, Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: encode(&options)}},
	}, nil)
}
