"""envctl mcp, through the MCP SDK's own client."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from support.programs import BIN, envctl, succeeded
from support.projects import acting_app, line_of, new_project, project_of, replace_in, snapshot


def as_agent(folder, work, *flags, **variables):
    async def main():
        server = StdioServerParameters(
            command=str(BIN / "envctl"), args=["mcp", *flags], cwd=folder, env={**os.environ, **variables}
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()

            async def call(tool, fails=False, **arguments):
                result = await session.call_tool(tool, arguments)
                assert result.isError == fails, result.content[0].text
                return json.loads(result.content[0].text)

            await work(call, {tool.name: tool for tool in (await session.list_tools()).tools})

    asyncio.run(main())


def test_an_agent_scaffolds_finds_a_hole_in_the_grader_and_fixes_it(tmp_path):
    async def work(call, tools):
        assert " ".join(tools) == "init reset step tasks test validate audit eval regrade ship_dry_run"
        project = Path((await call("init", name="sums", template="tasks", no_lock=True))["folder"])
        assert "envctl audit" in (project / "AGENTS.md").read_text()
        rubrics = project / "server/rubrics.py"
        sound = rubrics.read_text()
        replace_in(rubrics, "return [_value(number)", "return _value(reference) in [_value(number)")
        replace_in(rubrics, " == [_value(reference)]", "")

        report = await call("audit", target="sums", tasks=3)
        finding = report["findings"][0]
        assert (report["ok"], report["passed"], finding["severity"]) == (False, False, "failure")
        assert finding["file"] == str(rubrics)
        assert finding["line"] > 0
        assert len(json.dumps(report)) < 12_000
        await call("reset", target="sums", reset=finding["episode"]["reset"])
        for action in finding["episode"]["actions"]:
            paid = await call("step", action=action)
        assert (paid["reward"], paid["done"]) == (0.9, True)
        assert "Call reset first" in (await call("step", True, action=action))["error"]["hint"]

        rubrics.write_text(sound)
        await call("reset", target="sums", reset=finding["episode"]["reset"])
        for action in finding["episode"]["actions"]:
            fixed = await call("step", action=action)
        assert fixed["reward"] < 0.5
        assert (await call("audit", target="sums", tasks=3))["passed"]

    as_agent(tmp_path, work)


def test_each_tool_works_on_a_grid(tmp_path):
    project = new_project(tmp_path, "grid")

    async def work(call, _):
        first = await call("reset", seed=1)
        assert "UP" in json.dumps(first["action_schema"])
        moved = await call("step", action={"action": "DOWN"})
        assert moved["step"] == 1
        succeeded(envctl("replay", moved["episode"]))
        assert await call("test") == {"ok": True, "passed": ["a win"]}
        assert (await call("validate", level="static"))["passed"]
        assert (await call("eval", policy="optimal", episodes=3))["scores"]["episodes"] == 3
        replace_in(project / "level.yaml", "goal: 1.0", "goal: 2.0")
        assert (await call("regrade", run="latest"))["changed"] == 3
        failed = await call("test")
        assert (failed["ok"], failed["failed"]) == (False, ["a win"])
        assert any("level.yaml" in line for line in (await call("ship_dry_run"))["output"])
        assert "lists no tasks" in (await call("tasks"))["messages"][0]

    as_agent(project, work)


def test_steps_run_on_a_copy_and_an_exception_has_its_line(tmp_path):
    body = '(HERE / "left.txt").write_text("x")\nreward = 1 / action["by"]\nsaid = "x" * 5000'
    project = project_of(tmp_path, acting_app(body))
    succeeded(envctl("play", project, "--action", '{"by": 1}', "--keep", "one"))
    (project / "left.txt").unlink()
    before = snapshot(project)

    async def work(call, _):
        await call("reset")
        (problem,) = (await call("step", True, action={"by": 0}))["problems"]
        assert (problem["file"], problem["line"]) == (
            str(project / "app.py"),
            line_of(project / "app.py", "1 /"),
        )
        assert "ZeroDivisionError" in problem["traceback"]
        assert (await call("step", action={"by": 2}))["observation"]["said"].endswith(
            "(3000 more characters)"
        )
        assert (await call("test"))["ok"]
        assert not (await call("eval", policy='fixed:{"by": 0}', episodes=2))["ok"]

    as_agent(project, work)
    assert snapshot(project) == before


def test_an_agent_stays_in_its_folder_and_within_what_was_allowed(tmp_path, server):
    outside = new_project(tmp_path / "outside", "grid")
    succeeded(envctl("eval", outside, "--policy", "random", "-n", 1, "--name", "theirs"))
    inside = new_project(tmp_path / "inside", "grid")
    (inside / "link").symlink_to(outside)
    body = 'said = os.environ.get("SHELF") if "shelf" in action else os.environ.get("JUDGE_API_KEY")'
    keyed = project_of(inside / "keyed", acting_app(body))
    url = server("grid_world")
    refused = [
        ("reset", {"target": str(outside)}, "is outside"),
        ("validate", {"target": "link"}, "is outside"),
        ("test", {"target": "../../outside"}, "is outside"),
        ("init", {"name": "new", "output_dir": "link/below"}, "is outside"),
        ("init", {"name": "new", "from": str(outside / "level.yaml")}, "is outside"),
        ("eval", {"policy": f"recorded:{outside}/tests/episodes/a win.jsonl"}, "is outside"),
        ("regrade", {"run": "theirs"}, "There is no run"),
        ("regrade", {"run": "latest"}, "There is no run"),
        ("reset", {"target": url}, "--allow remote"),
        ("reset", {"target": "docker:some-image"}, "--allow remote"),
        ("reset", {"target": "gym:CartPole-v1"}, "not a project"),
        ("eval", {"policy": "program:touch ran"}, "--allow programs"),
        ("eval", {"policy": " program:touch ran"}, "--allow programs"),
        ("eval", {"policy": "openai/some-model"}, "--allow models"),
        ("eval", {"policy": url}, "--allow models"),
        ("reset", {"target": "keyed"}, "--allow secrets"),
        ("reset", {"python": "python3"}, "python"),
        ("eval", {"in_place": True}, "in_place"),
        ("push", {}, "no tool"),
    ]

    async def work(call, _):
        for tool, arguments, words in refused:
            assert words in json.dumps(await call(tool, True, **arguments)), (tool, arguments)

    async def allowed(call, tools):
        assert "push" in tools
        assert (await call("reset", target=url))["step"] == 0
        await call("reset", target=str(keyed), secret=["JUDGE_API_KEY"])
        assert (await call("step", action={}))["observation"]["said"] == "<secret:JUDGE_API_KEY>"
        await call("reset", target=str(keyed), secret=["JUDGE_API_KEY", "SHELF"])
        assert (await call("step", action={"shelf": 1}))["observation"]["said"] == "<secret:SHELF>"

    key = {"JUDGE_API_KEY": "a-long-and-secret-value"}
    as_agent(inside, work, **key)
    flags = ("--allow=remote", "--allow=secrets", "--allow=publishing")
    as_agent(inside, allowed, *flags, **key, SHELF="another-long-and-private-value")
    assert not (inside / "ran").exists()


@pytest.mark.parametrize(("size", "code"), [(16 << 20, 0), (17 << 20, 1)])
def test_a_message_has_a_limit(size, code, tmp_path):
    process = envctl("mcp", input=" " * (size - 1) + "x", cwd=tmp_path)
    assert process.returncode == code
    assert (
        ("larger than" in process.stderr) if code else json.loads(process.stdout)["error"]["code"] == -32700
    )
