"""Finding and starting the app of a project that someone else wrote."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from support.programs import BIN, PATIENCE, envctl, free_port, replies, run, started, succeeded, wait_until
from support.projects import (
    framework_app,
    plain_app,
    processes_marked,
    project_of,
    serving,
    snapshot,
    write_files,
)

TOOLS = Path(sys.executable).parent
MANIFEST = {"openenv.yaml": "name: theirs\n"}
RIGHT, WRONG = plain_app('SAID = "right"'), plain_app('SAID = "wrong"')
PACKAGE = '[project]\nname = "theirs"\nversion = "4.5"\n[tool.setuptools]\npackage-dir = { "pkg" = "." }\n'

SHAPES = {
    "server/app.py": {**MANIFEST, "server/app.py": RIGHT, "app.py": WRONG},
    "main.py": {**MANIFEST, "main.py": RIGHT},
    "yml in a subfolder": {"a/b/OpenEnv.YML": "", "a/b/app.py": RIGHT, ".hidden/openenv.yaml": "name: x"},
    "manifest's app": {
        "openenv.yaml": "\ufeffapp: api.web:app\r\nruntime: {a: 1}\r\n",
        "api/web.py": RIGHT,
        "app.py": WRONG,
    },
    "app as a path": {"openenv.yaml": "app: api/web.py:app", "api/web.py": RIGHT},
    "app in the monorepo": {"openenv.yaml": "app: envs.old_name.server.web:app", "server/web.py": RIGHT},
    "broken manifest": {"openenv.yaml": "name: [", "app.py": RIGHT},
    "Dockerfile first": {
        "openenv.yaml": "app: app:app",
        "Dockerfile": 'FROM a:b\nHEALTHCHECK \\\n  CMD curl localhost:80\nCMD ["uvicorn", \\\n "web:app"]',
        "server/Dockerfile": "CMD uvicorn app:app",
        "web.py": RIGHT,
        "app.py": WRONG,
    },
    "shell form": {
        **MANIFEST,
        "server/Dockerfile": "cmd cd /app && uvicorn --port ${PORT:-7860} web:app\r\n",
        "web.py": RIGHT,
    },
    "a script as the command": {
        **MANIFEST,
        "Dockerfile": 'CMD ["python", "/app/run.py"]',
        "run.py": RIGHT + "import uvicorn",
    },
    "a shell script": {
        **MANIFEST,
        "Dockerfile": 'CMD ["./start.sh"]',
        "start.sh": "exec uvicorn web:app",
        "web.py": RIGHT,
    },
    "not the inference script": {
        **MANIFEST,
        "Dockerfile": "CMD python inference.py",
        "inference.py": "open('ran', 'w')",
        "app.py": RIGHT,
    },
    "a factory": {"openenv.yaml": "app: web:make", "web.py": RIGHT + "def make(): return app"},
    "src": {
        "openenv.yaml": "app: pkg.web:app",
        "src/pkg/web.py": plain_app("from pkg.words import SAID"),
        "src/pkg/words.py": "SAID = 'right'",
    },
    "relative imports": {
        **MANIFEST,
        "server/app.py": plain_app("from ..models import SAID"),
        "models.py": "SAID = 'right'",
    },
    "its package's name": {
        **MANIFEST,
        "pyproject.toml": PACKAGE,
        "server/app.py": plain_app("from pkg.models import SAID"),
        "models.py": "SAID = 'right'",
    },
    "a stale __init__": {
        **MANIFEST,
        "__init__.py": "from .models import Gone",
        "models.py": "",
        "server/app.py": RIGHT,
    },
    "its own metadata": {
        **MANIFEST,
        "pyproject.toml": PACKAGE,
        "app.py": plain_app(
            "from importlib.metadata import version\nSAID = {'4.5': 'right'}[version('theirs')]"
        ),
    },
    "another app first": {
        **MANIFEST,
        "server/app.py": "import fastapi\napp = fastapi.FastAPI()",
        "app.py": RIGHT,
    },
    "a wrapped app": {
        **MANIFEST,
        "app.py": RIGHT + "from starlette.middleware.gzip import GZipMiddleware\napp = GZipMiddleware(app)",
    },
    "reads its arguments": {
        **MANIFEST,
        "app.py": RIGHT + "import argparse\nargparse.ArgumentParser().parse_args()",
    },
}


def said(*arguments, **options):
    return replies(envctl("play", *arguments, input="", **options))[0]["observation"]["said"]


@pytest.mark.parametrize("shape", SHAPES)
def test_the_app_is_found_and_no_file_changes(shape, tmp_path):
    project = write_files(tmp_path / "their-env é (1)", SHAPES[shape])
    before = snapshot(project)
    assert said(project, env={"PYTHONDONTWRITEBYTECODE": ""}) == "right"
    assert snapshot(project) == before


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (MANIFEST, ["no server/app.py, app.py or main.py"]),
        ({"a/openenv.yaml": "", "b/openenv.yml": ""}, ["holds 2 projects", "a, b"]),
        (
            {**MANIFEST, "server/app.py": "from ..models import *", "models.py": "\nimport absent_library"},
            ["models.py:2: ModuleNotFoundError", "has absent_library"],
        ),
        (
            {**MANIFEST, "app.py": "import helper", "helper.py": "x = 1\ndef (\n"},
            ["helper.py:2: SyntaxError"],
        ),
        ({**MANIFEST, "app.py": "raise SystemExit('Set HF_TOKEN')"}, ["app.py:1: SystemExit: Set HF_TOKEN"]),
        ({**MANIFEST, "app.py": "import os\nos.abort()"}, ["app.py:2:", "Aborted"]),
        ({**MANIFEST, "app.py": "application = 1"}, ["no ASGI app named app"]),
        (
            {**MANIFEST, "app.py": RIGHT + "@app.on_event('startup')\ndef begin(): 1 / 0"},
            ["ZeroDivisionError"],
        ),
        (
            {**MANIFEST, "app.py": RIGHT, "pyproject.toml": "[project]\nname ="},
            ["pyproject.toml:2: This is not valid TOML"],
        ),
        ({"openenv.yaml": "envstudio: {format: 2}", "app.py": RIGHT}, ["format version 2"]),
    ],
)
def test_a_project_that_cannot_start_says_why(files, words, tmp_path):
    failed = envctl("play", write_files(tmp_path / "é", files), input="")
    assert failed.returncode in (1, 2)
    for each in words:
        assert each in failed.stderr.rpartition("error: ")[2]


def test_an_import_that_never_ends_is_given_up(tmp_path):
    project = write_files(tmp_path, {**MANIFEST, "app.py": "import threading\nthreading.Event().wait()"})
    assert "did not start within 0.5 s" in envctl("play", project, "--start-timeout", 0.5).stderr


def test_an_episode_alone_does_not_start_a_project(tmp_path):
    project = write_files(tmp_path, {**MANIFEST, "app.py": RIGHT})
    succeeded(envctl("play", project, "--action", "{}", "--keep", "one"))
    refused = envctl("replay", project / "tests/episodes/one.jsonl")
    assert refused.returncode == 2
    assert f"played on {project}, which a file alone may not start" in refused.stderr


def test_variables_and_secrets_reach_the_process_and_secrets_nothing_else(tmp_path):
    head = "import os\nSAID = [os.environ[name] for name in 'ABCD']\nprint('the key is', SAID[3])"
    files = {"openenv.yaml": "variables: {A: 1.50, B: manifest, C: manifest}", "app.py": plain_app(head)}
    project = write_files(tmp_path / "project", files)
    flags = [
        "-e",
        "C=flag=1",
        "--secret",
        "D",
        "--record",
        tmp_path / "episode.jsonl",
        "--action",
        '{"run": "int(SAID[3])"}',
    ]
    played = envctl("play", project, *flags, env={"B": "shell", "C": "shell", "D": "hunter2-hunter2"})
    assert '["1.50","shell","flag=1","hunter2-hunter2"]' in played.stdout
    assert "the key is <secret:D>" in played.stderr
    assert "ValueError" in played.stderr
    assert "hunter2" not in played.stderr + (tmp_path / "episode.jsonl").read_text()


def test_a_web_page_cannot_reach_the_server(tmp_path):
    with serving(
        write_files(tmp_path, {**MANIFEST, "app.py": RIGHT}), "--allow-origin", "https://example.org"
    ) as server:
        answers = [
            httpx.post(server.url + "/reset", headers=headers).status_code
            for headers in (
                {},
                {"Origin": "https://example.org"},
                {"Origin": "https://example.com"},
                {"Host": "example.com"},
            )
        ]
        busy = envctl("serve", tmp_path, "--port", server.url.rpartition(":")[2])
    assert answers == [200, 200, 403, 403]
    assert (busy.returncode, "another program is using it" in busy.stderr) == (1, True)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_process_is_left(ending, tmp_path):
    head = """
        import subprocess
        SAID = 0
        subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"])
        subprocess.run(["sh", "-c", "sleep 600 &"], start_new_session=True)
    """
    mark = f"mark-{tmp_path}"
    with serving(
        write_files(tmp_path, {**MANIFEST, "app.py": plain_app(head)}), "--reload", env={"MARK": mark}
    ) as server:
        assert len(processes_marked(mark)) >= 6
        server.process.send_signal(ending)
        wait_until(lambda: not processes_marked(mark), "the processes to end")


def test_a_project_from_openenv_init_opens_and_plays(tmp_path):
    succeeded(run(TOOLS / "openenv", "init", "theirs", "-o", tmp_path, env={"PATH": "/usr/bin:/bin"}))
    played = replies(envctl("play", tmp_path / "theirs", "--action", '{"message": "hello"}'))
    assert played[1]["observation"]["echoed_message"] == "hello"


def installing(tool, tmp_path):
    """Variables under which an environment is made with this tool."""
    (tmp_path / "bin").mkdir(exist_ok=True)
    if tool == "uv":
        (tmp_path / "bin/uv").symlink_to(TOOLS / "uv")
    return {
        "ENVSTUDIO_PYTHON": "",
        "PATH": f"{tmp_path / 'bin'}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "XDG_CACHE_HOME": str(tmp_path / "my cache"),
    }


@pytest.mark.parametrize("tool", ["uv", "pip"])
def test_an_environment_is_made_outside_the_project_and_follows_its_lists(tool, tmp_path):
    files = {
        **MANIFEST,
        "app.py": plain_app("import six\nSAID = six.__version__"),
        "pyproject.toml": '[project]\nname = "theirs"\nversion = "1"\ndependencies = ["fastapi", "six"]\n',
        "uv.lock": 'version = 1\n[[package]]\nname = "six"\nversion = "1.16.0"\nsource.registry = "other"',
        "venv.py": "raise SystemExit('not this one')",
    }
    project, variables = write_files(tmp_path / "their env", files), installing(tool, tmp_path)
    before = snapshot(project)
    assert said(project, env=variables, timeout=600) == "1.16.0"
    assert envctl("play", project, input="", env=variables).stderr == ""
    assert snapshot(project) == before

    (project / "uv.lock").unlink()
    listed = {
        "Dockerfile": "RUN pip install -r requirements.txt",
        "requirements.txt": "-e .\r\n-r more.txt\r\n".encode("utf-16"),
        "more.txt": "fastapi\nsix==1.15.0",
    }
    before = snapshot(write_files(project, listed))
    assert said(project, env=variables, timeout=600) == "1.15.0"
    assert snapshot(project) == before


def test_the_other_list_is_added_when_the_first_lacks_something(tmp_path):
    files = {
        **MANIFEST,
        "app.py": plain_app("import six\nSAID = six.__name__"),
        "Dockerfile": "RUN pip install -r requirements.txt",
        "requirements.txt": "fastapi",
        "pyproject.toml": '[project]\nname = "theirs"\nversion = "1"\ndependencies = ["six"]\n',
    }
    project, variables = write_files(tmp_path / "project", files), installing("uv", tmp_path)
    assert said(project, env=variables) == "six"
    (project / "app.py").write_text("try: import openenv\nexcept ImportError: import core")
    failed = envctl("play", project, input="", env=variables)
    assert (
        "install" in failed.stderr.partition("error")[0],
        "has openenv to requirements.txt" in failed.stderr,
    ) == (False, True)


def test_packages_that_cannot_be_had_are_named(tmp_path):
    project = write_files(tmp_path / "project", {**MANIFEST, "app.py": RIGHT, "requirements.txt": "six==999"})
    failed = envctl("play", project, input="", env=installing("uv", tmp_path))
    assert "requirements.txt: The project's packages cannot be installed" in failed.stderr
    assert "six==999" in failed.stderr.rpartition("error: ")[2]


def test_a_package_that_has_to_be_compiled_names_the_tools(tmp_path):
    backend = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    failure = "raise SystemExit('solver.c:10:10: fatal error: Python.h: No such file or directory')"
    package = write_files(tmp_path / "solver", {"pyproject.toml": backend, "backend.py": failure})
    files = {**MANIFEST, "app.py": RIGHT, "requirements.txt": f"solver @ {package.as_uri()}"}
    failed = envctl(
        "play", write_files(tmp_path / "project", files), input="", env=installing("uv", tmp_path)
    )
    assert "sudo apt install g++ python3-dev" in failed.stderr


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_install_can_be_stopped_and_does_not_count_as_done(ending, code, tmp_path):
    # Its build backend waits, so that the install is surely under way.
    slow = {
        "slow/pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "wait"\nbackend-path = ["."]',
        "slow/wait.py": f"import time\nopen({str(tmp_path / 'began')!r}, 'w')\ntime.sleep(600)",
    }
    project = write_files(
        tmp_path / "project", {**MANIFEST, **slow, "app.py": RIGHT, "requirements.txt": "./slow"}
    )
    mark = f"mark-{tmp_path}"
    variables = {**installing("uv", tmp_path), "MARK": mark}
    with started(
        BIN / "envctl", "serve", project, "--port", free_port(), env=variables, stderr=subprocess.DEVNULL
    ) as process:
        wait_until((tmp_path / "began").exists, "the install")
        os.kill(process.pid, ending)
        assert process.wait(PATIENCE) == code
    wait_until(lambda: not processes_marked(mark), "the install to end")
    assert not list(tmp_path.glob("my cache/envstudio/python/*/installed"))


def test_the_frameworks_page_is_imported_only_once_it_is_used(tmp_path):
    project_of(tmp_path, plain_app("import sys, openenv.core\nSAID = 'gradio' in sys.modules"))
    use = {"run": "float(openenv.core.WebInterfaceManager.__name__ == 'WebInterfaceManager')"}
    reset, step = replies(envctl("play", tmp_path, input=json.dumps(use)))
    assert (reset["observation"]["said"], step["reward"]) == (False, 1)
    project_of(tmp_path, framework_app())
    with serving(tmp_path, "--env", "ENABLE_WEB_INTERFACE=true") as server:
        assert "gradio" in httpx.get(server.url + "/web/", timeout=PATIENCE).text
