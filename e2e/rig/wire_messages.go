//go:build e2e

package rig

import (
	"io"
	"net/http"
	"strings"
)

// messagesWire is Anthropic's Messages API, which Claude Code speaks.
type messagesWire struct{}

func (messagesWire) path() string { return "/v1/messages" }

func (messagesWire) read(_ http.Header, body object) request {
	var r request
	r.add(body["system"], "")
	for _, m := range objects(body["messages"]) {
		if m["role"] == "assistant" {
			continue
		}
		if m["role"] == "user" {
			r.compaction = strings.Contains(flatten(m["content"]), "a <summary> block")
		}
		if text, ok := m["content"].(string); ok {
			r.add(text, "")
		}
		for _, block := range objects(m["content"]) {
			if block["type"] == "tool_result" {
				r.add(block["content"], flatten(block["tool_use_id"]))
			} else {
				r.add(block, "")
			}
		}
	}
	return r
}

func (messagesWire) write(w io.Writer, body object, r reply) {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": r.text}, "end_turn"
	if r.call.name != "" {
		block = object{"type": "tool_use", "id": r.id, "name": r.call.name, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(r.call.arguments)}
		stop = "tool_use"
	}
	sendEvent(w, "message_start", object{"message": object{
		"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": body["model"], "content": []any{},
		"stop_reason": nil, "usage": object{"input_tokens": r.tokens, "output_tokens": 1},
	}})
	sendEvent(w, "content_block_start", object{"index": 0, "content_block": block})
	sendEvent(w, "content_block_delta", object{"index": 0, "delta": delta})
	sendEvent(w, "content_block_stop", object{"index": 0})
	sendEvent(w, "message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 1}})
	sendEvent(w, "message_stop", object{})
}
