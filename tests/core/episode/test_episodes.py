"""Recording, replaying, comparing and exporting from the command line."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
import termios

import pytest

from support.programs import (
    BIN,
    PATIENCE,
    PROBE,
    envctl,
    free_port,
    listening,
    replies,
    run,
    started,
    succeeded,
    wait_until,
)
from support.projects import project_of, replace_in, seeded_app

DOWN = {"action": "DOWN"}


@pytest.fixture
def record(tmp_path):
    def play(target, *actions, name="episode.jsonl", flags=()):
        words = [word for action in actions for word in ("--action", json.dumps(action))]
        replies(envctl("play", target, *words, *flags, "--record", tmp_path / name, input=""))
        return tmp_path / name

    return play


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_an_episode_without_a_seed_replays_too(record):
    episode = record("number_guessing", *({"guess": guess} for guess in (20, 50, 80)))
    header, reset, state, *_ = lines_of(episode)
    assert (
        header["format_version"],
        header["target"],
        list(reset["reset"]),
        state["state"]["step_count"],
    ) == (1, "number_guessing", ["seed"], 0)
    assert "same results" in succeeded(envctl("replay", episode))


def test_replay_names_the_step_the_path_and_both_values(record, project):
    episode = record("grid_world", DOWN, DOWN)
    episode.write_text(episode.read_text().replace('"x":2,', '"x":7,'))
    process = envctl("replay", episode)
    assert (
        process.returncode,
        "step 2: observation.x was 7 when played, and is now 2" in process.stderr,
    ) == (1, True)
    succeeded(envctl("replay", episode, "--ignore", "x"))
    assert "differs at step 0: " in envctl("replay", episode, project).stderr


def test_ids_and_times_are_ignored_unless_asked(record, zoo):
    episode = record(f"{zoo}/drifting", {})
    succeeded(envctl("replay", episode))
    assert "step 0: observation.request" in envctl("replay", episode, "--exact").stderr
    assert "step 2: observation.dice[1]" in envctl("replay", record(f"{zoo}/drifting", {}, {})).stderr


def test_a_plain_server_replays_with_its_parameters_and_sessions(record, zoo):
    succeeded(
        envctl("replay", record(f"{zoo}/plain_parameters", {"amount": 2}, flags=["--query", "factor=3"]))
    )
    episode = record(f"{zoo}/plain_sessions", {"amount": 2})
    assert lines_of(episode)[-1]["state"] == {"so_far": 2}
    succeeded(envctl("replay", episode))
    assert lines_of(record(f"{zoo}/plain_flat", {"amount": 2}))[-2]["raw"] == {
        "count": 2,
        "reward": 0.5,
        "done": False,
    }


def test_killing_envctl_loses_no_answered_step(tmp_path):
    episode = tmp_path / "killed.jsonl"
    with started(
        BIN / "envctl",
        "play",
        "grid_world",
        "--record",
        episode,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as play:
        for _ in range(4):
            play.stdout.readline()
            print(json.dumps(DOWN), file=play.stdin, flush=True)
    assert sum("result" in line for line in lines_of(episode)) >= 4
    succeeded(envctl("replay", episode))


def test_killing_the_desktop_loses_no_answered_step(tmp_path):
    port = free_port()
    folders = {"XDG_CONFIG_HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    with listening(port, BIN / "envstudio", "grid_world", "--port", port, env=folders):
        succeeded(
            run(
                "xdotool",
                "search",
                "--sync",
                "--onlyvisible",
                "--name",
                "grid_world.*EnvStudio",
                "windowfocus",
                "--sync",
            )
        )
        episode = wait_until(
            lambda: run("xdotool", "key", "Up") and next(tmp_path.glob("envstudio/episodes/*.jsonl"), None),
            "the first step",
        )
        succeeded(run("xdotool", "key", "Right"))
        wait_until(lambda: "RIGHT" in episode.read_text().partition("\n")[2], "the last step")
    assert "same results" in succeeded(envctl("replay", episode))


def test_a_torn_last_line_is_a_warning_and_a_damaged_one_an_error(record):
    episode = record("grid_world", DOWN, DOWN)
    whole = episode.read_text()
    episode.write_text(whole[: whole.index('{"step":2') + 30])
    process = envctl("replay", episode)
    assert (
        "1 step gave the same" in succeeded(process),
        "warning: " in process.stderr,
        "torn" in process.stderr,
    ) == (True, True, True)
    episode.write_text(whole.replace('{"step":1', '{"ste'))
    process = envctl("replay", episode)
    assert (process.returncode, "episode.jsonl:4: This line is damaged" in process.stderr) == (1, True)


def test_recording_again_keeps_the_earlier_file(record, tmp_path):
    earlier = record("grid_world", DOWN).read_text()
    assert record("grid_world").read_text() != earlier
    assert (tmp_path / "episode.1.jsonl").read_text() == earlier
    process = envctl("play", "grid_world", "--record", tmp_path / "episode.jsonl" / "below", input="")
    assert (process.returncode, process.stdout, "cannot be saved" in process.stderr) == (1, "", True)


def test_a_secret_is_a_placeholder_that_replay_asks_for(record, zoo):
    episode = record(f"{zoo}/secret", {"query": "q", "temp_api_key": "hunter2-hunter2"})
    assert "hunter2" not in episode.read_text()
    assert "Set ENVSTUDIO_SECRET_TEMP_API_KEY" in envctl("replay", episode, input="").stderr
    succeeded(envctl("replay", episode, env={"ENVSTUDIO_SECRET_TEMP_API_KEY": "hunter2-hunter2"}))
    assert (
        "observation.digest"
        in envctl("replay", episode, env={"ENVSTUDIO_SECRET_TEMP_API_KEY": "another one"}).stderr
    )

    keyboard, terminal = pty.openpty()
    with started(BIN / "envctl", "replay", episode, stdin=terminal, stderr=subprocess.PIPE) as replay:
        assert "Enter the secret temp_api_key" in replay.stderr.readline()
        wait_until(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO, "the echo to go off")
        os.write(keyboard, b"hunter2-hunter2\n")
        assert replay.wait(PATIENCE) == 0
    assert termios.tcgetattr(terminal)[3] & termios.ECHO


def test_a_secret_that_was_seen_before_it_was_entered_replays(record, zoo):
    episode = record(f"{zoo}/moody", {"hint": "try hunter2"}, {"password": "hunter2"})
    succeeded(envctl("replay", episode, env={"ENVSTUDIO_SECRET_PASSWORD": "hunter2"}))


def test_a_file_alone_gets_no_token_and_starts_no_code(record, zoo):
    episode = record(f"{zoo}/private", flags=["--token", "open-sesame", "--header", "X-Team: blue"])
    assert "sesame" not in episode.read_text()
    token = {"ENVSTUDIO_TOKEN": "open-sesame"}
    assert "refused access" in envctl("replay", episode, "--header", "X-Team: blue", env=token).stderr
    succeeded(envctl("replay", episode, f"{zoo}/private", "--header", "X-Team: blue", env=token))

    episode = record(PROBE, {})
    assert "a file alone may not start" in envctl("replay", episode).stderr
    succeeded(envctl("replay", episode, PROBE))


def test_only_a_run_of_the_users_own_library_gets_the_token(zoo, tmp_path):
    token = {"ENVSTUDIO_TOKEN": "open-sesame"}
    target, flags = f"{zoo}/private", ["--header", "X-Team: blue"]
    playing = [target, *flags, "--policy", "fixed:{}", "--max-steps", 1, "-n", 1]
    succeeded(envctl("eval", *playing, "--name", tmp_path.name, env=token))
    succeeded(envctl("eval", *playing, "-o", tmp_path / "run", env=token))
    for again in (["eval", "-n", 2, "--resume"], ["regrade"]):
        succeeded(envctl(*again, tmp_path.name, *flags, env=token))
        assert "refused access" in envctl(*again, tmp_path / "run", *flags, env=token).stderr
        succeeded(envctl(*again, tmp_path / "run", target, *flags, env=token))


def test_compare_names_the_first_step_that_differs(record):
    one, two, short = (
        record("grid_world", *actions, name=name)
        for name, actions in [("a", [DOWN, DOWN]), ("b", [DOWN, {"action": "UP"}]), ("c", [DOWN])]
    )
    assert "agree" in succeeded(envctl("compare", one, one))
    process = envctl("compare", one, two)
    assert (process.returncode, process.stdout.splitlines()[0]) == (
        1,
        'step 2: action.action is "DOWN" in the first, and "UP" in the second',
    )
    assert envctl("compare", one, short).stdout.startswith("step 2: turn is played")


def test_csv_gives_text_back_as_text(record, zoo):
    texts = ["=cmd|' /C calc'!A0", '+1,"two"\nthree', "-é", "plain"]
    table = succeeded(envctl("export", record(f"{zoo}/code", *({"code": text} for text in texts))))
    rows = list(csv.DictReader(io.StringIO(table.removeprefix("\ufeff"))))
    assert [row["action.code"] for row in rows] == ["", *("'" + text for text in texts[:3]), "plain"]
    assert [row["return"] for row in rows] == ["0", "1", "2", "3", "4"]


@pytest.mark.parametrize(
    ("server", "action", "flags"),
    [
        ("code", {"code": '"""\\\n); import sys; sys.exit(3) # %1 é😀'}, ["--reset", '{"not a name": null}']),
        ("secret", {"query": "q", "temp_api_key": "hunter2-hunter2"}, []),
        ("plain_parameters", {"amount": 2}, ["--query", "factor=3", "--query", "api_key=hunter2-hunter2"]),
        ("plain_sessions", {"amount": 2}, []),
    ],
)
def test_the_exported_script_plays_the_episode_again(record, zoo, tmp_path, server, action, flags):
    episode = record(f"{zoo}/{server}", action, action, flags=flags)
    script = succeeded(envctl("export", episode, "--format", "python"))
    assert "hunter2" not in script
    (tmp_path / "again.py").write_text(script)
    secrets = dict.fromkeys(["ENVSTUDIO_SECRET_TEMP_API_KEY", "ENVSTUDIO_SECRET_API_KEY"], "hunter2-hunter2")
    played = replies(run(sys.executable, tmp_path / "again.py", env=secrets))
    expected = replies(envctl("play", f"{zoo}/{server}", *flags, *["--action", json.dumps(action)] * 2))
    assert (len(played), played[-1]["observation"]) == (3, expected[-1]["observation"])


def test_accepting_a_shorter_episode_names_the_actions_that_it_loses(tmp_path):
    project = project_of(tmp_path, seeded_app('reply["done"] = app.steps == 3'))
    envctl("play", project, *["--action", "{}"] * 3, "--keep", "waits")
    replace_in(project / "app.py", "== 3", "== 1")
    assert "has lost its last 2 actions" in envctl("test", project, "--accept").stderr
