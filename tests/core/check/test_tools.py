"""How Check and test episodes judge a project's tools and their errors."""

import re

import pytest

from support.checking import checked, verdict
from support.programs import PATIENCE, envctl
from support.projects import new_project, project_of, replace_in, write_files

TOOLS = """
from fastmcp import FastMCP
from openenv.core.env_server import Observation, State, create_app
from openenv.core.env_server.mcp_environment import MCPEnvironment
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation

class Tools(MCPEnvironment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    state = State()

    def __init__(self):
        server = FastMCP("tools")
        server.tool(lambda: "always", name="look")
        super().__init__(server)
        self._mode = "production"

        @self.tool(mode="production")
        def live_only() -> str:
            return "live"

    def reset(self, **kwargs):
        return Observation()

    def _step_impl(self, action, **kwargs):
        raise ValueError("Only tools")

app = create_app(Tools, CallToolAction, CallToolObservation, max_concurrent_envs=8)
"""


def with_tools(source, *names):
    added = "".join(f"server.tool({name})\n        " for name in names)
    app = TOOLS.replace('_mode = "production"', '_mode = "simulation"')
    return source + app.replace("super().__init__", added + "super().__init__")


def test_both_routes_must_list_the_same_tools(tmp_path):
    criteria = checked(project_of(tmp_path, TOOLS), "--level", "runtime")
    status, details = verdict(criteria, "runtime.tool_declaration_accuracy")
    assert (status, "/mcp lacks the tool live_only" in details) == ("failed", True)


def test_a_tool_that_was_never_called_does_not_pass(tmp_path):
    never = """
from typing import Annotated
from pydantic import Field

def never(code: Annotated[str, Field(pattern="^a$", min_length=2)]) -> str:
    return code
"""
    app = with_tools(never, "never")
    status, details = verdict(checked(project_of(tmp_path, app), "--level", "runtime"), "runtime.tool_calls")
    assert (status, "No call of never" in details) == ("skipped", True)


@pytest.mark.parametrize("tool", ["calculate", "submit"])
def test_the_client_must_be_able_to_call_every_tool(tmp_path, tool):
    project = new_project(tmp_path, "tasks", "--no-lock")
    replace_in(project / "models.py", f'tool = "{tool}"', 'tool = "other"')
    # With one call to an episode, no episode has both tools.
    status, details = verdict(
        checked(project, "--level", "runtime", "-e", "MAX_CALLS=1"), "runtime.typed_client"
    )
    assert (status, f'"tool_name": "{tool}"' in details) == ("failed", True), details


@pytest.mark.parametrize(
    ("body", "expected", "words"),
    [
        ("raise ValueError('Order not found')", "warning", "ValueError: Order not found"),
        ("return len()", "failed", "TypeError: len() takes exactly one argument"),
        ("import os; return os.path.join(number)", "failed", "TypeError: expected str"),
    ],
)
def test_a_tools_error_is_judged_by_its_exception_and_not_its_words(tmp_path, body, expected, words):
    app = with_tools(f"def order(number: int):\n    {body}\n", "order")
    status, details = verdict(checked(project_of(tmp_path, app), "--level", "runtime"), "runtime.tool_calls")
    assert (status, words in details) == (expected, True)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("open('missing.db')", "warning"),
        ("json.loads('{')", "warning"),
        ("eval('unknown')", "warning"),
        ("raise OSError('Closed')", "passed"),
        ("raise KeyError(\n        'No such order'\n    )", "passed"),
        ("raise type('NoOrder', (KeyError,), {})()", "passed"),
    ],
)
def test_only_an_error_that_the_tool_raises_on_purpose_passes(tmp_path, body, expected):
    app = with_tools(f"import json\ndef order(number: int):\n    {body}\n", "order")
    result = checked(project_of(tmp_path, app))["semantic.exceptions"]
    places = [each["place"] for each in result.get("findings", [])]
    assert (result["status"], places) == (expected, ["app.py:3"] if expected == "warning" else [])


ORDER = "def order(number: int):\n    return 'Shipped'\n"


@pytest.mark.parametrize(
    ("old", "new", "is_accepted"),
    [
        ("order", "parcel", False),
        ("number: int", "number: list", False),
        ("'Shipped'", "misspelt", False),
        ("'Shipped'", "'Sent'", True),
    ],
)
def test_a_test_episode_is_accepted_only_if_its_tool_calls_still_work(tmp_path, old, new, is_accepted):
    app = with_tools(ORDER, "order")
    project = project_of(tmp_path, app)
    call = '{"type": "call_tool", "tool_name": "order", "arguments": {"number": 7}}'
    envctl("play", project, "--action", call, "--keep", "asks")
    episode = project / "tests/episodes/asks.jsonl"
    kept = episode.read_text()
    write_files(project, {"app.py": app.replace(old, new)})
    accepting = envctl("test", project, "--accept")
    assert (accepting.returncode, episode.read_text() == kept) == ((0, False) if is_accepted else (1, True))
    assert ("the tool call of step 1 now fails" in accepting.stderr) != is_accepted


@pytest.mark.parametrize(("tool", "is_refused"), [("order", False), ("parcel", True)])
def test_a_solution_may_meet_a_tools_own_error(tmp_path, tool, is_refused):
    app = with_tools(ORDER.replace("return 'Shipped'", "raise ValueError('Order not found')"), "order")
    stated = f"envstudio:\n  solution: [{{tool_name: {tool}, arguments: {{number: 7}}}}]\n"
    status, details = verdict(checked(project_of(tmp_path, app, stated)), "semantic.oracle_max")
    assert (status, "action 1 is refused" in details) == ("failed", is_refused)


def test_the_terminal_lists_a_failed_checks_warnings_apart(tmp_path):
    tools = "def slip(number: int):\n    return len()\n" + ORDER.replace(
        "return 'Shipped'", "raise ValueError('No')"
    )
    project = project_of(tmp_path, with_tools(tools, "slip", "order"))
    text = envctl("validate", project, "--level", "runtime", "--max-seconds", PATIENCE).stdout
    listed = re.findall(r"(\w+)  runtime.tool_calls\n +Every call of the tool (\w+)", text)
    assert listed == [("WARN", "order"), ("FAIL", "slip")]
