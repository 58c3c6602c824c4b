"""A score is true, or says that it is not known."""

import csv
import json

import pytest

from support.evaluating import evaluate, json_lines, program
from support.programs import envctl, succeeded
from support.projects import project_of, seeded_app

FIXED = ("--policy", "fixed:{}")
PAYS_WHAT_IS_ASKED = 'reply["reward"] = action["reward"]'


def game(tmp_path, body, manifest=""):
    return project_of(tmp_path / "game", seeded_app(body), manifest)


def test_a_policy_gains_nothing_by_crashing_where_it_would_lose(tmp_path):
    project = game(tmp_path, PAYS_WHAT_IS_ASKED)
    honest = program(tmp_path, 'answer({"reward": int(turn["seed"] % 3 == 0)})')
    before = evaluate(project, "--policy", honest, "-n", 60)
    crashes = program(tmp_path, 'answer({"reward": 1 // (turn["seed"] % 20 == 0)})')
    table = tmp_path / "run.csv"
    scores = evaluate(
        project, "--policy", crashes, "-n", 60, "--compare", before.folder, "--csv", table
    ).scores
    assert (scores["mean_return"], scores["policy_failures"]) == (pytest.approx(0.05), 57)
    assert scores["comparison"]["verdict"] == "worse"
    rows = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    assert sum(float(row["return"]) for row in rows) == 3


@pytest.mark.parametrize(("manifest", "mean"), [("", -2), ("reward_range: [-8, 8]", -5)])
def test_a_failure_scores_no_more_than_the_worst_that_is_known(tmp_path, manifest, mean):
    project = game(tmp_path, 'if action["bad"]: raise HTTPException(422)\nreply["reward"] = -2', manifest)
    policy = program(tmp_path, 'answer({"bad": turn["seed"]})')
    assert evaluate(project, "--policy", policy, "-n", 2).scores["mean_return"] == mean


@pytest.mark.parametrize(("lost", "verdict"), [(1, "better"), (16, "unknown")])
def test_a_verdict_must_hold_whatever_the_missing_episodes_scored(tmp_path, lost, verdict):
    project = game(tmp_path, 'reply["reward"] = None if seed < action["lost"] else action["reward"]')
    before = evaluate(
        project, "--policy", program(tmp_path, 'answer({"lost": 0, "reward": turn["seed"] % 2})'), "-n", 30
    )
    after = evaluate(project, "--policy", f'fixed:{{"lost": {lost}, "reward": 1}}', "-n", 30)
    compared = json.loads(succeeded(envctl("runs", "compare", before.folder, after.folder, "--json")))
    assert (compared["ci95_low"] > 0, compared["missing"], compared["verdict"]) == (True, lost, verdict)


def test_five_lucky_seeds_are_no_verdict(tmp_path):
    project = game(tmp_path, PAYS_WHAT_IS_ASKED)
    before = evaluate(project, "--policy", 'fixed:{"reward": 0}', "-n", 6)
    for seeds, verdict in [(5, "too_few"), (6, "better")]:
        after = evaluate(project, "--policy", 'fixed:{"reward": 1}', "-n", seeds, "--compare", before.folder)
        assert after.scores["comparison"]["verdict"] == verdict


@pytest.mark.parametrize("nothing", ["None", 'float("nan")'])
def test_an_episode_with_no_final_reward_is_unscored(tmp_path, nothing):
    body = f"""
    reply["done"] = app.steps == 3
    reply["reward"] = [0.0, None, {nothing} if seed % 2 else 1.0][app.steps - 1]
    """
    same = (game(tmp_path, body), *FIXED, "-n", 10)
    run = evaluate(*same)
    assert [run.scores[name] for name in ("mean_return", "success_rate", "unscored", "errors")] == [
        1,
        1,
        5,
        0,
    ]
    assert "5 unscored" in succeeded(envctl("runs", "show", run.folder))
    assert "5 of 10" in evaluate(*same, "--min-return", 0, code=1).said
    assert "Collected 5, skipped 0, dropped 0, failed 0, unscored 5." in succeeded(
        envctl("collect", *same, "-o", tmp_path / "out")
    )
    assert [line["reward"] for line in json_lines(tmp_path / "out/results.jsonl")] == [1] * 5


def test_a_reward_out_of_range_counts_is_flagged_and_fails_the_gate(tmp_path):
    same = (game(tmp_path, 'reply["reward"] = 7.5 * seed', "reward_range: [0, 1]"), *FIXED, "-n", 2)
    run = evaluate(*same)
    assert (run.scores["mean_return"], run.scores["out_of_range"]) == (3.75, 1)
    (headline,) = (
        line for line in succeeded(envctl("runs", "show", run.folder)).splitlines() if "Mean" in line
    )
    assert headline.endswith("; 1 out of range")
    assert "outside the declared range" in evaluate(*same, "--min-return", 0.5, code=1).said.splitlines()[-3]


@pytest.mark.parametrize(
    ("body", "manifest", "rule", "rate"),
    [
        ('reply["reward"] = seed % 2', "", "final_reward", 0.5),
        ('reply["reward"] = 0.98 * (seed > 0)', "", None, None),
        (
            'reply["reward"] = 0.98 * (seed > 0)',
            "envstudio: {success: {final_reward: 0.9}}",
            "final_reward",
            0.75,
        ),
        ('reply.update(reward=0.5, observation={"solved": seed == 0})', "", "flag", 0.25),
        ('reply.update(reward=0.5 * seed, observation={"success": True})', "", None, None),
        ("reply.update(reward=1, done=app.steps > seed + 1)", "", None, None),
    ],
    ids=["0 or 1", "graded", "manifest", "flag", "the action ran", "paid to stay alive"],
)
def test_success_has_a_sound_rule_or_no_rate(tmp_path, body, manifest, rule, rate):
    scores = evaluate(game(tmp_path, body, manifest), *FIXED, "-n", 4).scores
    assert (scores["success_by"], scores["success_rate"]) == (rule, rate)


@pytest.mark.parametrize(("policy", "rate"), [("optimal", 1), ('fixed:{"action": "LEFT"}', 0)])
def test_on_a_level_success_is_the_goal_whatever_it_pays(tmp_path, policy, rate):
    level = tmp_path / "level.yaml"
    level.write_text(json.dumps({"map": ["~S.G"], "rewards": {"goal": 0.5, "hazard": 1 - rate}}))
    scores = evaluate(level, "--policy", policy, "-n", 3).scores
    assert (scores["success_by"], scores["success_rate"]) == ("goal", rate)


def test_copies_of_one_episode_get_no_interval(tmp_path):
    incidental = '"episode_id": os.urandom(8).hex(), "at": time.strftime("%F %T")'
    for count, rollouts, has_interval in ((1, 1, False), (1, 2, False), (3, 1, True)):
        app = seeded_app(
            'reply["reward"] = 1', f'{{"observation": {{{incidental}, "task": app.seed % {count}}}}}'
        )
        scores = evaluate(project_of(tmp_path / "game", app), *FIXED, "-n", 25, "--rollouts", rollouts).scores
        assert (scores["distinct"], scores["mean_return"]) == (count, 1)
        lows = ("ci95_low", "success_ci95_low", "pass_at_k_ci95_low")
        assert [scores[name] is not None for name in lows] == [has_interval] * 3


@pytest.mark.parametrize("number", [2**64 + 1, -(2**63) - 1, 7**500])
def test_an_integer_keeps_all_its_digits(tmp_path, number):
    reset = f'{{"observation": {{"number": {number}}}}}'
    project = project_of(
        tmp_path / "game", seeded_app(f'reply["reward"] = action["number"] == {number}', reset)
    )
    same = (project, "--policy", program(tmp_path, 'answer(turn["observation"])'), "-n", 1)
    run = evaluate(*same)
    assert (run.scores["mean_return"], run.turns(0)[1]["action"]) == (1, {"number": number})
    succeeded(envctl("collect", *same, "-o", tmp_path / "out"))
    assert json_lines(tmp_path / "out/results.jsonl")[0]["tool_trace"][0]["arguments"] == {"number": number}

    episode = run.folder.parent / "copy.jsonl"
    succeeded(envctl("replay", episode, project))
    episode.write_text(episode.read_text().replace(str(number), str(number + 2), 1))
    assert "observation.number" in envctl("replay", episode, project).stderr


def test_a_run_in_which_no_step_gave_a_reward_says_so(tmp_path):
    project = project_of(tmp_path, seeded_app("reply.update(reward=None, done=False)"))
    assert (
        "No step gave a reward" in evaluate(project, "--policy", "fixed:{}", "-n", 1, "--max-steps", 2).said
    )


def test_it_is_said_when_giving_up_pays_better_than_losing(tmp_path):
    project = project_of(tmp_path / "game", seeded_app('reply["reward"] = -1'))
    policy = program(tmp_path, 'answer({} if turn["seed"] == 0 else None)')
    assert "Giving up pays better than losing" in evaluate(project, "--policy", policy, "-n", 2).said


def test_collect_blames_a_policy_that_gives_up_and_not_the_environment(tmp_path):
    project = project_of(tmp_path / "game", seeded_app('reply["reward"] = 1'))
    policy = program(tmp_path, "answer(None)")
    said = envctl("collect", project, "--policy", policy, "-n", 1, "-o", tmp_path / "out").stderr
    assert "The policy gave up before any step gave a reward" in said
