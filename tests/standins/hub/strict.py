"""Checks on the form of a request. The Hub may forgive some of these; a correct client never asks it to."""

import base64
import json
import re

from standins.hub.messages import Violation


def parsed(data):
    try:
        return json.loads(data.decode())
    except ValueError as error:
        raise Violation(f"malformed JSON: {error}") from None


def fields(value, required, optional=None):
    """Each field is described by a type, a pattern, or a tuple of the values allowed."""
    if not isinstance(value, dict):
        raise Violation(f"expected an object with {sorted(required)}")
    known = required | (optional or {})
    if unknown := value.keys() - known.keys():
        raise Violation(f"unknown field {min(unknown)!r}")
    if missing := required.keys() - value.keys():
        raise Violation(f"missing field {min(missing)!r}")
    for name, item in value.items():
        if not fits(item, known[name]):
            raise Violation(f"wrong type or value of field {name!r}")
    return value


def fits(item, rule):
    if isinstance(rule, tuple):
        return item in rule
    if isinstance(rule, re.Pattern):
        return isinstance(item, str) and rule.fullmatch(item)
    return isinstance(item, rule) and (rule is bool or not isinstance(item, bool))


def require_media_type(request, media_type):
    if request.media_type != media_type:
        raise Violation(f"wrong media type {request.media_type!r}, not {media_type}", 415)


def json_body(request, required, optional=None, media_type="application/json"):
    require_media_type(request, media_type)
    return fields(parsed(request.content()), required, optional)


def from_base64(text):
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise Violation("malformed base64") from None


def repo_path(path):
    if {"", ".", "..", ".git", ".cache"} & set(path.split("/")) or re.search("[\0\n\r\ud800-\udfff]", path):
        raise Violation(f"invalid path {path!r}")
    return path


SHA256 = re.compile("[0-9a-f]{64}")
