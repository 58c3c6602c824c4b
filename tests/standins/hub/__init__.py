"""A strict stand-in for the Hugging Face Hub, on loopback. tests/standins/test_hub_*.py prove it."""

from standins.hub.faults import Cut, Hang, Redirect, Status
from standins.hub.hub import Hub
from standins.hub.jobs import BuildFailed, RuntimeFailed
from standins.hub.runners import docker_runner, envhost_runner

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
