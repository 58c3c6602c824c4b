"""A test can make the Hub's stand-in fail, also from another process."""

import contextlib
import http.client
import json
import subprocess
import sys

import pytest
from huggingface_hub import errors

from standins.hub import Cut, Hang, Redirect, Status
from support.hubcalls import (
    API,
    ID,
    bearer,
    send,
    upload,
)
from support.programs import PATIENCE, ROOT, started, wait_until

# huggingface_hub's own use of httpx.
pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")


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
    with started(sys.executable, "-m", "standins.hub", tmp_path, cwd=ROOT / "tests", **pipes) as process:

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
