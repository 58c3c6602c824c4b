"""The real TRL trains with the script that `envctl trainer` writes."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from support.evaluating import json_lines
from support.programs import BIN, ROOT, envctl, run, succeeded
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


FLAGS = shlex.split(
    "--model model --max_steps 2 --use_cpu --bf16 false --log_completions --logging_steps 1 "
    "--max_tool_calling_iterations 3 --report_to none"
)
UV = Path(sys.executable).with_name("uv")
PYTHON = [
    *(UV, "run", "--no-project", "--isolated", "--python", sys.executable),
    *("--with-requirements", "requirements.txt", "python"),
]


def recorded_rollouts(folder):
    """The question, the calls and the return of each episode that the studio saved."""
    for path in folder.glob("*.jsonl"):
        if " episode " in path.name:
            reset, *steps = (line for line in json_lines(path) if "result" in line)
            calls = [(step["action"]["tool_name"], step["action"]["arguments"]) for step in steps]
            total = sum(step["result"]["reward"] for step in steps)
            yield reset["result"]["observation"]["message"], calls, total


@pytest.mark.full
def test_two_steps_of_grpo(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    folder = tmp_path / "training"
    succeeded(envctl("trainer", project, "-o", folder, "-n", 2, "--max-steps", 3))

    def python(*arguments):
        return succeeded(run(*PYTHON, *arguments, cwd=folder, timeout=3600))

    tasks = {task["id"]: task for task in json_lines(project / "tasks.jsonl")}
    answers = [str(tasks[row["id"]]["answer"]) for row in json_lines(folder / "tasks.jsonl")] + ["no idea"]
    calls = [{"name": "submit", "arguments": {"answer": answer}} for answer in answers]
    calls.append({"name": "calculate", "arguments": {"expression": "6 * 7"}})
    python(ROOT / "tests/support/tinymodel.py", "model", *map(json.dumps, calls))

    # On the server that the script starts.
    python("-c", TRAIN_AND_NOTE_TOOLS, *FLAGS, "--output_dir", "first")
    before, after = ((folder / name / "model.safetensors").read_bytes() for name in ("model", "first"))
    assert before != after
    # The bound is in the tool's schema, and not in its type hints.
    offered = (folder / "tools.jsonl").read_text().splitlines()
    assert {'"maxLength": 200' in line for line in offered} == {True}

    # On the studio's server.
    trainer = shlex.join(map(str, [*PYTHON, "train.py", *FLAGS]))
    parts = {"TEST_FOLDER": str(tmp_path), "TEST_PROJECT": str(project), "TEST_TRAINER": trainer}
    succeeded(run(BIN / "journey_tests", "TrainingTest", env=parts, cwd=folder, timeout=600))
    logged = json.loads(python("-c", READ_LOG))
    assert [rollout["step"] for rollout in logged] == [1] * 8 + [2] * 8
    assert len({rollout["episode_return"] for rollout in logged}) > 1
    chats = [[json.loads(message) for message in rollout["completion"]] for rollout in logged]
    assert any('"message":"42"' in message["content"] for chat in chats for message in chat)

    recorded = list(recorded_rollouts(tmp_path / "episodes"))
    for rollout, chat in zip(logged, chats, strict=True):
        made = [call["function"] for message in chat for call in message.get("tool_calls", [])][:3]
        last = next((number for number, call in enumerate(made) if call["name"] == "submit"), 2)
        calls = [(call["name"], call["arguments"]) for call in made[: last + 1]]
        same = next(
            each for each in recorded if each[0] in rollout["prompt"][1]["content"] and each[1] == calls
        )
        assert rollout["episode_return"] == pytest.approx(same[2])
        recorded.remove(same)
    # What is left is the script's check that the server has enough sessions.
    assert [calls for _, calls, _ in recorded] == [[]] * 8
