//go:build e2e

package rig

import (
	"io"
	"net/http"
	"strings"
)

// responsesWire is OpenAI's Responses API, which Codex speaks, and Copilot with
// a GPT model.
type responsesWire struct{}

func (responsesWire) path() string { return "/v1/responses" }

func (responsesWire) read(header http.Header, body object) request {
	var r request
	r.add(body["instructions"], "")
	for _, item := range objects(body["input"]) {
		if output, ok := item["output"]; ok {
			r.add(output, flatten(item["call_id"]))
		} else if content, ok := item["content"]; ok && item["role"] != "assistant" {
			r.add(content, "")
		}
	}
	r.compaction = strings.Contains(header.Get("X-Codex-Turn-Metadata"), `"compaction"`) || copilotCompacts(r)
	return r
}

func (responsesWire) write(w io.Writer, body object, r reply) {
	item := object{"id": "item_" + r.id, "status": "completed"}
	switch c := r.call; {
	case c.name == "":
		item["type"], item["role"] = "message", "assistant"
		item["content"] = []object{{"type": "output_text", "text": r.text, "annotations": []any{}}}
	case c.input != "":
		item["type"], item["call_id"], item["name"], item["input"] = "custom_tool_call", r.id, c.name, c.input
	default:
		item["type"], item["call_id"], item["name"], item["arguments"] = "function_call", r.id, c.name, encode(c.arguments)
	}
	if r.call.namespace != "" {
		item["namespace"] = r.call.namespace
	}
	response := object{"id": "resp_" + r.id, "object": "response", "created_at": 1, "model": body["model"], "status": "in_progress", "output": []any{}}
	sendEvent(w, "response.created", object{"sequence_number": 0, "response": response})
	sendEvent(w, "response.output_item.added", object{"sequence_number": 1, "output_index": 0, "item": item})
	sendEvent(w, "response.output_item.done", object{"sequence_number": 2, "output_index": 0, "item": item})
	response["status"], response["output"] = "completed", []object{item}
	response["usage"] = object{"input_tokens": r.tokens, "output_tokens": 1, "total_tokens": r.tokens + 1}
	sendEvent(w, "response.completed", object{"sequence_number": 3, "response": response})
}
