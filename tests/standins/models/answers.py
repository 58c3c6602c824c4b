"""What a script can answer. `usage` is (input, output) tokens, or None to leave it out."""

import json
from dataclasses import dataclass

USAGE = (10, 5)


@dataclass
class Say:
    text: str
    usage: tuple[int, int] | None = USAGE
    finish: str | None = None
    calls = ()


@dataclass
class Call:
    name: str
    arguments: object  # A str goes out as it is, so it can be broken JSON.
    text: str = ""
    usage: tuple[int, int] | None = USAGE
    finish: str | None = None

    @property
    def calls(self):
        return [self]

    @property
    def arguments_text(self):
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments)


@dataclass
class Calls:
    calls: list[Call]
    text: str = ""
    usage: tuple[int, int] | None = USAGE
    finish: str | None = None

    def __post_init__(self):
        self.text = self.text or " ".join(call.text for call in self.calls if call.text)


@dataclass
class Refuse:
    status: int
    message: str
    headers: dict | None = None


@dataclass
class Raw:
    body: bytes
    status: int = 200


class Cut:
    """Closes the connection without a reply."""


class Hang:
    """Says nothing until the client leaves or the server stops."""
