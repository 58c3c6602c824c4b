"""Servers to be evaluated on."""

import random
from typing import Literal

from openenv.core.env_server import Environment, create_app
from openenv.core.env_server.types import Action, Observation, State
from pydantic import field_validator
from pydantic_core import PydanticCustomError

from standins.zoo.framework import serve


class Roll(Action):
    dice: Literal[1, 2, 3]


class Wager(Action):
    loaded: bool

    @field_validator("loaded")
    @classmethod
    def play_fair(cls, loaded):
        if loaded:
            raise PydanticCustomError("unfair", "no loaded dice")
        return loaded


class Rolled(Observation):
    luck: float = 0


class Dice(Environment):
    """Three rolls. Each earlier episode of the session adds 100, and `trouble` strikes every third seed."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    episodes = -1

    def reset(self, seed=None, trouble=""):
        self.random, self.rolls = random.Random(seed), 0
        self.trouble = trouble if seed % 3 == 2 else ""
        self.episodes += 1
        if self.trouble == "reset":
            raise RuntimeError("no dice")
        return Rolled(luck=self.random.random())

    def step(self, action):
        if self.trouble == "step" and action.dice > 1:
            raise RuntimeError("=dropped the dice")
        self.rolls += 1
        reward = sum(self.random.randint(1, 6) for _ in range(action.dice)) + 100 * self.episodes
        return Rolled(reward=reward, done=self.rolls == 3)

    @property
    def state(self):
        return State()


class Habit(Dice):
    """Each session draws the same numbers, whatever the seed."""

    def __init__(self):
        super().__init__()
        self.habit = random.Random(0)

    def reset(self):
        return super().reset(self.habit.randrange(1000))


class Order(Action):
    """What to do.

    deed: "dig" (a trench), "water" or "wait"
    """

    deed: str


APPS = {
    "wager": serve(Rolled, lambda actions, _: {}, Wager),
    "orders": serve(Rolled, lambda actions, _: {}, Order),
    "habit": create_app(Habit, Roll, Rolled, max_concurrent_envs=100),
    "dice": create_app(Dice, Roll, Rolled, max_concurrent_envs=100),
    "dice_single": create_app(Dice, Roll, Rolled, max_concurrent_envs=1),
    "unseeded": serve(Rolled, lambda actions, _: {"luck": random.random(), "done": bool(actions)}),
}
