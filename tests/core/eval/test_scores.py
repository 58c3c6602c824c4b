"""The numbers of a run, against dynamic programming and SciPy."""

import csv
import functools
import json

import numpy as np
import pytest
from openenv.core.evals import EvalResult
from scipy import stats

from support.evaluating import BISECTION, evaluate
from support.programs import envctl, succeeded

MOVES = [(-1, 0), (1, 0), (0, -1), (0, 1)]


def random_walk_value(steps):
    """The exact expected return of random play on Grid World, cut off after `steps`."""
    values = np.zeros((5, 5))
    for _ in range(steps):
        later, values = values, np.zeros((5, 5))
        for row, column in np.ndindex(5, 5):
            for down, right in MOVES:
                to = (min(max(row + down, 0), 4), min(max(column + right, 0), 4))
                values[row, column] += (1.0 if to == (4, 4) else later[to] - 0.1) / 4
    return values[0, 0]


@pytest.mark.parametrize("steps", [1000, 30])
def test_random_play_agrees_with_the_exact_value(steps):
    scores = evaluate("grid_world", "--policy", "random", "--episodes", 10_000, "--max-steps", steps).scores
    assert abs(scores["mean_return"] - random_walk_value(steps)) < 3 * scores["stderr"] < 0.3
    assert (scores["cut_off"] > 5000) == (steps == 30)
    assert scores["success_rate"] == pytest.approx(1 - scores["cut_off"] / 10_000)


def test_optimal_play_gives_exactly_the_best_return():
    run = evaluate("grid_world", "--policy", "optimal", "--min-return", 0.3)
    scores = EvalResult.model_validate(run.result).scores
    assert (scores["mean_return"], scores["stderr"], scores["mean_length"]) == (0.3, None, 8)
    assert (scores["success_rate"], scores["error_rate"]) == (1, 0)
    assert "below 0.31" in evaluate("grid_world", "--policy", "optimal", "--min-return", 0.31, code=1).said


def test_optimal_play_plans_for_pickups_slips_and_the_step_limit(tmp_path):
    rows, slip, limit = ["o.S.G", "#o.~."], 0.2, 7
    rewards = {".": -0.1, "S": -0.1, "o": 0.5, "G": 1.0, "~": -1.0}

    def going(at, taken, left, move):
        to = (at[0] + move[0], at[1] + move[1])
        if not (0 <= to[0] < 2 and 0 <= to[1] < 5) or rows[to[0]][to[1]] == "#":
            return -0.1 + best(at, taken, left - 1)
        tile = "." if to in taken else rows[to[0]][to[1]]
        return rewards[tile] + (
            0 if tile in "G~" else best(to, taken | {to} if tile == "o" else taken, left - 1)
        )

    @functools.cache
    def best(at, taken, left):
        go = functools.partial(going, at, taken, left)
        return left and max(
            (1 - slip) * go((d, r)) + slip / 2 * (go((r, d)) + go((-r, -d))) for d, r in MOVES
        )

    level = tmp_path / "level.yaml"
    level.write_text(json.dumps({"map": rows, "slip": slip, "max_steps": limit}))
    scores = evaluate(level, "--policy", "optimal", "--episodes", 40_000).scores
    assert abs(scores["mean_return"] - best((0, 2), frozenset(), limit)) < 3 * scores["stderr"] < 0.02


def test_bisection_wins_every_time():
    run = evaluate("number_guessing", "--policy", BISECTION, "--episodes", 1000, "--parallel", 2)
    assert (run.scores["mean_return"], run.scores["success_rate"]) == (1, 1)
    assert max(run.column("steps")) == 7


@pytest.mark.parametrize("episodes", [2, 5, 300])
def test_intervals_are_scipys(episodes):
    run = evaluate("grid_world", "--policy", "random", "--episodes", episodes, "--max-steps", 80, "--seed", 3)
    returns, scores = run.column("return"), run.scores
    assert run.column("seed") == list(range(3, 3 + episodes))
    assert (scores["mean_return"], scores["stderr"]) == pytest.approx((np.mean(returns), stats.sem(returns)))
    assert scores["stderr"] > 0
    interval = stats.t.interval(0.95, episodes - 1, np.mean(returns), stats.sem(returns))
    assert (scores["ci95_low"], scores["ci95_high"]) == pytest.approx(interval)
    wilson = stats.binomtest(run.column("end").count("done"), episodes).proportion_ci(method="wilson")
    assert (scores["success_ci95_low"], scores["success_ci95_high"]) == pytest.approx(wilson)


def test_one_episode_has_no_interval():
    scores = evaluate("grid_world", "--policy", "optimal", "--episodes", 1).scores
    assert (scores["mean_return"], scores["stderr"], scores["ci95_low"]) == (0.3, None, None)


def test_partial_credit_is_no_win(zoo):
    partial = (f"{zoo}/plain_extras", "--policy", 'fixed:{"amount": 1}', "--episodes", 2)
    scores = evaluate(*partial).scores
    assert (scores["mean_return"], scores["success_rate"], scores["success_threshold"]) == (2.5, None, None)
    assert evaluate(*partial, "--success-threshold", 0.5).scores["success_rate"] == 1
    assert (
        evaluate(*partial, "--success-on", "return", "--success-threshold", 2.5).scores["success_rate"] == 1
    )
    assert "Not known. Say what counts with --success-threshold." in succeeded(envctl("eval", *partial))
    assert " 0% (" in succeeded(envctl("eval", *partial, "--success-threshold", 1))


def test_errors_are_counted_apart_and_do_not_pass_a_gate(zoo, tmp_path):
    table = tmp_path / "run.csv"
    flaky = (
        f"{zoo}/dice",
        "--policy",
        'fixed:{"dice": 2}',
        "--episodes",
        9,
        "--reset",
        '{"trouble": "step"}',
    )
    run = evaluate(*flaky, "--csv", table, "--success-threshold", 1)
    good = [outcome["return"] for outcome in run.outcomes if outcome["end"] == "done"]
    assert (run.scores["errors"], run.scores["error_rate"]) == (3, pytest.approx(1 / 3))
    assert (run.scores["mean_return"], run.scores["success_rate"]) == pytest.approx((np.mean(good), 2 / 3))
    assert "leaves out 3 episodes" in run.said
    rows = list(csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines()))
    assert [float(row["return"]) for row in rows if row["return"]] == good
    assert rows[2]["error"] == 'Step 1, {"dice":2}: The environment failed: =dropped the dice'

    assert "--max-error-rate" in evaluate(*flaky, "--min-return", 1, code=1).said
    evaluate(*flaky, "--min-return", 1, "--max-error-rate", 0.34)

    assert "Every episode" in evaluate(*flaky[:3], *flaky[5:], "--seed", 2, "--episodes", 1, code=1).said


def test_a_comparison_pairs_by_seed(zoo):
    before = evaluate(f"{zoo}/dice", "--policy", 'fixed:{"dice": 1}', "--episodes", 12, "--name", "untrained")
    after = evaluate(
        f"{zoo}/dice", "--policy", "random", "--episodes", 12, "--seed", 2, "--compare", "untrained"
    )
    first, second = before.column("return")[2:], after.column("return")[:10]
    paired = after.scores["comparison"]
    assert (paired["pairs"], paired["mean_difference"]) == (
        10,
        pytest.approx(np.mean(second) - np.mean(first)),
    )
    assert (paired["ci95_low"], paired["ci95_high"]) == pytest.approx(
        stats.ttest_rel(second, first).confidence_interval()
    )
    assert paired["most_changed"][0]["seed"] == 2 + np.argmax(np.abs(np.subtract(second, first)))
    assert paired["warnings"] == ["Left out: 4 seeds that only one run played."]
    assert succeeded(envctl("runs", "compare", before.folder, after.folder)).startswith("Better: ")
    assert succeeded(envctl("runs", "compare", after.folder, "untrained")).startswith("Worse: ")

    # Seeds that an unfinished run has yet to play are not counted as played.
    outcomes = after.folder / "episodes.jsonl"
    lines = outcomes.read_text().splitlines(keepends=True)
    outcomes.write_text("".join(line for line in lines if '"seed":13,' not in line))
    assert "3 seeds that only one" in envctl("runs", "compare", before.folder, after.folder).stderr


def test_a_comparison_warns_of_another_environment_and_other_settings(tmp_path):
    level = tmp_path / "level.yaml"
    level.write_text("map: [S.G]")
    before = evaluate(level, "--policy", "random")
    level.write_text("# Only a comment is new.\nmap: [S.G]")
    assert (
        evaluate(level, "--policy", "optimal", "--compare", before.folder).scores["comparison"]["warnings"]
        == []
    )
    level.write_text("map: [S..G]")
    after = evaluate(level, "--policy", "random", "--max-steps", 5, "--compare", before.folder)
    assert after.scores["comparison"]["warnings"] == [
        "The environment has changed.",
        "The settings differ: max_steps was 1000, and is 5.",
    ]
    # The earlier run has its own copy of the level.
    assert before.turns(0)[-1]["result"]["observation"]["y"] == 2
