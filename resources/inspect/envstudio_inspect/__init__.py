"""Runs Inspect for EnvStudio.

The one argument is a JSON file that holds {"parameters": {...}} to evaluate, or {"convert": LOG} to write a
log as JSON beside it. Among whatever else is printed, a line that starts with MARK is an event:

    versions  {"versions": {package: version}}
    activity  {"text": ...}
    task      {"samples": count}, for each task and model
    sample    one has ended
    needs     {"packages": [...]} that a model's provider lacks, before the error that says so
    error     {"message", "hint", "place", "usage": whether the parameters are at fault}
    logs      {"paths": [...] in JSON, "locations": [...] of the originals}, for tasks that failed too
"""

import json
import os
from typing import Any

MARK = "@envstudio "

# Inspect's displays and a user's task may both replace the standard output.
_channel = os.dup(1)


def tell(event: str, **members: Any) -> None:
    os.write(_channel, f"\n{MARK}{json.dumps({'event': event, **members})}\n".encode())
