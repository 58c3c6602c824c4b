"""What an environment says of itself: its description, and the names of its actions."""

import enum
import re
from typing import Any

from gymnasium import spaces

DIRECTION = re.compile(r"\b(left|right|up|down|north|south|east|west)\b")


def description_of(environment: Any) -> str:
    """The first paragraph of the class's docstring, without Markdown's headings and links."""
    prose = re.sub(r"(?m)^\s*#.*$", "", type(environment.unwrapped).__doc__ or "").strip()
    paragraph = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", re.split(r"\n\s*\n", prose)[0])
    return " ".join(paragraph.split()) or "Gymnasium"


def action_names(environment: Any) -> dict[int, str]:
    """Empty unless every action has a name."""
    space = environment.action_space
    if not isinstance(space, spaces.Discrete):
        return {}
    inner = environment.unwrapped
    # Atari, MiniGrid, and the way in which Gymnasium documents its own.
    if hasattr(inner, "get_action_meanings"):
        names = dict(enumerate(inner.get_action_meanings()))
    elif isinstance(getattr(inner, "actions", None), enum.EnumMeta):
        names = {action.value: action.name for action in inner.actions}
    else:
        names = _documented_names(type(inner).__doc__ or "")
    numbers = range(space.start, space.start + space.n)
    is_named = space.n <= len(names) and all(number in names for number in numbers)
    return {number: re.sub(r"\W+", "_", names[number].lower()).strip("_") for number in numbers if is_named}


def _documented_names(docstring: str) -> dict[int, str]:
    section = docstring.partition("## Action Space")[2].partition("\n    ## ")[0].partition("\n## ")[0]
    texts = {int(number): text.lower() for number, text in re.findall(r"(?m)^\s*[-*] (\d+): (.+)$", section)}
    ways = {number: way[0] for number, text in texts.items() if (way := DIRECTION.search(text))}
    names = {number: "do nothing" if text.startswith("don't") else text for number, text in texts.items()}
    return names | ways if len(set(ways.values())) == len(ways) else names
