"""What a model is sent, what is stored of it, and models that reason."""

import json
import runpy

import pytest

from standins.models import Call, Raw, Refuse, Say
from support.evaluating import evaluate, json_lines
from support.programs import envctl, succeeded
from support.projects import framework_app, project_of, seeded_app

ACT = Call("act", {})
DOWN = {"action": "DOWN"}
SECRET = "envstudio: {secret: [solution]}"
TASK = {"question": "What is 6 times 7?", "answer_format": "digits"}
SEEN = [
    (
        {"observation": {**TASK, "solution": "GOLD", "total_reward": 3, "metadata": {"note": "GOLD"}}},
        TASK,
    ),
    (
        {"observation": {"step": 0}, "metadata": {"task": {**TASK, "goldAnswer": "GOLD", "tests": ["GOLD"]}}},
        {"step": 0, "metadata": {"task": TASK}},
    ),
    ({"observation": {"x": 1, "metadata": {"hidden_x": 7, "seed": 3}}}, {"x": 1}),
    ({"observation": {"rows": '[{"Solution":"GOLD"}]'}, "info": {"a": "GOLD"}}, {"rows": "[{}]"}),
    (
        {"observation": {"a": "Row: {'solution': ['GOLD]', {1: 2}], 'n': 1}", "b": '{"solution": <number>}'}},
        {"a": "Row: {'solution': ..., 'n': 1}", "b": '{"solution": <number>}'},
    ),
    (
        {"observation": {"lines": '{"solution": "GOLD, \\"too\\""}\n{"solution": 7}'}},
        {"lines": '{"solution": ...}\n{"solution": ...}'},
    ),
]


def model_flags(models, provider="openai"):
    return ("--policy", f"{provider}/any", "--model-base-url", models.url, "-n", 1)


def collected(models, folder, target, *flags):
    endpoint = ("--llm-endpoint", models.url, "--model", "any", "-n", 1, "--keep-losses")
    succeeded(envctl("collect", target, *endpoint, "-o", folder / "out", *flags))
    return json_lines(folder / "out/results.jsonl")[0]


@pytest.mark.parametrize(("reply", "seen"), SEEN)
def test_every_harness_shows_a_model_the_same(models, tmp_path, reply, seen):
    step = 'reply.update(reward=0.625, done=app.steps == 2, observation={"metadata": {"a": "GOLD text"}})'
    project = project_of(tmp_path / "game", seeded_app(step, repr(reply)), SECRET)
    models.script = lambda asked: ACT
    rollout = collected(models, tmp_path, project)
    sent = [json.loads(turn.text) for turn in models.asked[-1].turns if turn.role != "assistant"]
    assert sent == [{"observation": seen, "done": False}, {"observation": {}, "done": False}]
    assert [json.loads(rollout["messages"][at]["content"]) for at in (0, 2)] == sent
    assert "GOLD" not in json.dumps(rollout)

    preview = succeeded(envctl("eval", project, *model_flags(models), "--preview"))
    assert (json.loads(preview.splitlines()[-1]), len(models.asked)) == (sent[0], 2)
    assert models.asked[0].system in preview

    succeeded(envctl("eval", project, "--harness", "inspect", "--write-task", tmp_path / "task.py"))
    task = runpy.run_path(str(tmp_path / "task.py"))
    assert task["agent_view"](reply, task["SECRET_FIELDS"], False, is_reset=True)["observation"] == seen


def test_rewards_are_shown_only_when_asked_for(models):
    models.script = lambda asked: Call("act", DOWN)
    for flags, reward in (((), None), (("--show-rewards",), -0.1)):
        evaluate("grid_world", *model_flags(models), "--max-steps", 2, *flags)
        assert json.loads(models.asked[-1].last).get("reward") == reward


def test_a_long_text_keeps_its_ends_and_the_rollout_has_what_was_sent(models, tmp_path):
    app = seeded_app("pass", '{"observation": {"text": "start" + "x" * 50_000 + "the question"}}')
    project = project_of(tmp_path / "game", app)
    models.script = lambda asked: ACT
    rollout = collected(models, tmp_path, project, "--system-prompt", "Win.")
    assert rollout["messages"][0]["content"] == models.asked[0].last
    assert "[10017 characters are left out] xx" in models.asked[0].last
    assert json.loads(models.asked[0].last)["observation"]["text"].endswith("the question")
    assert rollout["extra"] == {"system_prompt": models.asked[0].system, "cut_characters": 10017}
    assert "without their middle" in evaluate(project, *model_flags(models)).said


def chat_answer(**message):
    return Raw(json.dumps({"choices": [{"message": message, "finish_reason": "tool_calls"}]}).encode())


def test_reasoning_and_signatures_go_back_and_are_saved(models, tmp_path):
    call = {"id": "a", "type": "function", "function": {"name": "act", "arguments": json.dumps(DOWN)}}
    signature = {"google": {"thought_signature": "c2ln"}}
    calls = [call | {"extra_content": signature}, call | {"id": "b"}]
    models.script = lambda asked: chat_answer(
        content=None, reasoning_content="Down is nearer.", tool_calls=calls
    )
    rollout = collected(models, tmp_path, "grid_world", "--max-turns", 3)
    (said,) = (message for message in models.asked[1].body["messages"] if message["role"] == "assistant")
    assert said["reasoning_content"] == rollout["messages"][1]["reasoning_content"] == "Down is nearer."
    assert [each.get("extra_content") for each in said["tool_calls"]] == [signature, None]
    assert [message["role"] for message in rollout["messages"]][:5] == [
        "user",
        "assistant",
        "tool",
        "tool",
        "assistant",
    ]


def test_thinking_blocks_go_back_first(models):
    thought = {"type": "thinking", "thinking": "Down is nearer.", "signature": "c2ln"}
    content = [thought, {"type": "tool_use", "id": "a", "name": "act", "input": DOWN}]
    models.script = lambda asked: Raw(json.dumps({"content": content, "stop_reason": "tool_use"}).encode())
    run = evaluate("grid_world", *model_flags(models, "anthropic"), "--max-steps", 2)
    assert models.asked[1].body["messages"][1]["content"][0] == thought
    assert run.turns(0)[1]["note"]["reasoning"] == "Down is nearer."


@pytest.mark.parametrize(
    ("provider", "finish"),
    [("openai", "content_filter"), ("anthropic", "refusal"), ("anthropic", "model_context_window_exceeded")],
)
def test_half_an_answer_is_no_answer(models, provider, finish):
    models.script = lambda asked: Say('I might play {"action": "DOWN"}, but', finish=finish)
    scores = evaluate("grid_world", *model_flags(models, provider), code=1).scores
    assert (scores["steps"], scores["policy_failures"]) == (0, 1)


def test_a_malformed_call_does_not_turn_functions_off(models):
    error = {
        "message": "tool call validation failed: unknown tool",
        "code": "tool_use_failed",
        "failed_generation": "<f",
    }
    answers = iter([Raw(json.dumps({"error": error}).encode(), 400), Call("act", DOWN)])
    models.script = lambda asked: next(answers)
    scores = evaluate("grid_world", *model_flags(models), "--max-steps", 1).scores
    assert (scores["unusable_answers"], bool(models.asked[1].tools)) == (1, True)


def test_a_change_of_method_is_stored_with_the_run(models):
    def small(asked):
        if asked.body["max_tokens"] > 4096:
            return Refuse(
                400, "'max_tokens' is too large: this model's maximum context length is 8192 tokens"
            )
        return Refuse(400, "This model does not support tools") if asked.tools else Say(json.dumps(DOWN))

    models.script = small
    run = evaluate("grid_world", *model_flags(models), "--max-steps", 1)
    shown = envctl("runs", "show", run.folder).stderr
    assert ("rejects function calls" in shown, "gets a lower one" in shown, run.scores["steps"]) == (
        True,
        True,
        1,
    )


def test_a_server_that_drops_the_start_of_an_episode_fails_it(models):
    models.script = lambda asked: Call(
        "act", {"action": "UP"}, usage=(min(len(json.dumps(asked.body)) // 3, 900), 5)
    )
    run = evaluate("grid_world", *model_flags(models), code=1)
    assert "outgrown the model's context: its server reads only 900 tokens" in run.outcomes[0]["error"]


def test_an_action_with_a_tuple_is_offered_in_a_form_that_is_taken(models, tmp_path):
    project = project_of(tmp_path, framework_app(action="to: tuple[int, str]"))
    models.script = lambda asked: Call("act", {"to": [1, "a"]})
    assert evaluate(project, *model_flags(models)).scores["steps"] == 1
