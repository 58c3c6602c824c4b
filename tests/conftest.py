import contextlib
import functools
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from standins.hub import Hub
from standins.models import Models
from support.programs import PROBE, QUIZ, ROOT, envctl, our_server, reference_server, succeeded, zoo_server

os.environ["NO_PROXY"] = os.environ["no_proxy"] = "127.0.0.1,127.0.0.2,localhost"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_TOKEN"] = os.environ["HUGGING_FACE_HUB_TOKEN"] = ""
os.environ["ENVSTUDIO_PYTHON"] = sys.executable
os.environ["ENVSTUDIO_TOOLS"] = sys.prefix
os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
os.environ["PATH"] += f":{ROOT}/build/tools/bin:{ROOT}/build/conda/bin"
os.environ.pop("ENVSTUDIO_SERVER_TOKEN", None)

# Bound but not listening, so the port refuses connections and nothing else can take it.
_NO_PROVIDER = socket.socket()
_NO_PROVIDER.bind(("127.0.0.1", 0))
for _name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_")) or name == "API_KEY"]:
    del os.environ[_name]
os.environ["ANTHROPIC_BASE_URL"] = f"http://127.0.0.1:{_NO_PROVIDER.getsockname()[1]}"
os.environ["OPENAI_BASE_URL"] = os.environ["ANTHROPIC_BASE_URL"] + "/v1"


def uses_docker(item):
    return item.path.parent.name in ("e2e", "install") and not item.get_closest_marker("no_docker")


def pytest_runtest_setup(item):
    """The tests in Docker run one after another and end last, so the others give way to them."""
    if not uses_docker(item) and os.nice(0) < 5:
        os.nice(5)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share servers and projects, so one worker takes them all."""
    for item in items:
        # Those in Docker share its cache and count its containers. They take longest, so they start first.
        group = "docker" if uses_docker(item) else f"{item.path.parent.name}-{item.path.stem}"
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=uses_docker, reverse=True)


@pytest.fixture(scope="session", autouse=True)
def _own_data_folder(tmp_path_factory):
    # uv and pip keep the caches that they have.
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    os.environ.setdefault("UV_CACHE_DIR", str(cache / "uv"))
    os.environ.setdefault("PIP_CACHE_DIR", str(cache / "pip"))
    os.environ["XDG_DATA_HOME"] = str(tmp_path_factory.mktemp("data"))
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))
    # No test may reach the user's cluster.
    nowhere = {
        "clusters": [{"name": "none", "cluster": {"server": os.environ["ANTHROPIC_BASE_URL"]}}],
        "contexts": [{"name": "none", "context": {"cluster": "none"}}],
        "current-context": "none",
    }
    os.environ["KUBECONFIG"] = str(tmp_path_factory.mktemp("kube") / "config")
    Path(os.environ["KUBECONFIG"]).write_text(json.dumps(nowhere))


@pytest.fixture(scope="session", autouse=True)
def _own_display():
    """So that no window takes the keys that are meant for the user's, or for another worker's."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        os.environ.update(DISPLAY=f":{int(screen.stdout.readline())}", QT_QPA_PLATFORM="xcb")
        for name in ("WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS"):
            os.environ.pop(name, None)
        yield
        screen.terminate()


@pytest.fixture(scope="session")
def zoo():
    with zoo_server() as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def server():
    """server(name) and server(name, reference=True) give a URL, starting each server once."""
    with contextlib.ExitStack() as running:

        @functools.cache
        def url_of(name, reference=False):
            target = {"probe": PROBE, "quiz": QUIZ}.get(name, name)
            return running.enter_context(reference_server(name) if reference else our_server(target))

        yield url_of


@pytest.fixture
def hub(tmp_path_factory):
    with Hub(tmp_path_factory.mktemp("hub")) as standin:
        yield standin
    assert standin.violations == []


@pytest.fixture
def models():
    with Models() as standin:
        yield standin
    assert standin.violations == []


@pytest.fixture
def project(tmp_path):
    return Path(
        succeeded(envctl("init", "lava_maze", "--template", "grid", "-o", tmp_path / "mes projets é"))
    )
