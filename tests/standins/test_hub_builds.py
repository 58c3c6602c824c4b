"""A Space in the Hub's stand-in builds, runs, sleeps and fails as huggingface_hub expects."""

import itertools
import json
import threading

import pytest
from websockets.sync.client import connect

from standins.hub import BuildFailed, RuntimeFailed, envhost_runner
from support.hubcalls import (
    API,
    DOCKERFILE,
    ID,
    SPACE,
    bearer,
    send,
    status_of,
    upload,
)
from support.programs import PATIENCE

# huggingface_hub's own use of httpx.
pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")


def stages(api, count):
    return [api.get_space_runtime(ID).stage for _ in range(count)]


def settled(api):
    return api.wait_for_space(ID, poll_interval=0.01, timeout=PATIENCE)


def test_the_old_build_is_reported_for_a_while(hub, api, space):
    old, new = space.commits[-1].oid, upload(api, {"a": b"1"}).oid
    polls = [api.get_space_runtime(ID).raw for _ in range(5)]
    assert [(poll["stage"], poll["sha"]) for poll in polls] == [
        ("RUNNING", old),
        ("RUNNING", old),
        ("RUNNING_BUILDING", old),
        ("APP_STARTING", new),
        ("RUNNING", new),
    ]
    hub.reports_sha = False
    assert "sha" not in api.get_space_runtime(ID).raw
    assert new[:7] in next(api.fetch_space_logs(ID, build=True))
    assert "Startup" in next(api.fetch_space_logs(ID, follow=True))
    assert send(hub.url + API + "/logs/run").status == 401


def test_pausing_sleeping_and_restarting(api, space):
    assert api.pause_space(ID).stage == "PAUSED"
    assert send(space.url).status == 503
    assert stages(api, 3) == ["PAUSED"] * 3
    assert api.restart_space(ID, factory_reboot=True).stage == "BUILDING"
    assert stages(api, 3) == ["BUILDING", "APP_STARTING", "RUNNING"]
    space.stage = "SLEEPING"
    assert stages(api, 3) == ["SLEEPING"] * 3
    waking = send(space.url)
    assert (waking.status, waking.headers.get_content_type()) == (503, "text/html")
    assert stages(api, 2) == ["APP_STARTING", "RUNNING"]


@pytest.mark.parametrize(("error", "stage"), [(BuildFailed, "BUILD_ERROR"), (RuntimeFailed, "RUNTIME_ERROR")])
def test_a_build_is_followed_to_its_failure(hub, api, space, error, stage):
    heard = threading.Event()

    def runner(folder, variables, secrets, log):
        log((folder / "Dockerfile").read_text())
        heard.wait(PATIENCE)
        log("last")
        raise error("It broke")

    hub.runner = runner
    api.restart_space(ID)
    lines = api.fetch_space_logs(ID, build=True, follow=True)
    assert list(itertools.islice(lines, 2))[1] == "FROM scratch\n"
    assert stages(api, 4) == ["RUNNING_BUILDING"] * 4
    heard.set()
    assert list(lines) == ["last\n"]
    runtime = settled(api)
    assert (runtime.stage, runtime.raw["errorMessage"]) == (stage, "It broke")


@pytest.mark.parametrize(
    ("given", "stage"),
    [
        ({}, "NO_APP_FILE"),
        ({"files": DOCKERFILE | {"README.md": b"Bare"}}, "CONFIG_ERROR"),
        ({"files": DOCKERFILE, "variables": {"A": "1"}, "secrets": {"A": "2"}}, "CONFIG_ERROR"),
    ],
)
def test_a_misconfigured_space_does_not_start(hub, api, given, stage):
    hub.add_space(ID, **given)
    api.restart_space(ID)
    assert settled(api).stage == stage


def test_duplicating(hub, api):
    source = hub.add_space("stranger/game", DOCKERFILE, variables={"A": "1"}, secrets={"B": "2"})
    options = {"repo_type": "space", "space_hardware": "cpu-basic"}
    assert api.duplicate_repo(source.id, private=True, **options).repo_id == ID
    copy = hub.spaces[ID]
    assert (copy.files, copy.variables, copy.secrets, copy.private) == (source.files, {"A": "1"}, {}, True)
    assert settled(api).stage == "RUNNING"
    assert status_of(api.duplicate_repo, source.id, **options) == 409
    assert status_of(api.duplicate_repo, source.id, token=hub.tokens["unpaid"], **options) == 402


def test_a_private_app_is_played_through_the_proxy(hub, api, project):
    hub.runner, hub.stale_polls = envhost_runner, 0
    api.create_repo(space_sdk="docker", private=True, **SPACE)
    api.upload_folder(folder_path=project, **SPACE)
    upload(api, DOCKERFILE)
    assert settled(api).stage == "RUNNING"
    space = hub.spaces[ID]
    assert (
        send(space.url + "/health").status == send(space.url, headers=bearer(hub, "stranger")).status == 404
    )
    assert space.app_requests == []
    headers = bearer(hub, "reader") | {"Content-Type": "application/json"}
    assert "observation" in json.loads(send(space.url + "/reset", "POST", b"{}", headers).body)
    assert "Authorization" in space.app_requests[-1].headers
    hidden = bearer(hub, header="X-HF-Authorization")
    with connect(space.url.replace("http", "ws") + "/ws", additional_headers=hidden) as session:
        session.send(json.dumps({"type": "reset", "data": {}}))
        assert json.loads(session.recv(PATIENCE))["type"] == "observation"
    assert "X-HF-Authorization" not in space.app_requests[-1].headers
    assert (hub.requests[-1].server, hub.requests[-1].status) == ("space", 101)

    upload(api, {"level.yaml": b"nonsense: ["})
    assert settled(api).stage == "RUNTIME_ERROR"
