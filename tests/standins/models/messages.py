"""Anthropic's messages."""

import json
import re
import uuid

from standins.models.asked import Turn
from standins.models.rules import (
    Pairing,
    add_tool,
    common_settings,
    function_name,
    members,
    objects,
    require,
    string,
)

NAME = "anthropic"
SETTINGS = """cache_control container context_management diagnostics inference_geo metadata output_config
    service_tier speed stop_sequences stream system temperature thinking tool_choice tools top_k top_p"""
ERROR_TYPES = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    504: "timeout_error",
    529: "overloaded_error",
}


def has_key(headers, key):
    # The anthropic package sends a bearer key. x-api-key is the older way.
    return headers.get("Authorization") == f"Bearer {key}" or headers.get("x-api-key") == key


def blocks_of(content):
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects(content, "content")


def text_of(blocks):
    texts = []
    for block in blocks:
        kind = block.get("type")
        if kind == "text":
            members(block, "a text block", "type text", "cache_control citations")
            require(string(block["text"], "text").strip(), "a text block must not be empty")
            texts.append(block["text"])
        else:
            known = kind in ("image", "document", "thinking", "redacted_thinking")
            require(known, f"a block of type {kind} cannot be here")
    return "\n".join(texts)


def read_user(blocks, pairing):
    turns = []
    # Results come first, so one that follows text counts as missing.
    while blocks and blocks[0].get("type") == "tool_result":
        result, *blocks = blocks
        members(result, "a tool_result block", "type tool_use_id", "content is_error cache_control")
        pairing.result(result["tool_use_id"])
        turns.append(Turn("tool", text_of(blocks_of(result["content"])) if result.get("content") else ""))
    if blocks:
        pairing.settle()
        turns.append(Turn("user", text_of(blocks)))
    return turns


def read_assistant(blocks, pairing):
    pairing.settle()
    turn = Turn("assistant", text_of(block for block in blocks if block.get("type") != "tool_use"))
    for call in (block for block in blocks if block.get("type") == "tool_use"):
        members(call, "a tool_use block", "type id name input", "cache_control caller")
        pairing.call(call["id"])
        require(re.fullmatch(r"[a-zA-Z0-9_-]+", call["id"]), "a call's id must match ^[a-zA-Z0-9_-]+$")
        require(isinstance(call["input"], dict), "a call's input must be an object")
        turn.calls.append((function_name(call["name"]), call["input"]))
    return [turn]


def read(asked):
    body = asked.body
    require(asked.headers.get("anthropic-version"), "the anthropic-version header is required")
    members(body, "the request", "model messages max_tokens", SETTINGS)
    common_settings(body, hottest=1)
    for tool in objects(body["tools"], "tools") if body.get("tools") else []:
        members(tool, "a tool", "name input_schema", "type description cache_control strict input_examples")
        add_tool(asked.tools, tool["name"], tool["input_schema"])
    pairing = Pairing()
    for message in objects(body["messages"], "messages"):
        members(message, "a message", "role content")
        role = message["role"]
        require(role in ("user", "assistant"), f"unknown role: {role}. A system prompt goes in `system`")
        reader = read_user if role == "user" else read_assistant
        asked.turns += reader(blocks_of(message["content"]), pairing)
    pairing.settle()
    require(asked.tools or not any(turn.calls for turn in asked.turns), "tool blocks need `tools`")
    asked.model = body["model"]
    asked.system = text_of(blocks_of(body["system"])) if body.get("system") else ""


def input_of(call):
    try:
        return json.loads(call.arguments_text)
    except ValueError:
        return call.arguments  # This protocol has no place for broken JSON, so a string is the nearest fault.


def reply(asked, answer):
    content = [{"type": "text", "text": answer.text}] if answer.text else []
    for call in answer.calls:
        identifier = f"toolu_{uuid.uuid4().hex[:24]}"
        content.append({"type": "tool_use", "id": identifier, "name": call.name, "input": input_of(call)})
    finish = answer.finish or ("tool_use" if answer.calls else "end_turn")
    body = {
        "id": f"msg_{uuid.uuid4().hex[:24]}",
        "type": "message",
        "role": "assistant",
        "model": asked.model,
        "content": content,
        "stop_reason": "max_tokens" if finish == "length" else finish,
        "stop_sequence": None,
    }
    if answer.usage:
        body["usage"] = {"input_tokens": answer.usage[0], "output_tokens": answer.usage[1]}
    return body


def events_of(message):
    """The same reply as a stream, which Inspect asks for by default."""
    end = {name: message[name] for name in ("stop_reason", "stop_sequence")}
    events = [("message_start", {"message": message | dict.fromkeys(end) | {"content": []}})]
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty, delta = (
                {"input": {}},
                {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
            )
        events += [
            ("content_block_start", {"index": index, "content_block": block | empty}),
            ("content_block_delta", {"index": index, "delta": delta}),
            ("content_block_stop", {"index": index}),
        ]
    events += [("message_delta", {"delta": end, "usage": message.get("usage")}), ("message_stop", {})]
    return "".join(f"event: {kind}\ndata: {json.dumps({'type': kind} | rest)}\n\n" for kind, rest in events)


def error(status, message):
    kind = ERROR_TYPES.get(status, "api_error" if status >= 500 else "invalid_request_error")
    identifier = f"req_{uuid.uuid4().hex[:24]}"
    return {"type": "error", "error": {"type": kind, "message": message}, "request_id": identifier}


def listing(names):
    made = "2026-01-01T00:00:00Z"
    models = [{"type": "model", "id": name, "display_name": name, "created_at": made} for name in names]
    first, last = (names[0], names[-1]) if names else (None, None)
    return {"data": models, "has_more": False, "first_id": first, "last_id": last}
