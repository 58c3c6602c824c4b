"""Each test episode must give the observations and rewards that it gave when it was played."""

import json
from pathlib import Path

import pytest
from openenv.core.generic_client import GenericEnvClient

EPISODES = sorted(Path(__file__).with_name("episodes").glob("*.jsonl"))


def return_of(env, turns):
    env.reset(**turns[0]["reset"])
    total = 0.0
    for turn in turns[1:]:
        try:
            result = env.step(turn["action"])
        except RuntimeError as error:
            # An action that the environment refuses earns nothing.
            if "VALIDATION_ERROR" in str(error):
                continue
            raise
        total += result.reward or 0.0
        if result.done:
            break
    return total


@pytest.mark.parametrize("path", EPISODES, ids=lambda path: path.stem)
def test_an_episode_plays_the_same(url, path):
    lines = [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]
    turns = [line for line in lines if "result" in line]
    with GenericEnvClient(base_url=url).sync() as env:
        # A wrong episode that an audit found only has to score low.
        if (limit := turns[-1]["result"].get("envstudio_return_below")) is not None:
            assert return_of(env, turns) < limit
            return
        for turn in turns:
            result = env.reset(**turn["reset"]) if "reset" in turn else env.step(turn["action"])
            now = (result.observation, result.reward, result.done)
            then = tuple(turn["result"][name] for name in ("observation", "reward", "done"))
            # insert: leave-aside
            # A turn that Check found wrong must give anything else.
            if fault := turn["result"].get("envstudio_fault"):
                assert now != then, fault
            else:
                assert now == then, f"step {turn['step']}"
