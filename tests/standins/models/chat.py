"""OpenAI's chat completions."""

import json
import time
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

NAME = "openai"
SETTINGS = """audio frequency_penalty logit_bias logprobs max_completion_tokens max_tokens metadata modalities
    moderation n parallel_tool_calls prediction presence_penalty prompt_cache_key prompt_cache_options
    prompt_cache_retention reasoning_effort response_format safety_identifier seed service_tier stop store
    stream stream_options temperature tool_choice tools top_logprobs top_p user verbosity
    web_search_options"""
# DeepSeek and vLLM give these, and take them back. Gemini does so with `extra_content` of a call.
REASONING = "reasoning_content reasoning"
ERROR_CODES = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}


def has_key(headers, key):
    return headers.get("Authorization") == f"Bearer {key}"


def text_of(content):
    if isinstance(content, str):
        return content
    parts = objects(content, "content that is no string")
    for part in parts:
        known = part.get("type") in ("text", "image_url", "input_audio", "file", "refusal")
        require(known, f"unknown kind of content: {part.get('type')}")
    return "\n".join(string(part.get("text"), "text") for part in parts if part["type"] == "text")


def read_tools(asked):
    if asked.body.get("tools") is None:
        require(asked.body.get("parallel_tool_calls") is None, "parallel_tool_calls needs tools")
        return
    for tool in objects(asked.body["tools"], "tools"):
        members(tool, "a tool", "type function")
        require(tool["type"] == "function", "a tool's type must be function")
        function = tool["function"]
        members(function, "a function", "name", "description parameters strict")
        add_tool(asked.tools, function["name"], function.get("parameters", {"type": "object"}))
    require(len(asked.tools) <= 128, "there are more than 128 tools")


def read_assistant(message, pairing):
    members(
        message,
        "an assistant message",
        "role",
        f"content tool_calls name refusal annotations audio {REASONING}",
    )
    content, calls = message.get("content"), message.get("tool_calls")
    require(content is not None or calls is not None, "an assistant message needs content or tool_calls")
    turn = Turn("assistant", "" if content is None else text_of(content))
    for call in [] if calls is None else objects(calls, "tool_calls"):
        members(call, "a call", "id type function", "extra_content")
        members(call["function"], "a call's function", "name arguments")
        pairing.call(call["id"])
        arguments = string(call["function"]["arguments"], "a call's arguments")
        try:
            parsed = json.loads(arguments)
        except ValueError:
            parsed = arguments  # The service takes back whatever a model wrote.
        turn.calls.append((function_name(call["function"]["name"]), parsed))
    return turn


def read(asked):
    body = asked.body
    members(body, "the request", "model messages", SETTINGS)
    common_settings(body, hottest=2)
    require(not body.get("stream"), "this server does not stream chat completions")
    both = body.get("max_tokens") and body.get("max_completion_tokens")
    require(not both, "max_tokens and max_completion_tokens exclude each other")
    read_tools(asked)
    pairing, system = Pairing(), []
    for message in objects(body["messages"], "messages"):
        role = message.get("role")
        if role == "tool":
            members(message, "a tool message", "role content tool_call_id", "name")
            pairing.result(message["tool_call_id"])
            asked.turns.append(Turn("tool", text_of(message["content"])))
            continue
        pairing.settle()
        if role == "assistant":
            asked.turns.append(read_assistant(message, pairing))
            continue
        require(role in ("system", "developer", "user"), f"unknown role: {role}")
        members(message, f"a {role} message", "role content", "name")
        if role == "user":
            asked.turns.append(Turn("user", text_of(message["content"])))
        else:
            system.append(text_of(message["content"]))
    pairing.settle()
    asked.model, asked.system = body["model"], "\n\n".join(system)


def reply(asked, answer):
    message = {"role": "assistant", "content": answer.text, "refusal": None, "annotations": []}
    if answer.calls:
        message["content"] = answer.text or None
        message["tool_calls"] = [
            {
                "id": f"call_{uuid.uuid4().hex[:24]}",
                "type": "function",
                "function": {"name": call.name, "arguments": call.arguments_text},
            }
            for call in answer.calls
        ]
    finish = answer.finish or ("tool_calls" if answer.calls else "stop")
    body = {
        "id": f"chatcmpl-{uuid.uuid4().hex[:29]}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": asked.model,
        "choices": [{"index": 0, "message": message, "logprobs": None, "finish_reason": finish}],
    }
    if answer.usage:
        taken, given = answer.usage
        body["usage"] = {"prompt_tokens": taken, "completion_tokens": given, "total_tokens": taken + given}
    return body


def error(status, message):
    kind = "server_error" if status >= 500 else "requests" if status == 429 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": ERROR_CODES.get(status)}}


def listing(names):
    models = [{"id": name, "object": "model", "created": 0, "owned_by": "system"} for name in names]
    return {"object": "list", "data": models}
