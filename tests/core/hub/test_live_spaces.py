"""Waiting for a Space, playing it, and the commands for Spaces. Their app is envhost, without Docker."""

import contextlib
import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from standins.hub import BuildFailed, Cut, RuntimeFailed, Status, envhost_runner
from support.programs import BIN, PATIENCE, envctl, replies, run, started, succeeded
from support.projects import replace_in, snapshot
from support.shipping import ID, RECORD, at, changes, failed_with, noise, on_hub, push

MAZE = "tester/lava_maze"
GRID = {"openenv.yaml": "name: game\n", "level.yaml": "map: S.G\n", "Dockerfile": "FROM scratch\n"}
RIGHT = '{"action": "RIGHT"}'


@pytest.fixture
def hub(hub):
    hub.runner, hub.page_size = envhost_runner, 100
    return hub


def ship(hub, project, *flags, tmp_path):
    """On a machine without Docker."""
    return on_hub(hub, "push", project, *flags, env={"PATH": str(tmp_path)})


def failing(error):
    @contextlib.contextmanager
    def runner(folder, variables, secrets, log):
        log("Step 1/2: the first")
        log.run("Traceback: the cause")
        raise error
        yield

    return runner


@pytest.mark.parametrize("private", [False, True])
def test_without_docker_the_rest_goes_on_and_ends_with_code_that_runs(hub, project, tmp_path, private):
    shipped = ship(hub, project, *(["--private"] if private else []), tmp_path=tmp_path)
    assert succeeded(shipped) == hub.spaces[MAZE].page
    assert shipped.stderr.count("skipped: no Docker") == 2
    assert shipped.stderr.count("--> Serving the files with envhost") == 1
    assert "A random episode gave the same results" in shipped.stderr.split("Play the live Space")[1]
    assert hub.tokens["tester"] not in shipped.stderr

    code = shipped.stderr.split("by its URL\n")[1].split("# ----")[0]
    assert "'x':" in succeeded(run(sys.executable, "-c", code, env=hub.variables()))
    assert not any(hub.tokens["tester"] in str(request.headers) for request in hub.spaces[MAZE].app_requests)


@pytest.mark.parametrize("reports_sha", [False, True])
def test_the_previous_build_is_neither_success_nor_failure(hub, project, tmp_path, reports_sha):
    hub.reports_sha, hub.stale_polls = reports_sha, 4
    succeeded(ship(hub, project, tmp_path=tmp_path))

    hub.runner = failing(BuildFailed("Job failed with exit code: 7"))
    replace_in(project / "README.md", "## Play", "## Playing")
    broken = ship(hub, project, tmp_path=tmp_path)
    failed_with(broken, "failed to build: Job failed with exit code: 7", "envctl space logs")
    assert "Step 1/2: the first" in broken.stderr
    failed_with(ship(hub, project, tmp_path=tmp_path), "failed to build")

    hub.runner = envhost_runner
    replace_in(project / "README.md", "## Playing", "## Play")
    succeeded(ship(hub, project, tmp_path=tmp_path))

    hub.stale_polls = 10**6
    replace_in(project / "README.md", "## Play", "## Playing")
    failed_with(ship(hub, project, "--timeout", "2", tmp_path=tmp_path), "does not run the new commit")


def test_an_app_that_dies_shows_its_log(hub, project, tmp_path):
    hub.runner = failing(RuntimeFailed("Exit code: 1"))
    broken = ship(hub, project, tmp_path=tmp_path)
    failed_with(broken, "failed to run: Exit code: 1")
    assert "Traceback: the cause" in broken.stderr


def test_a_live_space_that_plays_differently_fails(hub, project, tmp_path):
    def with_another_level(folder, *rest):
        (folder / "level.yaml").write_text("map: SG\n")
        return envhost_runner(folder, *rest)

    hub.runner = with_another_level
    failed_with(ship(hub, project, tmp_path=tmp_path), "A random episode now differs at step", " → ")


@pytest.mark.parametrize("fault", [Status(429), Status(500), Cut()], ids=repr)
def test_the_wait_outlives_faults(hub, project, tmp_path, fault):
    faults = [at("/runtime", fault, times=2), at("/logs/build", fault)]
    hub.interceptor = lambda request: faults[0](request) or faults[1](request)
    shipped = ship(hub, project, tmp_path=tmp_path)
    succeeded(shipped)
    assert shipped.stderr.count("--> Serving the files with envhost") == 1


def test_a_cancelled_wait_says_that_the_space_was_updated(hub, project):
    hub.stale_polls = 10**6
    command = [BIN / "envctl", "push", project, "--no-verify"]
    with started(*command, env=hub.variables(), stderr=subprocess.PIPE) as process:
        assert any("Wait for the Space" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert "was fully updated" in process.stderr.read()
        assert process.wait(PATIENCE) == 130


@pytest.mark.parametrize("private", [False, True])
def test_a_sleeping_space_is_woken_and_its_app_never_sees_the_token(hub, private):
    space = hub.add_space(ID, GRID, private=private, stage="SLEEPING")
    played = on_hub(hub, "play", f"hub:{ID}", "--action", RIGHT)
    scored = on_hub(
        hub, "eval", f"hub:{ID}", "--policy", f"fixed:{RIGHT}", "-n", 3, "--max-steps", 1, "--json"
    )
    assert json.loads(succeeded(scored))["scores"]["steps"] == 3
    assert replies(played)[1]["observation"]["y"] == 1
    token = hub.tokens["tester"]
    visits = [request for request in hub.requests if request.server == "space"]
    assert {token in str(request.headers) for request in visits} == {private}
    assert space.app_requests
    assert not any(token in str(request.headers) for request in space.app_requests)


def test_a_space_that_cannot_be_played_says_why(hub):
    hub.add_space(ID, GRID, private=True)
    failed_with(on_hub(hub, "play", f"hub:{ID}", user=None, input=""), "For a private Space, sign in")
    failed_with(on_hub(hub, "play", f"hub:{ID}", user="stranger", input=""), "Check the name")
    for stage, said in {"PAUSED": "envctl space restart", "BUILD_ERROR": "failed to build"}.items():
        hub.spaces[ID].stage = stage
        failed_with(on_hub(hub, "play", f"hub:{ID}", input=""), said)
    failed_with(on_hub(hub, "play", "hub:game", input=""), "OWNER/NAME", code=2)


def test_search_pages_and_keeps_text_as_text(hub):
    hub.page_size = 2
    for likes in range(5):
        hub.add_space(f"stranger/maze-{likes}", likes=likes)
    hub.add_space("stranger/untagged-maze", {"README.md": "---\nsdk: docker\n---\n"}, likes=9)
    hub.add_space(ID, {"README.md": '---\ntitle: "a\\e[2J"\ntags: [openenv]\n---\n'}, private=True)

    def found(*words, **options):
        return succeeded(on_hub(hub, "space", "search", *words, **options)).splitlines()

    assert [line.split()[0] for line in found("maze", "--limit", "3")] == [
        f"stranger/maze-{n}" for n in (4, 3, 2)
    ]
    assert (len(found(user=None)), found("a&b=c")) == (5, [])
    assert found("--owner", "tester") == [f"{ID}\trunning\t0 likes\ta�[2J"]


def test_status_logs_pause_and_restart(hub):
    space = hub.add_space(ID, GRID)
    assert "status: running\nvisibility: public" in succeeded(on_hub(hub, "space", "status", ID, user=None))
    assert "Serving the files" in succeeded(on_hub(hub, "space", "logs", ID, "--build"))
    assert "Serving game at" in succeeded(on_hub(hub, "space", "logs", ID))
    failed_with(on_hub(hub, "space", "pause", ID, user="stranger"), "status 403")
    failed_with(on_hub(hub, "space", "logs", ID, user=None), "not signed in")
    assert "status: paused" in succeeded(on_hub(hub, "space", "pause", ID))
    succeeded(on_hub(hub, "space", "restart", ID, "--rebuild"))
    assert space.stage != "PAUSED"


def test_a_download_is_a_project_that_ships_again_unchanged(hub, project, tmp_path):
    (project / "data é.npy").write_bytes(noise(5000))
    succeeded(push(hub, project, "--private"))
    hub.interceptor = at("level.yaml", Cut())
    folder = Path(succeeded(on_hub(hub, "space", "download", MAZE, "-o", tmp_path / "new")))
    assert (folder / "data é.npy").read_bytes() == noise(5000)
    assert not {"envhost-src", RECORD} & {path.name for path in folder.iterdir()}
    succeeded(envctl("test", folder))
    hub.requests.clear()
    succeeded(push(hub, folder))
    assert not changes(hub)
    failed_with(on_hub(hub, "space", "download", MAZE, "-o", folder.parent), "not empty", code=2)


def test_a_failed_download_leaves_nothing(hub, tmp_path):
    hub.add_space(ID, GRID)
    escaping = [{"type": "file", "path": "../../escaped", "size": 1, "oid": "0"}]
    (tmp_path / "here").mkdir()
    for interceptor, said in [
        (at("level.yaml", Status(200, body="other")), "did not arrive"),
        (lambda request: "/tree/" in request.route and Status(200, body=json.dumps(escaping)), "cannot hold"),
    ]:
        hub.interceptor = interceptor
        failed_with(on_hub(hub, "space", "download", ID, cwd=tmp_path / "here"), said)
        assert not snapshot(tmp_path / "here")


def test_fork_keeps_a_private_source_private_and_prints_no_secret(hub):
    hub.add_space("test-org/game", GRID, private=True, variables={"A": "1"})
    forked = on_hub(hub, "fork", "test-org/game", "-e", "B=2", "-s", "C=hunter2", "-H", "t4-small")
    assert succeeded(forked) == f"{hub.url}/spaces/{ID}"
    copy = hub.spaces[ID]
    assert (copy.private, copy.hardware, copy.files["level.yaml"]) == (True, "t4-small", b"map: S.G\n")
    assert (copy.variables, copy.secrets) == ({"A": "1", "B": "2"}, {"C": "hunter2"})

    failed_with(on_hub(hub, "fork", "test-org/game"), "exists already")
    failed_with(on_hub(hub, "fork", ID, "-e", f"A={hub.tokens['tester']}"), "Make it a secret", code=2)
    failed_with(on_hub(hub, "fork", "game"), "OWNER/NAME", code=2)
    refused = on_hub(hub, "fork", "test-org/game", "--secret", "hunter2")
    assert (refused.returncode, "hunter2" in refused.stderr + forked.stderr) == (2, False)

    hub.interceptor = at("/duplicate", Cut(after=True))
    succeeded(on_hub(hub, "fork", ID, "--repo-id", "open", "--public"))
    assert not hub.spaces["tester/open"].private
    failed_with(on_hub(hub, "fork", "tester/open", user="unpaid"), "status 402")
