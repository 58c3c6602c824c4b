"""Each limit from both sides, on a server whose memory is capped. The C++ tests have those on time."""

import contextlib
import itertools
import os
from pathlib import Path

import httpx
import pytest

from support.hosting import allow_many_sockets, hosting, metrics
from support.programs import PROBE, wait_until
from support.sockets import KIB, MIB, PING, PONG, UPGRADE, Peer, frame, frame_head, process_status
from support.wire import reset, step

STATE = {"type": "state"}
HEALTH = b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /reset HTTP/1.1\r\nHost: localhost\r\n"
CHUNKED = POST + b"Transfer-Encoding: chunked\r\n\r\n"


@pytest.fixture
def host():
    """Afterwards it must still serve, and never have held more than `host.megabytes`."""
    with hosting(PROBE, limits=[f"--data={1024 * MIB}"]) as server:
        server.megabytes = 80
        yield server
        with Peer.upgraded(server.url) as peer:
            assert "step_count" in peer.say(STATE)
        assert process_status(server.process.pid, "VmHWM") < server.megabytes * 1e6


def sessions(host):
    return metrics(host.url)["envstudio_sessions"]


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def fragments(payload, size):
    pieces = [payload[start : start + size] for start in range(0, len(payload), size)]
    return b"".join(
        frame(piece, int(index == 0), index == len(pieces) - 1) for index, piece in enumerate(pieces)
    )


MEGABYTE = b" " * 10**6


@pytest.mark.parametrize(
    "pieces",
    [
        [POST + b"Content-Length: 200000000\r\n\r\n", *[MEGABYTE] * 200],
        [CHUNKED, *[chunk(MEGABYTE)] * 200],
        [CHUNKED, b"bebc200\r\n", *[MEGABYTE] * 200],
        [CHUNKED, b"1;", *[b"x" * 10**6] * 200],
        [POST + b"Content-Length: 2\r\nContent-Length: 200000000\r\n\r\n", *[MEGABYTE] * 200],
        [POST + b"Content-Length : 200000000\r\n\r\n", *[MEGABYTE] * 200],
        [POST + b"Content-Length:\r\n 200000000\r\n\r\n", *[MEGABYTE] * 200],
        [POST + b"Transfer-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n", *[chunk(MEGABYTE)] * 200],
        [POST + b"A: ", *[MEGABYTE] * 200],
    ],
    ids=[
        "length",
        "chunks",
        "one-chunk",
        "extension",
        "two-lengths",
        "spaced",
        "folded",
        "two-codings",
        "head",
    ],
)
def test_a_request_of_200_mb_is_refused_in_under_80(host, pieces):
    with Peer.to(host.url) as peer:
        # Qt hangs up on what it cannot parse.
        assert peer.ask(*pieces)[0] in (400, 413, 431, None)


def test_200_mb_of_trailers_end_the_connection_in_under_80(host):
    # To Qt they are the next request, so the one before them may be answered.
    with Peer.to(host.url) as peer:
        peer.send(CHUNKED + b"0\r\n", *[b"A: b\r\n" * 170_000] * 200)
        until_closed = list(iter(lambda: peer.ask()[0], None))
        assert set(until_closed) <= {200, 400, 413, 431}


@pytest.mark.parametrize(
    "pieces",
    [
        [frame_head(200 * 10**6), *[MEGABYTE] * 200],
        [frame(b"", final=False), *[frame(MEGABYTE, 0, False)] * 200],
    ],
    ids=["whole", "fragments"],
)
def test_a_message_of_200_mb_is_refused_in_under_80(host, pieces):
    with Peer.upgraded(host.url) as peer:
        assert peer.send(*pieces)
        assert peer.reply() == (1009, "The message is larger than the limit of 16 MiB")


@pytest.mark.parametrize("fragment_size", [17 * MIB, 64 * KIB, 16])
def test_a_message_may_have_16_mib_however_it_is_cut(host, fragment_size):
    host.megabytes = 120
    with Peer.upgraded(host.url) as peer:
        peer.send(fragments(b'{"type":"state"}'.ljust(16 * MIB), fragment_size))
        assert "step_count" in peer.reply()
        peer.send(fragments(b'{"type":"state"}'.ljust(16 * MIB + 1), fragment_size))
        assert peer.reply()[0] == 1009


@pytest.mark.parametrize("chunk_size", [17 * MIB, 4 * KIB])
@pytest.mark.parametrize(("size", "status"), [(16 * MIB, 200), (16 * MIB + 1, 413)])
def test_a_chunked_body_may_have_16_mib(host, chunk_size, size, status):
    body = b"{}".ljust(size)
    chunks = b"".join(chunk(body[start : start + chunk_size]) for start in range(0, size, chunk_size))
    host.megabytes = 120
    with Peer.to(host.url) as peer:
        assert peer.ask(CHUNKED, chunks, b"0\r\n\r\n")[0] == status


@pytest.mark.parametrize(("size", "status"), [(64 * KIB, 101), (64 * KIB + 1, 431)])
def test_a_split_handshake_may_have_64_kib(host, size, status):
    head = UPGRADE.replace(b"/ws", b"/ws?".ljust(size - len(UPGRADE) + 3, b"a"))
    with Peer.to(host.url) as peer, Peer.to(host.url) as other:
        for start, end in itertools.pairwise([0, 1, 9000, size - 3, size - 1]):
            peer.send(head[start:end])
            # So that the server has read this piece alone.
            assert other.ask(HEALTH)[0] == 200
        assert peer.ask(head[-1:])[0] == status


@pytest.mark.parametrize(("depth", "is_taken"), [(128, True), (129, False), (1_000_000, False)])
def test_json_may_nest_128_levels(host, depth, is_taken):
    lists = b"[" * (depth - 2) + b"]" * (depth - 2)
    with Peer.upgraded(host.url) as peer:
        reply = peer.say(b'{"type":"reset","data":{"a":%s}}' % lists)
        assert ("observation" in reply, "limit of 128" in reply.get("message", "")) == (
            is_taken,
            not is_taken,
        )


def test_a_client_may_leave_32_mib_unread_and_no_more(host):
    inflate = frame(step(command="inflate", maybe=MIB - KIB))
    with Peer.upgraded(host.url) as peer:
        peer.send(inflate * 32)
        wait_until(lambda: metrics(host.url)["envstudio_steps_total"] == 32, "the steps")
        assert {len(peer.reply()["observation"]["seen"]["text"]) for _ in range(32)} == {MIB - KIB}
        # The system holds a few more.
        peer.send(inflate * 2000)
        wait_until(lambda: sessions(host) == 0, "the drop")


def test_replies_do_not_pile_up_behind_a_socket_thread_that_lags(host):
    inflate = step(command="inflate", maybe=MIB - KIB)
    with Peer.upgraded(host.url) as peer:
        # Starts the worker, before it could inherit the low priority.
        peer.say(inflate)
        for thread in Path(f"/proc/{host.process.pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})
            if (thread / "comm").read_text().strip() == "sockets":
                os.setpriority(os.PRIO_PROCESS, int(thread.name), 19)
        peer.send(frame(inflate) * 500)
        wait_until(lambda: sessions(host) == 0, "the drop")


def test_a_client_that_pings_and_never_reads_is_dropped(host):
    with Peer.upgraded(host.url) as peer:
        peer.send(frame(b"first", PING))
        assert peer.read_frame() == (PONG, b"first")
        assert not peer.send(*[frame(b"p" * 125, PING) * 8000] * 200)


def test_an_http_client_that_never_reads_is_dropped(host):
    body = b'{"action":{"command":"inflate","maybe":1000000}}'
    request = b"POST /step HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    before = metrics(host.url)["process_open_fds"]
    with Peer.to(host.url) as peer:
        peer.send(b"POST /reset HTTP/1.1\r\nHost: localhost\r\n\r\n" + request * 200)
        wait_until(lambda: metrics(host.url)["envstudio_steps_total"] > 32, "the steps")
        wait_until(lambda: metrics(host.url)["process_open_fds"] <= before, "the drop")
    assert metrics(host.url)["envstudio_steps_total"] < 100


def test_clients_that_hang_up_in_mid_step_leave_nothing(host, tmp_path):
    with Peer.upgraded(host.url) as peer:
        peer.say(STATE)
    wait_until(lambda: sessions(host) == 0, "the first to go")
    before = metrics(host.url)["process_open_fds"]
    for number in range(12):
        peer = Peer.upgraded(host.url)
        peer.send(frame(step(command="wait", text=str(tmp_path / str(number)))), frame(STATE) * 100)
        wait_until((tmp_path / f"{number}.waiting").exists, "the step")
        (peer.reset if number % 2 else peer.close)()
    wait_until(lambda: sessions(host) == 0, "the slots")
    for number in range(12):
        (tmp_path / str(number)).touch()
    wait_until(lambda: metrics(host.url)["process_open_fds"] <= before, "the descriptors")


def test_the_4096th_session_is_the_last():
    allow_many_sockets()
    with hosting("grid_world", limits=[f"--data={1024 * MIB}"]) as host, contextlib.ExitStack() as stack:
        peers = [stack.enter_context(Peer.upgraded(host.url)) for _ in range(4096)]
        assert all("observation" in peer.say(reset()) for peer in peers)
        with Peer.upgraded(host.url) as late:
            assert late.say(reset())["message"].startswith("Server at capacity: 4096/4096")
        assert peers[0].say({"type": "close"}) == (1000, "")
        assert "observation" in stack.enter_context(Peer.upgraded(host.url)).say(reset())
        assert process_status(host.process.pid, "VmHWM") < 80e6


def answers_with_room(host):
    with contextlib.suppress(httpx.HTTPError):
        return metrics(host.url)["process_open_fds"] < 30


def test_out_of_descriptors_it_refuses_new_clients_serves_old_ones_and_recovers(tmp_path):
    def try_session(stack):
        peer = stack.enter_context(Peer.to(host.url))
        return peer, *peer.ask(UPGRADE)

    with hosting(PROBE, limits=["--nofile=128"]) as host:
        with contextlib.ExitStack() as stack:
            admitted = []
            while (tried := try_session(stack))[1] == 101:
                admitted.append(tried[0])
            assert (64 < len(admitted) <= 128 - 32, tried[1], "file descriptors" in tried[2]) == (
                True,
                503,
                True,
            )
            with Peer.to(host.url) as probe:
                assert probe.ask(HEALTH)[0] == 200
            # These would use up the reserve too. They are accepted in order, so before the next is refused.
            for _ in range(100):
                stack.enter_context(Peer.to(host.url))
            wait_until(lambda: try_session(stack)[1] in (503, None), "a refusal")
            # Steps that sleep ask for more threads, and each of those for a descriptor.
            for number, peer in enumerate(admitted):
                peer.send(frame(step(command="wait", text=str(tmp_path / str(number)))))
            wait_until(lambda: len(list(tmp_path.glob("*.waiting"))) > 3, "more workers")
            for number in range(len(admitted)):
                (tmp_path / str(number)).touch()
            assert all("observation" in peer.reply() for peer in admitted)
            assert all("step_count" in peer.say(STATE) for peer in admitted)
        with contextlib.ExitStack() as stack:
            wait_until(lambda: answers_with_room(host), "the descriptors to be freed")
            assert all("step_count" in try_session(stack)[0].say(STATE) for _ in range(50))
