"""A Python app's tools, for standard MCP clients and for many sessions at once."""

import asyncio
import contextlib
import json

import httpx
import pytest
from mcp import ClientSession, McpError
from mcp.client.streamable_http import streamable_http_client
from websockets.sync.client import connect

from support.hosting import metrics
from support.programs import PATIENCE, wait_until
from support.projects import new_project, replace_in, serving
from support.wire import reset, rpc, step

MEET = """
    def meet(self, count: int) -> str:
        "Returns once that many calls are here."
        MEETING.setdefault(count, threading.Barrier(count)).wait(60)
        return "met"

    def is_over("""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("tools"), "mcp", "--no-lock")
    rules = project / "server" / "my_game_env_environment.py"
    replace_in(rules, "import os\n", "import os\nimport threading\nMEETING = {}\n")
    replace_in(rules, "self.reveal]", "self.reveal, self.meet]")
    replace_in(rules, "\n    def is_over(", MEET)
    return project


@pytest.fixture(scope="module")
def url(project):
    with serving(project, "--workers", 1) as server:
        yield server.url


@contextlib.asynccontextmanager
async def standard_client(url):
    async with streamable_http_client(url + "/mcp") as (read, write, _), ClientSession(read, write) as client:
        assert (await client.initialize()).serverInfo.name == "my_game_env"
        yield client


def test_standard_clients_connect_and_each_has_an_episode(url):
    async def play():
        async with standard_client(url) as first, standard_client(url) as second:
            await first.send_ping()
            tools = {tool.name: tool for tool in (await first.list_tools()).tools}
            assert tools["guess"].inputSchema["properties"]["digits"]["pattern"] == "^[0-9]{3}$"
            calls = [await each.call_tool("reveal", {"position": 1}) for each in (first, first, second)]
            assert [call.structuredContent["tries_left"] for call in calls] == [7, 4, 7]
            assert metrics(url)["envstudio_sessions"] == 2
            refused = await first.call_tool("reveal", {"position": 9})
            assert (refused.isError, "less than or equal to 3" in refused.content[0].text) == (True, True)
            with pytest.raises(McpError, match="Unknown tool"):
                await first.call_tool("absent", {})

    asyncio.run(play())
    assert metrics(url)["envstudio_sessions"] == 0
    assert (
        httpx.post(url + "/mcp", json=rpc("tools/list"), headers={"Mcp-Session-Id": "gone"}).status_code
        == 404
    )


def test_the_handshake_works_on_the_socket_too(url):
    with connect(url.replace("http", "ws") + "/mcp") as socket:
        socket.send(json.dumps(rpc("initialize", protocolVersion="2025-03-26")))
        assert json.loads(socket.recv(PATIENCE))["result"]["protocolVersion"] == "2025-03-26"
        socket.send(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}))
        socket.send(json.dumps(rpc("tools/list")))
        assert len(json.loads(socket.recv(PATIENCE))["result"]["tools"]) == 3
    wait_until(lambda: metrics(url)["envstudio_sessions"] == 0, "the session to end")


def assert_calls_meet(url, count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(connect(url.replace("http", "ws") + "/ws")) for _ in range(count)]
        for socket in sockets:
            socket.send(json.dumps(reset()))
            socket.recv(PATIENCE)
        for socket in sockets:
            socket.send(json.dumps(step(type="call_tool", tool_name="meet", arguments={"count": count})))
        results = [json.loads(socket.recv(PATIENCE))["data"]["observation"]["result"] for socket in sockets]
    assert [result["data"] for result in results] == ["met"] * count


def test_more_than_forty_calls_run_at_once(url):
    assert_calls_meet(url, 50)


def test_the_template_lifts_that_limit_on_uvicorn_too(project, on_uvicorn):
    with on_uvicorn(project.parent, "my_game_env.server.app:app") as url:
        assert_calls_meet(url, 50)
