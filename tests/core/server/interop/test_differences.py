"""Where our server differs from the openenv one on purpose. docs/server.md lists exactly these."""

import re

import httpx
import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support.programs import PATIENCE, ROOT, our_server, reference_server
from support.wire import CLOSED, ask_http, converse, reset, rpc, step

WIN = [step(action="DOWN")] * 4 + [step(action="RIGHT")] * 4


def http_episode(url):
    httpx.post(url + "/reset")
    moves = [httpx.post(url + "/step", json={"action": {"action": "DOWN"}}) for _ in range(2)]
    return [move.json()["observation"]["x"] for move in moves]


def odd_messages(url):
    return [converse(url, [odd, reset()])[1] != CLOSED for odd in ("[1]", b"{}", "[" * 100_000)]


def nan_reward(url):
    data = converse(url, [reset(), step(command="nan")])[1]["data"]
    return data.get("code", data.get("reward"))


def step_before_reset(url):
    return converse(url, [step(), {"type": "state"}])[1]["data"]["episode_id"] is not None


def step_after_done(url):
    data = converse(url, [reset(), *WIN, step(action="UP")])[-1]["data"]
    return [data["observation"]["x"], data["reward"], data["done"]]


def mcp_handshake(url):
    return ["result" in ask_http(url, "POST", "/mcp", rpc(method))[1] for method in ("initialize", "ping")]


def mcp_spelling(url):
    called = ask_http(
        url, "POST", "/mcp", rpc("tools/call", name="echo_message", arguments={"message": "a"})
    )[1]["result"]
    listed = ask_http(url, "POST", "/mcp", rpc("tools/list"))[1]["result"]["tools"][0]
    assert (called["data"], called["structured_content"]) == ("a", {"result": "a"})
    return ["structuredContent" in called, None in listed.values()]


def foreign_origin(url):
    return ask_http(url, "POST", "/reset", headers={"Origin": "https://example.org"})[0]


def reset_arguments(url):
    return ["reset" in ask_http(url, "GET", "/schema")[1], converse(url, [reset(seed=-1)])[0]["type"]]


def http_exception(url):
    status, body = ask_http(url, "POST", "/step", {"action": {"command": "throw"}})
    return [status, "broken on purpose" in str(body)]


def strict_json(url):
    return converse(url, ['{"type": "step", "data": {"ratio": -Infinity}}'])[0]["type"]


def whole_state(url):
    return ["agent_x" in ask_http(url, "GET", "/schema")[1]["state"]["properties"]]


def nested_type(url):
    return converse(url, [step(point=1)])[0]["data"]["errors"][0]["type"]


def tool_argument_type(url):
    reply = converse(url, [step(tool_name="echo_message", arguments={"message": 1})])[0]
    return reply["data"]["observation"]["error"]["error_type"]


def wording(url):
    invalid, refused = (reply["data"] for reply in converse(url, ["{", step()]))
    return ["Expecting property name" in invalid["message"], "url" in refused["errors"][0]]


def pages(url):
    status, text = ask_http(url, "GET", "/docs")
    return [status, "https://" in text]


def unknown_split(url):
    return ask_http(url, "POST", "/quiz/num_tasks", {"split": "other"})[0]


# Title in the manual: environment, what to look at, the openenv server's answer, ours.
DIFFERENCES = {
    "Episodes over HTTP": ("grid_world", http_episode, [1, 1], [1, 2]),
    "Malformed messages": ("grid_world", odd_messages, [False] * 3, [True] * 3),
    "A NaN reward": ("probe", nan_reward, None, "EXECUTION_ERROR"),
    "A step before reset": ("probe", step_before_reset, False, True),
    "A step after done": ("grid_world", step_after_done, [3, -0.1, False], [4, 0.0, True]),
    "The MCP handshake": ("echo", mcp_handshake, [False, False], [True, True]),
    "MCP results": ("echo", mcp_spelling, [False, True], [True, False]),
    "Other web pages": ("grid_world", foreign_origin, 200, 403),
    "Reset arguments": ("grid_world", reset_arguments, [False, "observation"], [True, "error"]),
    "An exception over HTTP": ("probe", http_exception, [500, False], [500, True]),
    "NaN and Infinity in JSON": ("probe", strict_json, "observation", "error"),
    "The state's schema": ("grid_world", whole_state, [False], [True]),
    "A nested field of another type": ("probe", nested_type, "model_type", "dict_type"),
    "A tool argument of another type": ("echo", tool_argument_type, "execution_error", "invalid_args"),
    "Wording": ("grid_world", wording, [True, True], [False, False]),
    "Pages": ("grid_world", pages, [200, True], [200, False]),
    "An unknown split": ("quiz", unknown_split, 500, 400),
}


@pytest.mark.parametrize("title", DIFFERENCES)
def test_difference(server, title):
    name, observe, theirs, ours = DIFFERENCES[title]
    assert observe(server(name, reference=True)) == theirs
    assert observe(server(name)) == ours


def test_a_full_server_gives_the_same_error_but_ours_waits_to_be_heard():
    def turned_away(url):
        address = url.replace("http", "ws") + "/ws"
        with connect(address) as holder:
            holder.send('{"type": "state"}')
            holder.recv()
            with connect(address) as late:
                error = late.recv()
                try:
                    # A closing socket releases the first ping too, so only a second one tells.
                    return error, all(late.ping(ack_on_close=True).wait(PATIENCE) for _ in range(2))
                except ConnectionClosed:
                    return error, False

    with (
        reference_server("grid_world", sessions=1) as theirs,
        our_server("grid_world", "--max-sessions", 1) as ours,
    ):
        their_error, theirs_stays_open = turned_away(theirs)
        assert turned_away(ours) == (their_error, True)
        assert not theirs_stays_open


def test_the_manual_lists_exactly_these():
    manual = (ROOT / "docs" / "server.md").read_text()
    table = manual.split("## Differences from the Python server")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| ([^|]+) \|", table, re.MULTILINE)[1:]) == {*DIFFERENCES, "A full server"}
