"""Starts the server for the tests, unless ENV_URL names one that runs already."""

import os
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest
from server_command import server_command

PATIENCE_SECONDS = 120


def wait_until_healthy(url, process=None):
    deadline = time.monotonic() + PATIENCE_SECONDS
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while time.monotonic() < deadline and (process is None or process.poll() is None):
        try:
            direct.open(f"{url}/health", timeout=5).close()
            return url
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"No server answers at {url}.")


@pytest.fixture(scope="session")
def url():
    if "ENV_URL" in os.environ:
        yield wait_until_healthy(os.environ["ENV_URL"])
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*server_command(), "--port", str(port)], cwd=Path(__file__).parents[1]) as process:
        try:
            yield wait_until_healthy(f"http://127.0.0.1:{port}", process)
        finally:
            process.terminate()
