"""The front matter of a README."""

import re
import unicodedata

import yaml

from standins.hub.messages import Refusal

COLOURS = ["red", "yellow", "green", "blue", "indigo", "purple", "pink", "gray"]
SDKS = ["gradio", "docker", "static", "streamlit"]
FRONT_MATTER = re.compile(r"\s*---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)


def new_readme(name, sdk="docker", more=""):
    head = f'title: "{name}"\nemoji: 🐳\ncolorFrom: blue\ncolorTo: green\nsdk: {sdk}\npinned: false\n{more}'
    return f"---\n{head}---\n\nSee the configuration reference for Spaces.\n".encode()


def _load(text):
    found = FRONT_MATTER.match(text)
    return found and yaml.safe_load(found[1])


def card_of(readme):
    try:
        card = _load(readme.decode(errors="replace"))
    except yaml.YAMLError:
        return {}
    return card if isinstance(card, dict) else {}


def _is_emoji(value):
    return isinstance(value, str) and any(unicodedata.category(letter) == "So" for letter in value)


SPACE_RULES = {
    "colorFrom": (COLOURS.__contains__, f"must be one of [{', '.join(COLOURS)}]"),
    "colorTo": (COLOURS.__contains__, f"must be one of [{', '.join(COLOURS)}]"),
    "sdk": (SDKS.__contains__, f"must be one of [{', '.join(SDKS)}]"),
    "emoji": (_is_emoji, r"fails to match the required pattern: /\p{Extended_Pictographic}/u"),
    "title": (lambda value: isinstance(value, str), "must be a string"),
    "short_description": (
        lambda value: isinstance(value, str) and len(value.encode("utf-16-le")) <= 120,
        "length must be less than or equal to 60 characters long",
    ),
    "app_port": (lambda value: type(value) is int and 0 < value < 65536, "must be a valid port"),
    "base_path": (lambda value: isinstance(value, str) and value.startswith("/"), "must start with /"),
    "pinned": (lambda value: isinstance(value, bool), "must be a boolean"),
    "tags": (
        lambda value: isinstance(value, list) and all(isinstance(tag, str) for tag in value),
        "must be an array of strings",
    ),
}


def _are_configs(value):
    return isinstance(value, list) and all(
        isinstance(config, dict) and isinstance(config.get("config_name"), str) for config in value
    )


RULES = {
    "space": SPACE_RULES,
    "dataset": {
        "configs": (_are_configs, "must be an array of objects with a config_name"),
        "pretty_name": SPACE_RULES["title"],
        "tags": SPACE_RULES["tags"],
    },
}


def check_readme(text, repo_type):
    """Gives the warnings, or refuses with the errors."""
    try:
        card = _load(text)
    except yaml.YAMLError as error:
        errors = [f"Invalid YAML in README.md: {error}"]
    else:
        if card is None:
            return [{"message": "empty or missing yaml metadata in repo card"}]
        if isinstance(card, dict):
            errors = [
                f'"{key}" {why}'
                for key, (ok, why) in RULES[repo_type].items()
                if key in card and not ok(card[key])
            ]
        else:
            errors = ["The metadata must be a mapping"]
    if errors:
        listed = [{"message": message} for message in errors]
        raise Refusal(400, "Invalid metadata in README.md: " + errors[0], errors=listed, warnings=[])
    return []
