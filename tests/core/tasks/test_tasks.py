"""Finding tasks, and the reset arguments that select them."""

import json
import textwrap

import pytest

from support.evaluating import evaluate, json_lines
from support.programs import PATIENCE, QUIZ, envctl, replies, succeeded
from support.projects import framework_app, new_project, project_of, write_files

APP = """
import itertools, random
from typing import Literal
from fastapi import FastAPI
from pydantic import BaseModel

app = FastAPI()
GOALS = {"easy": "Sort 2", "medium": "Sort 20", "hard": "Sort 200"}
TEXTS = list(GOALS.values())

def shown(goal, **more):
    return {"observation": {"goal": goal, **more}}
"""
STEP = """
@app.post("/step")
def step(action: dict):
    return {"observation": {}, "reward": 1, "done": True}
"""
NAMES = "tasks: [easy, medium, hard]\n"


def plain_project(folder, manifest, code, step=STEP):
    write_files(
        folder, {"openenv.yaml": "name: sorting\n" + manifest, "app.py": APP + textwrap.dedent(code) + step}
    )
    return folder


def resetting(field, goal):
    return f"""
    class Reset(BaseModel):
        {field}

    @app.post("/reset")
    def reset(body: Reset):
        return shown({goal})
    """


def listed(*arguments):
    return replies(envctl("tasks", *arguments, "--json"))


WAYS = {
    "ids in the manifest": (
        NAMES,
        resetting("task_id: str = 'easy'", "GOALS[body.task_id]"),
        {"task_id": "hard"},
    ),
    "a field of the tasks": (
        "tasks:\n"
        + "".join(f"  - {{id: t_{name}, difficulty: {name}}}\n" for name in ("easy", "medium", "hard")),
        resetting("difficulty: str = 'easy'", "GOALS.get(body.difficulty)"),
        {"difficulty": "hard"},
    ),
    "numbers from 1": (
        NAMES,
        resetting("task: int = 1", "TEXTS[body.task - 1]"),
        {"task": 3},
    ),
    "an enum": (
        "",
        resetting("level: Literal['easy', 'medium', 'hard']", "GOALS[body.level]"),
        {"level": "hard"},
    ),
    "a route, with a random observation": (
        "",
        resetting("task: str = 'easy'", "GOALS[body.task], noise=random.random()")
        + """
    @app.get("/tasks")
    def tasks():
        return {"tasks": {name: {"description": goal} for name, goal in GOALS.items()}}
    """,
        {"task": "hard"},
    ),
    "two arguments together": (
        "tasks: [{id: a, city: x, difficulty: easy}, {id: b, city: y, difficulty: easy},"
        " {id: c, city: y, difficulty: hard}]\n",
        resetting(
            "city: str = 'x'; difficulty: str = 'easy'",
            "TEXTS[(body.city == 'y') + (body.difficulty == 'hard')]",
        ),
        {"difficulty": "hard", "city": "y"},
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_the_argument_that_selects_a_task_is_found(way, tmp_path):
    manifest, code, last = WAYS[way]
    tasks = listed(plain_project(tmp_path, manifest, code))
    assert [task.keys() for task in tasks] == [{"split", "id", "reset", "task"}] * 3
    assert tasks[-1]["reset"] == last
    played = replies(envctl("play", tmp_path, "--task", tasks[-1]["id"], input=""))
    assert played[0]["observation"]["goal"] == "Sort 200"


@pytest.mark.parametrize(
    "goal",
    ["TEXTS[0]", "next(turns)", "random.choice(TEXTS[:2])", "[random.random() < 0.5 for _ in range(200)]"],
)
def test_an_argument_that_is_ignored_selects_nothing(goal, tmp_path):
    code = "\n    turns = itertools.cycle(TEXTS[:2])" + resetting("task_id: str = 'easy'", goal)
    # Seeded, since chance may fool any number of resets.
    plain_project(tmp_path, NAMES, "\n    random.seed(0)" + code)
    refused = envctl("tasks", tmp_path, "--json")
    assert (refused.returncode, "no reset argument was found" in refused.stderr) == (1, True)
    assert [json.loads(line)["reset"] for line in refused.stdout.splitlines()] == [None] * 3


@pytest.mark.parametrize("route", ["/tasks", "/list_environments"])
def test_a_route_that_raises_is_not_taken_for_no_tasks(route, tmp_path):
    broken = f"""
    @app.get("{route}")
    def listing():
        raise KeyError("tasks")
    """
    plain_project(tmp_path, "", resetting("seed: int = 0", "TEXTS[0]") + broken)
    refused = envctl("tasks", tmp_path)
    assert (refused.returncode, f"The tasks cannot be read from {route}" in refused.stderr) == (1, True)


def test_a_task_that_falls_back_on_the_first_is_named(tmp_path):
    code = resetting("task_id: str = 'easy'", "GOALS.get(body.task_id, TEXTS[0])")
    plain_project(tmp_path, "tasks: [easy, medium, expert]\n", code)
    run = evaluate(tmp_path, "--policy", "fixed:{}", "--split", "default")
    assert "The task expert starts just as easy does" in run.said


def test_each_step_goes_to_the_environment_of_its_task(tmp_path):
    code = """
    @app.post("/reset")
    def reset(task_id: str = "easy"):
        return shown(GOALS[task_id])

    @app.post("/step")
    def step(action: dict, task_id: str = "easy"):
        return {"observation": {}, "reward": len(task_id), "done": True}
    """
    run = evaluate(plain_project(tmp_path, NAMES, code, step=""), "--policy", "fixed:{}", "--task", "medium")
    assert run.column("return") == [6]


def test_a_task_in_the_steps_body_is_filled_in(tmp_path):
    step = """
class Step(BaseModel):
    task_id: str = "easy"
    level: str = ""

@app.post("/step")
def step(body: Step):
    return {"observation": {}, "reward": len(body.task_id + body.level), "done": True}
"""
    project = plain_project(tmp_path, NAMES, resetting("task_id: str = 'easy'", "GOALS[body.task_id]"), step)
    run = evaluate(project, "--policy", "fixed:{}", "--task", "medium", "--reset", '{"level": "high"}')
    assert (run.column("return"), "may be graded as" in run.said) == ([6], False)


def test_an_untyped_step_gets_the_task_by_which_the_state_is_read(tmp_path):
    step = """
@app.post("/step")
def step(body: dict):
    return {"observation": {}, "reward": len(body.get("task_id", "easy")), "done": True}

@app.get("/state")
def state(task_id: str = "easy"):
    return {}
"""
    project = plain_project(tmp_path, NAMES, resetting("task_id: str = 'easy'", "GOALS[body.task_id]"), step)
    assert evaluate(project, "--policy", "fixed:{}", "--task", "medium").column("return") == [6]


def test_tasks_are_found_in_the_source_without_their_answers(tmp_path):
    table = "TASKS = {name: {'description': name * 2, 'answer': 'GOLD'} for name in 'ab'}\n"
    app = framework_app("task_name: str = 'a'", reset="seen['text'] = task", arguments="task='a'")
    process = envctl("tasks", project_of(tmp_path, table + app), "--json")
    assert replies(process)[1] == {
        "split": "default",
        "id": "b",
        "reset": {"task": "b"},
        "task": {"id": "b", "description": "bb"},
    }
    assert "A step that leaves it out may be graded as the task a." in process.stderr


def test_a_flask_app_has_tasks_too(tmp_path):
    app = """
from flask import Flask, request
app = Flask(__name__)
app.post("/reset", endpoint="reset")(lambda: {"observation": {"goal": request.json.get("task")}})
app.post("/step", endpoint="step")(lambda: {"observation": {}, "reward": 1, "done": True})
"""
    assert listed(project_of(tmp_path, app, NAMES))[2]["reset"] == {"task": "hard"}


def test_without_tasks_there_are_seeds():
    assert "only by seed" in envctl("tasks", "number_guessing").stderr
    run = evaluate("number_guessing", "--policy", "random", "--task", 7, "--task", 3, "--rollouts", 2)
    assert run.column("seed") == [7, 7, 3, 3]
    assert run.turns(3)[0]["reset"] == {"seed": 3}
    assert (
        "Leave out --split" in evaluate("number_guessing", "--policy", "random", "--split", "a", code=1).said
    )


@pytest.mark.parametrize("is_served", [False, True])
def test_a_plugin_declares_tasks(server, is_served):
    target = server("quiz") if is_served else QUIZ
    assert listed(target)[-1] == {
        "split": "dev",
        "id": "d",
        "reset": {"split": "dev", "index": 0},
        "task": {"id": "d", "question": "é"},
    }
    run = evaluate(target, "--policy", 'fixed:{"answer": 4}', "--split", "train", "--rollouts", 2)
    assert run.column("return") == [0, 0, 1, 1, 1, 1]


def test_the_task_wins_over_a_reset_argument_and_says_so():
    run = evaluate(QUIZ, "--policy", 'fixed:{"answer": 4}', "--task", "b", "--reset", '{"index": 0}')
    assert (run.column("return"), "The reset argument index selects the task" in run.said) == ([1], True)


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("quiz"), "tasks", "--no-lock")


def test_the_task_api_gives_every_split_and_no_answer(quiz):
    rows = json_lines(quiz / "tasks.jsonl")
    tasks = listed(quiz)
    assert [(task["split"], task["id"]) for task in tasks] == [(row["split"], row["id"]) for row in rows]
    assert tasks[-1]["reset"] == {"split": "test", "index": 5}
    assert tasks[-1]["task"] == {name: rows[-1][name] for name in ("id", "difficulty", "question")}


def test_a_list_may_begin_with_a_repeated_question(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    rows = [{"question": text, "answer": "1", "line": line} for line, text in enumerate("aaab")]
    (project / "tasks.jsonl").write_text("\n".join(map(json.dumps, rows)))
    process = envctl("tasks", project, "--json")
    assert ([task["reset"]["index"] for task in replies(process)], "warning" in process.stderr) == (
        [0, 1, 2, 3],
        False,
    )


def test_a_name_that_is_not_known_is_an_error(quiz):
    for flags, words in [(["trian"], "Did you mean"), (["train", "--task", "t19"], 'There is no task "t19"')]:
        refused = envctl("tasks", quiz, "--split", *flags)
        assert (refused.returncode != 0, words in refused.stderr) == (True, True)


def test_check_spreads_over_the_tasks(quiz):
    limits = ("--max-steps", 100, "--max-seconds", PATIENCE)
    checked = envctl("validate", quiz, "--split", "test", *limits, "--skip", "runtime.typed_client")
    assert "Sampled episodes reached 6 of the 6 tasks." in succeeded(checked) + checked.stderr


def test_rollouts_carry_their_task(quiz, tmp_path):
    policy = 'fixed:{"type": "call_tool", "tool_name": "submit", "arguments": {"answer": "12"}}'
    collecting = ["collect", quiz, "--policy", policy, "--split", "test", "-o", tmp_path]
    succeeded(envctl(*collecting, "-n", 2))
    assert "Collected 4, skipped 2" in succeeded(envctl(*collecting))
    rollouts = {each["task"]["id"]: each["reward"] for each in json_lines(tmp_path / "results.jsonl")}
    assert rollouts == {"t19": 0.1, "t20": 0.1, "t21": 0.1, "t22": 0.1, "t23": 1, "t24": 0.1}
