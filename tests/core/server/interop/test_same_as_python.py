"""The same messages go to the real openenv server and to ours, and the replies must be equal.

Where they are meant to differ, test_differences.py holds both sides.
"""

import itertools

import pytest

from support.wire import ask_http, comparable, converse, reset, rpc, step

VALUES = [
    None,
    True,
    False,
    0,
    1,
    2,
    -1,
    6,
    200,
    1.0,
    2.5,
    100.6,
    "",
    "1",
    " 2 ",
    "1.0",
    "1_0",
    "1e2",
    "0x1",
    "abc",
]
VALUES += [
    "abcd",
    "é😀é",
    "yes",
    "OFF",
    "finish",
    [],
    [1, "2"],
    [1, "x"],
    [1, 2, 3],
    {},
    {"x": "3"},
    {"y": 1},
]
VALUES += [{"x": 1, "z": 1}, {"x": 300}]
FIELDS = [
    "command",
    "count",
    "ratio",
    "flag",
    "word",
    "maybe",
    "numbers",
    "point",
    "weights",
    "metadata",
    "unknown",
]

MALFORMED = [
    "{",
    "",
    {},
    {"type": "dance"},
    {"type": 3},
    {"type": "STEP"},
    {"type": "step"},
    {"type": "step", "data": "UP"},
    {"type": "reset", "data": None},
    {"type": "reset", "seed": 1},
    {"type": "state", "data": {}},
    {"type": "close", "now": True},
    {"type": "mcp"},
]

SCRIPTS = {
    "grid_world": [
        {"type": "reset"},
        reset(seed=1, episode_id="e", from_the_data_set="ignored"),
        {"type": "state"},
        *[step(action=move) for move in ["UP", "up", "DOWN", "DOWN", "LEFT", "DOWN", "DOWN"]],
        step(),
        step(action="RIGHT", metadata={"why": "east"}),
        step(action="RIGHT", speed=2),
        *MALFORMED,
        *[step(action="RIGHT")] * 3,
        {"type": "state"},
        {"type": "mcp", "data": rpc("tools/list")},
        {"type": "close"},
    ],
    "probe": [
        reset(),
        step(command="throw"),
        reset(refuse=True),
        step(count=9, flag="perhaps", numbers=["x"], extra=1),
        step(command="finish"),
        *[
            message
            for field, value in itertools.product(FIELDS, VALUES)
            # The rest is "A nested field of another type" in test_differences.py.
            if field != "point" or isinstance(value, dict | None)
            for message in (reset(), step(**{field: value}))
        ],
    ],
    "echo": [
        reset(),
        step(type="list_tools"),
        step(type="list_tools", extra=1),
        step(type="call_tool", tool_name="echo_message", arguments={"message": 'é😀\n"'}),
        step(tool_name="echo_with_length", arguments={"message": "é😀"}),
        step(tool_name="shout"),
        step(tool_name="echo_message"),
        step(tool_name="echo_message", arguments={"message": "a", "extra": 1}),
        step(tool_name="echo_message", arguments=[]),
        step(type="other"),
        *[
            {"type": "mcp", "data": request}
            for request in [{}, rpc("nothing"), rpc("tools/call"), rpc("tools/call", name="shout")]
        ],
    ],
}


@pytest.mark.parametrize("name", SCRIPTS)
def test_websocket_replies_are_equal(server, name):
    script = SCRIPTS[name]
    ours, theirs = (converse(server(name, reference), script) for reference in (False, True))
    for message, our_reply, their_reply in zip(script, ours, theirs, strict=True):
        assert comparable(our_reply) == comparable(their_reply), message


@pytest.mark.parametrize(
    ("name", "method", "path", "body"),
    [
        ("grid_world", "GET", "/health", None),
        ("grid_world", "GET", "/nothing", None),
        ("grid_world", "GET", "/step", None),
        ("grid_world", "POST", "/state", None),
        ("grid_world", "GET", "/mcp", None),
        ("grid_world", "GET", "/state", None),
        *[
            ("grid_world", "POST", "/reset", body)
            for body in [None, {}, {"seed": "1"}, {"seed": -1}, {"seed": "x"}, [1]]
        ],
        ("grid_world", "POST", "/reset", {"episode_id": "e" * 256}),
        *[
            ("grid_world", "POST", "/step", body)
            for body in [None, {}, {"action": "UP"}, {"action": {"action": "up"}}]
        ],
        (
            "grid_world",
            "POST",
            "/step",
            {"action": {"action": "DOWN"}, "timeout_s": 5, "request_id": "r", "more": 1},
        ),
        ("grid_world", "POST", "/step", {"action": {"action": "DOWN"}, "timeout_s": 0}),
        ("probe", "POST", "/step", {"action": {"command": "finish"}}),
        *[
            ("echo", "POST", "/mcp", body)
            for body in [{}, "{", rpc("nothing"), {**rpc("tools/list"), "jsonrpc": "1"}]
        ],
        ("echo", "POST", "/mcp", rpc("openenv/session/create")),
        ("echo", "POST", "/mcp", rpc("openenv/session/close")),
        ("echo", "POST", "/mcp", rpc("openenv/session/close", session_id="unknown")),
        ("echo", "POST", "/mcp", rpc("tools/list", session_id="unknown")),
        ("echo", "POST", "/mcp", rpc("tools/call", name="echo_message")),
    ],
)
def test_first_http_replies_are_equal(server, name, method, path, body):
    ours, theirs = (ask_http(server(name, reference), method, path, body) for reference in (False, True))
    assert comparable(ours) == comparable(theirs)


@pytest.mark.parametrize("name", ["quiz", "grid_world"])
def test_the_task_api_is_equal(server, name):
    train = {"split": "train"}
    bounds = [None, 0, 1, 3, -1, -9, 2**70, "2"]
    requests = [
        ("GET", "/list_environments", None),
        ("POST", "/list_environments", None),
        *[
            (method, f"/{env}/splits", None)
            for method in ("GET", "POST")
            for env in (name, name.upper(), "other")
        ],
        *[
            ("POST", f"/{name}/{route}", body)
            for route in ("tasks", "num_tasks", "task_range")
            for body in (train, {"split": "dev"}, {}, {"split": 1}, {**train, "more": 1}, None)
        ],
        *[("POST", f"/{name}/task", {**train, "index": index}) for index in [*bounds, 2, -3, -4, 0.5]],
        *[
            ("POST", f"/{name}/task_range", {**train, "start": start, "stop": stop})
            for start, stop in itertools.product(bounds, bounds)
        ],
    ]
    for request in requests:
        ours, theirs = (ask_http(server(name, reference), *request) for reference in (False, True))
        assert comparable(ours) == comparable(theirs), request


def test_documents_have_the_same_members(server):
    ours, theirs = (
        {
            path: ask_http(server("grid_world", reference), "GET", path)[1]
            for path in ("/metadata", "/schema", "/openapi.json")
        }
        for reference in (False, True)
    )
    assert list(ours["/metadata"]) == list(theirs["/metadata"])
    assert ours["/openapi.json"]["info"]["version"] == theirs["/openapi.json"]["info"]["version"]
    for part in ("action", "observation"):
        assert ours["/schema"][part]["properties"].keys() == theirs["/schema"][part]["properties"].keys()
        assert ours["/schema"][part]["required"] == theirs["/schema"][part]["required"]
