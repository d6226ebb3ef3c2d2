package lsp

import (
	"context"
	"slices"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"pathrule/internal/knowledge"
)

type phase int

const (
	starting phase = iota
	running
	stopping
)

func (p phase) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case p == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case p == running && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case p == stopping:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

// features is what the editor can do beyond the basics.
type features struct {
	watch, refreshLenses, progress, showDocument, versionedEdits bool
}

func featuresOf(c protocol.ClientCapabilities) features {
	on := func(flag *bool) bool { return flag != nil && *flag }
	var f features
	if w := c.Workspace; w != nil {
		f.watch = w.DidChangeWatchedFiles != nil && on(w.DidChangeWatchedFiles.DynamicRegistration)
		f.refreshLenses = w.CodeLens != nil && on(w.CodeLens.RefreshSupport)
		f.versionedEdits = w.WorkspaceEdit != nil && on(w.WorkspaceEdit.DocumentChanges)
	}
	if w := c.Window; w != nil {
		f.progress = on(w.WorkDoneProgress)
		f.showDocument = w.ShowDocument != nil && w.ShowDocument.Support
	}
	return f
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.phase, s.editor, s.hints = running, featuresOf(params.Capabilities), s.hintsIn(params.InitializationOptions)
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // all that older editors send
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.folders = foldersOf(folders)
	// From inside a container the editor's process cannot be seen, though it runs.
	if id := params.ProcessID; id != nil && *id > 0 && processRuns(int(*id)) {
		go s.endWith(int(*id))
	}
	go s.watch()
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: protocol.PositionEncodingKindUTF16,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider:          protocol.Boolean(true),
			DefinitionProvider:     protocol.Boolean(true),
			CompletionProvider:     &protocol.CompletionOptions{TriggerCharacters: []string{"/"}},
			CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{kindQuickFix, kindFixAll, kindRule}},
			CodeLensProvider:       &protocol.CodeLensOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: commandNames()},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			},
		},
	}, nil
}

func (s *server) initialized(*none) {
	if s.editor.watch {
		go s.registerWatcher()
	}
}

func (s *server) shutdown(context.Context, *none) (any, error) {
	s.phase = stopping
	return nil, nil
}

func (s *server) exit(*none) {
	if s.phase != stopping {
		s.end(ErrNoShutdown)
	}
	s.end(nil)
}

// endWith covers an editor that dies while another process keeps its pipe open.
func (s *server) endWith(process int) {
	for tick := time.Tick(pollInterval); processRuns(process); {
		select {
		case <-tick:
		case <-s.life.Done():
			return
		}
	}
	s.end(nil)
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	var sections map[string]protocol.LSPAny
	// Some editors send null, to mean only that some setting has changed.
	if decode(params.Settings, &sections) != nil || len(sections) == 0 {
		return
	}
	hints := s.hintsIn(params.Settings)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hints = hints
	for _, b := range s.buffers {
		b.touch()
	}
}

// hintsIn reads the one setting, bare or under "pathrule". Without it the result
// is "", and each workspace's config decides.
func (s *server) hintsIn(settings protocol.LSPAny) knowledge.Hints {
	var values struct {
		Hints    knowledge.Hints `json:"hints"`
		Pathrule protocol.LSPAny `json:"pathrule"`
	}
	if decode(settings, &values) != nil { // Lua sends an empty table as a list
		return ""
	}
	if len(values.Pathrule) > 0 {
		return s.hintsIn(values.Pathrule)
	}
	if !slices.Contains([]knowledge.Hints{"", knowledge.HintsHigh, knowledge.HintsAll, knowledge.HintsOff}, values.Hints) {
		s.log("the setting hints is %q; use high, all or off", values.Hints)
		return ""
	}
	return values.Hints
}
