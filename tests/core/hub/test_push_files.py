"""What reaches a Space, and what never does."""

import hashlib
import json
import os
import subprocess

import pytest

from support.programs import BIN, run, started, succeeded
from support.projects import new_project, snapshot, write_files
from support.shipping import (
    ID,
    QUICK,
    RECORD,
    TOKEN,
    changes,
    failed_with,
    noise,
    on_hub,
    push,
    small_project,
)

OURS = {".gitattributes", RECORD, "Dockerfile", "README.md", "app.py", "openenv.yaml"}


def read_back(api, folder, repo_id=ID):
    api.snapshot_download(repo_id, repo_type="space", local_dir=folder)
    files = {path.relative_to(folder).as_posix(): content for path, content in snapshot(folder).items()}
    return {
        path: content for path, content in files.items() if content is not False and ".cache/" not in path
    }


def test_the_real_library_reads_back_every_byte(hub, api, tmp_path):
    hub.multipart_threshold, hub.chunk_size = 50_000, 10_000
    files = {
        "empty.bin": b"",
        "crlf é #1?%20&+.txt": b"\xef\xbb\xbfone\r\ntwo\r\n",
        'data/"quoted\\".txt': b"x",
        "data/long.txt": b"0123456789\n" * 200_000,
        "data/basic.npy": noise(1000),
        "data/twin.npy": noise(1000),
        "data/parts.npy": noise(123_456),
        ".python-version": b"3.12\n",
        ".dockerignore": b"*.log\n",
    }
    project = small_project(tmp_path, files)
    before = snapshot(project)
    assert succeeded(push(hub, project)) == f"{hub.url}/spaces/{ID}"

    found = read_back(api, tmp_path / "back")
    assert found.keys() == OURS | files.keys()
    assert {path: found[path] for path in files} == files
    assert snapshot(project) == before
    assert len(hub.spaces[ID].commits) == 2
    assert sum(request.method == "PUT" for request in hub.requests) == 1 + 13
    assert sum(request.route.endswith("whoami-v2") for request in hub.requests) == 1


@pytest.mark.parametrize("template", ["python", "mcp", "cpp", "grid", "openapp"])
def test_each_template_arrives_as_a_docker_space(hub, api, tmp_path, template):
    succeeded(push(hub, new_project(tmp_path, template, "--no-lock")))
    space = hub.spaces["tester/my_game_env"]
    card = api.space_info(space.id).card_data
    assert (card.sdk, card.app_port, card["base_path"], card.tags) == ("docker", 8000, "/web", ["openenv"])
    assert space.files["Dockerfile"].endswith(b"\nENV ENABLE_WEB_INTERFACE=true\n")
    assert "tests/episodes/a win.jsonl" in space.files
    assert ("envhost-src/app/host/main.cpp" in space.files) == (template in ("cpp", "grid", "openapp"))


def test_only_the_difference_is_sent_and_only_our_files_are_removed(hub, tmp_path):
    project = small_project(tmp_path, {"old.txt": "old", "same.npy": noise(100), "same size.txt": "a"})
    hub.add_space(ID, {"theirs.txt": b"keep", "docs/theirs.md": b"keep"})
    succeeded(push(hub, project))
    space = hub.spaces[ID]
    (project / "old.txt").unlink()
    write_files(project, {"new.txt": "new", "same size.txt": "b"})

    hub.requests.clear()
    plan = [line.split()[:2] for line in succeeded(push(hub, project, "--dry-run")).splitlines()]
    assert all(row in plan for row in (["+", "new.txt"], ["~", "same"], ["-", "old.txt"], ["5", "unchanged"]))
    assert {request.method for request in hub.requests} == {"GET"}

    succeeded(push(hub, project))
    commit = space.commits[-1]
    assert (set(commit.added), commit.deleted) == ({RECORD, "new.txt", "same size.txt"}, ["old.txt"])
    assert changes(hub) == ["commit"]
    succeeded(push(hub, project))
    assert space.commits[-1] is commit

    succeeded(push(hub, project, "--delete", "*.md"))
    assert space.commits[-1].deleted == ["docs/theirs.md"]
    succeeded(push(hub, project, "--prune"))
    assert space.commits[-1].deleted == ["theirs.txt"]
    assert ".gitattributes" in space.files


def test_the_record_of_format_1_is_read_and_a_newer_one_refused(hub, tmp_path, request):
    record = (request.config.rootpath / "tests/fixtures/sent_1.json").read_bytes()
    space = hub.add_space(ID, {RECORD: record, "gone é.txt": b"x", "theirs.txt": b"x"})
    succeeded(push(hub, small_project(tmp_path)))
    assert space.commits[-1].deleted == ["gone é.txt"]
    written = json.loads(space.files[RECORD])
    assert list(written) == ["format", "files", "digests", "project"]
    assert (written["format"], written["files"]) == (1, sorted(OURS - {RECORD, ".gitattributes"}))

    hub.add_space(ID, {RECORD: b'{"format": 2}'})
    failed_with(push(hub, small_project(tmp_path)), "format version 2", "Update EnvStudio")
    hub.add_space(ID, {RECORD: b"<<<<<<< HEAD"})
    assert "cannot be read" in push(hub, small_project(tmp_path)).stderr
    assert not hub.spaces[ID].commits[-1].deleted


def test_nothing_leaks_and_each_reason_is_given(hub, tmp_path):
    reasons = {
        "prod.env": "looks like a secret",
        ".env": "looks like a secret",
        "config/Credentials.JSON": "looks like a secret",
        "id_rsa": "looks like a secret",
        "server.pem": "looks like a secret",
        "venv/lib/a.py": "virtual environment",
        "py311/pyvenv.cfg": "virtual environment",
        "node_modules/a.js": "made by a tool",
        "outputs/run.txt": "the output of runs",
        "notes.git.txt": ".gitignore",
        "config/local.txt": ".gitignore",
        "notes.docker.txt": ".dockerignore",
        "notes.hf.txt": ".hfignore",
        "config/notes.more.txt": "--exclude",
    }
    rules = {
        ".gitignore": "\ufeff*.git.txt\r\n",
        "config/.gitignore": "local.txt",
        ".dockerignore": "*.docker.txt\n*.md\nDockerfile\n",
        ".HFignore": "*.hf.txt\n/more",
        "more": "# comment\nconf*more.txt\n",
    }
    project = small_project(tmp_path, dict.fromkeys(reasons, "private") | rules)
    outside = write_files(tmp_path / "outside", {"file": "private"})
    links = {
        "out": outside / "file",
        "data": outside,
        "broken": "nowhere",
        "alias": "prod.env",
        "in": "app.py",
        "via": "notes.git.txt",
    }
    for name, target in links.items():
        (project / name).symlink_to(target)
    os.mkfifo(project / "pipe")
    reasons |= {
        "out": "link leaves the project",
        "data/": "link leaves the project",
        "pipe": "not a regular file",
    }
    reasons |= {
        "broken": "link leads nowhere",
        "alias": "looks like a secret",
        "via": "link to what is left out",
    }

    pushed = push(hub, project, "--exclude", "more")
    succeeded(pushed)
    assert set(hub.spaces[ID].files) == OURS | {".dockerignore", "in"}
    lines = [" ".join(line.split()) for line in pushed.stderr.splitlines()]
    for path, reason in reasons.items():
        assert f"{path} {reason}" in lines or f"{path.split('/')[0]}/ {reason}" in lines

    staged = tmp_path / "staged"
    succeeded(on_hub(hub, "build", project, "--exclude", "more", "--stage", staged))
    assert b"private" not in snapshot(staged).values()

    one_each = ["prod.env", "out", "outputs/run.txt", "notes.docker.txt"]
    succeeded(push(hub, project, "--exclude", "more", *(f"--include={path}" for path in one_each)))
    assert set(hub.spaces[ID].commits[-1].added) == {RECORD, ".dockerignore", *one_each}
    assert hub.spaces[ID].files[".dockerignore"].endswith(b"\n!notes.docker.txt\n")


def test_gitignore_is_read_as_git_reads_it(hub, tmp_path):
    patterns = ["*.log", "!keep.log", "/top", "cache/", "a/**/z", "**/deep", "b/**", "!b/back", "[xy]?.tmp"]
    patterns += [
        "\\#hash",
        "\\!bang",
        "trailing  ",
        "spaced\\ ",
        "[!a-m].neg",
        "c/*.txt",
        "ab**cd",
        "[",
        "é*",
    ]
    names = [
        "x.log",
        "keep.log",
        "d/keep.log",
        "d/e.log",
        "top",
        "d/top",
        "cache/f",
        "d/cache",
        "a/z",
        "a/b/c/z",
    ]
    names += [
        "deep/f",
        "d/deep",
        "b/f",
        "b/back",
        "b/in/back",
        "x1.tmp",
        "z1.tmp",
        "#hash",
        "!bang",
        "trailing",
    ]
    names += [
        "spaced ",
        "spaced",
        "a.neg",
        "z.neg",
        "c/f.txt",
        "c/d/f.txt",
        "abxcd",
        "ab/cd",
        "[",
        "été",
        "up.txt",
    ]
    files = dict.fromkeys(names, "x") | {
        ".gitignore": "\n".join(patterns),
        "d/.gitignore": "!e.log\nkeep.log",
    }
    project = small_project(tmp_path, files)
    write_files(tmp_path, {".gitignore": "up.txt\n/mes*/game/z1.tmp\n"})
    succeeded(run("git", "init", tmp_path))
    listed = run(
        "git", "-c", "core.excludesFile=", "ls-files", "-z", "--others", "--exclude-standard", cwd=project
    )
    by_git = set(listed.stdout.split("\0")) & set(names)
    succeeded(push(hub, project))
    assert set(hub.spaces[ID].files) - OURS == by_git
    assert 5 < len(by_git) < 20


def test_a_token_stops_everything_and_names_its_line(hub, tmp_path):
    project = small_project(tmp_path, {"judge/model.py": f'import os\r\n\r\nKEY = "{TOKEN}"\r\n'})
    for command in (
        ["push", *QUICK],
        ["push", "--dry-run"],
        ["build"],
        ["push", "--registry", "127.0.0.1:9"],
    ):
        refused = on_hub(hub, *command, project)
        failed_with(refused, "judge/model.py:3: ", "a Hugging Face token", "--allow-token judge/model.py")
        assert TOKEN not in refused.stdout + refused.stderr
    assert not changes(hub)
    succeeded(push(hub, project, "--allow-token", "judge/model.py"))

    write_files(project, {"README.md": "# Game\nthe password is correct-horse-battery\n"})
    refused = push(hub, project, "--allow-token", "judge/model.py", "--secret", "PASS=correct-horse-battery")
    failed_with(refused, "README.md:2: ", "the value of the secret PASS")


def test_a_folder_with_only_a_dockerfile_is_enough(hub, api, tmp_path):
    project = small_project(tmp_path)
    (project / "openenv.yaml").unlink()
    succeeded(on_hub(hub, "push", "--directory", project, *QUICK))
    card = api.space_info(ID).card_data
    assert (card.app_port, card["base_path"]) == (7860, "/docs")
    assert hub.spaces[ID].files["Dockerfile"] == (project / "Dockerfile").read_bytes()


def test_build_takes_its_context_and_dockerfile_from_elsewhere(hub, tmp_path):
    other = write_files(tmp_path / "other", {"data.txt": "x", "prod.env": "x", "Recipe": "FROM other\n"})
    flags = ["--context", other, "--dockerfile", other / "Recipe", "--stage", tmp_path / "staged"]
    succeeded(on_hub(hub, "build", small_project(tmp_path), *flags))
    staged = {path.name: content for path, content in snapshot(tmp_path / "staged").items()}
    assert staged == {"data.txt": b"x", "Dockerfile": b"FROM other\n"}


def test_a_gitignore_in_the_space_takes_nothing_from_the_plan(hub, tmp_path):
    space = hub.add_space(ID, {".gitignore": b"*.py\n"})
    succeeded(push(hub, small_project(tmp_path)))
    assert "app.py" in space.files


@pytest.mark.full
def test_a_gigabyte_is_streamed(hub, tmp_path):
    project = small_project(tmp_path)
    with (project / "weights.bin").open("wb") as weights:
        weights.write(noise(100))
        weights.truncate(10**9)
    with started(
        BIN / "envctl", "push", project, *QUICK, env=hub.variables(), stderr=subprocess.PIPE
    ) as pushing:
        peak, said = 0, ""
        for line in pushing.stderr:
            said += line
            # Not from wait4(), whose figure includes this process as it was when it forked.
            with open(f"/proc/{pushing.pid}/status") as status:
                peak = max([peak, *(int(row.split()[1]) for row in status if row.startswith("VmHWM"))])
        assert pushing.wait() == 0, said
    assert 0 < peak * 1024 < 100_000_000
    assert said.count(" of 1.0 GB") >= 5
    with (project / "weights.bin").open("rb") as weights:
        assert hub.spaces[ID].sha256("weights.bin") == hashlib.file_digest(weights, "sha256").hexdigest()
