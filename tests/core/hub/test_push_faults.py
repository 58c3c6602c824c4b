"""Every request of a push fails in every way, and the Space is never left half updated."""

import itertools
import signal
import subprocess
from concurrent.futures import Future, ThreadPoolExecutor

import pytest

from standins.hub import Cut, Hang, Hub, Redirect, Status
from support.programs import BIN, PATIENCE, started, succeeded
from support.shipping import ID, QUICK, RECORD, at, changes, failed_with, noise, push, small_project

SETTINGS = ["--private", "-H", "t4-small", "-e", "A=1", "--secret", "B=hunter2-hunter2"]
FILES = {"basic.npy": noise(100), "parts.npy": noise(2500)}


@pytest.fixture
def game(tmp_path):
    return small_project(tmp_path, FILES)


def prepare(hub, exists):
    hub.multipart_threshold, hub.chunk_size = 2000, 2000
    if exists:
        hub.add_space(ID, {"gone.txt": b"x", RECORD: b'{"format": 1, "files": ["gone.txt"]}'})


def is_updated(hub):
    space = hub.spaces.get(ID)
    present = [] if not space else [path in space.files for path in ("app.py", *FILES)]
    if any(present):
        assert all(present)
        assert "gone.txt" not in space.files
        assert sum("app.py" in commit.added for commit in space.commits) == 1
        assert space.commits[-1].summary.startswith("Ship")
        assert (space.private, space.hardware, space.variables) == (True, "t4-small", {"A": "1"})
        assert space.secrets == {"B": "hunter2-hunter2"}
    return any(present)


def at_each_request(hub, game, exists, attempt):
    """Calls attempt(hub, number) with a new Hub for each request that an untroubled push makes."""
    prepare(hub, exists)
    succeeded(push(hub, game, *SETTINGS))
    assert len(hub.requests) >= 15

    def on_a_new_hub(number):
        with Hub(hub.folder / str(number)) as other:
            prepare(other, exists)
            attempt(other, number)
            assert not other.violations

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(on_a_new_hub, range(len(hub.requests))))


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    "fault", [Status(429), Status(500), Status(500, after=True), Cut(), Cut(after=True)], ids=repr
)
def test_one_fault_anywhere_is_outlived(hub, game, exists, fault):
    def attempt(hub, number):
        count = itertools.count()
        hub.interceptor = lambda request: next(count) == number and fault
        succeeded(push(hub, game, *SETTINGS))
        assert is_updated(hub)
        assert next(count) > number

    at_each_request(hub, game, exists, attempt)


def cancelled_push(hub, game, is_the_moment, fault=None):
    command = [BIN / "envctl", "push", game, *QUICK, *SETTINGS]
    launched = Future()

    def interrupt(request):
        if is_the_moment(request):
            launched.result().send_signal(signal.SIGINT)
            return fault
        return None

    hub.interceptor = interrupt
    with started(*command, env=hub.variables(), stderr=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        launched.set_result(process)
        said = process.communicate(timeout=PATIENCE)[1]
    return process.returncode, said.splitlines()[-1]


@pytest.mark.parametrize("exists", [False, True])
def test_a_cancel_anywhere_leaves_all_or_nothing_and_tells_which(hub, game, exists):
    def attempt(hub, number):
        count = itertools.count()
        code, said = cancelled_push(hub, game, lambda request: next(count) == number)
        if code == 0:
            assert is_updated(hub)
            return
        assert (code, "was fully updated" in said) == (130, is_updated(hub)), said
        space = hub.spaces.get(ID)
        told = {
            "created it": bool(space) and not exists,
            "made it private": exists and space.private,
            "set the hardware": exists and space.hardware == "t4-small",
            "set the variable A": bool(space and space.variables),
            "set the secret B": bool(space and space.secrets),
        }
        assert {words: words in said for words in told} == told, said

    at_each_request(hub, game, exists, attempt)


def test_a_cancel_while_the_hub_hangs_says_what_is_not_known(hub, game):
    def hanging(route, **options):
        return cancelled_push(
            hub, game, lambda request: request.method == "POST" and route in request.path, Hang(**options)
        )

    assert "Perhaps done: set the secret B." in hanging("/secrets")[1]
    assert "has all of the new files or none" in hanging("/commit/")[1]
    assert not is_updated(hub)
    assert (hanging("/commit/", after=True)[0], is_updated(hub)) == (0, True)


@pytest.mark.parametrize("arrives", [False, True])
@pytest.mark.parametrize("flags", [[], ["--create-pr"]])
def test_after_a_commit_times_out_it_looks_before_sending_again(hub, game, arrives, flags):
    space = hub.add_space(ID)
    hub.interceptor = at("/commit/main", Hang(after=arrives))
    link = succeeded(push(hub, game, "--timeout", "2", *flags))
    assert link == space.page + ("/discussions/1" if flags else "")
    assert changes(hub).count("commit") == (1 if arrives else 2)
    assert len(space.commits) + len(space.pull_requests) == 3


def test_somebody_elses_commit_is_not_overwritten(hub, api, game):
    space = hub.add_space(ID)
    once = iter([True])

    def meddle(request):
        if request.route.endswith("/batch") and next(once, False):
            api.upload_file(path_or_fileobj=b"theirs", path_in_repo="app.py", repo_id=ID, repo_type="space")

    hub.interceptor = meddle
    failed_with(push(hub, game), "has changed since the plan")
    assert space.files["app.py"] == b"theirs"


def test_retries_are_bounded_and_wait_as_long_as_asked(hub, game):
    hub.interceptor = at("whoami-v2", Status(429, {"RateLimit": '"api";r=0;t=1'}))
    assert "Trying again in 2 s" in push(hub, game).stderr
    hub.interceptor = at("whoami-v2", Status(429, {"Retry-After": "3600"}), times=100)
    failed_with(push(hub, game), "status 429", "Try again in 61 minutes")
    hub.requests.clear()
    hub.interceptor = at("whoami-v2", Status(503, {"Retry-After": "0"}, "<title>Down</title>"), times=100)
    failed_with(push(hub, game), "status 503): Down")
    assert len(hub.requests) == 6


def test_a_conflicting_operation_is_not_taken_for_an_existing_space(hub, game):
    busy = Status(409, body='{"error": "Cannot create repo: another conflicting operation is in progress"}')
    hub.interceptor = at("/repos/create", busy)
    succeeded(push(hub, game))
    assert changes(hub)[:2] == ["create", "create"]


def test_an_error_for_one_object_inside_a_200_stops_the_commit(hub, game):
    hub.interceptor = at("/batch", Status(200, body='{"objects": []}'))
    failed_with(push(hub, game), "will not store basic.npy")
    assert "commit" not in changes(hub)


def test_neither_token_nor_secret_follows_a_redirect_to_another_host(hub, game, tmp_path):
    with Hub(tmp_path / "other") as other:
        hub.interceptor = at("whoami-v2", Redirect(other.url + "/api/whoami-v2"))
        assert push(hub, game).returncode == 1
        assert ["Authorization" in request.headers for request in other.requests] == [False]

        hub.interceptor = at("/secrets", Redirect(f"{other.url}/api/spaces/{ID}/secrets"))
        failed_with(push(hub, game, *SETTINGS), "is not followed")
        assert len(other.requests) == 1
