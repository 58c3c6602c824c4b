"""The real clients work against the Hub's stand-in, and what they never do is caught."""

import base64
import contextlib
import hashlib
import http.client
import itertools
import json
import random
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, errors
from websockets.sync.client import connect

from standin import BuildFailed, Cut, Hang, Redirect, RuntimeFailed, Status, envhost_runner
from support.programs import PATIENCE, ROOT, run, started, succeeded, wait_until
from support.projects import write_files

ID = "tester/game"
API = f"/api/spaces/{ID}"
SPACE = {"repo_id": ID, "repo_type": "space"}
LFS = "application/vnd.git-lfs+json"
DOCKERFILE = {"Dockerfile": b"FROM scratch\n"}
HEADER = {"key": "header", "value": {"summary": "Change"}}
OPENENV = Path(sys.executable).with_name("openenv")

# huggingface_hub's own use of httpx.
pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")


@pytest.fixture
def space(hub):
    return hub.add_space(ID, DOCKERFILE)


def send(url, method="GET", body=None, headers=None, timeout=PATIENCE):
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=timeout)) as connection:
        connection.request(method, url.partition(parts.netloc)[2] or "/", body, headers or {})
        reply = connection.getresponse()
        return SimpleNamespace(status=reply.status, headers=reply.headers, body=reply.read())


def bearer(hub, user="tester", header="Authorization"):
    return {header: f"Bearer {hub.tokens[user]}"}


def post(hub, path, body, media_type="application/json"):
    headers = bearer(hub) | {"Content-Type": media_type, "Accept": media_type}
    return send(hub.url + path, "POST", body if isinstance(body, bytes) else json.dumps(body), headers)


def ndjson(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def inline(path, content=b"text"):
    value = {"path": path, "content": base64.b64encode(content).decode(), "encoding": "base64"}
    return {"key": "file", "value": value}


def upload_action(hub, content):
    objects = [{"oid": hashlib.sha256(content).hexdigest(), "size": len(content)}]
    body = {"operation": "upload", "transfers": ["basic", "multipart"], "hash_algo": "sha256"}
    reply = post(hub, f"/spaces/{ID}.git/info/lfs/objects/batch", body | {"objects": objects}, LFS)
    return json.loads(reply.body)["objects"][0]["actions"]["upload"]


def upload(api, files, **options):
    operations = [CommitOperationAdd(path, content) for path, content in files.items()]
    return api.create_commit(operations=operations, commit_message="Change", **SPACE, **options)


def status_of(call, *arguments, **options):
    with pytest.raises(errors.HfHubHTTPError) as raised:
        call(*arguments, **options)
    return raised.value.response.status_code


def caught(hub, words):
    assert len(hub.violations) == 1
    assert words in hub.violations.pop()


def stages(api, count):
    return [api.get_space_runtime(ID).stage for _ in range(count)]


def settled(api):
    return api.wait_for_space(ID, poll_interval=0.01, timeout=PATIENCE)


def test_accounts(hub, api):
    assert [org["name"] for org in api.whoami()["orgs"]] == ["test-org"]
    assert api.whoami(hub.tokens["reader"])["auth"]["accessToken"]["role"] == "read"
    assert status_of(api.whoami, "wrong") == 401


def test_creating(hub, api):
    def create(repo_id, user="tester", **options):
        return api.create_repo(
            repo_id, repo_type="space", space_sdk="docker", token=hub.tokens[user], **options
        )

    assert create("game", private=True, space_secrets=[{"key": "K", "value": "v"}]).repo_id == ID
    made = hub.spaces[ID]
    assert (list(made.files), made.private, made.secrets) == (
        [".gitattributes", "README.md"],
        True,
        {"K": "v"},
    )
    assert create(ID, exist_ok=True).repo_id == ID
    assert create("test-org/game").repo_id == "test-org/game"
    assert status_of(create, "tester/GAME") == 409
    assert status_of(create, "game", "unpaid") == 402
    assert status_of(create, "other", "reader") == status_of(create, "test-org/other", "stranger") == 403
    for name in ["a--b", "a..b", "-a", "a.", "a.git", "é", "a" * 97, ""]:
        assert post(hub, "/api/repos/create", {"name": name, "type": "space", "sdk": "docker"}).status == 400
    assert status_of(api.space_info, ID, token=False) == 401
    with pytest.raises(errors.RepositoryNotFoundError):
        api.space_info(ID, token=hub.tokens["stranger"])
    assert api.space_info("tester/GAME").id == ID


def test_files_come_back_byte_for_byte(hub, api, space, tmp_path):
    hub.multipart_threshold, hub.chunk_size = 6 << 20, 600_000
    noise = random.Random(1).randbytes
    files = {
        "plain.txt": b"one\r\ntwo\n",
        "empty": b"",
        "empty.bin": b"",
        "dir é/a b+c#d%20?&[x].txt": "☃".encode(),
        "art/odd [name].png": b"\0" + noise(999),
        "spooled.bin": noise(5 << 20),
        "deep/er/parts.dat": noise(7 << 20),
    }
    folder = write_files(tmp_path / "up", files)
    made = api.upload_folder(folder_path=folder, commit_message="Add", commit_description="Why", **SPACE)
    last = space.commits[-1]
    assert (last.oid, last.summary, last.description, set(last.added)) == (made.oid, "Add", "Why", set(files))
    assert sum(request.method == "PUT" for request in hub.requests) == 2 + 13
    for path, content in files.items():
        assert space.files[path] == content
        assert space.sha256(path) == hashlib.sha256(content).hexdigest()
        assert Path(api.hf_hub_download(filename=path, cache_dir=tmp_path, **SPACE)).read_bytes() == content
    assert b"art/odd[[:space:]]\\[name].png filter=lfs" in space.files[".gitattributes"]

    listed = {entry.path: entry for entry in api.list_repo_tree(recursive=True, **SPACE)}
    assert set(listed) == {*space.files, "dir é", "art", "deep", "deep/er"}
    assert listed["spooled.bin"].lfs.sha256 == space.sha256("spooled.bin")
    assert listed["empty"].blob_id == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    assert any("cursor=" in request.path for request in hub.requests)
    assert [entry.path for entry in api.list_repo_tree(path_in_repo="deep", **SPACE)] == ["deep/er"]

    assert api.upload_folder(folder_path=folder, **SPACE).oid == made.oid
    hub.requests.clear()
    upload(api, {"copy.bin": files["spooled.bin"]})
    assert all(request.server == "hub" for request in hub.requests)
    assert [commit.commit_id for commit in api.list_repo_commits(**SPACE)] == [
        commit.oid for commit in reversed(space.commits)
    ]


def test_deleting_is_all_or_nothing(api, space):
    first = upload(api, {"a": b"1", "d/b": b"2", "d/c": b"3"})
    operations = [CommitOperationAdd("new", b"4"), CommitOperationDelete("missing")]
    with pytest.raises(errors.RemoteEntryNotFoundError):
        api.create_commit(operations=operations, commit_message="Change", **SPACE)
    assert "new" not in space.files
    api.delete_file("a", parent_commit=first.oid, **SPACE)
    assert status_of(api.delete_folder, "d", parent_commit=first.oid, **SPACE) == 412
    api.delete_folder("d", **SPACE)
    assert space.commits[-1].deleted == ["d/b", "d/c"]
    assert "a" in api.list_repo_files(revision=first.oid, **SPACE)
    with pytest.raises(errors.RevisionNotFoundError):
        api.space_info(ID, revision="other")


def test_a_stranger_can_only_propose(hub, api, space):
    files = {"picture": b"\0\1"}
    for user in ("stranger", "reader"):
        assert status_of(upload, api, files, token=hub.tokens[user]) == 403
    proposed = upload(api, files, token=hub.tokens["stranger"], create_pr=True)
    assert space.pull_requests[0].files["picture"] == b"\0\1"
    assert "picture" not in space.files
    (listed,) = api.get_repo_discussions(**SPACE, discussion_type="pull_request", discussion_status="open")
    assert (listed.num, listed.title) == (1, space.pull_requests[0].summary)
    assert "picture" in api.list_repo_files(revision=proposed.pr_revision, **SPACE)


def test_ignored_files_stay_out(api, space):
    names = ["a.log", "keep.log", "x/out/b", "out", "top", "x/top"]
    upload(api, {".gitignore": b"*.log\n!keep.log\nout/\n/top\n"} | dict.fromkeys(names, b"1"))
    assert space.commits[-1].added == [".gitignore", "keep.log", "out", "x/top"]
    upload(api, {"later.log": b"1", "later": b"1"})
    assert space.commits[-1].added == ["later"]


@pytest.mark.parametrize(
    "line", ["colorFrom: '#00C9FF'", "emoji: x", "sdk: rust", "short_description: " + "x" * 61, "a: [", "- a"]
)
def test_a_bad_readme_is_refused_twice(hub, api, space, line):
    readme = f"---\n{line}\n---\n".encode()
    with pytest.raises(ValueError, match="Invalid metadata"):
        upload(api, {"README.md": readme})
    body = ndjson(HEADER, inline("README.md", readme))
    assert post(hub, API + "/commit/main", body, "application/x-ndjson").status == 400


def test_settings(hub, api, space):
    assert api.add_space_variable(ID, "MODE", "é", description="How")["MODE"].description == "How"
    api.add_space_secret(ID, "KEY", "hidden")
    assert (space.variables, space.secrets) == ({"MODE": "é"}, {"KEY": "hidden"})
    assert api.get_space_variables(ID)["MODE"].value == "é"
    assert list(api.get_space_secrets(ID)) == ["KEY"]
    assert b"hidden" not in send(hub.url + API + "/secrets", headers=bearer(hub)).body
    assert api.delete_space_variable(ID, "MODE") == {}
    api.delete_space_secret(ID, "KEY")
    assert space.secrets == {}
    assert status_of(api.add_space_variable, ID, "9 lives", "x") == 400
    assert api.request_space_hardware(ID, "t4-small").requested_hardware == space.hardware == "t4-small"
    assert api.set_space_sleep_time(ID, 600).sleep_time == 600
    assert status_of(api.request_space_hardware, ID, "abacus") == 400
    hub.add_space("unpaid/game")
    assert status_of(api.request_space_hardware, "unpaid/game", "t4-small", token=hub.tokens["unpaid"]) == 402
    api.update_repo_settings(private=True, **SPACE)
    info = api.space_info(ID)
    assert (info.private, info.host, info.subdomain) == (True, space.url, "tester-game")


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


def test_searching(hub, api):
    for likes in range(7):
        hub.add_space(f"stranger/maze{likes}", likes=likes)
    hub.add_space("stranger/untagged", {"README.md": b"Bare"})
    hub.add_space(ID, private=True, likes=99, stage="SLEEPING")

    def found(**options):
        return [space.id for space in api.list_spaces(filter="openenv", sort="likes", **options)]

    mazes = [f"stranger/maze{likes}" for likes in reversed(range(7))]
    assert found() == [ID, *mazes]
    assert found(token=False) == found(author="stranger") == found(search="MAZE") == mazes
    assert found(limit=2) == [ID, mazes[0]]
    (own,) = api.list_spaces(author="tester", expand=["runtime", "subdomain"])
    assert (own.runtime.stage, own.subdomain, own.likes) == ("SLEEPING", "tester-game", None)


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


def test_openenv_pushes(hub, tmp_path):
    required = [
        "__init__.py",
        "client.py",
        "models.py",
        "pyproject.toml",
        "server/__init__.py",
        "server/app.py",
    ]
    files = {"openenv.yaml": "name: game\n", "README.md": "Game\n", "server/Dockerfile": "FROM scratch\n"}
    write_files(tmp_path, dict.fromkeys(required, "") | files | {"picture.png": b"\0\1"})
    flags = ["--private", "-e", "MODE=easy", "--secret", "KEY=k"]
    succeeded(run(OPENENV, "push", tmp_path, *flags, env=hub.variables(), stdin=subprocess.DEVNULL))
    space = hub.spaces[ID]
    assert (space.private, space.variables, space.secrets) == (True, {"MODE": "easy"}, {"KEY": "k"})
    assert space.files["picture.png"] == b"\0\1"
    assert b"ENABLE_WEB_INTERFACE" in space.files["Dockerfile"]


# `openenv fork` calls duplicate_space, which huggingface_hub 2 has dropped for duplicate_repo.
FORK = """
from huggingface_hub import HfApi
from openenv.cli.__main__ import main

def duplicate_space(self, from_id, to_id=None, private=None, **settings):
    settings = {"space_" + name: value for name, value in settings.items()}
    return self.duplicate_repo(from_id, to_id, repo_type="space", private=private, **settings)

HfApi.duplicate_space = getattr(HfApi, "duplicate_space", duplicate_space)
main()
"""


def test_openenv_forks(hub):
    source = hub.add_space("stranger/game", DOCKERFILE)
    arguments = ["fork", source.id, "-e", "MODE=easy", "-s", "KEY=k"]
    succeeded(run(sys.executable, "-c", FORK, *arguments, env=hub.variables(), stdin=subprocess.DEVNULL))
    copy = hub.spaces[ID]
    assert (copy.files, copy.variables, copy.secrets) == (source.files, {"MODE": "easy"}, {"KEY": "k"})


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/api/nothing", {}, "unknown route"),
        (API + "/restart?hard=1", {}, "unknown query field"),
        (API + "/variables", {"key": "A", "value": "1", "colour": "red"}, "unknown field"),
        (API + "/variables", {"key": "A", "value": 1}, "wrong type"),
        (API + "/variables", b"{", "malformed JSON"),
        (API + "/commit/main", ndjson(HEADER), "wrong media type"),
        (API + "/preupload/main", {"files": [{"path": "a", "sample": "", "size": 0}] * 257}, "more than 256"),
        (API + "/preupload/main", {"files": [{"path": "a", "sample": "", "size": 9}]}, "sample"),
    ],
)
def test_a_faulty_call_is_caught(hub, space, path, body, words):
    assert post(hub, path, body).status >= 400
    caught(hub, words)


FAULTY_COMMITS = {
    "does not end": lambda: ndjson(HEADER)[:-1],
    "malformed NDJSON": lambda: json.dumps(HEADER, indent=1).encode() + b"\n",
    "one header": lambda: ndjson(inline("a"), HEADER),
    "invalid path": lambda: ndjson(HEADER, inline("a/.git/b")),
    "added twice": lambda: ndjson(HEADER, inline("a"), inline("a")),
    "mode is lfs": lambda: ndjson(HEADER, inline("a", b"\0")),
    "over 10 MB": lambda: ndjson(HEADER, inline("a", b"x" * 10_000_001)),
    "no LFS object": lambda: ndjson(
        HEADER, {"key": "lfsFile", "value": {"path": "a", "algo": "sha256", "oid": "0" * 64, "size": 1}}
    ),
}


@pytest.mark.parametrize("words", FAULTY_COMMITS)
def test_a_faulty_commit_is_caught(hub, space, words):
    assert post(hub, API + "/commit/main", FAULTY_COMMITS[words](), "application/x-ndjson").status >= 400
    caught(hub, words)
    assert len(space.commits) == 2


def test_a_faulty_upload_is_caught(hub, space):
    href = upload_action(hub, b"data")["href"]
    for words, url, body, headers in [
        ("token was sent to storage", href, b"data", bearer(hub)),
        ("signed URL was altered", href.replace("%2F", "/"), b"data", {}),
        ("chunked PUT", href, iter([b"data"]), {}),
        ("sha256", href, b"date", {}),
    ]:
        assert send(url, "PUT", body, headers).status >= 400
        caught(hub, words)
    hub.multipart_threshold = hub.chunk_size = 2
    action = upload_action(hub, b"data")
    etags = [
        send(action["header"][key], "PUT", part).headers["ETag"] for key, part in [("1", b"da"), ("2", b"ta")]
    ]
    parts = [{"partNumber": number, "etag": etag.strip('"')} for number, etag in enumerate(etags, 1)]
    body = json.dumps({"oid": hashlib.sha256(b"data").hexdigest(), "parts": parts})
    assert send(action["href"], "POST", body, {"Content-Type": LFS}).status == 400
    caught(hub, "ETags")


@pytest.mark.parametrize("after", [False, True])
@pytest.mark.parametrize(
    ("fault", "outcome"), [(Status, None), (Cut, http.client.RemoteDisconnected), (Hang, TimeoutError)]
)
def test_faults_strike_before_or_after(hub, space, fault, outcome, after):
    hub.interceptor = lambda request: Status(500, after=after) if fault is Status else fault(after=after)
    with pytest.raises(outcome) if outcome else contextlib.nullcontext():
        reply = send(hub.url + API + "/pause", "POST", None, bearer(hub), 0.2 if fault is Hang else PATIENCE)
        assert reply.status == 500
    wait_until(lambda: space.stage == ("PAUSED" if after else "RUNNING"), "the request's effect")


def test_the_library_waits_out_a_rate_limit_and_follows_a_redirect(hub, api, space):
    faults = [Status(429), Redirect(hub.url + API + "/preupload/main")]
    hub.interceptor = lambda request: faults.pop(0) if faults and "preupload" in request.path else None
    upload(api, {"a": b"1"})
    assert [request.status for request in hub.requests if "preupload" in request.path] == [429, 307, 200]
    hub.interceptor = lambda request: Status(429)
    with pytest.raises(errors.HfHubHTTPError, match="Retry after 0 seconds"):
        api.space_info(ID)


def test_it_runs_as_a_program(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started(sys.executable, "-m", "standin", tmp_path, cwd=ROOT / "tests", **pipes) as process:

        def value_of(expression):
            print(json.dumps({"eval": expression}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        url = json.loads(process.stdout.readline())["url"]
        assert value_of(f"hub.add_space('{ID}', {{'a': b'1'}}).files")["a"] == "1"
        value_of("setattr(hub, 'interceptor', lambda request: Status(503))")
        assert send(url + API).status == 503
        assert value_of("hub.requests")[0]["path"] == API
        assert "ZeroDivisionError" in value_of("1 / 0")["error"]
        process.stdin.close()
        assert process.wait(PATIENCE) == 0
