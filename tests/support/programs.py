"""Runs our programs and the reference server."""

import contextlib
import json
import os
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]
BIN = ROOT / "build" / "bin"
PROBE = str(BIN / "probe_plugin.so")
QUIZ = str(BIN / "quiz_plugin.so")

# Far longer than anything takes: tests wait for conditions, and this only ends a hang.
PATIENCE = 300
HELD_PORTS = 32

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
_port_holders = []


def run(*command, timeout=PATIENCE, env=None, **options):
    return subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        text=True,
        timeout=timeout,
        env={**os.environ, **(env or {})},
        **options,
    )


def envctl(*arguments, **options):
    return run(BIN / "envctl", *arguments, **options)


def at_terminal(typed, *arguments, **options):
    """envctl with a terminal as its input, on which `typed` is waiting."""
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, typed.encode())
        return envctl(*arguments, stdin=terminal, **options)
    finally:
        os.close(keyboard)
        os.close(terminal)


def with_programs(folder, **scripts):
    """Variables under which these shell scripts take the place of the programs of their names."""
    folder.mkdir(exist_ok=True)
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}"}


def git(folder, *arguments):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    return succeeded(run("git", *identity, *arguments, cwd=folder))


def commit_all(folder):
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--allow-empty", "--message", "Change it")


def succeeded(process):
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout.strip()


def replies(process):
    return [json.loads(line) for line in succeeded(process).splitlines()]


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def free_port():
    """Stays bound, or the system could give it to another test before this one's server has started.

    It refuses connections, and a server that sets SO_REUSEADDR, as all do, can listen on it.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _port_holders.append(holder)
    if len(_port_holders) > HELD_PORTS:
        _port_holders.pop(0).close()
    return holder.getsockname()[1]


def answers(url):
    try:
        direct.open(url, timeout=5).close()
    except urllib.error.HTTPError:
        return True
    except OSError:
        return False
    return True


@contextlib.contextmanager
def started(*command, env=None, **options):
    words = [str(word) for word in command]
    with subprocess.Popen(words, text=True, env={**os.environ, **(env or {})}, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def listening(port, *command, **options):
    url = f"http://127.0.0.1:{port}"
    with started(*command, **options) as process:
        wait_until(lambda: process.poll() is not None or answers(url + "/health"), url)
        assert process.poll() is None, f"{command} ended with {process.returncode}"
        yield url


def our_server(target, *flags, **options):
    port = free_port()
    return listening(port, BIN / "envhost", target, "--port", port, *flags, **options)


def reference_server(name, sessions=100):
    port = free_port()
    return listening(port, sys.executable, Path(__file__).with_name("reference.py"), name, port, sessions)


@contextlib.contextmanager
def zoo_server(*certificate_and_key):
    """The port of tests/standins/zoo."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started(
        sys.executable, "-m", "standins.zoo", *certificate_and_key, cwd=ROOT / "tests", **pipes
    ) as process:
        yield int(process.stdout.readline())
