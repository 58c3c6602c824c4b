"""A strict stand-in for the Hugging Face Hub, on loopback. tests/hub/test_standin_*.py prove it."""

from standin.faults import Cut, Hang, Redirect, Status
from standin.hub import Hub
from standin.jobs import BuildFailed, RuntimeFailed
from standin.runners import docker_runner, envhost_runner

__all__ = [
    "BuildFailed",
    "Cut",
    "Hang",
    "Hub",
    "Redirect",
    "RuntimeFailed",
    "Status",
    "docker_runner",
    "envhost_runner",
]
