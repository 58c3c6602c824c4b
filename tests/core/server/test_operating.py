"""The token, /ready, /metrics, the log and stopping: the same for every kind of project."""

import datetime
import json
import signal
import subprocess

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from support.hosting import hosting, metrics
from support.programs import BIN, PATIENCE, envctl, replies, run, started, succeeded, wait_until
from support.projects import new_project, plain_app, serving, write_files
from support.wire import converse, reset, step

TOKEN = "open-sesame-4711"
SIGNED = {"Authorization": f"Bearer {TOKEN}"}
ACTIONS = {"grid": {"action": "UP"}, "cpp": {"move": "roll"}, "python": {"take": 2}}


@pytest.fixture(scope="module")
def projects(tmp_path_factory):
    return {kind: new_project(tmp_path_factory.mktemp(kind), kind) for kind in ACTIONS}


def socket_to(url, **options):
    return connect(url.replace("http", "ws") + "/ws", **options)


def ask(socket, message):
    socket.send(json.dumps(message))
    return json.loads(socket.recv(PATIENCE))


def status_of(url, **options):
    return httpx.get(url, timeout=PATIENCE, **options).status_code


@pytest.mark.parametrize("kind", ACTIONS)
def test_a_day_in_the_life(projects, kind):
    variables = {"ENVSTUDIO_SERVER_TOKEN": TOKEN, "ENVSTUDIO_LOG_FORMAT": "JSON"}
    with serving(projects[kind], "--drain-timeout", 2 * PATIENCE, env=variables) as server:
        url = server.url
        assert [status_of(url + path) for path in ("/health", "/ready", "/schema", "/metrics")] == [
            200,
            200,
            401,
            401,
        ]
        assert status_of(url + "/schema", headers={"Authorization": "Bearer other"}) == 401
        assert status_of(url + "/schema", auth=("anyone", TOKEN)) == 200
        with pytest.raises(InvalidStatus, match="401"):
            socket_to(url)
        assert "refused access (status 401)" in envctl("play", url, input="").stderr

        with GenericEnvClient(base_url=url, headers=SIGNED).sync() as env:
            env.reset(seed=1)
            env.step(ACTIONS[kind])
            with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
                env.step({"nonsense": 1})

            text = httpx.get(url + "/metrics", headers=SIGNED).text
            assert succeeded(run("promtool", "check", "metrics", input=text)) == ""
            counted = metrics(url, headers=SIGNED)
            expected = {
                "sessions": 1,
                "sessions_opened_total": 1,
                "resets_total": 1,
                "steps_total": 1,
                'errors_total{code="VALIDATION_ERROR"}': 1,
                'errors_total{code="EXECUTION_ERROR"}': 0,
                'request_duration_seconds_count{request="step"}': 2,
                'request_duration_seconds_bucket{request="step",le="600"}': 2,
            }
            assert {name: counted["envstudio_" + name] for name in expected} == expected

            server.process.send_signal(signal.SIGTERM)
            server.wait_for('"stopping"')
            server.process.send_signal(signal.SIGTERM)
            wait_until(lambda: status_of(url + "/ready") == 503, "it to be not ready")
            assert status_of(url + "/health") == 200
            with pytest.raises(InvalidStatus, match="503"):
                socket_to(url, additional_headers=SIGNED)
            assert not env.reset(seed=1).done
        assert server.process.wait(PATIENCE) == 0
        server.wait_for("session_closed")

    events = [json.loads(line) for line in server.said.splitlines()]
    assert all(datetime.datetime.fromisoformat(event["time"]).tzinfo for event in events)
    told = [
        (each["level"], each["event"])
        for each in events
        if each["event"] != "output" and "HTTP" not in each.get("code", "")
    ]
    assert told == [
        ("info", "serving"),
        ("info", "session_opened"),
        ("warning", "request_failed"),
        ("info", "stopping"),
        ("warning", "request_failed"),
        ("info", "session_closed"),
    ]
    assert TOKEN not in server.said
    assert [each["turns"] for each in events if each["event"] == "session_closed"] == [3]
    assert {each["peer"].partition(":")[0] for each in events if each.get("code") == "HTTP_401"} == {
        "127.0.0.1"
    }


@pytest.mark.parametrize("kind", ACTIONS)
def test_a_session_that_does_not_finish_is_cut_at_the_limit(projects, kind):
    with serving(projects[kind], "--drain-timeout", 0.3) as server, socket_to(server.url) as socket:
        assert ask(socket, reset())["type"] == "observation"
        server.process.send_signal(signal.SIGTERM)
        server.wait_for("warning: The time is up for 1 session.")
        with pytest.raises(ConnectionClosed, match=r"1001 .* The server has stopped"):
            socket.recv(PATIENCE)
        assert server.process.wait(PATIENCE) == 0


def test_on_loopback_it_says_one_line():
    with hosting("grid_world") as server:
        server.process.terminate()
        assert server.process.wait(PATIENCE) == 0
        with pytest.raises(AssertionError, match="ended without"):
            server.wait_for("\n")


def test_ctrl_c_does_not_wait_for_sessions():
    with hosting("grid_world", "--drain-timeout", 2 * PATIENCE) as server, socket_to(server.url) as socket:
        ask(socket, reset())
        server.process.send_signal(signal.SIGTERM)
        server.wait_for(f"Waiting up to {2 * PATIENCE} s for 1 session")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(PATIENCE) == 130


def test_promtool_would_notice_a_fault():
    assert run("promtool", "check", "metrics", input="# TYPE a counter\na 1\n").returncode != 0


def test_http_and_tool_calls_are_counted_as_steps():
    call = {"name": "echo_message", "arguments": {"message": "hi"}}
    with hosting("echo") as server:
        httpx.post(server.url + "/reset")
        httpx.post(
            server.url + "/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        )
        httpx.post(
            server.url + "/step",
            json={"action": {"tool_name": "echo_message", "arguments": call["arguments"]}},
        )
        httpx.post(server.url + "/step", json={})
        converse(server.url, ["{", step(type="list_tools", extra=1)])
        counted = metrics(server.url)
    errors = [
        counted[f'envstudio_errors_total{{code="{code}"}}'] for code in ("VALIDATION_ERROR", "INVALID_JSON")
    ]
    assert (counted["envstudio_steps_total"], errors) == (2, [2, 1])


def test_an_app_keeps_a_metrics_route_of_its_own(tmp_path):
    own = '\n@app.get("/metrics")\ndef own():\n    return {"mine": 1}\n'
    with serving(write_files(tmp_path, {"openenv.yaml": "name: a\n", "app.py": plain_app() + own})) as server:
        assert httpx.get(server.url + "/metrics").json() == {"mine": 1}
        assert httpx.get(server.url + "/ready").json() == {"status": "ready"}


@pytest.mark.parametrize(
    ("flags", "warns"),
    [(["--host", "0.0.0.0"], True), (["--host", "0.0.0.0", "--token", TOKEN], False)],
)
def test_binding_beyond_loopback_without_a_token_warns(flags, warns):
    # In a network of its own, so that no other machine can reach it.
    command = ["unshare", "--map-root-user", "--net", BIN / "envhost", "grid_world", *flags]
    with started(*command, stderr=subprocess.PIPE) as server:
        assert server.stderr.readline().startswith("Serving")
        server.terminate()
        assert ("warning: There is no token" in server.stderr.read()) == warns


@pytest.mark.parametrize("saved", [b"%s", b"%s\n", b"\xef\xbb\xbf%s\r\n", b"  %s \n\n"])
def test_a_token_file_reads_as_people_save_it(tmp_path, saved):
    (tmp_path / "token").write_bytes(saved % TOKEN.encode())
    with hosting("grid_world", "--token-file", tmp_path / "token") as server:
        assert len(replies(envctl("play", server.url, input="", env={"ENVSTUDIO_TOKEN": TOKEN}))) == 1
        assert envctl("play", server.url, input="").returncode == 1


@pytest.mark.parametrize(
    ("flags", "code", "words"),
    [
        (["--token", ""], 2, "The token is empty"),
        (["--token", "two words"], 2, "one word"),
        (["--token-file", "/absent"], 1, "/absent"),
        (["--drain-timeout", "soon"], 2, "seconds"),
        (["--log-format", "xml"], 2, "text or json"),
    ],
)
def test_bad_flags_are_refused(flags, code, words):
    refused = run(BIN / "envhost", "grid_world", "--port", 0, *flags)
    assert (refused.returncode, words in refused.stderr, "two words" in refused.stderr) == (code, True, False)


def test_an_empty_variable_does_not_leave_the_server_open():
    refused = run(BIN / "envhost", "grid_world", "--port", 0, env={"ENVSTUDIO_SERVER_TOKEN": ""})
    assert (refused.returncode, "The token is empty" in refused.stderr) == (2, True)


def test_a_failure_to_start_is_json_too():
    refused = run(BIN / "envhost", "no_such_thing", "--log-format", "json")
    assert (json.loads(refused.stderr)["level"], refused.returncode != 0) == ("error", True)


def test_the_servers_token_does_not_lock_out_a_project_that_is_only_played(projects):
    played = envctl("play", projects["cpp"], input="", env={"ENVSTUDIO_SERVER_TOKEN": TOKEN})
    assert len(replies(played)) == 1
