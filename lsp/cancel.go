package lsp

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

type detachKey struct{}

// cancellable runs a message under a context that $/cancelRequest ends. The
// library's CancelHandler is unsafe here: it derives from a pooled context, which
// its goroutine can still be reading when the next request reuses it.
func (s *server) cancellable(pooled context.Context, req *jsonrpc2.Request, handle jsonrpc2.Handler) (any, error) {
	ctx, cancel := context.WithCancel(s.life)
	defer cancel()
	id := req.ID()
	s.mu.Lock()
	s.requests[id] = cancel
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, id)
	}()
	result, err := handle(context.WithValue(ctx, detachKey{}, pooled), req)
	if ctx.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

// detach lets later messages be read while this request goes on. A request
// calls it once, before anything slow and before it asks the editor anything.
func detach(ctx context.Context) { jsonrpc2.Async(ctx.Value(detachKey{}).(context.Context)) }

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.requests[id]; cancel != nil {
		cancel()
	}
}
