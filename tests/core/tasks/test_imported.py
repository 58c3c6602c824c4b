"""What `openenv import` writes, on the packages that it imports from."""

import sys
from pathlib import Path

import pytest

from support.evaluating import evaluate
from support.programs import envctl, replies, run, succeeded
from support.projects import write_files

TOOLS = Path(sys.executable).parent
SUMS = 'SUMS = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in (1, 2, 3)]\n'
ORS = """
from openreward.environments import Environment, TextBlock, ToolOutput, tool
from pydantic import BaseModel

class Reply(BaseModel):
    completion: str

class Sums(Environment):
    @classmethod
    def list_splits(cls):
        return ["train", "test"]

    @classmethod
    def list_tasks(cls, split):
        return SUMS if split == "train" else SUMS[::-1][:2]

    def get_prompt(self):
        return [TextBlock(text=self.task_spec["question"])]

    @tool
    def submit(self, params: Reply) -> ToolOutput:
        '''Submits the answer.'''
        reward = float(params.completion == self.task_spec["answer"])
        return ToolOutput(blocks=[TextBlock(text="Done")], reward=reward, finished=True)
"""
VERIFIERS = """
import verifiers as vf
from datasets import Dataset

def exact(completion, answer, **_):
    return float(completion[-1]["content"] == answer)

# It sets signal handlers, and OpenEnv calls load_environment() on a thread that may not.
ENVIRONMENT = vf.SingleTurnEnv(dataset=Dataset.from_list(SUMS), rubric=vf.Rubric(funcs=[exact]))

def load_environment():
    return ENVIRONMENT
"""
SUBMIT = 'fixed:{"type": "call_tool", "tool_name": "submit", "arguments": {"completion": "4"}}'


@pytest.mark.full
@pytest.mark.parametrize(
    ("source", "requirement"),
    [(ORS, "openreward==0.1.167"), (VERIFIERS, "verifiers==0.1.14")],
    ids=["ors", "verifiers"],
)
def test_an_imported_environment_is_played_by_task(source, requirement, tmp_path):
    write_files(tmp_path / "source", {"sums.py": SUMS + source, "requirements.txt": requirement})
    variables = {"ENVSTUDIO_PYTHON": "", "PATH": f"{TOOLS}:/usr/bin:/bin"}
    succeeded(run(TOOLS / "openenv", "import", tmp_path / "source", "-n", "sums_env", "-o", tmp_path))
    project = tmp_path / "sums_env"
    tasks = replies(envctl("tasks", project, "--split", "train", "--json", env=variables))
    assert [task["reset"] for task in tasks] == [{"split": "train", "index": index} for index in range(3)]

    played = evaluate(project, "--policy", SUBMIT, "--split", "train", "--rollouts", 2, env=variables)
    assert played.column("return") == [0, 0, 1, 1, 0, 0]
    asking = ["--policy", "openai/any", "--split", "train", "--task", 2, "--preview"]
    shown = succeeded(envctl("eval", project, *asking, env=variables)).partition("First message:")[2]
    assert ("What is 3 + 3?" in shown, '"6"' in shown) == (True, False)
