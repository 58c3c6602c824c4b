"""Two ways to run a Space's files. Each gives the port of an app that answers."""

import collections
import contextlib
import os
import subprocess
import threading
import time
import uuid

from standins.hub.card import card_of
from standins.hub.jobs import BuildFailed, RuntimeFailed
from support.programs import BIN, PATIENCE, answers, free_port, run

# A Space's next build starts while its last still runs, and whichever ends later removes the tag.
_tag_holders = collections.defaultdict(set)


def _environment(variables, secrets, log):
    return variables | secrets | {"SPACE_ID": log.space.id, "SPACE_HOST": log.space.url.partition("//")[2]}


@contextlib.contextmanager
def _logged(command, write, variables=None):
    """Gives the process, and a thread that ends once all its output is logged."""

    def copy():
        for line in process.stdout:
            write(line)

    with subprocess.Popen(
        [str(word) for word in command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        env=os.environ | (variables or {}),
    ) as process:
        copier = threading.Thread(target=copy, daemon=True)
        copier.start()
        try:
            yield process, copier
        finally:
            process.kill()
            copier.join()


def _wait_for_app(port, process, copier, log):
    deadline = time.monotonic() + PATIENCE
    while not answers(f"http://127.0.0.1:{port}/health"):
        if not copier.is_alive():
            said = "".join(event["data"] for event in log.events["run"][-20:])
            raise RuntimeFailed(f"Exit code: {process.wait()}. Reason: {said}")
        if log.stopping.wait(0.02) or time.monotonic() > deadline:
            raise RuntimeFailed("Launch timed out, workload was not healthy")


@contextlib.contextmanager
def envhost_runner(folder, variables, secrets, log):
    port = free_port()
    log("--> Serving the files with envhost")
    command = [BIN / "envhost", folder, "--port", port]
    with _logged(command, log.run, _environment(variables, secrets, log)) as app:
        _wait_for_app(port, *app, log)
        yield port


def _build(folder, tag, variables, log):
    arguments = [f"--build-arg={name}={value}" for name, value in variables.items()]
    with _logged(["docker", "build", "--force-rm", "--tag", tag, *arguments, folder], log) as (build, copier):
        while copier.is_alive():
            if log.stopping.wait(0.02):
                raise BuildFailed("The build was cancelled")
        if build.wait() != 0:
            raise BuildFailed(f"Job failed with exit code: {build.returncode}")


@contextlib.contextmanager
def docker_runner(folder, variables, secrets, log):
    tag = f"registry.hf.space/{log.space.subdomain}:latest"
    name, port = f"standin-{uuid.uuid4().hex}", free_port()
    app_port = card_of((folder / "README.md").read_bytes()).get("app_port", 7860)
    settings = [f"--env={key}={value}" for key, value in _environment(variables, secrets, log).items()]
    _tag_holders[tag].add(name)
    try:
        _build(folder, tag, variables, log)
        options = ["--pull=never", f"--name={name}", "--user=1000", f"--publish=127.0.0.1:{port}:{app_port}"]
        created = run("docker", "create", *options, *settings, tag)
        if created.returncode != 0:
            raise RuntimeFailed(created.stderr)
        with _logged(["docker", "start", "--attach", name], log.run) as app:
            _wait_for_app(port, *app, log)
            yield port
    finally:
        run("docker", "rm", "--force", name)
        _tag_holders[tag].remove(name)
        if not _tag_holders[tag]:
            # The layers below stay, as the next build's cache.
            run("docker", "rmi", "--no-prune", tag)
