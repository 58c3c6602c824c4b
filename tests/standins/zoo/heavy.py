"""Servers with large observations, for ./dev bench."""

import functools
import random
from typing import Any

from openenv.core.env_server.types import Observation
from PIL import Image

from standins.zoo.framework import serve
from standins.zoo.views import Go, encoded


class Heavy(Observation):
    screenshot: Any = None
    content: Any = None


@functools.cache
def noise(variant):
    """500 kB as a PNG file."""
    return encoded(Image.frombytes("RGB", (408, 408), random.Random(variant).randbytes(408 * 408 * 3)), "png")


@functools.cache
def ten_megabytes(kind):
    if kind == "pixels":
        return {
            "screenshot": [[[row % 256, column % 256, 200] for column in range(1040)] for row in range(780)]
        }
    if kind == "image":
        return {
            "screenshot": encoded(
                Image.frombytes("RGB", (1600, 1600), random.randbytes(1600 * 1600 * 3)), "png"
            )
        }
    if kind == "text":
        return {"content": "A line of **Markdown**, with words in it.\n" * 240_000}
    if kind == "map":
        return {"content": {f"cell {index}": "empty" for index in range(465_000)}}
    if kind == "records":
        return {
            "content": [{"index": index, "name": f"record {index}", "score": 0.5} for index in range(205_000)]
        }
    return {"content": [index % 1000 / 8 for index in range(1_600_000)]}


def crowd(actions, _):
    """2,000 things, of which every tenth moves with each step."""
    ways = [action.go for action in actions]
    across, down = ways.count("right") - ways.count("left"), ways.count("down") - ways.count("up")
    spread = random.Random(0)
    things = [
        {"id": f"t{index}", "x": spread.randrange(100), "y": spread.randrange(60)} for index in range(2000)
    ]
    robots = [each | {"x": (each["x"] + across) % 100, "y": (each["y"] + down) % 60} for each in things[:200]]
    return {"content": {"robots": robots, "parcels": things[200:]}}


APPS = {
    "crowd": serve(Heavy, crowd, Go),
    "heavy_images": serve(Heavy, lambda actions, _: {"screenshot": noise(len(actions) % 4)}),
    **{
        f"heavy_{kind}": serve(Heavy, lambda *_, kind=kind: ten_megabytes(kind))
        for kind in ("pixels", "image", "text", "records", "map", "numbers")
    },
}
