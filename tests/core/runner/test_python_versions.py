"""The launcher on each Python that this machine has. The other tests use only one."""

import os
import sys
from pathlib import Path

import pytest

from support.programs import envctl, run, succeeded
from support.projects import plain_app, said_by, serving, write_files

UV = Path(sys.executable).parent / "uv"
BETWEEN = [pytest.param(version, marks=pytest.mark.full) for version in ("3.10", "3.12")]


@pytest.fixture(params=["3.9", *BETWEEN, "3.13", "3.14"])
def python(request, tmp_path):
    folders = [*map(str, Path.home().glob(".pyenv/versions/*/bin")), os.environ["PATH"]]
    variables = {"PATH": os.pathsep.join(folders), "UV_PYTHON_DOWNLOADS": "never"}
    if run(UV, "python", "find", "--no-project", request.param, env=variables).returncode != 0:
        pytest.skip(f"There is no Python {request.param} here")
    succeeded(run(UV, "venv", "--no-project", "--python", request.param, tmp_path / "venv", env=variables))
    python = tmp_path / "venv/bin/python"
    succeeded(run(UV, "pip", "install", "--python", python, "fastapi", "uvicorn", timeout=600))
    return python


def test_a_python_as_conda_builds_it_will_do(tmp_path):
    project = write_files(tmp_path / "theirs", {"openenv.yaml": "name: theirs\n", "app.py": plain_app()})
    site = write_files(tmp_path / "site", {"sitecustomize.py": "import os\ndel os.memfd_create"})
    played = envctl("play", project, "--python", sys.executable, input="", env={"PYTHONPATH": str(site)})
    assert '"said":"app"' in succeeded(played)


def test_a_project_is_served_and_reloaded_and_its_mistake_is_placed(python, tmp_path):
    files = {"openenv.yaml": "name: theirs\n", "app.py": plain_app("from words import SAID")}
    project = write_files(tmp_path / "theirs", {**files, "words.py": "SAID = 1"})

    with serving(project, "--reload", "--python", python) as server:
        assert said_by(server) == 1
        (tmp_path / "saved").write_text("SAID = 2")
        (tmp_path / "saved").replace(project / "words.py")
        server.wait_until_ready()
        assert said_by(server) == 2

    (project / "words.py").write_text("\nSAID = 1 / 0")
    played = envctl("play", project, "--python", python, input="")
    assert played.returncode == 1
    assert "words.py:2" in played.stderr
    assert "ZeroDivisionError" in played.stderr
