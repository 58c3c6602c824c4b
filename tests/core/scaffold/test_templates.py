"""Each template as the project that it becomes. Their images are in tests/e2e."""

import contextlib
import json
import os
import re
import shutil
import sys
from pathlib import Path

import httpx
import pytest
import yaml
from openenv.cli.__main__ import app as openenv_cli
from openenv.cli._cli_utils import validate_env_structure
from openenv.core.generic_client import GenericEnvClient
from typer.testing import CliRunner

from support.programs import (
    BIN,
    PATIENCE,
    ROOT,
    answers,
    envctl,
    free_port,
    replies,
    run,
    started,
    succeeded,
    wait_until,
)
from support.projects import new_project, replace_in, serving, snapshot

TOOLS = Path(sys.executable).parent
FIELDS = r"""
action:
  move:
    choices: [left, "straight on", "2", "é\"", Left]
    description: "Say \"where\" \\ | template_name %1 ''' */"
  power: {type: number, minimum: 0.5, maximum: 2}
  switch: {type: boolean}
  path: {type: integers, minimum: 2}
observation:
  cells: {type: board}
  score: {type: integer, maximum: -3, description: "# insert: about"}
  note: {type: text, minimum: 1, maximum: 40}
  weights: {type: numbers}
  words: {type: texts, minimum: 1}
"""
VARIANTS = [
    "tasks",
    "python",
    "mcp",
    "cpp",
    "grid",
    "openapp",
    "python with fields",
    pytest.param("mcp with fields", marks=pytest.mark.full),
    pytest.param("cpp with fields", marks=pytest.mark.full),
]

# The file, a piece of it, and what makes the test episode's last reward 0.5.
EDITS = {
    "python": ("server/my_game_env_environment.py", "reward=1.0", "reward=0.5"),
    "mcp": ("server/my_game_env_environment.py", "1.0 if solves", "0.5 if solves"),
    "cpp": ("src/environment.cpp", "m_table, 1.0", "m_table, 0.5"),
    "grid": ("level.yaml", "goal: 1.0", "goal: 0.5"),
}


@pytest.fixture(scope="module", params=VARIANTS)
def made(request, tmp_path_factory):
    parent = tmp_path_factory.mktemp("made") / "mes projets é"
    fields = parent.with_name("fields.yaml")
    fields.write_text(FIELDS)
    flags = ["--fields", fields] if "fields" in request.param else []
    return new_project(parent, request.param.split()[0], "--no-lock", *flags)


def as_installed(project):
    return {"PYTHONPATH": str(project.parent), "PYTHONDONTWRITEBYTECODE": "1"}


def test_its_tests_its_readme_and_its_test_episode_pass(made):
    before = snapshot(made)
    example = re.search(r"```python\n(.*?)```", (made / "README.md").read_text(), re.DOTALL)[1]
    example_test = made.parent / "test_example.py"
    example_test.write_text(
        f"def test_it(url):\n    exec({example!r}.replace('http://127.0.0.1:8000', url), {{}})\n"
    )
    shutil.copy(example_test, made / "tests")
    tested = run(
        sys.executable,
        "-m",
        "pytest",
        "-p",
        "no:cacheprovider",
        cwd=made,
        env={**as_installed(made), "PATH": f"{BIN}:{os.environ['PATH']}"},
    )
    (made / "tests" / example_test.name).unlink()
    assert int(re.search(r"(\d+) passed", succeeded(tested))[1]) >= 3
    assert succeeded(envctl("test", made)).startswith("passed")
    assert snapshot(made) == before


@pytest.mark.full
def test_its_workflow_passes_actionlint(made):
    succeeded(run("actionlint", made / ".github/workflows/ship.yml"))


def test_its_code_passes_the_linters(made, tmp_path_factory):
    assert not [
        path
        for path in made.rglob("*")
        if path.is_file() and re.search(r"^\s*\S+ insert: [a-z-]+( -->)?$", path.read_text(), re.M)
    ]
    # Not the order of imports, which depends on the name that was chosen.
    succeeded(run(TOOLS / "ruff", "check", "--isolated", "--no-cache", "--select", "B,E4,E7,E9,F,UP", made))
    code = ["-p", made.name] if (made / "__init__.py").exists() else [made / "client.py"]
    cache = tmp_path_factory.getbasetemp() / "mypy"
    checks = ["--config-file", ROOT / "pyproject.toml", "--cache-dir", cache, "--exclude", "/tests/"]
    succeeded(run(TOOLS / "mypy", *checks, *code, cwd=made.parent, timeout=600))


def test_openenv_accepts_it(made):
    validated = CliRunner().invoke(openenv_cli, ["validate", str(made), "--level", "static"])
    assert (validated.exit_code, "Verdict: PASS" in validated.output) == (0, True), validated.output
    if (made / "pyproject.toml").exists():
        assert not [warning for warning in validate_env_structure(made) if "outputs" not in warning]


@pytest.mark.parametrize("template", ["python", "cpp"])
def test_the_table_of_fields_becomes_the_schema(template, tmp_path):
    (tmp_path / "fields.yaml").write_text(FIELDS)
    with serving(
        new_project(tmp_path, template, "--no-lock", "--fields", tmp_path / "fields.yaml")
    ) as server:
        schemas = httpx.get(server.url + "/schema").json()
    for part, fields in yaml.safe_load(FIELDS).items():
        published = schemas[part]["properties"]
        assert [name for name in published if name in fields] == list(fields)
        assert {name: published[name].get("description") for name in fields} == {
            name: field.get("description") for name, field in fields.items()
        }
    action, seen = schemas["action"]["properties"], schemas["observation"]["properties"]
    assert action["move"]["enum"] == ["left", "straight on", "2", 'é"', "Left"]
    assert (action["power"]["minimum"], action["power"]["maximum"], action["path"]["minItems"]) == (0.5, 2, 2)
    assert (seen["score"]["maximum"], seen["note"]["maxLength"], seen["cells"]["items"]["items"]["type"]) == (
        -3,
        40,
        "integer",
    )


@pytest.mark.parametrize("template", ["python", pytest.param("mcp", marks=pytest.mark.full), "cpp", "grid"])
def test_a_save_reaches_the_real_client_and_the_test_episode_notices(template, tmp_path):
    project = new_project(tmp_path / "mes projets é", template, "--no-lock")
    kept = project / "tests/episodes/a win.jsonl"
    turns = [line for line in map(json.loads, kept.read_text().splitlines()) if "result" in line]

    def last_reward(url):
        with GenericEnvClient(base_url=url).sync() as env:
            env.reset(**turns[0]["reset"])
            return [env.step(turn["action"]) for turn in turns[1:]][-1].reward

    with serving(project, "--reload") as server:
        url = server.url
        assert last_reward(url) == 1.0
        file, old, new = EDITS[template]
        replace_in(project / file, old, new)
        assert server.wait_until_ready() == url
        assert last_reward(url) == 0.5

    failed = envctl("test", project)
    assert failed.returncode == 1
    assert f"“a win” now differs at step {len(turns) - 1}: reward 1.0 → 0.5" in failed.stderr
    accepted = envctl("test", project, "--accept")
    assert succeeded(accepted) == 'accepted "a win"'
    assert "Its return was" in accepted.stderr
    assert succeeded(envctl("replay", kept, project))
    assert str(tmp_path) not in kept.read_text()


@pytest.mark.full
def test_the_python_template_is_locked_and_runs_with_uv_alone(tmp_path):
    with_uv = {"PATH": f"{TOOLS}:{os.environ['PATH']}", "LARGEST_PILE": "400"}
    project = Path(succeeded(envctl("init", "Nim_env", "-o", tmp_path / "mes projets é", env=with_uv)))
    assert 'name = "openenv-nim-env"' in (project / "uv.lock").read_text()
    assert "class NimAction(" in (project / "models.py").read_text()
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with contextlib.ExitStack() as running:
        uv = running.enter_context(started("uv", "run", "server", "--port", port, cwd=project, env=with_uv))
        # Killed, uv would leave the server behind.
        running.callback(uv.wait, PATIENCE)
        running.callback(uv.terminate)
        wait_until(lambda: uv.poll() is not None or answers(url + "/health"), "the server")
        assert json.loads(succeeded(run(TOOLS / "openenv", "validate", "--url", url, "--json")))["passed"]
        assert {"stones", "winner"} <= httpx.get(url + "/schema").json()["state"]["properties"].keys()
        assert replies(envctl("play", url, input=""))[0]["observation"]["stones"] > 200


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["class"], "Try class_env"),
        (["2048"], "Try env_2048"),
        (["café"], "Try cafe"),
        (["a/b"], "Try b"),
        (["random"], "Try random_env"),
        (["taken"], "Try taken_2"),
        (["a", "--template", "rust"], "python, mcp, gymnasium, cpp, grid"),
        (["a", "--fields", "action: {from: {}}\nobservation: {a: {}}"], "Action field from"),
        (["a", "--fields", "action: {a: {}}\nobservation: {reward: {}}"], "there already"),
        (
            ["a", "--fields", "action: {a: {type: integer, minimum: 2, maximum: 1}}\nobservation: {a: {}}"],
            "above its maximum",
        ),
        (["a", "--fields", "action: {a: {}}"], "observation needs a field"),
        (["a", "--template", "grid", "--fields", "action: {a: {}}"], "fields are fixed"),
    ],
)
def test_a_refused_project_writes_nothing(tmp_path, arguments, words):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken/.keep").touch()
    if "--fields" in arguments:
        (tmp_path / "fields.yaml").write_text(arguments[-1])
        arguments = [*arguments[:-1], "fields.yaml"]
    before = snapshot(tmp_path)
    refused = envctl("init", *arguments, cwd=tmp_path)
    assert (refused.returncode, snapshot(tmp_path)) == (2, before)
    assert words in refused.stderr
