"""Plays the browser environment through OpenEnv's own client, and reads its tree."""

import ast
import contextlib
import re
import subprocess
from dataclasses import dataclass

from openenv.core.generic_client import GenericEnvClient

from support.programs import BIN, PATIENCE, started

APPS = "http://localhost:5001"

_TEXT = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LINE = re.compile(rf"(\t*)(?:\[(\w+)\] )?([\w-]+)(?: ({_TEXT}))?(?: value=({_TEXT}|[^,]+))?(.*)")


@dataclass
class Node:
    depth: int
    bid: str | None
    role: str
    name: str
    value: object
    properties: str


def nodes(tree):
    def parse(line):
        tabs, bid, role, name, value, rest = _LINE.fullmatch(line).groups()
        return Node(
            len(tabs), bid, role, ast.literal_eval(name or "''"), value and ast.literal_eval(value), rest
        )

    return [parse(line) for line in tree.split("\n")]


class Session:
    """Keeps the latest result. Its observation's fields can be read as attributes."""

    def __init__(self, client):
        self.client = client
        self.result = None

    def __getattr__(self, field):
        return self.result.observation[field]

    def reset(self, **arguments):
        self.result = self.client.reset(**arguments)
        return self.result

    def step(self, action_type, **fields):
        self.result = self.client.step({"action_type": action_type, **fields})
        return self.result

    def do(self, action_type, **fields):
        """A step that must work."""
        self.step(action_type, **fields)
        assert self.last_action_error is None, self.last_action_error
        return self.result

    def find(self, role, name):
        found = [node for node in nodes(self.axtree_txt) if (node.role, node.name) == (role, name)]
        assert found, f"no {role} {name!r} in\n{self.axtree_txt}"
        return found[0]

    def bid(self, role, name):
        return self.find(role, name).bid


@contextlib.contextmanager
def session(url):
    with GenericEnvClient(base_url=url, message_timeout_s=PATIENCE).sync() as client:
        yield Session(client)


@contextlib.contextmanager
def apps_server(*seed_and_look):
    """The URL of our apps on a real socket, with OpenApps' state routes."""
    with started(BIN / "appserver", *seed_and_look, stdout=subprocess.PIPE) as process:
        yield process.stdout.readline().strip().rstrip("/")
