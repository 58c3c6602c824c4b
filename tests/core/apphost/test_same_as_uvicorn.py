"""A Python project gives the same replies through the host as under uvicorn."""

import json
import re
import shutil

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from support.programs import PATIENCE, ROOT
from support.projects import new_project, serving
from support.wire import CLOSED, converse, reset, rpc, step

IDS = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
ODD_MESSAGES = [
    "{",
    '{"type": "dance"}',
    '{"data": {}, "type": "state"}',
    '{"type": "step"}',
    '{"type": "step", "type": "state"}',
    '{"type": "step", "data": {"no_such_field": NaN}}',
    {"type": "mcp", "data": rpc("tools/list")},
    {"type": "mcp", "data": rpc("openenv/session/create")},
    {"type": "state"},
]
CALCULATIONS = [
    step(run="'before any reset'"),
    reset(seed=2**70, unknown=1),
    step(run="'é 😀 \\x00' * 2"),
    step(run="'x' * 300_000 # " + "y" * 300_000),
    step(run="1 / 0"),
    step(run="float('nan'), 10**30, {1: (2, 3)}"),
    step(run="object()"),
    step(run=7),
    reset(refuse=True),
    reset(seed=1),
    step(run="'loop' in SHARED"),
    step(run="threading.current_thread() is threading.main_thread()"),
    step(run="self.database.execute('select 1').fetchall() if KIND != 'async' else 0"),
    step(run="len(self.threads)"),
    step(run="'the last step'"),
    step(run="'after the end'"),
    *ODD_MESSAGES,
    step(run="'after MCP'"),
]


def without_ids(replies):
    return json.loads(IDS.sub("ID", json.dumps(replies)))


def assert_same(ours, theirs, conversations):
    for messages in conversations:
        expected = without_ids(converse(theirs, messages, max_size=None))
        assert without_ids(converse(ours, messages, max_size=None)) == expected


@pytest.mark.parametrize(
    "kind",
    ["sync", "async", *(pytest.param(each, marks=pytest.mark.full) for each in ("one_thread", "factory"))],
)
def test_each_kind_of_environment(calculator, hosted, on_uvicorn, kind):
    endings = [[reset(), last, reset()] for last in ("[1]", b"bytes", {"type": "close"})]
    with on_uvicorn(calculator, KIND=kind) as theirs:
        assert_same(hosted(kind).url, theirs, [CALCULATIONS, *endings])
    replies = converse(hosted(kind).url, CALCULATIONS, max_size=None)
    assert replies[2]["data"]["metadata"] == {"transformed": True}
    assert replies[4]["data"] == {"message": "division by zero", "code": "EXECUTION_ERROR"}
    assert CLOSED not in replies
    assert "uvicorn's speed" not in hosted(kind).said


def test_middleware_on_the_socket_still_sees_each_message_and_the_log_says_why(hosted):
    server = hosted("middleware")
    assert "because the middleware Rewriting may change what crosses the socket" in server.said
    assert converse(server.url, [reset(), step(run="True")])[1]["data"]["observation"]["value"] is False


def test_the_apps_own_routes_and_sockets(calculator, hosted, on_uvicorn):
    def visit(url):
        seen = []
        with httpx.Client(base_url=url, timeout=PATIENCE) as client:
            for method, path, options in [
                ("GET", "/mirror/a%2Fb/c/?q=%20+&q=é", {"headers": [("X-Twice", "1"), ("X-Twice", "2")]}),
                ("GET", "/mirror/", {"headers": {"X-EnvStudio": "", "X-Forwarded-For": "192.0.2.1"}}),
                ("PUT", "/mirror/", {"content": iter([b"in ", b"chunks"])}),
                ("POST", "/mirror/", {"content": "x" * 3_000_000}),
                ("HEAD", "/mirror/", {}),
                ("GET", "/mirror", {}),
                ("GET", "/nothing", {}),
                ("GET", "/stream?megabytes=20", {}),
                ("GET", "/absent", {"headers": {"Connection": "close"}}),
                ("POST", "/reset", {"json": {"seed": 4}}),
                ("POST", "/step", {"json": {"action": {"run": 5}}}),
                ("POST", "/mcp", {"json": rpc("tools/list")}),
                ("GET", "/openapi.json", {}),
            ]:
                answer = client.request(method, path, **options)
                headers = [pair for pair in answer.headers.multi_items() if pair[0] != "date"]
                seen.append([answer.status_code, str(headers).replace(url, ""), answer.content])
        address = url.replace("http", "ws")
        with connect(address + "/talk", subprotocols=["other", "chat"]) as socket:
            socket.send(b"abc")
            seen += [socket.subprotocol, socket.response.headers["x-room"], socket.recv(), socket.recv()]
            with pytest.raises(ConnectionClosed) as closed:
                socket.recv(PATIENCE)
            seen.append(closed.value.rcvd)
        for path in ("/talk?deny=1", "/absent"):
            with pytest.raises(InvalidStatus) as refused:
                connect(address + path)
            seen.append([refused.value.response.status_code, bytes(refused.value.response.body or b"")])
        return seen

    with on_uvicorn(calculator) as theirs:
        expected = visit(theirs)
    assert visit(hosted().url) == expected
    assert expected[-6:-4] == ["7", "hello"]


def episodes_of(project):
    """The messages of each test episode, and then some that no client should send."""
    for path in sorted(project.glob("tests/episodes/*.jsonl")):
        turns = [json.loads(line) for line in path.read_text().splitlines()[1:]]
        resets = [reset(**turn["reset"]) for turn in turns if "reset" in turn]
        yield [*resets, *(step(**turn["action"]) for turn in turns if "action" in turn), {"type": "state"}]
    unknown = step(type="call_tool", tool_name="absent", arguments={})
    yield [reset(seed=3), step(type="list_tools"), step(action=1), step(), unknown, *ODD_MESSAGES]


@pytest.mark.parametrize(
    "template",
    [
        "tasks",
        *(pytest.param(each, marks=pytest.mark.full) for each in ("python", "mcp", "gymnasium", "python_1")),
    ],
)
def test_each_template(tmp_path, on_uvicorn, template):
    if template == "python_1":
        project = shutil.copytree(ROOT / "tests/fixtures/python_1", tmp_path / "python_1")
        package = re.search(r"^app: (\w+)", (project / "openenv.yaml").read_text(), re.MULTILINE)[1]
        project = project.rename(tmp_path / package)
    else:
        project = new_project(tmp_path, template, "--no-lock")
    conversations = list(episodes_of(project))
    assert template == "gymnasium" or (len(conversations) > 1 and len(conversations[0]) > 2)
    with (
        serving(project, "--workers", 1) as ours,
        on_uvicorn(project.parent, f"{project.name}.server.app:app") as theirs,
    ):
        assert_same(ours.url, theirs, conversations)
