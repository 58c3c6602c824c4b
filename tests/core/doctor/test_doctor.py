"""envctl doctor on this machine's real programs, and on a PATH with none or with broken ones."""

import json
import platform
import shutil
import sys

import pytest

from support.programs import envctl, succeeded

LOCAL = ["docker", "python", "compiler", "chromium"]


def examine(*words, code=1, **variables):
    process = envctl("doctor", "--json", *words, env=variables)
    assert process.returncode == code, process.stdout + process.stderr
    return {row["id"]: row for row in json.loads(process.stdout)}


@pytest.fixture
def bare(tmp_path):
    return {"PATH": str(tmp_path), "HOME": str(tmp_path), "HF_HOME": str(tmp_path), "ENVSTUDIO_PYTHON": ""}


def plant(folder, name, script):
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


def test_it_finds_what_the_tests_run_on():
    report = examine(*LOCAL, code=0)
    assert [name for name, row in report.items() if row["ok"]] == LOCAL
    assert report["python"]["found"] == platform.python_version()


def test_a_bare_machine_gets_a_purpose_and_a_fix_for_each(bare):
    report = examine(code=0, **bare)
    fixes = {name: row["fix"] for name, row in report.items() if row["needed_for"] and row["problem"]}
    words = ["docker.io", "python3-venv", "install uv", "g++ cmake", "chromium-headless-shell", "HF_TOKEN"]
    assert [word in fix for word, fix in zip(words, fixes.values(), strict=True)] == [True] * 6, fixes
    assert succeeded(envctl("doctor", env=bare)).splitlines()[:2] == [
        "lacking Docker: Docker is not installed.",
        "        Needed for building, playing and deploying images.",
    ]


def test_an_engine_that_is_not_running(tmp_path):
    report = examine("Docker", DOCKER_HOST=f"unix://{tmp_path}/none.sock")
    assert report["docker"]["problem"] == "Docker is not running."


@pytest.mark.parametrize(
    ("need", "name", "script", "problem"),
    [
        ("python", "python3", "echo 3.8.10", "3.8.10 is too old"),
        ("python", "python3", "echo No module named ensurepip >&2; exit 1", "No module named ensurepip"),
        ("uv", "uv", "true", "names no version"),
        ("compiler", "c++", 'test "$1" = --version && echo 7.5.0', "7.5.0 does not know C++20"),
        ("compiler", "c++", "echo 12.2.0", "Neither ninja nor make"),
        ("chromium", "chromium", "echo no libnss3 >&2; exit 127", "no libnss3"),
    ],
)
def test_a_program_that_is_there_but_will_not_do(bare, tmp_path, need, name, script, problem):
    plant(tmp_path, name, script)
    assert problem in examine(need, **bare)[need]["problem"]


def test_a_silent_program_is_given_up(bare, tmp_path):
    plant(tmp_path, "docker", f"exec {shutil.which('sleep')} 600")
    assert "no answer within 0.2 s" in examine("docker", "--timeout", 0.2, **bare)["docker"]["problem"]


def test_no_file_in_the_current_folder_is_run(tmp_path):
    (tmp_path / "uvicorn.py").write_text("raise SystemExit(1)")
    succeeded(envctl("doctor", "python", "--python", sys.executable, cwd=tmp_path))


def test_the_token_is_tried_and_never_shown(hub):
    assert examine("hub", code=0, **hub.variables())["hub"]["found"] == "tester"
    refused = examine("hub", **{**hub.variables(), "HF_TOKEN": "hf_mistaken"})
    assert "token" in refused["hub"]["problem"]
    assert "hf_mistaken" not in str(refused)
