"""A full disk is named, and what is finished is on the disk."""

import os
import re
import subprocess

import pytest

from support.evaluating import json_lines, program
from support.programs import BIN, PATIENCE, envctl, run, started, succeeded, wait_until
from support.projects import acting_app, write_files
from support.shipping import failed_with


@pytest.mark.parametrize(
    "command",
    [
        ("eval", "grid_world", "--policy", "random", "-n", "2", "--json"),
        ("validate", "echo", "--level", "runtime", "--json"),
        ("play", "grid_world", "--action", '{"action": "DOWN"}'),
        ("doctor", "python", "--json"),
        ("--help",),
    ],
    ids=lambda command: command[0],
)
def test_a_result_that_cannot_be_printed_is_a_failure(command):
    with open("/dev/full", "w") as full:
        process = subprocess.run(
            [BIN / "envctl", *command], stdout=full, stderr=subprocess.PIPE, text=True, timeout=PATIENCE
        )
    failed_with(process, "The output cannot be written: No space left on device.")


@pytest.mark.parametrize(
    ("command", "start"),
    [
        (("eval", "grid_world", "--policy", "random", "-n", "2", "--csv"), "episode,"),
        (("validate", "echo", "--level", "runtime", "--junit"), "<?xml"),
    ],
    ids=["csv", "junit"],
)
def test_a_pipe_that_is_named_as_the_output_is_written_to_and_stays_a_pipe(tmp_path, command, start):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with open(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), encoding="utf-8-sig") as reader:
        succeeded(envctl(*command, pipe))
        assert pipe.is_fifo()
        assert reader.read().startswith(start)


def on_small_disk(folder, *arguments, then="true"):
    """`then` is a shell command that still sees the disk."""
    folder.mkdir()
    disk = ("bwrap", "--dev-bind", "/", "/", "--size", 40_960, "--tmpfs", folder)
    return run(*disk, "sh", "-c", f'"$@"; code=$?; {then}; exit $code', "sh", BIN / "envctl", *arguments)


def test_a_full_disk_is_named_and_leaves_only_whole_lines(tmp_path):
    for command, file in (("eval", "episodes.jsonl"), ("collect", "results.jsonl")):
        disk, saved = tmp_path / command, tmp_path / file
        flags = ("grid_world", "--policy", "optimal", "-n", 2000, "-o", disk)
        process = on_small_disk(disk, command, *flags, then=f"cp {disk / file} {saved}")
        assert process.returncode == 1
        assert "No space left on device" in process.stderr
        assert len(json_lines(saved)) > 1

    steps = ["--action", '{"tool_name": "echo_message", "arguments": {"message": "%s"}}' % ("x" * 9000)] * 5
    disk = tmp_path / "play"
    failed_with(
        on_small_disk(disk, "play", "echo", *steps, "--record", disk / "a.jsonl"), "No space left on device"
    )


def test_a_private_copy_that_does_not_fit_is_named_and_removed(tmp_path, monkeypatch):
    files = {"openenv.yaml": "name: game\n", "app.py": acting_app(""), "data.bin": b"1" * 100_000}
    disk = tmp_path / "cache"
    monkeypatch.setenv("XDG_CACHE_HOME", str(disk))
    process = on_small_disk(
        disk,
        "eval",
        write_files(tmp_path / "game", files),
        "--policy",
        "random",
        then=f"find {disk} -name app.py",
    )
    failed_with(process, "data.bin", "No space left on device", "--in-place")
    assert process.stdout == ""


def synced_by(tmp_path, *arguments):
    trace = tmp_path / "trace"
    succeeded(
        run("strace", "-f", "-y", "-e", "trace=fsync,fdatasync", "-o", trace, BIN / "envctl", *arguments)
    )
    return set(re.findall(rf"sync\(\d+<{re.escape(str(tmp_path))}/([^>]*)>", trace.read_text()))


def test_finished_episodes_and_runs_are_synced(tmp_path, server):
    url = server("grid_world")
    assert synced_by(
        tmp_path, "eval", url, "--policy", "random", "-n", 2, "--max-steps", 3, "-o", tmp_path / "run"
    ) >= {
        "run",
        "run/episodes",
        "run/episodes.jsonl",
        "run/episodes/000000.jsonl",
        "run/episodes/000001.jsonl",
    }
    collect = ("collect", url, "-n", 2, "--keep-losses", "-o", tmp_path / "out")
    assert synced_by(tmp_path, *collect) >= {"out", "out/results.jsonl"}
    play = ("play", url, "--action", '{"action": "DOWN"}', "--record", tmp_path / "played/a.jsonl")
    assert synced_by(tmp_path, *play) >= {"played", "played/a.jsonl"}


def test_a_second_collect_on_one_folder_is_refused(tmp_path):
    gate, folder = tmp_path / "gate", tmp_path / "out"
    waits = f"""
    import os, time
    if not os.path.exists({str(gate)!r} + ".passed"):
        open({str(gate)!r}, "w").close()
    while not os.path.exists({str(gate)!r} + ".passed"):
        time.sleep(0.01)
    answer({{"action": "DOWN"}})
    """
    collect = (
        "collect",
        "grid_world",
        "--policy",
        program(tmp_path, waits),
        "-n",
        3,
        "--keep-losses",
        "-o",
        folder,
    )
    with started(BIN / "envctl", *collect) as first:
        wait_until(gate.exists, "the first collect")
        failed_with(envctl(*collect), "Another program is writing to this folder")
        gate.with_suffix(".passed").touch()
        assert first.wait(PATIENCE) == 0
    assert "skipped 3" in succeeded(envctl(*collect))
    assert len(json_lines(folder / "results.jsonl")) == 3
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["metadata.json", "results.jsonl"]
    assert not (folder / ".lock").exists()
