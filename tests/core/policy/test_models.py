"""Models as policies, against the scripted server."""

import itertools
import json

import pytest

from standins.models import Call, Calls, Cut, Hang, Raw, Refuse, Say, by_name
from support.evaluating import evaluate

KEY = "sk-0123456789abcdef"
DOWN = Call("act", {"action": "DOWN"})


def play(models, *flags, target="grid_world", policy="openai/any", steps=1, episodes=1, **options):
    limits = ("--episodes", episodes, "--max-steps", steps, "--parallel", 1)
    return evaluate(target, "--policy", policy, "--model-base-url", models.url, *limits, *flags, **options)


def in_turn(*answers):
    """The last one goes on for ever."""
    remaining = itertools.chain(answers, itertools.repeat(answers[-1]))
    return lambda asked: next(remaining)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_plays_through_functions(models, provider):
    models.key = KEY
    name = provider.upper()
    address = models.url + ("/v1" if provider == "openai" else "")
    variables = {f"{name}_API_KEY": KEY, f"{name}_BASE_URL": address}
    run = evaluate("number_guessing", "--policy", f"{provider}/bisect", "--episodes", 6, env=variables)
    steps = run.scores["steps"]
    assert (run.scores["success_rate"], run.scores["unusable_answers"], len(models.asked)) == (1, 0, steps)
    assert (run.scores["input_tokens"], run.scores["output_tokens"]) == (10 * steps, 5 * steps)
    first = models.asked[0]
    assert (first.protocol, list(first.tools["act"]["properties"])) == (provider, ["guess"])
    assert "named number_guessing. Find a hidden number" in first.system
    assert run.turns(0)[1]["note"]["words"] == "It is from 1 to 100, so I try 50."
    assert not any(KEY in path.read_text() for path in run.folder.rglob("*.json*"))


def test_an_address_names_its_own_model_and_gets_no_providers_key(models):
    address = ("number_guessing", "--policy", models.url, "--episodes", 1)
    assert "bisect, mute" in evaluate(*address, code=2).said
    assert evaluate(*address, "--model", "bisect").scores["success_rate"] == 1
    models.names = ["bisect"]
    assert (
        evaluate(*address, env={"OPENAI_API_KEY": KEY}).result["config"]["eval_parameters"]["model"]
        == "bisect"
    )
    assert not any(asked.headers["Authorization"] for asked in models.asked)


def test_the_prompt_can_be_replaced(models, tmp_path):
    models.script = in_turn(DOWN)
    (tmp_path / "prompt.txt").write_bytes("Play {name} %1\r\nwell, Zoë".encode("utf-8-sig"))
    play(models, "--prompt-file", tmp_path / "prompt.txt", "--temperature", 0.7, "--max-tokens", 9)
    asked = models.asked[0]
    assert (asked.system.split("\n\n")[0], asked.body["temperature"], asked.body["max_tokens"]) == (
        "Play grid_world %1\nwell, Zoë",
        0.7,
        9,
    )


@pytest.mark.parametrize(
    "text",
    [
        'From {"x": 0} I go:\n```json\n{"action": "DOWN"}\n```',
        '<think>{"action": "UP"}?</think>{"action": "DOWN"} :}',
        '<tool_call>{"name": "act", "arguments": {"action": "DOWN"}}</tool_call>',
        'Not {"action": "UP"} but { rather {"action": "DOWN"}',
        pytest.param('{"action": "UP"}? ' + r"\frac{1}{2} " * 150 + '{"action": "DOWN"}', id="LaTeX"),
    ],
)
def test_json_in_text_is_an_action_too(models, text):
    models.script = in_turn(Say(text))
    turn = play(models).turns(0)[1]
    assert (turn["action"], turn["note"]["words"]) == ({"action": "DOWN"}, text)


def test_a_server_without_functions_is_asked_for_json(models):
    models.script = lambda asked: (
        Refuse(400, "gemma does not support tools") if asked.tools else by_name(asked)
    )
    run = play(models, target="number_guessing", policy="openai/bisect", steps=7, episodes=2)
    assert (run.scores["success_rate"], sum(bool(asked.tools) for asked in models.asked)) == (1, 1)
    assert "rejects function calls" in run.said
    assert '"guess"' in models.asked[-1].system


def test_parameters_that_a_model_refuses_are_left_out(models):
    def picky(asked):
        if "max_tokens" in asked.body:
            return Refuse(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        return Refuse(400, "Unsupported value: 'temperature'") if "temperature" in asked.body else DOWN

    models.script = picky
    assert "rejects the temperature" in play(models, steps=3).said
    assert (len(models.asked), models.asked[-1].body["max_completion_tokens"]) == (5, 16384)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Say("Down, I think."), "no function call"),
        (Say("", finish="length"), "limit of tokens"),
        (Call("act", {"action": "SOUTH"}), "does not fit the schema"),
        (Call("move", {"action": "DOWN"}), 'no function "move"'),
    ],
)
def test_an_unusable_answer_is_counted_shown_and_explained_to_the_model(models, provider, answer, reason):
    models.script = in_turn(answer, DOWN)
    run = play(models, policy=f"{provider}/any", steps=2)
    (unusable,) = run.turns(0)[1]["note"]["unusable"]
    assert (run.scores["unusable_answers"], run.scores["steps"], run.scores["input_tokens"]) == (1, 2, 30)
    assert (reason in unusable["reason"], reason in models.asked[1].last) == (True, True)


def test_a_model_that_never_gives_an_action_takes_no_step(models):
    models.script = in_turn(Call("act", '{"action": '))
    run = play(models, episodes=2, code=1)
    assert (run.scores["steps"], run.scores["errors"], run.scores["unusable_answers"]) == (0, 2, 6)
    assert (run.scores["mean_return"], run.scores["success_rate"]) == (None, 0)
    assert run.outcomes[0]["last_note"]["unusable"][0]["answer"] == 'act({"action": )'


def test_a_model_hears_what_the_environment_refuses_and_is_not_blamed_for_its_faults(models, zoo):
    models.script = in_turn(Call("act", {"loaded": True}), Call("act", {"loaded": False}))
    run = play(models, target=f"{zoo}/wager")
    assert (run.scores["steps"], run.scores["unusable_answers"]) == (1, 1)
    assert "no loaded dice" in models.asked[1].last

    models.script = in_turn(Call("act", {"dice": 2}))
    run = play(models, "--seed", 2, "--reset", '{"trouble": "step"}', target=f"{zoo}/dice", code=1)
    assert (run.scores["unusable_answers"], "dropped the dice" in run.outcomes[0]["error"]) == (0, True)


def test_tools_become_functions_and_words_end_the_episode(models):
    calls = [Call("echo_message", {"message": "é"}), Call("echo_with_length", {"message": "two"})]
    models.script = in_turn(Calls(calls), Say("Both came back."))
    run = play(models, target="echo", steps=5)
    assert list(models.asked[0].tools) == ["echo_message", "echo_with_length"]
    results = [
        json.loads(turn.text)["observation"]["result"]
        for turn in models.asked[1].turns
        if turn.role == "tool"
    ]
    assert (results, run.column("end")) == (["é", {"message": "two", "length": 3}], ["stopped"])


def test_a_call_that_the_server_left_as_words_does_not_end_the_episode(models):
    unparsed = Say(
        "<tool_call><function=echo_message><parameter=message>a</parameter></function></tool_call>"
    )
    models.script = in_turn(Call("echo_message", {"message": "a"}), unparsed, Say("Done."))
    assert play(models, target="echo", steps=5).column("unusable") == [1]


def test_a_union_of_actions_is_offered_below_a_member(models, zoo):
    models.script = in_turn(Call("act", {"action": {"type": "walk", "steps": 2}}))
    run = play(models, target=f"{zoo}/union", policy="anthropic/any", steps=2)
    assert run.turns(0)[2]["result"]["observation"]["sent"] == {"type": "walk", "steps": 2}


@pytest.mark.parametrize(
    "trouble",
    [Refuse(429, "Slow down", {"Retry-After": "0"}), Refuse(500, "Oops"), Cut(), Hang(), Raw(b"<html>")],
)
def test_retries_are_bounded_and_a_resumed_run_tries_again(models, trouble):
    limits = ("--max-retries", 1, "--model-timeout", 2 if isinstance(trouble, Hang) else 0)
    models.script = in_turn(trouble, trouble, trouble, DOWN)
    run = play(models, *limits, episodes=2)
    assert (run.column("end"), len(models.asked), run.scores["complete"]) == (["error", "cut_off"], 4, False)
    assert evaluate("--resume", run.folder).column("end") == ["cut_off", "cut_off"]


@pytest.mark.parametrize("refusal", [Refuse(401, f"Incorrect key {KEY}"), Refuse(404, "No such model")])
def test_a_wrong_key_or_name_stops_the_run_at_once(models, refusal):
    models.script = in_turn(refusal)
    run = play(models, episodes=5, env={"OPENAI_API_KEY": KEY}, code=1)
    assert (len(models.asked), f"status {refusal.status}" in run.said, KEY in run.said) == (1, True, False)


def test_a_provider_needs_a_key():
    assert (
        "OPENAI_API_KEY" in evaluate("echo", "--policy", "openai/x", env={"OPENAI_BASE_URL": ""}, code=2).said
    )


def test_the_budget_stops_a_run_and_covers_its_resumption(models):
    models.script = in_turn(DOWN)
    run = play(models, "--token-budget", 40, steps=2, episodes=3, code=1)
    assert (run.scores["episodes"], run.scores["input_tokens"], "budget of 40" in run.said) == (1, 30, True)
    evaluate("--resume", run.folder, code=1)
    assert len(models.asked) == 3
    assert evaluate("--resume", run.folder, "--token-budget", 999).scores["input_tokens"] == 70

    models.script = in_turn(Call("act", {"action": "UP"}, usage=None))
    assert "budget of 500" in play(models, "--token-budget", 500, steps=50, code=1).said
