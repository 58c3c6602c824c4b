"""Over HTTP, a step never lands in an episode that its client did not begin."""

import contextlib
import json
import socket
import subprocess
import threading

import httpx
import pytest

from support.programs import BIN, PATIENCE, envctl, our_server, replies, started, succeeded
from support.projects import framework_app, project_of, write_files

DOWN = {"action": {"action": "DOWN"}}


@pytest.mark.parametrize("headers", [{}, {"X-Session-Id": "lost"}, {"Cookie": "envstudio_session=lost"}])
def test_a_step_without_an_episode_is_told_to_reset(headers):
    with our_server("grid_world") as url:
        httpx.get(url + "/state", headers=headers)
        refused = httpx.post(url + "/step", json=DOWN, headers=headers)
        assert (refused.status_code, "Call /reset first" in refused.json()["detail"]) == (400, True)


def test_each_client_that_keeps_cookies_has_its_own_episode():
    def row_after_step(client):
        return client.post(url + "/step", json=DOWN).json()["observation"]["x"]

    with our_server("grid_world") as url, httpx.Client() as one, httpx.Client() as other:
        httpx.post(url + "/reset")
        assert row_after_step(httpx) == 1
        one.post(url + "/reset")
        other.post(url + "/reset")
        assert [row_after_step(client) for client in (one, one, other, httpx, one)] == [1, 2, 1, 2, 3]
        assert httpx.post(url + "/reset", json={"seed": "no"}).status_code == 422
        other.post(url + "/reset")
        assert [row_after_step(client) for client in (one, other, httpx)] == [4, 1, 3]


def test_mcp_answers_as_its_specification_asks():
    def call(method, params, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        return httpx.post(
            url + "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, headers=named
        )

    with our_server("echo") as url:
        session = call("initialize", {}).headers["mcp-session-id"]
        wrong = call("tools/call", {"name": "echo_message", "arguments": {}}, mcp_session_id=session)
        assert wrong.json()["result"]["isError"]
        assert call("ping", {}, mcp_session_id=session, mcp_protocol_version="1999-01-01").status_code == 400
        httpx.delete(url + "/mcp", headers={"Mcp-Session-Id": session})
        assert call("tools/list", {}, mcp_session_id=session).status_code == 404


def test_a_silent_socket_is_pinged():
    def relay(source, sink):
        with contextlib.suppress(ConnectionError):
            while data := source.recv(65536):
                # The first byte of a ping's frame.
                if data[0] == 0x89 and source is not upstream_of.get(sink):
                    pinged.set()
                sink.sendall(data)

    def accept():
        while True:
            near = listener.accept()[0]
            far = upstream_of[near] = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))
            for ends in ((near, far), (far, near)):
                threading.Thread(target=relay, args=ends, daemon=True).start()

    pinged, upstream_of, listener = threading.Event(), {}, socket.create_server(("127.0.0.1", 0))
    with our_server("grid_world") as url:
        threading.Thread(target=accept, daemon=True).start()
        proxy = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with started(BIN / "envctl", "play", proxy, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL):
            assert pinged.wait(PATIENCE)


def test_a_python_resets_arguments_are_published_and_a_typo_is_named(tmp_path):
    arguments = 'difficulty: Literal["easy", "hard"] = "easy", **kwargs'
    project = project_of(tmp_path / "game", framework_app(reset='kwargs.get("size", 3)', arguments=arguments))
    played = envctl(
        "play",
        project,
        "--reset",
        '{"dificulty": "hard", "size": 4}',
        "--record",
        tmp_path / "a.jsonl",
        input="",
    )
    assert 'no reset argument "dificulty", and may ignore it. Did you mean "difficulty"?' in played.stderr
    assert '"size"' not in played.stderr

    played = envctl("play", project, "--action", '{"pick": 1}', "--record", tmp_path / "b.jsonl")
    published = json.loads((tmp_path / "b.jsonl").read_text().splitlines()[0])["schemas"]["reset"][
        "properties"
    ]
    assert (published["difficulty"]["enum"], published["size"]) == (
        ["easy", "hard"],
        {"type": "integer", "default": 3},
    )

    write_files(project, {"app.py": framework_app(reset="dict(**kwargs)")})
    assert "no reset argument" not in envctl("play", project, "--reset", '{"any": 1}', input="").stderr


def test_a_project_may_import_itself_from_its_repositorys_root(tmp_path):
    app = "from envs.dice.sides import SIDES\n" + framework_app(step='seen["reward"] = SIDES')
    project = project_of(tmp_path / "envs/dice", app, "app: envs.dice.app:app", {"sides.py": "SIDES = 6"})
    assert replies(envctl("play", project, "--action", '{"pick": 1}'))[-1]["reward"] == 6
    assert "6.000" in succeeded(envctl("eval", project, "--policy", "random", "-n", 1))
