"""A scripted model server on loopback, which speaks OpenAI's and Anthropic's protocols, strictly.

with Models() as models:
    models.script = lambda asked: Say(asked.last.upper())
"""

from standins.models.answers import Call, Calls, Cut, Hang, Raw, Refuse, Say
from standins.models.asked import Asked, Turn
from standins.models.behaviours import BEHAVIOURS, by_name
from standins.models.server import Models

__all__ = [
    "BEHAVIOURS",
    "Asked",
    "Call",
    "Calls",
    "Cut",
    "Hang",
    "Models",
    "Raw",
    "Refuse",
    "Say",
    "Turn",
    "by_name",
]
