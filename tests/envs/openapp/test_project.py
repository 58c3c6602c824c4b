"""A browser project through envctl: its variables, its runs, and what its files may start."""

import json

import pytest

from support.evaluating import evaluate
from support.programs import envctl, succeeded
from support.projects import new_project, replace_in, write_files

LOOK = """
    task_name: look
    max_steps: 2
    tasks:
      look: {goal: Open the map., want: {open: /maps}}
"""
TO_THE_MAP = 'fixed:{"action_type": "goto", "url": "/maps"}'


@pytest.fixture
def errands(tmp_path):
    return new_project(tmp_path / "mes projets é", "openapp", name="errands")


def test_a_variable_comes_from_the_flag_or_the_process_or_the_manifest(errands):
    def task(*flags, **variables):
        first = succeeded(envctl("play", errands, "--seed", 1, *flags, input="", env=variables))
        return json.loads(first)["observation"]["task_info"]["task_name"]

    # A project does not choose the browser's program, so that one has no effect.
    declared = "variables: {OPENAPP_TASK_NAME: add_todo, ENVSTUDIO_CHROMIUM: /bin/false}\n"
    replace_in(errands / "openenv.yaml", "type: space\n", "type: space\n" + declared)
    assert task() == "add_todo"
    assert task(OPENAPP_TASK_NAME="plan_outing") == "plan_outing"
    assert task("--env", "OPENAPP_TASK_NAME=save_place", OPENAPP_TASK_NAME="plan_outing") == "save_place"


def test_a_run_plays_in_parallel_and_notices_a_change_of_the_tasks(errands):
    write_files(errands, {"openapp.yaml": LOOK})
    run = evaluate(errands, "--policy", TO_THE_MAP, "--episodes", 6, "--parallel", 3)
    assert (run.scores["episodes"], run.scores["mean_return"]) == (6, 1)
    more = ("--resume", run.folder, "--episodes", 7)
    assert (
        "environment has changed"
        in evaluate(*more, code=1, env={"OPENAPP_ALLOWED_ORIGINS": "http://localhost:1"}).said
    )
    replace_in(errands / "openapp.yaml", "open: /maps", "open: /todo")
    assert "environment has changed: openapp.yaml" in evaluate(*more, code=1).said
    assert run.turns(0)[-1]["result"]["observation"]["task_info"]["status"] == "reached"


def test_an_episodes_file_does_not_start_a_project_that_names_addresses(errands):
    kept = errands / "tests/episodes/a win.jsonl"
    replace_in(
        errands / "openapp.yaml", "max_steps: 30", "max_steps: 30\nallowed_origins: http://localhost:1"
    )
    assert "a file alone may not start" in envctl("replay", kept).stderr
    succeeded(envctl("replay", kept, errands))


def test_the_test_episode_outlives_a_change_of_the_usual_task_and_look(errands):
    replace_in(errands / "openapp.yaml", "task_name: reopen_todo", "task_name: plan_outing")
    replace_in(errands / "openapp.yaml", "theme: light", "theme: dark")
    assert succeeded(envctl("test", errands)) == 'passed   "a win"'


def test_a_goal_that_starts_with_a_quoted_word_gets_a_hint(errands):
    replace_in(errands / "openapp.yaml", 'goal: Add "{outing}"', 'goal: "{outing}"')
    assert "single quotes round all of it" in envctl("play", errands, input="").stderr
