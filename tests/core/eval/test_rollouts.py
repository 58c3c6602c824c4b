"""Runs of several rollouts a task, against NumPy and SciPy, and their regrades."""

import csv
import json
import math
import shutil

import numpy as np
import pytest
from scipy import stats

from standins.models import Call
from support.evaluating import evaluate, json_lines, program
from support.programs import envctl, succeeded
from support.projects import new_project, replace_in

K = 4
# The right answers among the first rollouts of each training task, which the policy knows by its seed.
SOLVED = np.array([4, 0, 1, 2, 3, 4, 4, 0, 0, 1, 4, 2, 0, 0, 3, 1, 0, 0])


def scripted(folder, quiz, solved):
    answers = [row["answer"] for row in json_lines(quiz / "tasks.jsonl")]
    return program(
        folder,
        f"""
        right = turn["rollout"] < {list(map(int, solved))}[turn["seed"]]
        call = ["submit", {{"answer": {answers}[turn["seed"]] if right else "-1"}}]
        if turn["step"] == 0:
            call = ["calculate", {{"expression": "1 + 1"}}]
        answer({{"type": "call_tool", "tool_name": call[0], "arguments": call[1]}})
        """,
    )


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    return new_project(tmp_path_factory.mktemp("quiz"), "tasks", "--no-lock")


@pytest.fixture(scope="module")
def run(quiz, tmp_path_factory):
    policy = scripted(tmp_path_factory.mktemp("policy"), quiz, SOLVED)
    return evaluate(quiz, "--policy", policy, "--split", "train", "--rollouts", K, "--parallel", 3)


def t_interval(values):
    return stats.t.interval(0.95, len(values) - 1, np.mean(values), stats.sem(values))


def test_the_task_is_the_unit_of_every_statistic(run):
    scores = run.scores
    means = 0.1 + 0.9 * SOLVED / K
    assert (scores["tasks"], scores["episodes"], scores["unscored"]) == (18, 72, 0)
    assert (scores["mean_return"], scores["pass_at_1"]) == pytest.approx((means.mean(), SOLVED.mean() / K))
    assert (scores["ci95_low"], scores["ci95_high"]) == pytest.approx(t_interval(means))
    assert (scores["success_ci95_low"], scores["success_ci95_high"]) == pytest.approx(t_interval(SOLVED / K))
    assert scores["pass_at_k"] == pytest.approx(np.mean(SOLVED > 0))
    assert (scores["pass_at_k_ci95_low"], scores["pass_at_k_ci95_high"]) == pytest.approx(
        stats.binomtest(int(np.sum(SOLVED > 0)), 18).proportion_ci(method="wilson")
    )
    assert scores["signal_share"] == pytest.approx(np.mean((SOLVED > 0) & (SOLVED < K)))

    shown = succeeded(envctl("runs", "show", run.folder, "--by", "difficulty")).splitlines()
    pass_at_2 = np.mean([1 - math.comb(K - solved, 2) / math.comb(K, 2) for solved in SOLVED])
    rows = {line.split()[0]: line.split()[1:] for line in shown}
    assert rows["pass@2"][0] == f"{pass_at_2:.0%}"
    assert rows["medium"][:3] == ["6", f"{means[6:12].mean():.3f}", f"{SOLVED[6:12].mean() / K:.0%}"]


def test_the_parts_of_the_reward_are_stored_and_are_columns(run, tmp_path):
    assert run.column("parts")[3:5] == [{"correctness": 1, "format": 1}, {"correctness": 0, "format": 1}]
    reset, calculation, submission = run.turns("t02")
    assert (reset["note"], "rubric" in calculation) == ({"task": {"split": "train", "id": "t02"}}, False)
    (root,) = submission["rubric"]
    assert (root["rule"], root["score"]) == ("weighted sum", 0.1)
    assert [(part["name"], part["weight"], part["score"]) for part in root["parts"]] == [
        ("correctness", 0.9, 0),
        ("format", 0.1, 1),
    ]
    succeeded(envctl("runs", "show", run.folder, "--csv", tmp_path / "run.csv"))
    with open(tmp_path / "run.csv", encoding="utf-8-sig") as file:
        row = list(csv.DictReader(file))[9]
    assert [row[name] for name in ("task", "rollout", "part.correctness", "part.format")] == [
        "t03",
        "1",
        "0",
        "1",
    ]


def test_a_skipped_part_has_no_score_though_sessions_share_the_rubric(quiz, tmp_path):
    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    replace_in(
        copy / "server/rubrics.py", "def make_rubric", "import functools\n@functools.cache\ndef make_rubric"
    )
    replace_in(copy / "server/rubrics.py", "import Rubric, WeightedSum", "import Rubric, Sequential")
    replace_in(
        copy / "server/rubrics.py",
        "WeightedSum([Correctness(), Format()], weights=[0.9, 0.1])",
        "Sequential(Correctness(), Format())",
    )
    policy = scripted(tmp_path, quiz, SOLVED)
    gated = evaluate(copy, "--policy", policy, "--split", "train", "-n", 6, "--rollouts", K, "--parallel", 4)
    right, wrong = {"correctness": 1, "format": 1}, {"correctness": 0}
    assert gated.column("parts") == [
        right if each < solved else wrong for solved in SOLVED[:6] for each in range(K)
    ]


def test_a_subset_is_played_again_and_compared_by_task(quiz, run, tmp_path):
    subset = succeeded(envctl("runs", "tasks", run.folder, "--only", "signal"))
    lines = [json.loads(line) for line in subset.splitlines()]
    assert [line["id"] for line in lines] == ["t03", "t04", "t05", "t10", "t12", "t15", "t16"]
    assert (lines[0]["reset"], lines[0]["solved"]) == ({"split": "train", "index": 2, "seed": 2}, 1)

    (tmp_path / "subset.jsonl").write_text(subset.replace("\n", "\r\n"), "utf-8-sig")
    policy = scripted(tmp_path, quiz, K - SOLVED)
    flags = ["--tasks", tmp_path / "subset.jsonl", "--rollouts", K, "--compare", run.folder]
    paired = evaluate(quiz, "--policy", policy, *flags).scores["comparison"]
    changes = 0.9 * (K - 2 * SOLVED[(SOLVED > 0) & (SOLVED < K)]) / K
    assert (paired["pairs"], paired["fixed"], paired["regressed"]) == (
        7,
        ["t03", "t10", "t16"],
        ["t05", "t15"],
    )
    assert (paired["ci95_low"], paired["ci95_high"]) == pytest.approx(t_interval(changes))


def test_a_run_is_resumed_only_on_its_own_tasks(quiz, tmp_path):
    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    first = evaluate(
        copy, "--policy", scripted(tmp_path, quiz, SOLVED), "--split", "train", "-n", 1, "--rollouts", 2
    )
    assert evaluate("--resume", first.folder, "-n", 2).column("task") == ["t01", "t01", "t02", "t02"]
    assert "another split" in evaluate("--resume", first.folder, "--split", "test", code=2).said
    replace_in(first.folder / "tasks.jsonl", "18 jars", "19 jars")
    assert "The task t01 has changed" in evaluate("--resume", first.folder, "-n", 3, code=1).said


def regrade(*arguments):
    return json.loads(succeeded(envctl("regrade", *arguments, "--json")))


def test_a_regrade_changes_only_what_the_grader_changes(quiz, run, tmp_path):
    stored = (run.folder / "episodes.jsonl").read_bytes()
    same = regrade(run.folder)
    assert (same["episodes"], same["changed"], same["diverged"]) == (72, 0, 0)
    assert same["scores"] == run.scores

    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    replace_in(copy / "tasks.jsonl", '"answer": "45"', '"answer": "46"')
    replace_in(copy / "tasks.jsonl", "A ferry", "A bus")
    changed = regrade(run.folder, copy)
    assert (changed["changed"], changed["flipped"], changed["diverged"]) == (K, K, K)
    assert {(each["task"], each["after"], each["part"]) for each in changed["changes"]} == {
        ("t01", 0.1, "correctness 1.000 → 0.000")
    }
    assert (run.folder / "episodes.jsonl").read_bytes() == stored
    assert succeeded(envctl("runs", "compare", run.folder, changed["run"])).startswith("Regraded: ")


@pytest.mark.parametrize(
    ("file", "old", "new", "error"),
    [
        (
            "rubrics.py",
            "action.answer.strip()",
            "int('x')",
            "the tool submit raised ValueError: invalid literal",
        ),
        (
            "rubrics.py",
            "action.answer.strip()",
            "__import__('decimal').Decimal('x')",
            "the tool submit raised InvalidOperation",
        ),
        (
            "my_game_env_environment.py",
            'self._task["answer"]',
            'self._task["answr"]',
            "raised KeyError: 'answr' (server/",
        ),
        ("my_game_env_environment.py", 'right = self._task["answer"]', 'raise KeyError("No.")', None),
    ],
)
def test_only_a_grader_that_an_answer_may_break_fails_the_policy(quiz, tmp_path, file, old, new, error):
    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    replace_in(copy / "server" / file, old, new)
    policy = scripted(tmp_path, quiz, SOLVED)
    broken = evaluate(copy, "--policy", policy, "--task", "t01", "--max-steps", 3, code=1 if error else 0)
    assert broken.column("end") == ["error" if error else "cut_off"]
    assert broken.column("policy_failure") == [True if file == "rubrics.py" else None]
    assert not error or error in broken.column("error")[0]


def test_a_collection_stores_no_secret_that_an_error_quotes(quiz, tmp_path):
    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    replace_in(copy / "openenv.yaml", "  workers: auto", "  workers: auto\n  secret: [answer]")
    source = copy / "server/my_game_env_environment.py"
    replace_in(source, "return self._answer(calculated(expression))", 'raise ValueError(f"Row {self._task}")')
    refusal = 'if index == 2: raise ValueError(_["api_key"])\n        '
    replace_in(source, "tasks = self._tasks_of(split or", refusal + "tasks = self._tasks_of(split or")
    flags = ["--task", "t01", "--reset", '{"api_key": "a-long-and-secret-value"}', "-o", tmp_path / "out"]
    succeeded(envctl("collect", copy, "--policy", scripted(tmp_path, quiz, SOLVED), *flags))
    (rollout,) = json_lines(tmp_path / "out/results.jsonl")
    assert "'answer': ...}" in rollout["tool_trace"][0]["result"]["error"]
    (header,) = (path.read_text() for path in (tmp_path / "out").glob(".envstudio-run-*"))
    assert ("refuses the task t03" in header, "a-long-and-secret-value" in header) == (True, False)


def test_a_regrade_under_a_broken_grader_gives_no_verdict(quiz, run, tmp_path):
    copy = shutil.copytree(quiz, tmp_path / quiz.name)
    replace_in(copy / "server" / "rubrics.py", "action.references", "action.refs")
    broken = envctl("regrade", run.folder, copy)
    assert (broken.returncode, "The environment now fails in" in broken.stdout) == (1, True)
    assert "no longer solved" not in broken.stdout


def test_a_regrade_needs_the_runs_variables(quiz, tmp_path):
    first = evaluate(
        quiz, "--policy", scripted(tmp_path, quiz, SOLVED), "--task", "t01", "-e", "MAX_CALLS=73"
    )
    stored = (first.folder / "run.json").read_text()
    assert json.loads(stored)["variables"]["MAX_CALLS"] != "73"
    assert "MAX_CALLS=73" not in stored
    assert "played with the variable MAX_CALLS" in envctl("regrade", first.folder).stderr
    assert regrade(first.folder, "-e", "MAX_CALLS=73")["diverged"] == 0


def with_tasks(quiz, folder, rows):
    copy = shutil.copytree(quiz, folder / quiz.name, dirs_exist_ok=True)
    (copy / "tasks.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return copy


def test_a_regrade_follows_a_task_that_moved_and_refuses_one_that_is_gone(quiz, run, tmp_path):
    rows = json_lines(quiz / "tasks.jsonl")
    moved = regrade(run.folder, with_tasks(quiz, tmp_path, rows[::-1]))
    assert (moved["changed"], moved["diverged"], moved["scores"]) == (0, 0, run.scores)
    refused = envctl("regrade", run.folder, with_tasks(quiz, tmp_path, rows[1:]))
    assert refused.returncode == 1
    assert "no longer has the run's task t01" in refused.stderr


def test_a_task_without_an_id_is_not_taken_for_the_one_that_has_its_place(quiz, tmp_path):
    rows = json_lines(quiz / "tasks.jsonl")
    for row in rows:
        del row["id"]
    copy = with_tasks(quiz, tmp_path, rows)
    policy = ["--policy", scripted(tmp_path, quiz, SOLVED)]
    subset = tmp_path / "subset.jsonl"
    subset.write_text("\n".join(succeeded(envctl("tasks", copy, "--json")).splitlines()[:3]))
    first = evaluate(copy, *policy, "--tasks", subset)
    assert first.column("task") == ["0", "1", "2"]

    with_tasks(quiz, tmp_path, [rows[1], rows[0] | {"answer": "46"}, *rows[2:]])
    assert "The task 0 is no longer the one" in evaluate(copy, *policy, "--tasks", subset, code=1).said
    later = evaluate(copy, *policy, "--split", "train", "-n", 3, "--compare", first.folder)
    assert later.scores["comparison"]["pairs"] == 1
    regraded = regrade(first.folder)
    assert ([each["task"] for each in regraded["changes"]], regraded["diverged"]) == (["0"], 0)


def test_a_regrade_keeps_the_policys_failures(tmp_path):
    crashing = program(tmp_path, 'answer({"guess": 50}) if turn["seed"] != 1 else sys.exit(3)')
    first = evaluate("number_guessing", "--policy", crashing, "-n", 3, "--max-steps", 2)
    (tmp_path / "my policy.py").unlink()
    again = regrade(first.folder)
    assert (again["changed"], again["scores"], first.scores["policy_failures"]) == (0, first.scores, 1)


def test_a_models_rollouts_differ_in_seed_and_are_sampled(models, quiz):
    models.script = lambda asked: Call("submit", {"answer": "54"})
    flags = ["--policy", "openai/any", "--model-base-url", models.url, "--max-steps", 1]
    first = evaluate(quiz, *flags, "--task", "t02", "--rollouts", 3)
    asked = [each.body for each in models.asked]
    assert ({body["temperature"] for body in asked}, len({body["seed"] for body in asked})) == ({1}, 3)
    assert all(body["messages"] == asked[0]["messages"] for body in asked)
    assert (regrade(first.folder)["changed"], len(models.asked)) == (0, 3)
