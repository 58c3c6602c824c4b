"""Serves until its input ends. Each line {"eval": expression} is answered with the value, as JSON."""

import argparse
import json
import sys
from email.message import Message

from standins import hub as standin
from standins.hub.repository import Files

RUNNERS = {"envhost": standin.envhost_runner, "docker": standin.docker_runner}


def plain(value):
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Message | Files):
        return dict(value.items())
    if hasattr(value, "__iter__"):
        return list(value)
    if hasattr(value, "__dataclass_fields__"):
        return {
            name: getattr(value, name) for name, field in value.__dataclass_fields__.items() if field.repr
        }
    return str(value)


def main():
    parser = argparse.ArgumentParser(prog="python -m standins.hub", description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--runner", choices=RUNNERS)
    options = parser.parse_args()
    with standin.Hub(options.folder) as hub:
        hub.runner = RUNNERS.get(options.runner)
        names = {name: getattr(standin, name) for name in standin.__all__} | {"hub": hub}
        print(json.dumps({"url": hub.url, "tokens": hub.tokens}), flush=True)
        for line in sys.stdin:
            try:
                answer = json.dumps(eval(json.loads(line)["eval"], names), default=plain)
            except Exception as error:
                answer = json.dumps({"error": repr(error)})
            print(answer, flush=True)


main()
