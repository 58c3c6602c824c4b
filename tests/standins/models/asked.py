"""A request, as a script sees it in either protocol."""

from dataclasses import dataclass, field
from email.message import Message


@dataclass
class Turn:
    role: str  # user, assistant or tool
    text: str
    calls: list[tuple[str, object]] = field(default_factory=list)  # An assistant's (name, arguments).


@dataclass
class Asked:
    protocol: str
    path: str
    headers: Message
    body: object = None
    model: str = ""
    system: str = ""
    tools: dict[str, dict] = field(default_factory=dict)
    turns: list[Turn] = field(default_factory=list)
    abandoned: bool = False  # Set once a Hang() has ended.

    @property
    def last(self):
        return self.turns[-1].text if self.turns else ""
