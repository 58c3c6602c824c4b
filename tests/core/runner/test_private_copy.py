"""Whatever chooses the actions plays on a private copy, with bubblewrap and without."""

import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from support.evaluating import evaluate
from support.programs import BIN, commit_all, envctl, git, started, succeeded, wait_until, with_programs
from support.projects import acting_app, line_of, new_project, replace_in, snapshot, write_files
from support.shipping import ID, on_hub

WORKSPACE = {f"workspace/{number}.txt": "the user's" for number in range(20)}
CLEARS = """
for each in (HERE / "workspace").glob("*.txt"):
    each.unlink()
    reward += 1
"""
ONCE = ("--policy", "fixed:{}", "-n", 1)


@pytest.fixture(params=["mounted", "unmounted"])
def env(request, tmp_path):
    """With a cache of its own. As in most containers, bubblewrap may be there and fail."""
    without = with_programs(tmp_path / "bin", bwrap="exit 1") if request.param == "unmounted" else {}
    return without | {"XDG_CACHE_HOME": str(tmp_path / "cache")}


def is_mounted(env):
    return "PATH" not in env


def game(tmp_path, body, files=None, head=""):
    usual = {"openenv.yaml": "name: game\n", "app.py": acting_app(body, head), "Dockerfile": "FROM scratch\n"}
    return write_files(tmp_path / "mes projets é" / "game", usual | WORKSPACE | (files or {}))


def reward_of(project, env, *flags):
    return evaluate(project, *ONCE, *flags, env=env).scores["mean_return"]


def said_in(project, env, *flags):
    return evaluate(project, *ONCE, *flags, env=env).turns(0)[-1]["result"]["observation"]["said"]


def copies_in(env):
    return sorted(path for path in Path(env["XDG_CACHE_HOME"], "envstudio/copies").iterdir() if path.is_dir())


@pytest.mark.parametrize(
    "command",
    [
        ("validate", "--max-steps", 5),
        ("eval", *ONCE),
        ("collect", *ONCE, "-o", "rollouts"),
        ("bench", "--action", "{}", "--sessions", 1, "--seconds", 0.1),
    ],
    ids=lambda command: command[0],
)
def test_the_users_files_stay_and_the_changes_are_named(tmp_path, env, command):
    project = game(tmp_path, CLEARS + '(HERE / "notes.txt").write_text("new")\nopen("log", "a").write("x")')
    (project / "log").write_text("old")
    before = snapshot(project)
    process = envctl(command[0], project, *command[1:], env=env, cwd=tmp_path)
    assert snapshot(project) == before
    said = process.stdout + process.stderr
    assert "removed 20 files (workspace/0.txt, " in said
    assert "and changed 1 file (log) and added 1 file (notes.txt)" in said

    envctl(command[0], project, *command[1:], "--in-place", "--seed", 0, env=env, cwd=project.parent)
    assert list((project / "workspace").iterdir()) == []


def test_a_push_checks_a_copy_and_sends_the_originals(tmp_path, env, hub):
    project = game(tmp_path, CLEARS)
    without_docker = with_programs(tmp_path / "bin", docker="exit 1")
    for _ in range(2):
        pushed = on_hub(hub, "push", project, "--no-wait", "--allow-failures", env=env | without_docker)
        succeeded(pushed)
        assert "removed 20 files" in pushed.stderr
        assert set(WORKSPACE) <= set(hub.spaces[ID].files)


def test_the_report_lists_every_file(tmp_path, env):
    report = json.loads(
        envctl("validate", game(tmp_path, CLEARS), "--level", "runtime", "--json", env=env).stdout
    )
    assert report["changed_files"] == {"added": [], "changed": [], "removed": sorted(WORKSPACE)}


def test_the_typed_client_is_imported_on_the_copy_too(tmp_path, env):
    project = new_project(tmp_path, "python", "--no-lock")
    with (project / "client.py").open("a") as client:
        client.write('\nopen(__file__ + ".imported", "w").close()\n')
    report = json.loads(envctl("validate", project, "--level", "runtime", "--json", env=env).stdout)
    assert {"id": "runtime.typed_client", "passed": True}.items() <= next(
        each for each in report["criteria"] if each["id"] == "runtime.typed_client"
    ).items()
    assert report["changed_files"]["added"] == ["client.py.imported"]
    assert not (project / "client.py.imported").exists()


def test_a_plugin_runs_on_the_copy(tmp_path, env):
    project = write_files(new_project(tmp_path, "cpp"), {"victim": "the user's"})
    with (project / "src/environment.cpp").open("a") as source:
        source.write('\n#include <cstdio>\nconst int removed = std::remove("victim");\n')
    assert "removed 1 file (victim)" in evaluate(project, "--policy", "random", "-n", 1, env=env).said
    assert (project / "victim").exists()


def test_each_run_starts_from_the_files_as_they_are(tmp_path, env):
    body = 'said = (HERE / "word").read_text()\n(HERE / "word").write_text("env")\n' + CLEARS
    project = game(tmp_path, body + '(HERE / "workspace").chmod(0)', {"word": "one"})
    assert (said_in(project, env), reward_of(project, env)) == ("one", 20)

    # The same size and time, as `cp -p` and archives leave them.
    stamp = (project / "word").stat()
    (project / "word").write_text("two")
    os.utime(project / "word", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    (project / "workspace/3.txt").unlink()
    assert (said_in(project, env), reward_of(project, env)) == ("two", 19)


def test_only_what_has_changed_is_copied_and_nothing_is_linked(tmp_path, env):
    left_out = {
        ".git/objects/pack": "history",
        ".venv/pyvenv.cfg": "",
        "tools/pyvenv.cfg": "",
        "sub/.git": "x",
    }
    project = game(tmp_path, "", {"data.bin": b"\0" * 100_000, "task/.git/HEAD": "data"} | left_out)
    # A file that was written a moment before the first run is copied once more.
    reward_of(project, env)
    reward_of(project, env)
    (copy,) = (slot / "tree" / project.relative_to("/") for slot in copies_in(env))
    first = (copy / "data.bin").stat()
    assert (first.st_nlink, first.st_mtime_ns) == (1, (project / "data.bin").stat().st_mtime_ns)
    assert (copy / "task/.git/HEAD").exists()
    assert not any((copy / name).exists() for name in left_out)
    reward_of(project, env)
    assert (copy / "data.bin").stat().st_ctime_ns == first.st_ctime_ns

    shutil.rmtree(project)
    reward_of(game(tmp_path / "other", ""), env)
    assert len(copies_in(env)) == 1
    assert not copy.exists()


def test_tracebacks_name_the_real_files(tmp_path, env):
    project = game(
        tmp_path, "1 / 0", head="import pydantic\nclass Move(pydantic.BaseModel):\n    number: int = 0"
    )
    replace_in(project / "app.py", "action: dict", "action: Move")
    report = json.loads(envctl("validate", project, "--max-steps", 5, "--json", env=env).stdout)
    (finding,) = next(each["findings"] for each in report["criteria"] if each["status"] == "failed")
    line = line_of(project / "app.py", "1 / 0")
    assert finding["place"] == f"app.py:{line}"
    assert f'File "{project}/app.py", line {line}' in finding["details"]
    assert "envstudio/copies" not in evaluate(project, *ONCE, env=env, code=1).said


def test_imports_and_data_above_the_project_resolve(tmp_path, env):
    head = "import sys\nsys.path.append(str(Path(__file__).resolve().parents[1]))\nfrom shared import WORD"
    body = """
    said = WORD + open("../above.txt").read()
    said += (HERE.parents[1] / "top.txt").read_text() + open("link").read()
    """
    project = game(
        tmp_path, body, {"../shared.py": "WORD = 'a'", "../above.txt": "b", "../../top.txt": "c"}, head
    )
    (project / "link").symlink_to("../above.txt")
    assert said_in(project, env) == "abcb"


def test_no_way_back_into_the_project_changes_it(tmp_path, env):
    body = """
    for path in ("absolute/0.txt", "../game/workspace/1.txt", os.environ["WORK"] + "/2.txt", WRITTEN):
        try:
            os.remove(path)
        except PermissionError as error:
            said = str(error)
    """
    project = game(tmp_path, body)
    replace_in(project / "app.py", "WRITTEN", repr(str(project / "workspace/3.txt")))
    (project / "absolute").symlink_to(project / "workspace")
    before = snapshot(project)
    run = evaluate(project, *ONCE, "-e", f"WORK={project}/workspace", env=env)
    assert snapshot(project) == before
    assert f"removed {4 if is_mounted(env) else 3} files" in run.said
    assert is_mounted(env) or "private copy" in run.turns(0)[-1]["result"]["observation"]["said"]


@pytest.mark.parametrize("is_relative", [False, True], ids=["absolute", "relative"])
def test_what_a_link_leads_to_is_copied_too(tmp_path, env, is_relative):
    body = 'open("shop.db", "w").write("emptied")\nopen("new.log", "w")\n'
    project = game(
        tmp_path, body + 'said = str(sorted(os.listdir(Path("shop.db").resolve().parent)))' + CLEARS
    )
    disk = write_files(
        tmp_path / "disk", {"data/shop.db": "rows", "data/shop.db-wal": "more", "logs/old": ""}
    )
    # Without bubblewrap, this run leaves a link to the disk beside its copy.
    assert reward_of(project, env) == 20
    (project / "workspace").rename(disk / "workspace")
    for name in ("workspace", "data/shop.db", "logs/new.log"):
        (project / Path(name).name).symlink_to(f"../../disk/{name}" if is_relative else disk / name)
    before = snapshot(disk)
    for _ in range(2):
        run = evaluate(project, *ONCE, env=env)
        assert (run.scores["mean_return"], snapshot(disk)) == (20, before)
        assert f"removed 20 files ({disk}/workspace/0.txt, " in run.said
        assert f"changed 1 file ({disk}/data/shop.db) and added 1 file ({disk}/logs/new.log)" in run.said
        assert "shop.db-wal" in run.turns(0)[-1]["result"]["observation"]["said"]


@pytest.mark.parametrize("excess", [0, 1], ids=["at the limit", "over it"])
def test_what_is_too_large_to_copy_can_only_be_read(tmp_path, env, excess):
    body = """
    said = open("data/word").read()
    try:
        os.remove("data/word")
    except OSError:
        said += " stays"
    """
    project, data = game(tmp_path, body), write_files(tmp_path / "data", {"word": "read", "sparse": ""})
    os.truncate(data / "sparse", 2**30 - len("read") + excess)
    (project / "data").symlink_to(data)
    run = evaluate(project, *ONCE, env=env)
    assert run.turns(0)[-1]["result"]["observation"]["said"] == ("read stays" if excess else "read")
    assert (f"what the private copy cannot hold: {data}" in run.said) == bool(excess)
    assert (data / "word").exists()


def test_the_repository_around_the_project_is_copied_too(tmp_path, env):
    body = """
    import sqlite3
    with sqlite3.connect(HERE.parent / "shared/shop.db") as shop:
        reward = shop.execute("delete from users").rowcount
    """
    project = game(tmp_path, body, {"../shared/README": ""})
    with closing(sqlite3.connect(project.parent / "shared/shop.db")) as shop:
        shop.executescript("create table users(name); insert into users values ('a'), ('b')")
    commit_all(project.parent)
    assert reward_of(project, env) == 2
    run = evaluate(project, *ONCE, env=env)
    assert (run.scores["mean_return"], git(project.parent, "status", "--short")) == (2, "")
    assert f"changed 1 file ({project.parent}/shared/shop.db)" in run.said


def test_a_repository_that_is_too_large_to_copy_can_only_be_read(tmp_path, env):
    project = game(
        tmp_path, CLEARS + 'open("../shared.txt", "w")', {"../shared.txt": "kept", "../weights": ""}
    )
    commit_all(project.parent)
    os.truncate(project.parent / "weights", 2**30 + 1)
    said = evaluate(project, *ONCE, env=env, code=1).said
    assert f"what the private copy cannot hold: {project.parent}" in said
    assert "removed 20 files" in said
    assert (project.parent / "shared.txt").read_text() == "kept"


def test_git_in_the_copy_leaves_a_repository_above_it_alone(tmp_path, env):
    project = game(tmp_path, 'os.system("git reset --hard")', {"../other.txt": "committed"})
    commit_all(project.parent)
    (project.parent / "other.txt").write_text("work in progress")
    reward_of(project, env)
    assert git(project.parent, "status", "--short") == "M other.txt"


def test_an_interpreter_inside_the_project_still_runs(tmp_path, env):
    project = game(tmp_path, CLEARS, {".venv/pyvenv.cfg": ""})
    with_programs(project / ".venv/bin", python=f'exec "{os.environ["ENVSTUDIO_PYTHON"]}" "$@"')
    assert reward_of(project, env, "--python", project / ".venv") == 20


def test_a_cache_inside_the_project_is_not_copied_into_itself(tmp_path, env):
    project = game(tmp_path, CLEARS)
    inside = env | {"XDG_CACHE_HOME": str(project / ".cache")}
    assert [reward_of(project, inside) for _ in range(2)] == [20, 20]
    assert len(list((project / "workspace").iterdir())) == 20


def test_two_runs_at_once_have_a_copy_each(tmp_path, env):
    waits = """
    import time
    if gate := os.environ.get("GATE"):
        open(gate, "w").close()
        while os.path.exists(gate):
            time.sleep(0.01)
    """
    project, gate = game(tmp_path, CLEARS + "if True:" + waits), tmp_path / "gate"
    first = (BIN / "envctl", "eval", project, *ONCE, "--json", "-e", f"GATE={gate}")
    with started(*first, env=env, stdout=subprocess.PIPE) as waiting:
        wait_until(gate.exists, "the first run")
        assert reward_of(project, env) == 20
        gate.unlink()
        assert json.load(waiting.stdout)["scores"]["mean_return"] == 20
    assert len(copies_in(env)) == 2


def test_playing_by_hand_is_in_the_projects_own_folder(tmp_path):
    project = game(tmp_path, CLEARS)
    succeeded(envctl("play", project, "--action", "{}"))
    assert list((project / "workspace").iterdir()) == []
