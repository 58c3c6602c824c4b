"""The target reasoning-gym:NAME, against the package itself."""

import json
import sys

import httpx
import pytest

from support.evaluating import evaluate, program
from support.planted.quiz import alarms_in, audit
from support.programs import PATIENCE, envctl, replies, run, succeeded
from support.projects import serving

# In a process of its own, since some datasets depend on the hash seed.
THEIR_SCORES = """
import json, random, sys, reasoning_gym

def score(dataset, answer, entry):
    try:
        return dataset.score_answer(answer, entry)
    except Exception:
        return 0

results = {}
for name, tasks in json.load(sys.stdin).items():
    dataset = reasoning_gym.create_dataset(name, seed=0, size=8500)
    entries = [(random.seed(index) or dataset[index], answers) for index, answers in tasks]
    results[name] = [
        [entry["question"] for entry, _ in entries],
        [score(dataset, answer, entry) for entry, answers in entries for answer in answers],
    ]
print("\\n" + json.dumps(results))
"""
SOME = ["basic_arithmetic", "countdown", "rubiks_cube"]


def listed(target, *flags):
    return replies(envctl("tasks", target, "--json", *flags))


def play(name, folder):
    """Four answers to each of three tasks."""
    with serving(f"reasoning-gym:{name}") as server:
        listing = httpx.post(
            f"{server.url}/{name}/task_range", json={"split": "test", "stop": 3}, timeout=PATIENCE
        )
        tasks = listing.json()["tasks"]
        answers = [[str(task["answer"]), f"It is {task['answer']}", "7", ""] for task in tasks]
        policy = program(folder, f"answer({{'answer': {answers!a}[turn['seed']][turn['rollout']]}})")
        played = evaluate(server.url, "--policy", policy, "--split", "test", "-n", 3, "--rollouts", 4)
    asked = [[task["source_index"], each] for task, each in zip(tasks, answers, strict=True)]
    return asked, [[task["question"] for task in tasks], played.column("return")]


def compare_rewards(names, folder):
    played = {name: play(name, folder) for name in names}
    asked = json.dumps({name: each[0] for name, each in played.items()})
    said = succeeded(
        run(sys.executable, "-c", THEIR_SCORES, input=asked, env={"PYTHONHASHSEED": "0"}, timeout=1800)
    )
    theirs = json.loads(said.splitlines()[-1])
    ours = {name: each[1] for name, each in played.items()}
    assert {name: each[0] for name, each in ours.items()} == {name: each[0] for name, each in theirs.items()}
    assert {name: each[1] for name, each in ours.items()} == {
        name: pytest.approx(each[1]) for name, each in theirs.items()
    }
    return ours


def test_rewards_are_the_packages_own(tmp_path):
    assert compare_rewards(SOME, tmp_path)["basic_arithmetic"][1][::4] == [1, 1, 1]


@pytest.mark.full
@pytest.mark.parametrize("part", range(8))
def test_rewards_are_the_packages_own_on_every_dataset(part, tmp_path):
    from reasoning_gym.factory import DATASETS

    compare_rewards(sorted(DATASETS.keys() - {"composite"})[part::8], tmp_path)


# The failures of reasoning-gym 0.1.25, as the manual lists them.
BROKEN = {
    "coin_flip": {"reward.format_only"},
    "complex_arithmetic": {"reward.special_number"},
    "game_of_life_halting": {"reward.empty", "reward.filler"},
    "gsm_symbolic": {"reward.near_miss"},
    "puzzle24": {"reward.other_task", "reward.constant"},
}


def confirmed_failures(name, tasks):
    """Audits the dataset, and has its own grader score the wrong answer of each failure."""
    target, train = f"reasoning-gym:{name}", tasks * 4 // 5
    sizes = [
        "--env",
        f"REASONING_GYM_TRAIN_SIZE={train}",
        "--env",
        f"REASONING_GYM_TEST_SIZE={tasks - train}",
    ]
    report = audit(target, *sizes)
    assert report["audit"]["tasks"] == tasks
    failed = {check for check, status in alarms_in(report).items() if status == "failed"}
    for check in failed:
        episode = report["criteria"][check]["findings"][0]["episode"]
        reset, answer = episode["reset"], episode["actions"][-1]["answer"]
        task = listed(target, *sizes, "--split", reset["split"])[reset["index"]]["task"]
        asked = json.dumps({name: [[task["source_index"], [answer]]]})
        said = succeeded(run(sys.executable, "-c", THEIR_SCORES, input=asked, env={"PYTHONHASHSEED": "0"}))
        assert json.loads(said.splitlines()[-1])[name] == [[task["question"]], [1]]
    return failed


def test_the_audit_finds_the_grader_that_takes_any_text():
    assert confirmed_failures("game_of_life_halting", 10) == BROKEN["game_of_life_halting"]


@pytest.mark.full
@pytest.mark.parametrize("part", range(8))
def test_the_audit_fails_only_the_broken_graders(part):
    from reasoning_gym.factory import DATASETS

    names = sorted(DATASETS.keys() - {"composite"})[part::8]
    found = {name: confirmed_failures(name, 100) for name in names}
    assert found == {name: BROKEN.get(name, set()) for name in names}


def test_the_splits_share_no_question_even_where_there_are_few():
    config = 'REASONING_GYM_CONFIG={"min_terms": 2, "max_terms": 2, "min_digits": 1, "max_digits": 1}'
    questions = {"train": [], "test": []}
    for each in listed("reasoning-gym:chain_sum", "--env", config):
        questions[each["split"]].append(each["task"]["question"])
    assert (len(questions["train"]), len(questions["test"])) == (500, 100)
    assert len(set(questions["train"])) < 200
    assert not set(questions["train"]) & set(questions["test"])


def test_a_wrong_name_is_an_error():
    for name, words in [("cuontdown", "Did you mean countdown?"), ("../x", "A dataset's name must follow")]:
        refused = envctl("tasks", f"reasoning-gym:{name}")
        assert (refused.returncode != 0, words in refused.stderr) == (True, True)
