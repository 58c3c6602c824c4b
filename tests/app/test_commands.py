import json
import signal
import socket
import subprocess

import httpx
import pytest
from websockets.sync.client import connect

from support.programs import (
    BIN,
    PATIENCE,
    PROBE,
    envctl,
    free_port,
    listening,
    our_server,
    replies,
    run,
    started,
    succeeded,
    wait_until,
)

DOWN = '{"action": "DOWN"}'


def rows(process):
    return [reply["observation"]["x"] for reply in replies(process)]


def test_play_prints_one_line_a_reply():
    assert replies(envctl("play", "grid_world", "--action", DOWN)) == [
        {
            "observation": {"metadata": {}, "x": 0, "y": 0, "message": "Find the goal"},
            "reward": 0,
            "done": False,
        },
        {
            "observation": {"metadata": {}, "x": 1, "y": 0, "message": "Keep going"},
            "reward": -0.1,
            "done": False,
        },
    ]


def test_play_takes_every_kind_of_target(server, project):
    targets = [
        project,
        project / "level.yaml",
        server("grid_world"),
        server("grid_world", reference=True) + "/docs",
    ]
    for target in targets:
        assert rows(envctl("play", "--action", DOWN, target, "--action", DOWN)) == [0, 1, 2], target
    assert replies(envctl("play", PROBE, "--action", '{"command": "finish"}'))[1]["metadata"] == {
        "note": "finished"
    }


def test_play_passes_the_seed_and_reset_arguments():
    def hints(seed):
        guesses = [word for guess in range(4) for word in ("--action", json.dumps({"guess": guess * 250}))]
        played = replies(
            envctl("play", "number_guessing", "--seed", seed, "--reset", '{"max_value": 999}', *guesses)
        )
        assert played[0]["observation"]["max_value"] == 999
        return tuple(reply["observation"]["hint"] for reply in played)

    assert hints(2**64 - 1) == hints(2**64 - 1)
    assert len({hints(seed) for seed in range(8)}) > 1


@pytest.mark.parametrize("text", [f"{DOWN}\n{DOWN}\n", f"\ufeff{DOWN}\r\n\r\n  {DOWN}", f"{DOWN}\r{DOWN}\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_play_reads_actions_as_people_save_them(tmp_path, text, encoding):
    if encoding != "utf-8":
        text = "\ufeff" + text.lstrip("\ufeff")
    (tmp_path / "actions").write_bytes(text.encode(encoding))
    with (tmp_path / "actions").open() as actions:
        assert rows(envctl("play", "grid_world", stdin=actions)) == [0, 1, 2]


def test_play_answers_each_line_as_it_comes_and_ends_on_ctrl_c():
    with started(BIN / "envctl", "play", "grid_world", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as play:
        for row in range(3):
            assert json.loads(play.stdout.readline())["observation"]["x"] == row
            print(DOWN, file=play.stdin, flush=True)
        play.send_signal(signal.SIGINT)
        assert play.wait(PATIENCE) == 130


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ([], 2, "Subcommands"),
        (["dance"], 2, "dance"),
        (["play"], 2, "TARGET is required"),
        (["play", "grid_world", "--action", "DOWN"], 2, "--action 1: Invalid JSON"),
        (["play", "grid_world", "--reset", "[]"], 2, "--reset: A JSON object is needed"),
        (["play", "grid_world", "--seed", "-1"], 2, "--seed should be a whole number"),
        (["play", "number_guessing", "--reset", '{"guesses": 1}'], 0, 'no reset argument "guesses"'),
        (["play", "gridworld"], 1, "Did you mean grid_world?"),
        (
            ["play", "grid_world", "--action", '{"action": "up"}'],
            1,
            "step 1: The environment refused it: action: Input",
        ),
        (["play", PROBE, "--reset", '{"refuse": true}'], 1, "reset: The environment failed: reset refused"),
        (["play", "http://127.0.0.1:1"], 1, "127.0.0.1:1 cannot be reached"),
        (["serve"], 1, "has no openenv.yaml"),
        (["serve", "echo", "--port", "70000"], 2, "--port"),
        (["serve", "echo", "--max-sessions", "0"], 2, "1 or more"),
        (["serve", "docker:image"], 2, "has its own server"),
        (["init", "class", "--template", "grid"], 2, "Try class_env"),
        (["build"], 1, "has no openenv.yaml"),
        (["build", "--build-arg", "hunter2"], 2, "KEY=VALUE"),
        (["push"], 1, "has no openenv.yaml"),
        (["push", "--registry", ""], 2, "--registry"),
    ],
)
def test_errors_name_their_cause(tmp_path, arguments, code, said):
    process = envctl(*arguments, cwd=tmp_path, input="")
    assert (process.returncode, said in process.stderr) == (code, True), process.stderr
    assert not list(tmp_path.iterdir())


def test_a_bad_line_stops_a_script():
    process = envctl("play", "grid_world", input=f"{DOWN}\n\nDOWN\n{DOWN}\n")
    assert (process.returncode, len(process.stdout.splitlines())) == (1, 2)
    assert "line 3: Invalid JSON" in process.stderr


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGTERM, 0), (signal.SIGINT, 130)])
def test_serve_stops_on_a_signal_even_in_a_stuck_step(tmp_path, stop, code):
    flags = ["--port", 0, "--drain-timeout", 0.2]
    with started(BIN / "envctl", "serve", PROBE, *flags, stderr=subprocess.PIPE) as server:
        url = server.stderr.readline().split()[-1]
        assert url.startswith("http://127.0.0.1:")
        with connect(url.replace("http", "ws") + "/ws") as client:
            client.send(
                json.dumps({"type": "step", "data": {"command": "wait", "text": str(tmp_path / "gate")}})
            )
            wait_until((tmp_path / "gate.waiting").exists, "the step")
            server.send_signal(stop)
            assert server.wait(PATIENCE / 2) == code


def test_serve_names_a_port_in_use():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = envctl("serve", "echo", "--port", taken.getsockname()[1])
    assert (process.returncode, "another program is using it" in process.stderr) == (1, True)


def test_the_health_check_tells_whether_a_server_runs():
    with our_server("echo") as url:
        check = [BIN / "envhost", "--health-check", "--port", url.rsplit(":", 1)[1]]
        assert run(*check).returncode == 0
    assert run(*check).returncode == 1


def test_a_spaces_own_page_is_let_in():
    with our_server("echo", env={"SPACE_HOST": "me-maze.hf.space"}) as url:
        origins = ["https://me-maze.hf.space", "https://you-maze.hf.space"]
        assert [httpx.get(url + "/health", headers={"Origin": origin}).status_code for origin in origins] == [
            200,
            403,
        ]


@pytest.mark.parametrize("display", ["", ":59999"])
def test_without_a_display_the_desktop_points_to_envctl(display):
    process = run(BIN / "envstudio", env={"DISPLAY": display})
    assert (process.returncode, "no display" in process.stderr, "envctl" in process.stderr) == (1, True, True)


def test_the_desktop_program_opens_and_serves_its_target(tmp_path):
    port = free_port()
    with listening(
        port, BIN / "envstudio", "number_guessing", "--port", port, env={"XDG_CONFIG_HOME": str(tmp_path)}
    ) as url:
        assert httpx.get(url + "/metadata").json()["name"] == "number_guessing"
        assert succeeded(
            run("xdotool", "search", "--sync", "--onlyvisible", "--name", "number_guessing.*EnvStudio")
        )
