import json
import signal
import subprocess

import pytest

from support.hosting import hosting, metrics
from support.programs import BIN, PROBE, envctl, started, succeeded, wait_until
from support.projects import plain_app, write_files
from support.shipping import failed_with

BRIEF = ("--seconds", 0.2)


def rounds(*arguments):
    process = envctl("bench", *arguments, *BRIEF, "--json")
    return json.loads(succeeded(process))["rounds"], process.stderr


def test_it_counts_what_the_server_counts():
    with hosting("grid_world") as server:
        measured, _ = rounds(server.url, "--sessions", "1,5", "--max-steps", 7)
        counted = metrics(server.url)
    assert [(each["sessions"], each["errors"]) for each in measured] == [(1, 0), (5, 0)]
    assert sum(each["steps"] for each in measured) == counted["envstudio_steps_total"]
    for each in measured:
        assert each["steps_per_second"] == pytest.approx(each["steps"] / each["seconds"], rel=0.01)
        assert 0 < each["step_ms"]["p50"] <= each["step_ms"]["p99"] <= each["step_ms"]["max"]
        assert each["steps"] <= 7 * each["resets"]


@pytest.mark.parametrize("target", ["grid_world", "echo", "number_guessing"])
def test_the_table_has_a_row_for_each_round(target):
    head, *rows = succeeded(envctl("bench", target, *BRIEF)).splitlines()
    assert head.split()[:2] == ["Sessions", "Steps/s"]
    assert [(row.split()[0], row.split()[-1]) for row in rows] == [("1", "0"), ("8", "0"), ("64", "0")]


def test_a_step_that_outlasts_the_round_is_waited_for(tmp_path):
    project = write_files(
        tmp_path, {"openenv.yaml": "name: a\n", "app.py": plain_app("import time\nSAID = 1")}
    )
    (only,), said = rounds(project, "--action", '{"run": "time.sleep(0.5) or 0"}')
    assert (only["steps"], only["step_ms"]["p50"] > 490, only["steps_per_second"] <= 2) == (1, True, True)
    assert "one session is measured" in said


def test_a_server_with_fewer_slots_is_measured_with_those(server):
    with hosting("grid_world", "--max-sessions", 2) as full:
        (only,), said = rounds(full.url, "--sessions", 5)
    assert (only["sessions"], only["sessions_wanted"], "took only 2 of 5" in said) == (2, 5, True)
    assert rounds(server("grid_world", reference=True), "--sessions", 3)[0][0]["steps"] > 0


def test_refused_steps_are_no_result():
    failed_with(
        envctl("bench", PROBE, *BRIEF, "--action", '{"command": "throw"}'), "No step succeeded", "on purpose"
    )
    failed_with(envctl("bench", "grid_world", "--action", '{"action": "JUMP"}'), "'UP'", code=2)
    assert envctl("bench", "grid_world", "--sessions", 0).returncode == 2


def test_ctrl_c_ends_a_round_with_no_figures():
    with hosting("grid_world") as server:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with started(BIN / "envctl", "bench", server.url, "--seconds", 600, **pipes) as bench:
            wait_until(lambda: metrics(server.url)["envstudio_steps_total"], "the first step")
            bench.send_signal(signal.SIGINT)
            assert (bench.communicate()[0], bench.returncode) == ("", 130)


@pytest.mark.parametrize(
    "words",
    [
        ("bench", "echo", "--seconds"),
        ("play", "echo", "--timeout"),
        ("serve", "echo", "--idle-timeout"),
        ("serve", "echo", "--drain-timeout"),
        ("deploy", "a", "--no-apply", "--cpus"),
    ],
)
def test_nan_is_no_number(words):
    assert envctl(*words, "nan", input="").returncode == 2
