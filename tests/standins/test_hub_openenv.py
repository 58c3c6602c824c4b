"""OpenEnv's own commands work against the Hub's stand-in."""

import subprocess
import sys
from pathlib import Path

import pytest

from support.hubcalls import (
    DOCKERFILE,
    ID,
)
from support.programs import run, succeeded
from support.projects import write_files

OPENENV = Path(sys.executable).with_name("openenv")


def test_openenv_pushes(hub, tmp_path):
    required = [
        "__init__.py",
        "client.py",
        "models.py",
        "pyproject.toml",
        "server/__init__.py",
        "server/app.py",
    ]
    files = {"openenv.yaml": "name: game\n", "README.md": "Game\n", "server/Dockerfile": "FROM scratch\n"}
    write_files(tmp_path, dict.fromkeys(required, "") | files | {"picture.png": b"\0\1"})
    flags = ["--private", "-e", "MODE=easy", "--secret", "KEY=k"]
    succeeded(run(OPENENV, "push", tmp_path, *flags, env=hub.variables(), stdin=subprocess.DEVNULL))
    space = hub.spaces[ID]
    assert (space.private, space.variables, space.secrets) == (True, {"MODE": "easy"}, {"KEY": "k"})
    assert space.files["picture.png"] == b"\0\1"
    assert b"ENABLE_WEB_INTERFACE" in space.files["Dockerfile"]


# `openenv fork` calls duplicate_space, which huggingface_hub 2 has dropped for duplicate_repo.
FORK = """
from huggingface_hub import HfApi
from openenv.cli.__main__ import main

def duplicate_space(self, from_id, to_id=None, private=None, **settings):
    settings = {"space_" + name: value for name, value in settings.items()}
    return self.duplicate_repo(from_id, to_id, repo_type="space", private=private, **settings)

HfApi.duplicate_space = getattr(HfApi, "duplicate_space", duplicate_space)
main()
"""


@pytest.mark.full
def test_openenv_forks(hub):
    source = hub.add_space("stranger/game", DOCKERFILE)
    arguments = ["fork", source.id, "-e", "MODE=easy", "-s", "KEY=k"]
    succeeded(run(sys.executable, "-c", FORK, *arguments, env=hub.variables(), stdin=subprocess.DEVNULL))
    copy = hub.spaces[ID]
    assert (copy.files, copy.variables, copy.secrets) == (source.files, {"MODE": "easy"}, {"KEY": "k"})
