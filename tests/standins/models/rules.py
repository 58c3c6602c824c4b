"""The strictness that both protocols share."""

import json
import re

NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")


class Malformed(Exception):
    """A request that the real service answers with 400."""


def require(condition, message):
    if not condition:
        raise Malformed(message)


def parse_body(data):
    def refuse_constant(name):
        raise ValueError(f"{name} is not JSON")

    try:
        return json.loads(data.decode(), parse_constant=refuse_constant)
    except ValueError as error:
        raise Malformed(f"the body is not valid JSON: {error}") from None


def members(value, where, required, optional=""):
    """`required` and `optional` are names with spaces between them."""
    require(isinstance(value, dict), f"{where} must be an object")
    for name in required.split():
        require(value.get(name) is not None, f"{where} lacks {name}")
    unknown = sorted(set(value) - {*required.split(), *optional.split()})
    require(not unknown, f"{where} has unknown members: {', '.join(unknown)}")


def objects(value, where):
    require(isinstance(value, list) and value, f"{where} must be a list that is not empty")
    require(all(isinstance(item, dict) for item in value), f"{where} must hold objects")
    return value


def string(value, where):
    require(isinstance(value, str), f"{where} must be a string")
    return value


def function_name(name):
    require(isinstance(name, str) and NAME.fullmatch(name), f"the name {name!r} must match ^{NAME.pattern}$")
    return name


def common_settings(body, hottest):
    require(string(body["model"], "model"), "model must not be empty")
    require(body.get("tool_choice") is None or body.get("tools"), "tool_choice needs tools")
    for name in ("max_tokens", "max_completion_tokens"):
        count = body.get(name)
        require(count is None or (type(count) is int and count > 0), f"{name} must be an integer above 0")
    if (heat := body.get("temperature")) is not None:
        require(type(heat) in (int, float) and 0 <= heat <= hottest, f"temperature must be 0 to {hottest}")


def add_tool(tools, name, schema):
    require(function_name(name) not in tools, f"the name {name} is given to two tools")
    is_object = isinstance(schema, dict) and schema.get("type") == "object"
    require(is_object, f"the parameters of {name} must be a schema of type object")
    for keyword in ("oneOf", "anyOf", "allOf"):
        require(keyword not in schema, f"the parameters of {name} have {keyword} at the top level")
    require_items(schema)
    tools[name] = schema


def require_items(schema):
    if isinstance(schema, dict):
        require(schema.get("type") != "array" or "items" in schema, "array schema missing items")
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        require_items(inner)


class Pairing:
    """Every call has one result, before anything else is said."""

    def __init__(self):
        self._seen, self._open = set(), []

    def call(self, identifier):
        require(isinstance(identifier, str) and identifier, "a call needs an id")
        require(identifier not in self._seen, f"the call id {identifier} is used twice")
        self._seen.add(identifier)
        self._open.append(identifier)

    def result(self, identifier):
        require(identifier in self._open, f"the result for {identifier} follows no such call")
        self._open.remove(identifier)

    def settle(self):
        require(not self._open, f"no result follows the call {', '.join(self._open)}")
