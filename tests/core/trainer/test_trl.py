"""The real TRL trains with the script that `envctl trainer` writes."""

import json
import sys
from pathlib import Path

import pytest

from support.programs import ROOT, envctl, replies, run, succeeded
from support.projects import new_project

READ_LOG = """
import glob, pandas
steps = map(pandas.read_parquet, sorted(glob.glob("output/completions/*")))
print(pandas.concat(steps).to_json(orient="records"))
"""
# TRL's log leaves out the tools that the chat template was given.
TRAIN_AND_NOTE_TOOLS = """
import json, runpy
from transformers import PreTrainedTokenizerBase as Tokenizer
apply = Tokenizer.apply_chat_template
def noting(self, *arguments, tools=None, **keywords):
    if tools:
        print(json.dumps(tools), file=open("tools.jsonl", "a"), flush=True)
    return apply(self, *arguments, tools=tools, **keywords)
Tokenizer.apply_chat_template = noting
runpy.run_path("train.py", run_name="__main__")
"""


@pytest.mark.full
def test_two_steps_of_grpo(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    folder = tmp_path / "training"
    succeeded(envctl("trainer", project, "-o", folder, "-n", 2, "--max-steps", 3))
    uv = (
        Path(sys.executable).with_name("uv"),
        "run",
        "--no-project",
        "--isolated",
        "--python",
        sys.executable,
    )

    def python(*arguments):
        return run(
            *uv, "--with-requirements", "requirements.txt", "python", *arguments, cwd=folder, timeout=3600
        )

    rows = [json.loads(line) for line in (folder / "tasks.jsonl").read_text().splitlines()]
    tasks = {task["id"]: task for task in map(json.loads, (project / "tasks.jsonl").read_text().splitlines())}
    answers = [str(tasks[row["id"]]["answer"]) for row in rows] + ["no idea"]
    calls = [{"name": "submit", "arguments": {"answer": answer}} for answer in answers]
    calls.append({"name": "calculate", "arguments": {"expression": "6 * 7"}})
    succeeded(python(ROOT / "tests/support/tinymodel.py", "model", *map(json.dumps, calls)))
    flags = "--model model --max_steps 2 --use_cpu --bf16 false --log_completions --logging_steps 1"
    succeeded(
        python(
            "-c",
            TRAIN_AND_NOTE_TOOLS,
            *flags.split(),
            "--max_tool_calling_iterations",
            3,
            "--report_to",
            "none",
        )
    )

    logged = json.loads(succeeded(python("-c", READ_LOG)))
    assert [rollout["step"] for rollout in logged] == [1] * 8 + [2] * 8
    assert len({rollout["episode_return"] for rollout in logged}) > 1
    chats = [[json.loads(message) for message in rollout["completion"]] for rollout in logged]
    assert any('"message":"42"' in message["content"] for chat in chats for message in chat)
    # The bound is in the tool's schema, and not in its type hints.
    assert {'"maxLength": 200' in line for line in (folder / "tools.jsonl").read_text().splitlines()} == {
        True
    }
    for rollout, chat in zip(logged, chats, strict=True):
        (row,) = (row for row in rows if tasks[row["id"]]["question"] in rollout["prompt"][1]["content"])
        made = [call["function"] for message in chat for call in message.get("tool_calls", [])][:3]
        last = next((number for number, call in enumerate(made) if call["name"] == "submit"), 2)
        actions = [
            {"type": "call_tool", "tool_name": call["name"], "arguments": call["arguments"]} for call in made
        ]
        flags = [word for action in actions[: last + 1] for word in ("--action", json.dumps(action))]
        played = replies(envctl("play", project, "--reset", json.dumps(row["reset"]), *flags))
        assert rollout["episode_return"] == pytest.approx(sum(reply["reward"] for reply in played))
    assert (folder / "output" / "model.safetensors").read_bytes() != (
        folder / "model" / "model.safetensors"
    ).read_bytes()
