"""The target gym:ID and the template, against the library itself."""

import json
import random

import gymnasium
import minigrid  # noqa: F401 (registers its environments)
import pytest
from openenv.core.generic_client import GenericEnvClient

from support.evaluating import evaluate
from support.programs import envctl, succeeded
from support.projects import new_project, serving, write_files

COUNTED = """
import gymnasium, numpy

class Corridor(gymnasium.Env):
    metadata = {"render_modes": ["rgb_array"]}
    action_space = gymnasium.spaces.Discrete(2)
    observation_space = gymnasium.spaces.Discrete(100)

    def __init__(self, render_mode=None):
        self.render_mode, self.frames = render_mode, 0

    def reset(self, seed=None, options=None):
        self.is_even = (seed or 0) % 2 == 0
        return 0, {}

    def step(self, action):
        return self.frames, 1.0, True, False, {"is_success": self.is_even}

    def render(self):
        self.frames += 1
        return numpy.zeros((8, 8, 3), numpy.uint8)
"""


@pytest.mark.parametrize(
    ("source", "endings"),
    [
        ("CartPole-v1", {(True, False)}),
        ("MiniGrid-Empty-5x5-v0", {(True, False), (False, True)}),
        pytest.param("FrozenLake-v1", {(True, False)}, marks=pytest.mark.full),
        pytest.param("Pendulum-v1", {(False, True)}, marks=pytest.mark.full),
    ],
)
def test_rewards_and_endings_are_the_librarys_own(source, endings):
    theirs, seen = gymnasium.make(source), set()
    theirs.action_space.seed(0)
    with serving(f"gym:{source}") as server, GenericEnvClient(base_url=server.url).sync() as ours:
        for seed in random.Random(0).sample(range(1000), 8):
            theirs.reset(seed=seed)
            result = ours.reset(seed=seed)
            while not result.done:
                action = theirs.action_space.sample()
                _, reward, terminated, truncated, _ = theirs.step(action)
                result = ours.step({"action": action.tolist()})
                ending = (result.observation["terminated"], result.observation["truncated"])
                assert (result.reward, ending) == (reward, (terminated, truncated))
                assert result.done == (terminated or truncated)
            seen.add(ending)
    assert seen == endings


def test_minigrid_opens_on_its_frame_and_names_its_actions():
    shown = json.loads(succeeded(envctl("show", "gym:MiniGrid-Empty-5x5-v0", "--json")))
    assert shown["views"][0] == "frame"
    assert shown["goal"] == "get to the green goal square"
    assert "image" not in shown["views"]
    assert shown["choices"] == {"action": list(range(7))}


def test_a_project_of_ones_own_class_makes_frames_only_for_a_viewer_and_keeps_its_success(tmp_path):
    project = new_project(tmp_path, "gymnasium", "--no-lock", "--source", "corridor:Corridor")
    write_files(project, {"corridor.py": COUNTED})
    with serving(project) as server, GenericEnvClient(base_url=server.url).sync() as env:
        env.reset()
        assert env.step({"action": 1}).observation["observation"] == 0
        shown = json.loads(succeeded(envctl("show", server.url, "--json")))
        assert evaluate(server.url, "--policy", "random", "-n", 4).scores["success_rate"] == 0.5
    assert shown["views"][0] == "frame"


def test_an_unknown_id_is_named():
    refused = envctl("show", "gym:CartPolo-v1")
    assert (refused.returncode, "Did you mean: `CartPole`" in refused.stderr) == (1, True)
