"""Each test episode must give the observations and rewards that it gave when it was played."""

import json
from pathlib import Path

import pytest
from openenv.core.generic_client import GenericEnvClient

EPISODES = sorted(Path(__file__).with_name("episodes").glob("*.jsonl"))


@pytest.mark.parametrize("path", EPISODES, ids=lambda path: path.stem)
def test_a_kept_episode_plays_the_same(url, path):
    lines = map(json.loads, path.read_text(encoding="utf-8-sig").split("\n")[:-1])
    with GenericEnvClient(base_url=url).sync() as env:
        for turn in (line for line in lines if "result" in line):
            result = env.reset(**turn["reset"]) if "reset" in turn else env.step(turn["action"])
            now = (result.observation, result.reward, result.done)
            then = tuple(turn["result"][name] for name in ("observation", "reward", "done"))
            # insert: leave-aside
            # A turn that Check found wrong must give anything else.
            if fault := turn["result"].get("envstudio_fault"):
                assert now != then, fault
            else:
                assert now == then, f"step {turn['step']}"
