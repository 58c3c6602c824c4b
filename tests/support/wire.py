"""The protocol with no client library in between."""

import json
import uuid

import httpx
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support.programs import PATIENCE

CLOSED = "closed"


def reset(**arguments):
    return {"type": "reset", "data": arguments}


def step(**action):
    return {"type": "step", "data": action}


def rpc(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def converse(url, messages, **options):
    """One reply for each message, or CLOSED."""
    replies = []
    with connect(url.replace("http", "ws") + "/ws", **options) as socket:
        for message in messages:
            try:
                socket.send(message if isinstance(message, str | bytes) else json.dumps(message))
                replies.append(json.loads(socket.recv(PATIENCE)))
            except ConnectionClosed:
                replies.append(CLOSED)
    return replies


def ask_http(url, method, path, body=None, session=None, headers=None):
    """The status and the body. Unless a session is named, the request gets a new one that is reset."""
    if session is None and path in ("/step", "/state"):
        session = str(uuid.uuid4())
        ask_http(url, "POST", "/reset", session=session, headers=headers)
    response = httpx.request(
        method,
        url + path,
        content=body if body is None or isinstance(body, str) else json.dumps(body),
        headers={
            "Content-Type": "application/json",
            "X-Session-Id": session or str(uuid.uuid4()),
            **(headers or {}),
        },
        timeout=PATIENCE,
    )
    is_json = response.headers.get("content-type") == "application/json"
    return [response.status_code, response.json() if is_json else response.text]


def comparable(reply):
    """JSON text, so that 1 is not 1.0, without ids and without the "wording" of test_differences.py."""

    def strip(value):
        if isinstance(value, list):
            return [strip(item) for item in value]
        if not isinstance(value, dict):
            return value
        kept = {key: strip(item) for key, item in value.items()}
        for key in kept.keys() & {"episode_id", "session_id"}:
            kept[key] = type(kept[key]).__name__
        if "loc" in kept:
            return {key: kept[key] for key in ("type", "loc", "msg", "input")}
        quotes_a_library = (
            kept.get("code") in ("INVALID_JSON", -32600, -32700)
            or kept.get("error_type") == "invalid_args"
            or (kept.get("code") == -32603 and "echo_message" in kept["message"])
        )
        return {**kept, "message": "..."} if quotes_a_library else kept

    return json.dumps(strip(reply), sort_keys=True, indent=1)
