"""Other people's clients against our server."""

import asyncio
import json
import re
import sys
from pathlib import Path

import httpx
import jsonschema
import pytest
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from openenv.core.env_server.mcp_types import CallToolAction, ListToolsAction
from openenv.core.generic_client import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient
from websockets.sync.client import connect

from support.programs import our_server, run, succeeded

OPENENV = Path(sys.executable).with_name("openenv")


def test_grid_world_gives_its_best_return(server):
    with GenericEnvClient(base_url=server("grid_world")).sync() as env:
        assert env.reset(seed=1).reward == 0
        results = [env.step({"action": move}) for move in ["DOWN"] * 4 + ["RIGHT"] * 4]
        assert (results[0].observation["x"], results[0].observation["y"]) == (1, 0)
        assert sum(result.reward for result in results) == pytest.approx(0.3)
        assert [result.done for result in results] == [False] * 7 + [True]
        assert env.state()["step_count"] == 8
        with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
            env.step({"action": "up"})


def test_number_guessing_is_won_by_halving_in_many_sessions_at_once(server):
    async def play(seed):
        async with GenericEnvClient(base_url=server("number_guessing")) as env:
            result = await env.reset(seed=seed)
            low, high = result.observation["min_value"], result.observation["max_value"]
            while not result.done:
                assert "target_number" not in await env.state()
                guess = (low + high) // 2
                result = await env.step({"guess": guess})
                low, high = (guess + 1, high) if result.observation["hint"] == "too_low" else (low, guess - 1)
            assert result.reward == 1.0
            assert (await env.state())["target_number"] == guess
            return guess

    async def play_all():
        return await asyncio.gather(*(play(seed % 50) for seed in range(100)))

    targets = asyncio.run(play_all())
    assert targets[:50] == targets[50:]
    assert len(set(targets)) > 25


def test_echo_answers_the_tool_client():
    with our_server("echo", "--max-sessions", 1) as url:
        # Twice, because the first client must give the only slot back.
        for _ in range(2):
            with MCPToolClient(base_url=url).sync() as env:
                env.reset()
                assert [tool.name for tool in env.list_tools()] == ["echo_message", "echo_with_length"]
                assert env.call_tool("echo_message", message="hi") == "hi"
                assert env.call_tool("echo_with_length", message="é😀") == {"message": "é😀", "length": 2}
                with pytest.raises(RuntimeError, match="Unknown tool"):
                    env.call_tool("shout")
                assert len(env.step(ListToolsAction()).observation.tools) == 2
                failed = env.step(CallToolAction(tool_name="echo_message")).observation
                assert failed.error.error_type == "invalid_args"
                assert env.state().step_count == 2


def test_a_standard_mcp_client_connects(server):
    async def use():
        async with (
            streamable_http_client(server("echo") + "/mcp") as (read, write, _),
            ClientSession(read, write) as session,
        ):
            assert (await session.initialize()).serverInfo.name == "echo"
            await session.send_ping()
            assert (await session.list_tools()).tools[0].inputSchema["required"] == ["message"]
            return await session.call_tool("echo_with_length", {"message": "abc"})

    result = asyncio.run(use())
    assert result.structuredContent == json.loads(result.content[0].text) == {"message": "abc", "length": 3}


def test_the_mcp_socket_leaves_notifications_unanswered(server):
    with connect(server("echo").replace("http", "ws") + "/mcp") as socket:
        socket.send('{"jsonrpc": "2.0", "method": "notifications/initialized"}')
        socket.send('{"jsonrpc": "2.0", "method": "ping", "id": "p"}')
        assert json.loads(socket.recv()) == {"jsonrpc": "2.0", "id": "p", "result": {}}


def test_the_client_learns_that_the_server_is_full():
    with (
        our_server("grid_world", env={"MAX_CONCURRENT_ENVS": "1"}) as url,
        GenericEnvClient(base_url=url).sync() as first,
    ):
        first.reset()
        for _ in range(20):
            with (
                GenericEnvClient(base_url=url).sync() as late,
                pytest.raises(RuntimeError, match="CAPACITY_REACHED"),
            ):
                late.reset()


@pytest.mark.parametrize(
    ("mode", "name"),
    [("simulation", "grid_world"), ("production", "echo")]
    + [
        pytest.param(*pair, marks=pytest.mark.full)
        for pair in [
            ("production", "grid_world"),
            ("simulation", "echo"),
            ("simulation", "number_guessing"),
            ("production", "number_guessing"),
        ]
    ],
)
def test_openenv_validate_passes(name, mode):
    with our_server(name, env={"OPENENV_MODE": mode}) as url:
        report = json.loads(succeeded(run(OPENENV, "validate", "--url", url, "--json")))
    assert (report["passed"], report["mode"], report["standard_profile"]) == (True, mode, "openenv-http/1.x")


def test_openenv_validate_accepts_a_new_projects_manifest(project):
    assert "Verdict: PASS" in succeeded(run(OPENENV, "validate", project, "--level", "static"))


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("grid_world", {"action": "UP"}),
        ("number_guessing", {"guess": 3}),
        ("echo", {"tool_name": "echo_message", "arguments": {"message": ""}}),
        ("probe", {"point": {"x": 1}, "weights": {"a": 1}}),
    ],
)
def test_published_schemas_hold_for_pythons_jsonschema(server, name, action):
    with httpx.Client(base_url=server(name), headers={"X-Session-Id": "schemas"}) as http:
        schemas = http.get("/schema").json()
        values = {
            "reset": {"seed": 1},
            "reset_observation": http.post("/reset").json()["observation"],
            "action": action,
            "observation": http.post("/step", json={"action": action}).json()["observation"],
            "state": http.get("/state").json(),
        }
    assert schemas.keys() == values.keys()
    for part, value in values.items():
        jsonschema.Draft202012Validator.check_schema(schemas[part])
        jsonschema.validate(value, schemas[part])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**action, "unknown": 1}, schemas["action"])


def test_a_new_projects_readme_and_typed_client_work(project):
    example = re.search(r"```python\n(.*?)```", (project / "README.md").read_text(), re.DOTALL)[1]
    with our_server(project) as url:
        program = example.replace("http://127.0.0.1:8000", url) + "    print(env.state().grid[5][8])"
        assert succeeded(run(sys.executable, "-c", program, cwd=project)) == "1 0 -0.1\ngoal"
