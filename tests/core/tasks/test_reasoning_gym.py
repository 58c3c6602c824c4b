"""The target reasoning-gym:NAME, against the package itself."""

import json
import sys

import pytest

from support.evaluating import evaluate, json_lines, program
from support.programs import envctl, run, succeeded

# In a process of its own, since some datasets depend on the hash seed.
THEIR_SCORES = """
import json, sys, reasoning_gym
dataset = reasoning_gym.create_dataset(sys.argv[1], seed=0, size=10**6)
def score(answer, entry):
    try:
        return dataset.score_answer(answer, entry)
    except Exception:
        return 0
for index, answers in json.load(sys.stdin):
    print(json.dumps([dataset[index]["question"], [score(answer, dataset[index]) for answer in answers]]))
"""
SOME = ["basic_arithmetic", "countdown", "rubiks_cube"]


def listed(name, *flags):
    lines = succeeded(envctl("tasks", f"reasoning-gym:{name}", "--json", *flags)).splitlines()
    return [json.loads(line) for line in lines]


def compare_rewards(name, folder):
    tasks = [each["task"] for each in listed(name, "--split", "test", "-n", 3)]
    answers = [[str(task["answer"]), f"It is {task['answer']}", "7", ""] for task in tasks]
    policy = program(folder, f"answer({{'answer': {answers!a}[turn['seed']][turn['rollout']]}})")
    played = evaluate(
        f"reasoning-gym:{name}", "--policy", policy, "--split", "test", "-n", 3, "--rollouts", 4
    )
    asked = json.dumps([[task["source_index"], each] for task, each in zip(tasks, answers, strict=True)])
    said = succeeded(run(sys.executable, "-c", THEIR_SCORES, name, input=asked, env={"PYTHONHASHSEED": "0"}))
    questions, rewards = zip(*(json.loads(line) for line in said.splitlines()[-3:]), strict=True)
    assert [each["task"]["question"] for each in json_lines(played.folder / "tasks.jsonl")] == list(questions)
    assert played.column("return") == pytest.approx([reward for each in rewards for reward in each])
    return played


def test_rewards_are_the_packages_own(tmp_path):
    played = {name: compare_rewards(name, tmp_path) for name in SOME}
    assert played["basic_arithmetic"].column("return")[::4] == [1, 1, 1]
    assert played["basic_arithmetic"].scores["pass_at_k"] == 1


@pytest.mark.full
def test_rewards_are_the_packages_own_on_every_dataset(tmp_path):
    from reasoning_gym.factory import DATASETS

    failures = {}
    for name in sorted(DATASETS.keys() - {"composite", *SOME}):
        try:
            compare_rewards(name, tmp_path)
        except AssertionError as failure:
            failures[name] = str(failure)[:500]
    assert failures == {}


def test_the_splits_share_no_question_even_where_there_are_few():
    config = 'REASONING_GYM_CONFIG={"min_terms": 2, "max_terms": 2, "min_digits": 1, "max_digits": 1}'
    questions = {"train": [], "test": []}
    for each in listed("chain_sum", "--env", config):
        questions[each["split"]].append(each["task"]["question"])
    assert (len(questions["train"]), len(questions["test"])) == (500, 100)
    assert len(set(questions["train"])) < 200
    assert not set(questions["train"]) & set(questions["test"])


def test_a_wrong_name_is_an_error():
    assert "Did you mean countdown?" in envctl("tasks", "reasoning-gym:cuontdown").stderr
    assert "A dataset's name must follow" in envctl("tasks", "reasoning-gym:../x").stderr
