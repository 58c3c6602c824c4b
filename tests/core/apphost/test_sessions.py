"""What the host adds to a Python app: workers, limits, and sessions that do not hold each other up."""

import contextlib
import json
import os
import signal

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from support.hosting import metrics
from support.programs import PATIENCE, envctl, wait_until
from support.projects import project_of, serving
from support.sockets import MIB, Peer, frame
from support.wire import converse, reset, rpc, step


def session(url, query=""):
    return connect(url.replace("http", "ws") + "/ws" + query)


def ask(socket, message):
    socket.send(json.dumps(message))
    return json.loads(socket.recv(PATIENCE))["data"]


def value_of(socket, expression):
    return ask(socket, step(run=expression))["observation"]["value"]


def test_a_session_stays_on_one_thread_from_its_making_to_its_closing(hosted):
    with session(hosted().url) as socket:
        ask(socket, reset())
        value_of(socket, "SHARED['events'].clear()")
        # The handler goes back to the event loop for this, and comes to the thread again.
        assert ask(socket, {"type": "mcp", "data": rpc("tools/list")})["error"]
        assert value_of(socket, "len(self.threads)") == 1
    with session(hosted().url) as other:
        wait_until(lambda: ["closed", 2, True] in value_of(other, "SHARED['events']"), "close()")


def test_the_event_loop_is_not_in_the_way_of_a_step(hosted):
    with session(hosted().url) as socket:
        ask(socket, reset())
        callers = value_of(socket, "[each.name for each in __import__('traceback').extract_stack()]")
    assert "websocket_endpoint" in callers


def test_steps_that_wait_hold_up_no_other_session(hosted, tmp_path):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(session(hosted().url)) for _ in range(20)]
        for number, socket in enumerate(sockets):
            ask(socket, reset())
            socket.send(json.dumps(step(run=f"wait_for('{tmp_path}/{number}')")))
        wait_until(lambda: len(list(tmp_path.glob("*.waiting"))) == 20, "all steps to begin")
        assert converse(hosted().url, [reset(), step(run="7")])[1]["data"]["observation"]["value"] == 7
        for number, socket in enumerate(sockets):
            (tmp_path / str(number)).touch()
            assert json.loads(socket.recv(PATIENCE))["type"] == "observation"


def test_messages_that_are_sent_ahead_are_answered_in_order(hosted):
    with session(hosted().url) as socket:
        for number in range(200):
            socket.send(json.dumps(step(run=str(number))))
        values = [json.loads(socket.recv(PATIENCE))["data"]["observation"]["value"] for _ in range(200)]
    assert values == list(range(200))


def test_a_response_is_passed_on_while_it_is_being_made(hosted, tmp_path):
    gate = tmp_path / "gate"
    with httpx.stream(
        "GET", hosted().url + "/stream", params={"gate": str(gate), "megabytes": 1}
    ) as response:
        lines = response.iter_lines()
        assert next(lines) == "first"
        gate.touch()
        assert len(next(lines)) == MIB


def test_a_client_cannot_pass_for_the_host(hosted):
    seen = httpx.get(hosted().url + "/mirror/", headers={"X-EnvStudio-Host": "key 192.0.2.1:1"}).json()
    assert (seen["client"], seen["hidden"]) == ("127.0.0.1", None)


def test_a_session_that_was_made_over_http_can_be_attached_to(hosted):
    made = httpx.post(hosted().url + "/mcp", json=rpc("openenv/session/create")).json()["result"]
    for steps in (1, 2):
        with session(hosted().url, f"?session_id={made['session_id']}") as socket:
            assert value_of(socket, "self.steps") == steps
            socket.send(json.dumps({"type": "close"}))
            with pytest.raises(ConnectionClosed):
                socket.recv(PATIENCE)
    assert httpx.post(hosted().url + "/mcp", json=rpc("openenv/session/close", **made)).json()["result"][
        "closed"
    ]


def test_a_factory_that_fails_says_so(hosted):
    converse(hosted().url, [step(run="SHARED.update(break_factory=True)")])
    with session(hosted().url) as socket:
        assert json.loads(socket.recv(PATIENCE))["data"]["code"] == "FACTORY_ERROR"


def test_the_limits_on_size_apply(hosted, tmp_path):
    with Peer.upgraded(hosted().url) as peer:
        peer.send(frame(b" " * (16 * MIB + 1)))
        assert peer.reply()[0] == 1009
    with Peer.upgraded(hosted().url) as peer:
        peer.send(frame(step(run=f"wait_for('{tmp_path}/gate')")), *[frame(b" " * 8 * MIB)] * 6)
        assert peer.reply()[0] == 1008
    (tmp_path / "gate").touch()
    assert httpx.post(hosted().url + "/mirror/", content=b" " * (16 * MIB + 1)).status_code == 413


def test_workers_share_the_apps_limit_and_a_crash_ends_only_its_own_sessions(calculator):
    flags = ("--workers", 2, "-e", "LIMIT=3", "--token", "sesame")
    signed = {"additional_headers": {"Authorization": "Bearer sesame"}}
    with serving(calculator, *flags) as server, contextlib.ExitStack() as stack:

        def open_one():
            return stack.enter_context(connect(server.url.replace("http", "ws") + "/ws", **signed))

        sockets = [open_one() for _ in range(3)]
        workers = [value_of(socket, "os.getpid()") for socket in sockets]
        assert workers[0] == workers[2] != workers[1]
        assert ask(open_one(), reset()) == {
            "message": "Server at capacity: 3/3 sessions active. Cannot accept new connections.",
            "code": "CAPACITY_REACHED",
            "active_sessions": 3,
            "max_sessions": 3,
        }
        assert httpx.get(server.url + "/ready").json() == {"status": "full"}

        # uvicorn's own port is no way around the token.
        behind = value_of(
            sockets[0], "[each.laddr.port for each in __import__('psutil').Process().net_connections()]"
        )
        assert {httpx.get(f"http://127.0.0.1:{port}/schema").status_code for port in behind} == {403}

        os.kill(workers[1], signal.SIGKILL)
        with pytest.raises(ConnectionClosed, match=r"1011 .* The worker process of this session has ended"):
            sockets[1].recv(PATIENCE)
        assert value_of(sockets[0], "os.getpid()") == workers[0]
        assert "Killed. Another worker takes its place." in server.wait_for("Another worker")
        assert value_of(open_one(), "os.getpid()") not in workers
        counted = metrics(server.url, headers=signed["additional_headers"])
        assert [counted[f"envstudio_{name}"] for name in ("sessions", "sessions_limit")] == [3, 3]


@pytest.mark.parametrize("cause", ["crash", "silence"])
def test_a_client_that_connects_again_cannot_go_on_in_another_episode(calculator, cause):
    flags = ("--workers", 2) if cause == "crash" else ("--idle-timeout", 3)
    with serving(calculator, *flags) as server, GenericEnvClient(base_url=server.url).sync() as env:
        env.reset()
        worker = env.step({"run": "os.getpid()"}).observation["value"]
        if cause == "crash":
            os.kill(worker, signal.SIGKILL)
            server.wait_for("Another worker")
        wait_until(lambda: metrics(server.url)["envstudio_sessions"] == 0, "the session to close")
        # The first try may still find the old connection.
        with pytest.raises((RuntimeError, ConnectionClosed)):
            env.step({"run": "1"})
        with pytest.raises(RuntimeError, match="The episode was lost"):
            env.step({"run": "1"})
        assert converse(server.url, [step(run="1")])[0]["type"] == "observation"
        env.reset()
        assert env.step({"run": "6 * 7"}).observation["value"] == 42


def test_the_only_slot_is_free_as_soon_as_its_client_has_left_and_a_silent_client_loses_it(calculator):
    with serving(calculator, "-e", "LIMIT=1", "--idle-timeout", 2) as server:
        for _ in range(50):
            assert converse(server.url, [reset()])[0]["type"] == "observation"
        with session(server.url) as socket:
            ask(socket, reset())
            assert "silent for longer" in json.loads(socket.recv(PATIENCE))["data"]["message"]
        assert converse(server.url, [reset()])[0]["type"] == "observation"


@pytest.mark.parametrize("count", ["0", "257", "many"])
def test_a_wrong_number_of_workers_is_named(tmp_path, count):
    by_flag = envctl("serve", project_of(tmp_path / "a", ""), "--workers", count)
    by_manifest = envctl(
        "play", project_of(tmp_path / "b", "", f"envstudio:\n  workers: {count}\n"), input=""
    )
    for refused in (by_flag, by_manifest):
        assert refused.returncode != 0
        assert "auto, or a number from 1 to 256" in refused.stderr
    assert "openenv.yaml:3" in by_manifest.stderr
