"""Models and random play on the built-in openapp, in a real Chromium."""

import json
import re
import sys

import pytest

from standins.models import Call, Say
from standins.models.behaviours import observation_in
from support.evaluating import evaluate
from support.programs import envctl, succeeded

RESET = json.dumps({"task_name": "add_todo", "screenshot": True})
DETOUR = ["/maps", "/calendar", "/messages", "/todo"]


def adds_the_todo(asked):
    """Looks at every app first, and reads nothing but the latest turn."""
    page = observation_in(asked.last)
    step = sum(turn.role == "assistant" for turn in asked.turns)
    if step < len(DETOUR):
        action = {"action_type": "goto", "url": DETOUR[step]}
    elif step == len(DETOUR):
        bid = re.search(r"\[(\w+)\] textbox", page["axtree_txt"])[1]
        action = {"action_type": "fill", "bid": bid, "text": page["task_info"]["goal"].split('"')[1]}
    else:
        action = {"action_type": "click", "bid": re.search(r"\[(\w+)\] button 'Add'", page["axtree_txt"])[1]}
    return Call(next(iter(asked.tools)), action)


def check_what_was_sent(asked):
    pages = [observation_in(turn.text) for turn in asked.turns if turn.role != "assistant"]
    assert ["axtree_txt" in page for page in pages] == [False] * 3 + [True] * 3
    assert pages[1] == {"url": "http://localhost:5001/maps"}
    assert not {"html", "screenshot", "metadata", "app_state"} & {name for page in pages for name in page}
    assert "select_option" in json.dumps(asked.tools)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_reaches_a_goal_from_the_tree_alone(models, provider):
    models.script = adds_the_todo
    model = ("--policy", f"{provider}/any", "--model-base-url", models.url)
    run = evaluate("openapp", *model, "--episodes", 1, "--reset", RESET)
    assert (run.column("return"), run.column("steps")) == ([1], [6])
    assert "no task" not in run.said
    check_what_was_sent(models.asked[-1])


@pytest.mark.full
def test_inspect_sends_as_little(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENVSTUDIO_INSPECT_PYTHON", sys.executable)
    models.script = adds_the_todo
    model = ("--model", "openai-api/local/any", "--model-base-url", models.url + "/v1")
    run = evaluate("openapp", "--harness", "inspect", "-o", "logs", *model, "-n", 1, "--reset", RESET)
    assert run.scores["mean"] == 1
    check_what_was_sent(models.asked[-1])


def test_random_play_takes_only_actions_that_work_and_replays_with_its_pictures():
    reset = json.dumps({"screenshot": True})
    run = evaluate("openapp", "--policy", "random", "--episodes", 1, "--max-steps", 15, "--reset", reset)
    assert (run.column("return"), run.column("steps")) == ([0], [15])
    assert "stand-in word" not in run.said
    assert re.search("With no task there is no goal.* The tasks: .*add_todo", run.said)
    copy = run.folder.parent / "random.jsonl"
    succeeded(envctl("runs", "episode", run.folder, 0, copy))
    assert '"iVBOR' in copy.read_text()
    copy.write_text(copy.read_text().replace('"iVBOR', '"other'))
    succeeded(envctl("replay", copy))


def stops_early(asked):
    if any(turn.role == "assistant" for turn in asked.turns):
        return Say("Done.")
    return Call(next(iter(asked.tools)), {"action_type": "goto", "url": "/todo"})


def test_a_model_that_stops_short_of_the_goal_has_lost_in_both_harnesses(models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENVSTUDIO_INSPECT_PYTHON", sys.executable)
    models.script = stops_early
    common = ("--model-base-url", models.url + "/v1", "-n", 1, "--reset", RESET)
    run = evaluate("openapp", "--policy", "openai/any", *common)
    assert [run.scores[name] for name in ("stopped", "errors", "unusable_answers")] == [1, 0, 0]
    assert (run.scores["mean_return"], len(models.asked)) == (0, 2)
    run = evaluate(
        "openapp", "--harness", "inspect", "-o", "logs", "--model", "openai-api/local/any", *common
    )
    assert (run.scores["mean"], len(models.asked)) == (0, 4)


def test_words_before_any_step_on_a_page_are_unusable(models):
    models.script = lambda asked: Say("Done.")
    model = ("--policy", "openai/any", "--model-base-url", models.url)
    run = evaluate("openapp", *model, "-n", 1, "--reset", RESET, code=1)
    assert (run.scores["errors"], run.scores["unusable_answers"]) == (1, 3)
