"""Ready-made scripts, chosen by the model's name. Each works from the conversation alone."""

import contextlib
import json
import re

from standins.models.answers import Call, Hang, Refuse, Say


def observation_in(text):
    for brace in re.finditer(r"\{", text):
        with contextlib.suppress(ValueError):
            if "observation" in (found := json.JSONDecoder().raw_decode(text, brace.start())[0]):
                return found["observation"]
    return None


def bisect(asked):
    """Plays number_guessing. With no function on offer, it says the action as JSON."""
    low = high = None
    for turn in asked.turns:
        seen = None if turn.role == "assistant" else observation_in(turn.text)
        if not isinstance(seen, dict) or "hint" not in seen:
            continue
        if low is None or seen["hint"] == "game_started":
            low, high = seen["min_value"], seen["max_value"]
        elif seen["hint"] == "too_low":
            low = (low + high) // 2 + 1
        elif seen["hint"] == "too_high":
            high = (low + high) // 2 - 1
        else:
            return Say("I found the number.")
    if low is None:
        return Say("I see no number to guess.")
    action = {"guess": (low + high) // 2}
    if not asked.tools:
        return Say(json.dumps(action))
    return Call(next(iter(asked.tools)), action, f"It is from {low} to {high}, so I try {action['guess']}.")


def echo(asked):
    """Repeats what follows "repeat ...:", or else what is in quotes, or else the whole turn."""
    if asked.turns and asked.turns[-1].role == "tool":
        return Say(str(asked.turns[-2].calls[0][1]["message"]))
    found = re.search(r"(?is)repeat[^:\n]*:\s*(.+)", asked.last) or re.search(r'"([^"]+)"', asked.last)
    text = found[1].strip() if found else asked.last
    return Call("echo_message", {"message": text}) if "echo_message" in asked.tools else Say(text)


BEHAVIOURS = {
    "bisect": bisect,
    "mute": lambda asked: Say("I would rather not."),
    "hang": lambda asked: Hang(),
    "echo": echo,
}


def by_name(asked):
    if asked.model not in BEHAVIOURS:
        return Refuse(404, f"The model `{asked.model}` does not exist.")
    return BEHAVIOURS[asked.model](asked)
