"""Replicas behind HAProxy, on the real engine."""

import contextlib
import json
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient
from openenv.core.mcp_client import MCPToolClient
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support.engine import BUILD_PATIENCE, containers, docker
from support.hosting import metrics
from support.programs import BIN, PATIENCE, envctl, free_port, run, started, succeeded, wait_until
from support.projects import snapshot, write_files
from support.shipping import failed_with
from support.wire import reset, step

UP = {"action": "UP"}
TOKEN = "open-$esame\"#'"


def build(folder, tag, recipe):
    succeeded(
        run(
            "docker",
            "build",
            "--tag",
            tag,
            write_files(folder, {"Dockerfile": recipe}),
            timeout=BUILD_PATIENCE,
        )
    )
    return tag


@pytest.fixture(scope="module")
def proxy_image(base_image, tmp_path_factory):
    """Debian's HAProxy stands in for the official image."""
    recipe = (
        f"FROM {base_image}\nRUN apt-get -qq update && apt-get -qq install --no-install-recommends haproxy\n"
    )
    return build(tmp_path_factory.mktemp("proxy"), "envstudio-test-haproxy:bookworm", recipe)


@pytest.fixture
def deploy(proxy_image, unique, tmp_path):
    port = free_port()

    def arguments(image, *flags):
        chosen = [
            "--name",
            unique,
            "--port",
            port,
            "--proxy-image",
            proxy_image,
            "-o",
            tmp_path / "mes fichiers é",
        ]
        return ["deploy", image, *chosen, *flags]

    def call(image, *flags, **options):
        return envctl(*arguments(image, *flags), **options)

    call.arguments = arguments
    call.port = port
    ours = f"label=envstudio.deployment={unique}"
    call.replicas = lambda: sorted(
        containers(ours) - containers(ours, "label=com.docker.compose.service=proxy")
    )
    yield call
    envctl("deploy", "--name", unique, "--down")
    assert unique not in docker("network", "ls")


def events(container, kind):
    lines = [json.loads(line) for line in run("docker", "logs", container).stderr.splitlines()]
    return [line for line in lines if line["event"] == kind]


class Trainer(threading.Thread):
    """Steps on one session until it is told to stop or the session ends."""

    def __init__(self, url):
        super().__init__(daemon=True)
        self.socket = connect(url.replace("http", "ws") + "/ws").__enter__()
        self.steps, self.ending, self.goes_on = 0, None, True
        self._ask(reset())
        self.start()

    def _ask(self, message):
        self.socket.send(json.dumps(message))
        return json.loads(self.socket.recv(PATIENCE))["data"]

    def run(self):
        try:
            while self.goes_on:
                self.steps += "observation" in self._ask(step(**UP))
            self.ending = (
                "counted" if self._ask({"type": "state"})["step_count"] == self.steps else "miscounted"
            )
            self.socket.close()
        except ConnectionClosed as closed:
            self.ending = closed

    def finish(self):
        self.goes_on = False
        self.join(PATIENCE)
        return self.ending


def keep_stepping(trainers):
    before = [trainer.steps for trainer in trainers]
    wait_until(
        lambda: all(each.steps > was + 20 for each, was in zip(trainers, before, strict=True)), "steps"
    )


@pytest.mark.full
def test_when_one_of_three_is_killed_only_its_sessions_end(deploy, endless_image):
    url = succeeded(deploy(endless_image, "--replicas", 3))
    replicas = deploy.replicas()
    trainers = [Trainer(url) for _ in range(12)]
    keep_stepping(trainers)
    assert [len(events(replica, "session_opened")) for replica in replicas] == [4, 4, 4]
    limits = "{{.Config.User}} {{.HostConfig.NanoCpus}} {{.HostConfig.CpuQuota}} {{.HostConfig.Memory}}"
    assert docker("inspect", "--format", limits, replicas[0]) in (
        f"1000:1000 {cpu} {2 << 30}" for cpu in (f"{10**9} 0", "0 100000")
    )

    docker("kill", replicas[0])
    wait_until(lambda: sum(not trainer.is_alive() for trainer in trainers) == 4, "its sessions to end")
    survivors = [trainer for trainer in trainers if trainer.is_alive()]
    assert all(
        isinstance(trainer.ending, ConnectionClosed) for trainer in trainers if trainer not in survivors
    )
    # At once, while the proxy still counts the dead one in, and prefers it as the emptiest.
    survivors += [Trainer(url) for _ in range(4)]
    with GenericEnvClient(base_url=url).sync() as env:
        assert env.step({"action": "DOWN"}).observation["x"] == 1
    keep_stepping(survivors)
    assert [trainer.finish() for trainer in survivors] == ["counted"] * 12
    wait_until(lambda: httpx.get(url + "/ready").json()["replicas"] == 2, "the proxy to notice")

    assert succeeded(deploy(endless_image, "--replicas", 3)) == url
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with started(BIN / "envctl", "play", url, **pipes) as player:
        assert "observation" in player.stdout.readline()
        docker("kill", *deploy.replicas())
        assert (
            f"The connection to 127.0.0.1:{deploy.port} was closed"
            in player.communicate(json.dumps(UP) + "\n")[1]
        )
    wait_until(lambda: httpx.get(url + "/ready").status_code == 503, "the proxy to notice")
    assert "No replica is ready" in envctl("play", url, input="").stderr


@pytest.mark.full
def test_plain_http_stays_on_its_replica_and_a_stopping_one_lets_sessions_finish(deploy, endless_image):
    url = succeeded(deploy(endless_image, "--replicas", 2, "--drain-timeout", PATIENCE))
    for headers in ({}, {"X-Session-Id": "a"}, {"X-Session-Id": "b"}, {"X-Session-Id": "c"}):
        httpx.post(url + "/reset", headers=headers)
        for _ in range(5):
            httpx.post(url + "/step", json={"action": UP}, headers=headers)
        assert httpx.get(url + "/state", headers=headers).json()["step_count"] == 5
    with connect(url.replace("http", "ws") + "/ws?session_id=b") as attached:
        attached.send('{"type": "state"}')
        assert json.loads(attached.recv(PATIENCE))["data"]["step_count"] == 5
    for name in "abc":
        assert httpx.delete(url + "/mcp", headers={"Mcp-Session-Id": name}).status_code == 204
    for _ in range(4):
        with MCPToolClient(base_url=url, mode="production").sync() as client:
            client.reset()
        standard = {"Accept": "application/json, text/event-stream"}
        call = {"jsonrpc": "2.0", "id": 1, "method": "initialize"}
        standard["Mcp-Session-Id"] = httpx.post(url + "/mcp", json=call, headers=standard).headers[
            "mcp-session-id"
        ]
        assert httpx.post(url + "/mcp", json=call | {"method": "ping"}, headers=standard).status_code == 200

    leaving = deploy.replicas()[0]
    trainers = [Trainer(url) for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        stopped = pool.submit(docker, "stop", leaving)
        wait_until(lambda: events(leaving, "stopping"), "it to stop")
        trainers += [Trainer(url) for _ in range(4)]
        keep_stepping(trainers)
        assert [trainer.finish() for trainer in trainers] == ["counted"] * 6
        stopped.result()
    assert (
        docker("inspect", "--format", "{{.State.ExitCode}}", leaving),
        events(leaving, "sessions_cut"),
    ) == ("0", [])


@pytest.mark.full
def test_an_update_keeps_serving_and_one_that_fails_changes_nothing(
    deploy, endless_image, base_image, unique, tmp_path
):
    flags = ["--replicas", 2, "--drain-timeout", PATIENCE]
    url = succeeded(deploy(endless_image, *flags))
    first, files = deploy.replicas(), snapshot(tmp_path / "mes fichiers é")
    trainers = [Trainer(url) for _ in range(2)]
    succeeded(deploy(endless_image, *flags))

    broken = build(tmp_path / "broken", f"broken-{unique}", f'FROM {base_image}\nCMD ["false"]\n')
    failed_with(deploy(broken, *flags), "A replica stops", "The earlier replicas go on")
    mute = build(tmp_path / "mute", f"mute-{unique}", f'FROM {base_image}\nCMD ["sleep", "600"]\n')
    with started(BIN / "envctl", *deploy.arguments(mute, *flags), stderr=subprocess.PIPE) as update:
        wait_until(lambda: len(containers(f"ancestor={mute}", "status=running")) == 2, "the new replicas")
        update.send_signal(signal.SIGINT)
        assert ("The earlier replicas go on" in update.stderr.read(), update.wait()) == (True, 130)
    assert (deploy.replicas(), snapshot(tmp_path / "mes fichiers é")) == (first, files)

    with ThreadPoolExecutor() as pool:
        updated = pool.submit(deploy, endless_image, *flags, "--env", "CHANGED=1")
        while not (updated.done() or all(events(replica, "stopping") for replica in first)):
            assert Trainer(url).finish() == "counted"
        late = Trainer(url)
        keep_stepping([*trainers, late])
        assert [trainer.finish() for trainer in trainers] == ["counted"] * 2
        assert succeeded(updated.result()) == url
    assert late.finish() == "counted"
    assert [docker("exec", replica, "printenv", "CHANGED") for replica in deploy.replicas()] == ["1", "1"]


@pytest.mark.full
def test_the_proxy_guards_an_image_that_knows_no_token(deploy, python_image, unique, tmp_path):
    recipe = f'FROM {python_image}\nCMD ["python3", "-m", "http.server", "7860"]\nEXPOSE 7860\n'
    image = build(tmp_path, f"plain-{unique}", recipe)
    odd = 'a "b" $HOME ${X} $$ é'
    variables = {"ENVSTUDIO_SERVER_TOKEN": TOKEN, "KEY": odd}
    deployed = deploy(image, "--replicas", 1, "--env", f"ODD={odd}", "--secret", "KEY", env=variables)
    url, signed = succeeded(deployed), {"Authorization": f"Bearer {TOKEN}"}
    tries = [{}, {"headers": {"Authorization": "Bearer open"}}, {"headers": signed}, {"auth": ("a", TOKEN)}]
    assert [httpx.get(url + "/etc/", **each).status_code for each in tries] == [401, 401, 200, 200]
    assert metrics(url, headers=signed)['haproxy_backend_active_servers{proxy="replicas"}'] == 1
    assert docker("exec", deploy.replicas()[0], "printenv", "ODD", "KEY") == f"{odd}\n{odd}"
    failed_with(deploy(image), "runs with a token", code=2)
    succeeded(deploy(image, "--replicas", 1, "--token", "another"))
    assert [httpx.get(url, auth=("a", each)).status_code for each in (TOKEN, "another")] == [401, 200]
    failed_with(
        envctl("deploy", image, "--to", "kubernetes", env=variables), "would ignore the token", code=2
    )


def test_an_image_of_ours_gets_its_own_readiness_on_kubernetes(endless_image, tmp_path):
    succeeded(envctl("deploy", endless_image, "--to", "kubernetes", "-o", tmp_path, "--token", "a"))
    assert "path: /ready" in (tmp_path / "kubernetes.yaml").read_text()


@pytest.mark.full
def test_a_first_deployment_that_fails_says_why_and_leaves_nothing(
    deploy, endless_image, base_image, unique, tmp_path
):
    recipe = f'FROM {base_image}\nCMD ["sh", "-c", "echo no licence >&2; exit 3"]\n'
    failed_with(deploy(build(tmp_path, f"broken-{unique}", recipe)), "A replica stops", "no licence")
    assert deploy.replicas() == []
    failed_with(
        deploy(endless_image, "--container-port", 1, "--start-timeout", 3), "0 of 3 replicas answered"
    )
    with contextlib.closing(socket.create_server(("127.0.0.1", deploy.port))):
        failed_with(deploy(endless_image, "--replicas", 1), f"Port {deploy.port} is in use")
    failed_with(envctl("deploy", "--name", unique, "--down"), "Nothing named")


@pytest.mark.full
def test_the_window_deploys_plays_and_takes_down(endless_image, proxy_image):
    parts = {"TEST_IMAGE": endless_image, "TEST_PROXY": proxy_image, "TEST_PORT": str(free_port())}
    try:
        assert " 0 failed" in succeeded(
            run(BIN / "journey_tests", "ReplicasTest", env=parts, timeout=3 * PATIENCE)
        )
    finally:
        envctl("deploy", endless_image, "--down")
