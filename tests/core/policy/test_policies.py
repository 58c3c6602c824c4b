"""The policies that are not models."""

import json

import pytest

from support.evaluating import evaluate, program
from support.programs import envctl, succeeded
from support.projects import processes_marked

DOWN = {"action": "DOWN"}


def actions_of(run, seed=0):
    return [turn["action"] for turn in run.turns(seed)[1:]]


def test_random_play_keeps_to_the_legal_actions(zoo):
    # A full column makes this environment throw.
    run = evaluate(f"{zoo}/nested_board", "--policy", "random", "--episodes", 5, "--max-steps", 12)
    assert (run.scores["errors"], run.scores["cut_off"]) == (0, 5)
    assert len({json.dumps(actions_of(run, seed)) for seed in range(5)}) == 5


@pytest.mark.parametrize("name", ["scalars", "collections", "union", "tools"])
def test_random_play_fits_any_schema(zoo, name):
    scores = evaluate(f"{zoo}/{name}", "--policy", "random", "--episodes", 2, "--max-steps", 10).scores
    assert (scores["errors"], scores["steps"]) == (0, 20)


def test_random_text_is_a_choice_that_is_named_or_else_is_warned_of(zoo):
    run = evaluate(f"{zoo}/orders", "--policy", "random", "--episodes", 1, "--max-steps", 40)
    assert ({action["deed"] for action in actions_of(run)}, "warning" in run.said) == (
        {"dig", "water", "wait"},
        False,
    )
    assert "no fair baseline" in evaluate(f"{zoo}/code", "--policy", "random", "-n", 1, "--max-steps", 1).said


def test_random_numbers_spread_over_their_range():
    run = evaluate("number_guessing", "--policy", "random", "--episodes", 200)
    assert len({action["guess"] for actions in run.column("actions") for action in actions}) > 95


def test_a_recording_begins_with_its_own_seed_and_stops_when_it_runs_out(tmp_path):
    path = tmp_path / "won.jsonl"
    found = evaluate("number_guessing", "--policy", "random", "--reset", '{"max_guesses": 999}', "--seed", 9)
    succeeded(envctl("runs", "episode", found.folder, 9, path))
    run = evaluate("number_guessing", "--policy", f"recorded:{path}", "--episodes", 1)
    assert (run.column("seed"), run.column("return"), actions_of(run, 9)) == ([9], [1], actions_of(found, 9))

    path.write_bytes(("\r\n".join([json.dumps(DOWN)] * 3) + "\r\n\r\n").encode("utf-16"))
    run = evaluate("grid_world", "--policy", "Recorded:won.jsonl", "--episodes", 2, cwd=tmp_path)
    assert (run.scores["stopped"], run.scores["mean_return"], run.scores["success_rate"]) == (2, -0.3, 0)
    path.write_text(json.dumps([DOWN] * 2, indent=2))
    assert evaluate("grid_world", "--policy", f" recorded:{path}").scores["mean_length"] == 2
    path.write_text('{"action": "DOWN"}\nDOWN\n')
    assert "won.jsonl:2" in evaluate("grid_world", "--policy", f"recorded:{path}", code=1).said


def test_a_program_gets_one_line_for_each_action_and_may_say_why(tmp_path):
    policy = program(
        tmp_path,
        """
        print("thinking", file=sys.stderr)
        answer({"action": {"action": "DOWN"} if turn["step"] < 2 else None, "words": json.dumps(turn)})
        """,
    )
    run = evaluate("grid_world", "--policy", policy, "--episodes", 2, "--seed", 5)
    first, second = (json.loads(turn["note"]["words"]) for turn in run.turns(6)[1:])
    assert list(first) == [
        "observation",
        "reward",
        "done",
        "step",
        "seed",
        "rollout",
        "sampling_seed",
        "action_schema",
    ]
    assert (second["step"], second["seed"], second["reward"], second["last_action"]) == (1, 6, -0.1, DOWN)
    assert (run.column("end"), run.said.count("thinking")) == (["stopped"] * 2, 6)


def test_a_program_may_send_a_long_action(tmp_path):
    call = (
        '{"type": "call_tool", "tool_name": turn["tools"][0]["name"], "arguments": {"message": "é" * 10**6}}'
    )
    run = evaluate(
        "echo", "--policy", program(tmp_path, f"answer({call})"), "--episodes", 1, "--max-steps", 1
    )
    assert run.turns(0)[1]["result"]["observation"]["result"]["data"] == "é" * 10**6


@pytest.mark.parametrize(
    ("trouble", "words"),
    [
        ('print("debug")', 'wrote "debug"'),
        ('raise ValueError("broken")', "code 1 instead of answering. ValueError: broken"),
        ('answer({"action": "SIDEWAYS"}); continue', "The environment refused it"),
        ("import time; time.sleep(1000)", "did not answer within 3 s"),
    ],
)
def test_a_program_that_fails_costs_only_that_episode(tmp_path, trouble, words):
    policy = program(tmp_path, f'if turn["seed"] == 1:\n    {trouble}\nanswer({DOWN})')
    limits = ("--episodes", 3, "--max-steps", 2, "--model-timeout", 3 if "sleep" in trouble else 0)
    run = evaluate("grid_world", "--policy", policy, *limits, env={"MARK": str(tmp_path)})
    assert run.column("end") == ["cut_off", "error", "cut_off"]
    assert words in run.outcomes[1]["error"]
    assert processes_marked(f"MARK={tmp_path}") == set()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["grid_world"], 2, "No policy is named"),
        (["--policy", "random"], 2, "No target is named"),
        (["grid_world", "--policy", "randon"], 2, "Did you mean random?"),
        (["grid_world", "--policy", "fixed:DOWN"], 2, "A fixed action is a JSON object"),
        (["grid_world", "--policy", 'fixed:{"action": "down"}'], 2, "does not fit the schema"),
        (["echo", "--policy", "optimal"], 2, "needs a grid level"),
        (["grid_world", "--policy", "program:no-such-program"], 1, "not found"),
        (["grid_world", "--policy", "recorded:missing.jsonl"], 1, "missing.jsonl"),
        (["grid_world", "--policy", "random", "--episodes", 0], 2, "from 1 to"),
        (["grid_world", "--policy", "random", "--seed", -1], 2, "whole number"),
        (["grid_world", "--policy", "random", "--reset", '{"seed": 1}'], 2, "hold a seed"),
        (["grid_world", "--policy", "random", "--epochs", 2], 2, "--epochs is for --harness inspect"),
        (["grid_world", "--policy", "http://me:secret@127.0.0.1:1"], 2, "holds a password"),
    ],
)
def test_bad_input_is_named(arguments, code, words):
    run = evaluate(*arguments, code=code)
    assert (run.result, words in run.said) == (None, True), run.said
