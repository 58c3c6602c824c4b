import contextlib
import functools
import sys

import pytest

from support.programs import ROOT, free_port, listening
from support.projects import project_of, serving


@pytest.fixture(scope="module")
def calculator(tmp_path_factory):
    return project_of(
        tmp_path_factory.mktemp("calculator"), (ROOT / "tests/support/hostedapp.py").read_text()
    )


@pytest.fixture(scope="module")
def on_uvicorn():
    """on_uvicorn(folder, app) is a context with the URL of that app, served as its image would."""

    def start(folder, app="app:app", **variables):
        port = free_port()
        command = [sys.executable, "-m", "uvicorn", app, "--port", port, "--log-level", "critical"]
        return listening(port, *command, cwd=folder, env=variables)

    return start


@pytest.fixture(scope="module")
def hosted(calculator):
    """hosted(kind) gives the running server of that kind of calculator, and starts each once."""
    with contextlib.ExitStack() as running:
        yield functools.cache(
            lambda kind="sync": running.enter_context(serving(calculator, "-e", f"KIND={kind}"))
        )
