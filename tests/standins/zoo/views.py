"""One server for each kind of observation."""

import base64
import io
import random
import uuid
from datetime import UTC, datetime
from typing import Literal

from openenv.core.env_server.types import Action, Observation
from PIL import Image
from pydantic import create_model

from standins.zoo.framework import AnyAction, serve

APPS = {}


def view(action_type=AnyAction):
    """Serves a function of the actions so far. Its observation has the fields that the reset gives."""

    def add(observe):
        fields = {name: (type(value) | None, None) for name, value in observe([]).items()}
        model = create_model(observe.__name__, __base__=Observation, **fields)
        APPS[observe.__name__] = serve(model, lambda actions, _: observe(actions), action_type)

    return add


class Drop(Action):
    column: int


@view(Drop)
def nested_board(actions):
    board = [[0] * 4 for _ in range(3)]
    for turn, action in enumerate(actions):
        row = max(row for row in range(3) if board[row][action.column] == 0)
        board[row][action.column] = 1 if turn % 2 == 0 else -1
    return {"board": board, "legal_actions": [column for column in range(4) if board[0][column] == 0]}


class Water(Action):
    x: int
    y: int
    litres: int = 1


@view(Water)
def flat_board(actions):
    wet = {action.y * 5 + action.x for action in actions}
    return {"grid": [4 if index in wet else 1 for index in range(15)], "width": 5, "height": 3}


@view()
def text_board(_):
    return {"picture": "#####\n#@..#\n#.#G#\n#####", "cells": [0, 1, 0, 0, 0, 2]}


class Go(Action):
    go: Literal["up", "down", "left", "right"]


@view(Go)
def position(actions):
    moves = [action.go for action in actions]
    return {
        "x": moves.count("down") - moves.count("up"),
        "y": moves.count("right") - moves.count("left"),
        "goal": [3, 6],
    }


@view()
def track(actions):
    return {"location": [len(actions) * 0.5, -1.25 * len(actions) ** 2, 0.0]}


def encoded(image, kind):
    file = io.BytesIO()
    image.save(file, kind)
    return base64.b64encode(file.getvalue()).decode()


@view()
def images(actions):
    return {
        "camera": encoded(Image.new("RGB", (32, 16), (255, 0, 0) if actions else (0, 0, 255)), "png"),
        "visual_observations": [
            "data:image/jpeg;base64," + encoded(Image.new("RGB", (8, 8)), "jpeg"),
            encoded(Image.new("L", (4, 2)), "png"),
        ],
    }


@view()
def pixels(_):
    return {
        "screenshot": [[[column * 10, row * 10, 0] for column in range(12)] for row in range(10)],
        "screen": [0, 255, 0] * 6,
        "screen_shape": [2, 3, 3],
    }


class Move(Action):
    move: str


@view(Move)
def chess(actions):
    pawns = "8/8/4P3/8/PPPP1PPP/RNBQKBNR b" if actions else "8/8/8/8/PPPPPPPP/RNBQKBNR w"
    return {"fen": f"rnbqkbnr/pppppppp/{pawns} KQkq - 0 1", "legal_moves": ["e2e3", "e2e4"]}


@view()
def chat(actions):
    said = [{"role": "assistant", "content": action.note} for action in actions]
    return {"messages": [{"role": "user", "content": "Say <b>something</b>"}, *said]}


class Run(Action):
    command: str


@view(Run)
def terminal(actions):
    return {
        "stdout": "\x1b[32mgreen\x1b[0m\r\n" if actions else "",
        "stderr": "broke" * len(actions),
        "exit_code": 3,
    }


@view()
def prose(actions):
    """The note goes into Markdown as it is."""
    note = actions[-1].note if actions else ""
    return {
        "problem": f"# Task\n\nWrite **fast** code.\n\n```\nx = 1\n```\n\n{note}",
        "reference_code": "def add(a, b):\n    return a + b\n",
        "html": f"<h1>Page</h1>\n{note}",
    }


@view()
def vectors(actions):
    return {
        "info_state": [index * 0.5 for index in range(12)],
        "joints": {"angle": [0.1, 0.2], "speed": [1.0, 2.0, 3.0]},
        "cash": 100 + len(actions) ** 2,
    }


@view()
def records(_):
    return {"results": [{"title": f"Page {index}", "rank": index} for index in range(300)]}


@view()
def drifting(actions):
    """Repeats itself apart from ids and times, until its second step."""
    return {
        "request": str(uuid.uuid4()),
        "seen": datetime.now(UTC).isoformat(),
        "elapsed": random.random(),
        "dice": [1, random.random() if len(actions) >= 2 else 0],
    }
