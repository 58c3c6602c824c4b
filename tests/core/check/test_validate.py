"""envctl validate as a command: its reports, its fixes, its episodes, and what it does unasked."""

import json
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from openenv.cli._validation import validate_running_environment
from openenv.core.generic_client import GenericEnvClient

from support.programs import (
    BIN,
    PATIENCE,
    envctl,
    free_port,
    listening,
    our_server,
    started,
    succeeded,
    wait_until,
)
from support.projects import new_project, processes_marked, replace_in, snapshot, write_files
from support.shipping import TOKEN, changes, failed_with, on_hub

# Plain FastAPI, which starts at once. It notes each action, and its third "add" of an episode fails.
ADDER = """
import os
from typing import Literal

from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()

class Action(BaseModel):
    kind: Literal["add", "say"]
    command: str = ""

@app.post("/reset")
def reset():
    app.added = app.steps = 0
    return {"observation": {"added": 0}}

@app.post("/step")
def step(action: Action):
    with open(os.environ.get("SEEN", os.devnull), "a") as seen:
        print(action.command, file=seen)
    app.steps += 1
    app.added += action.kind == "add"
    if app.added == 3:
        raise RuntimeError("\\x1b[2J<b>three</b> " + os.environ.get("JUDGE_KEY", ""))
    return {"observation": {"added": app.added}, "reward": -app.added, "done": app.steps == 9}
"""
DOCKERFILE = (
    'FROM python:3.12-slim\nEXPOSE 8000\nCMD ["uvicorn", "app:app", "--host", "0.0.0.0", "--port", "7860"]\n'
)


@pytest.fixture
def adder(tmp_path):
    files = {"openenv.yaml": "name: adder\n", "app.py": ADDER, "Dockerfile": DOCKERFILE}
    return write_files(tmp_path / "mes projets é" / "adder", files)


def report(*arguments, code=0, **options):
    process = envctl("validate", *arguments, "--json", "--max-seconds", PATIENCE, **options)
    assert process.returncode == code, process.stdout + process.stderr
    return json.loads(process.stdout)


def by_id(made):
    return {each["id"]: each for each in made["criteria"]}


@pytest.mark.parametrize("name", ["grid_world", "number_guessing", "echo"])
def test_a_built_in_has_no_failure(name):
    made = report(name)
    assert made["summary"]["failed_criteria"] == []
    assert by_id(made)["semantic.process_determinism"]["passed"]


@pytest.mark.parametrize("template", ["python", "mcp", "cpp", "grid"])
def test_a_template_has_no_failure_and_is_not_changed(template, tmp_path):
    project = new_project(tmp_path, template, "--no-lock")
    if template == "grid":
        replace_in(
            project / "client.py", "    message: str\n", "    message: str  # Now it is the author's.\n"
        )
    before = snapshot(project)
    made = report(project, "--max-steps", 300)
    unlocked = ["static.dependency_pinning"] if template in ("python", "mcp") else []
    assert (made["summary"]["failed_criteria"], made["summary"]["warned_criteria"]) == ([], unlocked)
    assert ("static.dependency_pinning" in by_id(made)) == bool(unlocked)
    assert by_id(made)["runtime.typed_client"]["passed"]
    assert snapshot(project) == before


def test_the_report_has_openenvs_shape_and_ids(server):
    url = server("grid_world", reference=True)
    ours, theirs = report("--url", url.removeprefix("http://")), validate_running_environment(url)
    for key in ("target", "validation_type", "standard_version", "standard_profile", "mode", "passed"):
        assert ours[key] == theirs[key]
    assert set(theirs["summary"]) <= set(ours["summary"])
    for criterion in theirs["criteria"]:
        same = by_id(ours)[criterion["id"]]
        assert (same["passed"], same["required"]) == (criterion["passed"], criterion["required"])


def test_a_url_gets_the_semantic_level_only_when_asked():
    with our_server("grid_world") as url:
        unasked, asked = by_id(report(url)), by_id(report(url, "--level", "semantic"))
    assert (unasked["runtime.step"]["status"], unasked["semantic.exceptions"]["status"]) == (
        "passed",
        "skipped",
    )
    assert not unasked["semantic.exceptions"]["passed"]
    assert "asked for" in unasked["semantic.exceptions"]["details"]
    assert asked["semantic.exceptions"]["passed"]
    assert asked["semantic.memory_growth"]["status"] == "skipped"


def test_a_server_that_is_not_there_fails_once():
    made = report("http://127.0.0.1:9", code=1)
    assert made["summary"]["failed_criteria"] == ["runtime.startup"]
    assert made["summary"]["passed_count"] == 0


def test_nothing_that_needs_play_passes_once_the_server_has_gone(adder):
    replace_in(adder / "app.py", "app.added == 3:", "next(STEPS) == 100 and os._exit(1):")
    replace_in(adder / "app.py", "app = FastAPI()", "app, STEPS = FastAPI(), iter(range(999))")
    port = free_port()
    with listening(port, sys.executable, "-m", "uvicorn", "app:app", "--port", port, cwd=adder) as url:
        made = by_id(report(url, "--level", "semantic", code=1))
    assert made["semantic.exceptions"]["status"] == "failed"
    for name in ("runtime.episode_determinism", "runtime.episode_isolation", "semantic.reward_loop"):
        assert (made[name]["status"], made[name]["details"]) == ("skipped", "No session could be opened.")


def test_a_full_server_is_a_failure():
    with (
        our_server("grid_world", "--max-sessions", 1) as url,
        GenericEnvClient(base_url=url).sync() as holder,
    ):
        holder.reset()
        assert report(url, code=1)["summary"]["failed_criteria"] == ["runtime.websocket"]


@pytest.mark.parametrize(
    ("code", "status"),
    [("str(random.randrange(10**8, 10**9))", "warning"), ("random.randbytes(4).hex()", "passed")],
)
def test_a_long_number_in_a_text_is_not_taken_for_an_id_in_silence(code, status, adder):
    replace_in(adder / "app.py", "app.added == 3", "False")
    replace_in(adder / "app.py", "import os", "import os, random")
    replace_in(adder / "app.py", '{"added": 0}', f'{{"ask": "What is " + {code}}}')
    assert by_id(report(adder, "--max-steps", 200))["runtime.seed_control"]["status"] == status


def test_a_misspelt_secret_does_not_pass(project):
    replace_in(project / "openenv.yaml", "  kind: grid", "  kind: grid\n  secret: [mesage]")
    assert report(project)["summary"]["warned_criteria"] == ["semantic.no_solution_leakage"]


def test_the_static_level_runs_none_of_the_code(adder, tmp_path):
    mark = tmp_path / "ran"
    planted = f"app = open({str(mark)!r}, 'w')\n"
    write_files(
        adder, dict.fromkeys(["app.py", "sitecustomize.py", "ast.py", "json.py", "client.py"], planted)
    )
    made = envctl("validate", "--level", "static", "--json", cwd=adder, env={"PYTHONPATH": str(adder)})
    assert by_id(json.loads(made.stdout))["static.python_syntax"]["passed"]
    assert by_id(report(adder, "--skip", "runtime.startup"))["runtime.step"]["status"] == "skipped"
    assert not mark.exists()


def test_no_step_is_taken_unasked_where_replay_is_off(adder, tmp_path):
    write_files(adder, {"openenv.yaml": "name: adder\nenvstudio:\n  replay: false\n"})
    seen = tmp_path / "seen"
    assert by_id(report(adder, "-e", f"SEEN={seen}"))["runtime.step"]["status"] == "skipped"
    assert not seen.exists()
    report(adder, "-e", f"SEEN={seen}", "--level", "semantic", code=1)
    words = {line.split(" ")[0] for line in seen.read_text().splitlines()}
    assert words == {"", "0", "42", "envstudio_check", "envstudio_check_Zürich_東京"}


def test_a_run_repeats_with_its_seed(adder, tmp_path):
    def actions(seed, name):
        report(adder, "--seed", seed, "--max-steps", 60, "-e", f"SEEN={tmp_path / name}", code=1)
        return (tmp_path / name).read_text()

    assert actions(1, "first") == actions(1, "again") != actions(2, "other")


def test_a_findings_episode_fails_until_the_fault_is_mended(adder, tmp_path):
    text = envctl(
        "validate", adder, "--episodes", tmp_path / "found", "--secret", "JUDGE_KEY", env={"JUDGE_KEY": TOKEN}
    )
    assert text.returncode == 1
    assert "FAIL  semantic.exceptions\n      Step 3 fails. RuntimeError:" in text.stdout
    assert "At: app.py:26" in text.stdout
    episode = tmp_path / "found" / "semantic.exceptions-1.jsonl"
    assert "\x1b" not in text.stdout
    assert TOKEN not in text.stdout + text.stderr + episode.read_text()
    failed_with(envctl("replay", episode, adder, env={"JUDGE_KEY": TOKEN}), "Step 3 still has its fault")
    replace_in(adder / "app.py", "app.added == 3", "False")
    succeeded(envctl("replay", episode, adder, env={"JUDGE_KEY": TOKEN}))


def test_a_wrong_value_fails_as_a_test_until_it_changes(project, tmp_path):
    replace_in(project / "level.yaml", "bump: -0.1", "bump: -7")
    report(project, "--episodes", tmp_path, code=1)
    (tmp_path / "runtime.reward_well_formed-1.jsonl").rename(project / "tests/episodes/bump.jsonl")
    assert "outside the declared range" in envctl("test", project, "--accept").stderr
    replace_in(project / "level.yaml", "bump: -7", "bump: -0.2")
    succeeded(envctl("test", project))


def test_junit_and_strict(adder, tmp_path):
    report(adder, "--junit", tmp_path / "all.xml", "--output", tmp_path / "all.json", code=1)
    suite = ElementTree.parse(tmp_path / "all.xml").getroot()[0]
    assert [case.get("name") for case in suite if case.find("failure") is not None] == ["semantic.exceptions"]
    assert "<b>three</b>" in suite.find("testcase/failure").get("message")
    assert int(suite.get("skipped")) == len(suite.findall("testcase/skipped")) > 0
    assert json.loads((tmp_path / "all.json").read_text())["passed"] is False

    lenient, strict = (
        report(adder, "--level", "static"),
        report(adder, "--level", "static", "--strict", code=1),
    )
    assert lenient["summary"]["failed_criteria"] == []
    assert strict["summary"]["failed_criteria"] == lenient["summary"]["warned_criteria"] != []


@pytest.mark.parametrize("ahead", [0, 1])
def test_a_python_that_is_older_than_the_project_asks_for_is_a_warning(adder, ahead):
    wanted = f"3.{sys.version_info.minor + ahead}"
    write_files(adder, {"pyproject.toml": f'[project]\nname = "adder"\nrequires-python = ">={wanted}"\n'})
    made = report(adder, "--level", "static")
    assert ("static.pyproject" in made["summary"]["warned_criteria"]) == bool(ahead)
    assert (f"asks for Python {wanted}" in json.dumps(made)) == bool(ahead)
    uninstalled = report(adder, "--level", "static", env={"ENVSTUDIO_PYTHON": ""})
    assert "static.pyproject" not in uninstalled["summary"]["warned_criteria"]


def test_fixes_show_what_they_change_and_keep_a_files_form(adder):
    readme = "\ufeff---\r\n# Mine\r\nsdk: docker\r\napp_port: 8000\r\ncolorTo: teal\r\n---\r\nText\r\n"
    pyproject = (
        '[project]\nname = "adder"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["six"]\n'
    )
    files = {"README.md": readme, "openenv.yaml": "name: adder\nport: 80 # mine\n", "a [b].env": "K=1"}
    write_files(adder, files | {"pyproject.toml": pyproject, ".gitignore": "build"})
    with_uv = {"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"}
    fixed = envctl("validate", adder, "--level", "static", "--fix", "--strict", env=with_uv)
    succeeded(fixed)
    assert "- app_port: 8000\n" in fixed.stderr
    assert "Add six" in fixed.stderr
    now = (adder / "README.md").read_bytes().decode()
    assert now.startswith("\ufeff---\r\n# Mine\r\nsdk: docker\r\napp_port: 7860\r\ncolorTo: blue\r\n")
    assert now.endswith("---\r\nText\r\n")
    assert (adder / "openenv.yaml").read_text() == "name: adder\nport: 7860 # mine\n"
    assert (adder / ".gitignore").read_text() == "build\n/a \\[b].env\n"
    assert "EXPOSE 7860\n" in (adder / "Dockerfile").read_text()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--skip", "episode_ends"], 2, "Did you mean semantic.episode_ends?"),
        (["--level", "deep"], 2, "static"),
        (["echo", "--level", "static"], 2, "needs the files"),
        (["echo", "--url", "127.0.0.1:9"], 2, "another target"),
        (["echo", "--reset", "[]"], 2, "JSON object"),
        (["nowhere"], 1, "is not a built-in"),
        (["echo", "--junit", "/proc/none/report.xml"], 1, "/proc/none"),
    ],
)
def test_bad_input_is_named(arguments, code, words, adder):
    process = envctl("validate", *arguments, cwd=adder)
    assert (process.returncode, words in process.stderr) == (code, True), process.stderr


def test_a_mistake_under_checks_in_the_manifest_is_a_finding(adder):
    write_files(adder, {"openenv.yaml": "name: adder\nenvstudio:\n  checks:\n    skip: [static.port]\n"})
    [finding] = by_id(report(adder, "--level", "static", code=1))["static.manifest"]["findings"]
    assert (finding["place"], finding["fix"]) == ("openenv.yaml:4", "Did you mean static.ports?")


def test_a_crash_of_a_plugin_has_its_line(tmp_path):
    project = new_project(tmp_path, "cpp")
    (project / "client.py").unlink()
    source = project / "src/environment.cpp"
    lines = source.read_text().splitlines()
    at = next(number for number, line in enumerate(lines) if " step(" in line) + 2
    lines.insert(at, "if (m_table.turnsLeft == 4) return std::vector<envstudio::Step<Observation>>()[0];")
    source.write_text("\n".join(lines))
    [finding] = by_id(report(project, "--max-steps", 50, code=1))["semantic.exceptions"]["findings"]
    assert "crashed" in finding["cause"]
    assert finding["place"].startswith(f"src/environment.cpp:{at + 1}")


def test_an_interrupt_leaves_no_process(adder, tmp_path):
    seen = tmp_path / "seen"
    replace_in(adder / "app.py", "    app.steps += 1", "    __import__('threading').Event().wait()")
    command = [BIN / "envctl", "validate", adder, "--timeout", 0, "-e", f"SEEN={seen}"]
    with started(*command, env={"MARK": str(tmp_path)}, stderr=subprocess.DEVNULL) as process:
        wait_until(seen.exists, "a step")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    assert processes_marked(f"MARK={tmp_path}") == set()


def test_ship_stops_on_a_failure_unless_told_otherwise(hub, adder, tmp_path):
    def push(*flags):
        return on_hub(hub, "push", adder, "--no-wait", *flags, env={"PATH": str(tmp_path)})

    failed_with(push(), "1 check failed. Step 3 fails.", "--allow-failures")
    assert changes(hub) == []
    allowed = push("--allow-failures")
    succeeded(allowed)
    assert "FAIL semantic.exceptions" in allowed.stderr
    unchecked = push("--no-verify")
    succeeded(unchecked)
    assert "Check the environment: skipped" in unchecked.stderr
