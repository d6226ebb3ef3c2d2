package lsp

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// maxChoices is as many buttons as fit in a message box.
const maxChoices = 5

func (s *server) show(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: notice(message)})
}

// ask returns the index of the person's choice, or -1 if they made none.
func (s *server) ask(ctx context.Context, kind protocol.MessageType, question string, choices ...string) (int, error) {
	params := protocol.ShowMessageRequestParams{Type: kind, Message: notice(question)}
	for _, choice := range choices {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: choice})
	}
	var answer protocol.MessageActionItem
	if err := protocol.Call(ctx, s.conn, protocol.MethodWindowShowMessageRequest, &params, &answer); err != nil {
		return -1, fmt.Errorf("this editor cannot ask questions (%w)", err)
	}
	return slices.Index(choices, answer.Title), ctx.Err()
}

// confirm asks before a verb, which is also a pathrule command, is done to a rule.
func (s *server) confirm(ctx context.Context, verb, id, consequence string) (bool, error) {
	choice, err := s.ask(ctx, protocol.MessageTypeWarning, fmt.Sprintf("%s %s?\n%s", verb, id, consequence), verb, "Cancel")
	if err != nil {
		return false, fmt.Errorf("run `pathrule %s %s` in a terminal: %w", strings.ToLower(verb), id, err)
	}
	return choice == 0, nil
}

// showFile opens a file, or names it if the editor cannot be made to.
func (s *server) showFile(ctx context.Context, file uri.URI, selection *protocol.Range) error {
	var result protocol.ShowDocumentResult
	var err error
	if s.editor.showDocument {
		err = protocol.Call(ctx, s.conn, protocol.MethodWindowShowDocument, &protocol.ShowDocumentParams{URI: file, TakeFocus: new(true), Selection: selection}, &result)
	}
	if err == nil && !result.Success {
		s.show(protocol.MessageTypeInfo, "See "+file.FsPath())
	}
	return err
}

// progress is a bar in an editor that can show one.
type progress struct {
	server  *server
	token   protocol.ProgressToken
	cancel  context.CancelFunc
	shown   bool
	percent int
}

// beginProgress uses the editor's token, or asks for one. The context ends when
// the person cancels.
func (s *server) beginProgress(ctx context.Context, token protocol.ProgressToken, title string) (context.Context, *progress) {
	create := token == nil && s.editor.progress
	if create {
		token = protocol.String(name + "/" + rand.Text())
	}
	work, cancel := context.WithCancel(ctx)
	s.mu.Lock()
	s.tasks[token] = cancel
	s.mu.Unlock()
	p := &progress{server: s, token: token, cancel: cancel, shown: token != nil}
	if create {
		p.shown = protocol.Call(ctx, s.conn, protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil) == nil
	}
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true), Percentage: new(uint32(0))})
	return work, p
}

func (p *progress) report(percent int, message string) {
	if percent > p.percent {
		p.percent = percent
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(percent))})
	}
}

func (p *progress) end() {
	p.server.mu.Lock()
	delete(p.server.tasks, p.token)
	p.server.mu.Unlock()
	p.cancel()
	p.send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}

func (p *progress) send(value any) {
	if p.shown {
		p.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: p.token, Value: encode(value)})
	}
}

func (s *server) cancelProgress(params *protocol.WorkDoneProgressCancelParams) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.tasks[params.Token]; cancel != nil {
		cancel()
	}
}
