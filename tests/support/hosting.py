"""A running envhost, as its operator sees it."""

import contextlib
import resource
import subprocess

import httpx

from support.programs import BIN, PATIENCE, started
from support.projects import Serving


def allow_many_sockets():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 1 << 16), most))


@contextlib.contextmanager
def hosting(target, *flags, limits=(), **options):
    """`limits` are flags of prlimit. It must still run at the end, unless the test has waited for it."""
    command = ["prlimit", *limits, BIN / "envhost", target, "--port", 0, *flags]
    with started(*command, stderr=subprocess.PIPE, **options) as process:
        server = Serving(process)
        server.wait_until_ready()
        yield server
        assert process.returncode is not None or process.poll() is None, f"it ended with {process.returncode}"


def metrics(url, **options):
    """By name with labels."""
    lines = httpx.get(url + "/metrics", timeout=PATIENCE, **options).raise_for_status().text.splitlines()
    return {
        name: float(value) for name, value in (line.rsplit(" ", 1) for line in lines if line[:1] not in "#")
    }
