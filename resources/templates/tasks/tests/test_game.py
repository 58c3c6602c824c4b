import json
from pathlib import Path

import pytest

from template_name import TemplateNameAction, TemplateNameEnv
from template_name.models import CalculateAction

LINES = (Path(__file__).parents[1] / "tasks.jsonl").read_text("utf-8-sig").split("\n")
TASKS = [json.loads(line) for line in LINES if line.strip()]


def reward_for(env, split, index, answer):
    env.reset(split=split, index=index)
    return env.step(TemplateNameAction(answer=answer)).reward


@pytest.mark.parametrize("split", sorted({task["split"] for task in TASKS}))
def test_only_the_reference_earns_the_full_reward(url, split):
    with TemplateNameEnv(base_url=url).sync() as env:
        for index, task in enumerate([task for task in TASKS if task["split"] == split][:50]):
            right = str(task["answer"][0] if isinstance(task["answer"], list) else task["answer"])
            assert reward_for(env, split, index, right) == 1
            assert reward_for(env, split, index, "-12345") < 0.5
            assert reward_for(env, split, index, f"-12345 or\n{right}") == (0.1 if "\n" in right else 0)


def test_the_calculator_does_arithmetic_and_nothing_else(url):
    with TemplateNameEnv(base_url=url).sync() as env:
        env.reset(seed=1)
        assert env.step(CalculateAction(expression="(3 + 4) * 2")).observation.message == "14"
        assert env.step(CalculateAction(expression="open('x')")).observation.message.startswith("Use only")
