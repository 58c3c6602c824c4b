"""envctl against servers that send too much, the wrong thing or nothing. Its memory is capped."""

import itertools
import json
import zlib

import pytest

from support.programs import BIN, envctl, run
from support.sockets import BINARY, CLOSE, MIB, PING, frame, frame_head, raw_server

SCHEMA = b'{"action": {"type": "object"}, "observation": {"type": "object"}}'
OK = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n"
FILLER = b" " * MIB


def endless(piece):
    """Four gigabytes, which is more than the client may hold."""
    return itertools.repeat(piece, 4000 * MIB // len(piece))


def whole(body, status=OK):
    return status + b"Content-Length: %d\r\n\r\n" % len(body) + body


def bomb():
    packer = zlib.compressobj(wbits=31)
    first, later = (packer.compress(FILLER) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return [OK + b"Content-Encoding: gzip\r\n\r\n", first, later * 4000]


def text(payload, *arguments, **options):
    return frame(payload, *arguments, masked=False, **options)


def pour(peer, pieces):
    """Then stays silent, unless the last is None."""
    for piece in pieces:
        if piece is None or not peer.send(piece):
            return
    while peer.socket.recv(MIB):
        pass


def socket_server(pieces, shakes_hands=True):
    def handle(peer, head):
        if not head.startswith(b"GET /ws"):
            return peer.send(whole(SCHEMA) if b"/schema" in head else whole(b"{}", b"HTTP/1.1 404 No\r\n"))
        if shakes_hands:
            peer.accept_upgrade(head)
            peer.read_frame()
        pour(peer, pieces)

    return raw_server(handle)


def plain_server(pieces):
    paths = {"/reset": {"post": {}}, "/step": {"post": {}}}

    def handle(peer, head):
        if head.startswith(b"POST /reset"):
            return pour(peer, pieces)
        is_asked = b"/openapi.json" in head
        peer.send(
            whole(json.dumps({"paths": paths}).encode()) if is_asked else whole(b"{}", b"HTTP/1.1 404 No\r\n")
        )

    return raw_server(handle)


def play(url, seconds=60, memory=900 * MIB):
    return run("prlimit", f"--data={memory}", BIN / "envctl", "play", url, "--timeout", seconds, input="")


def assert_gives_up(server, words):
    with server as url:
        played = play(url, 2 if " s" in words or "in time" in words else 60)
    assert (played.returncode, played.stdout) == (1, ""), played.stderr[-500:]
    assert words in played.stderr
    assert len(played.stderr) < 5000


SOCKET_REPLIES = {
    "silent": (list, "within 2 s"),
    "half a frame": (lambda: [frame_head(100, masked=False), b"{"], "within 2 s"),
    "hangs up": (lambda: [frame_head(100, masked=False), None], "was closed"),
    "huge frame": (lambda: [frame_head(1 << 40, masked=False), *endless(FILLER)], "100 MiB"),
    "endless fragments": (lambda: [text(b"{", final=False), *endless(text(FILLER, 0, False))], "100 MiB"),
    "endless empty fragments": (
        lambda: [text(b"{", final=False), *endless(text(b"", 0, False) * 9999)],
        "2 s",
    ),
    "endless pings": (lambda: endless(text(b"p" * 125, PING) * 9999), "100 MiB unread"),
    "endless binary": (lambda: endless(text(FILLER, BINARY)), "not an OpenEnv reply"),
    "endless chatter": (lambda: endless(text({"type": "news"}) * 9999), "not an OpenEnv reply"),
    "not JSON": (lambda: [text(b"\x1b[2J" + b"<html>" * 9999)], "not an OpenEnv reply"),
    "not UTF-8": (lambda: [text(b"\xff\xfe")], "was closed"),
    "deep": (lambda: [text(b"[" * MIB)], "limit of"),
    "wrong shape": (lambda: [text({"type": "observation", "data": [1]})], "not an OpenEnv reply"),
    "huge error": (lambda: [text({"type": "error", "data": {"message": "e" * MIB}})], "eee…"),
    "many errors": (lambda: [text({"type": "error", "data": {"errors": [{"msg": "m"}] * 99999}})], "refused"),
    "noise": (lambda: [bytes(range(256)) * 99], "was closed"),
    "close": (lambda: [text(b"\x03\xf3no luck", CLOSE)], "(no luck)"),
}


@pytest.mark.parametrize("case", SOCKET_REPLIES)
def test_on_a_websocket(case):
    pieces, words = SOCKET_REPLIES[case]
    assert_gives_up(socket_server(pieces()), words)


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        (list, "in time"),
        (lambda: [b"HTTP/1.1 101 OK\r\n", *endless(b"A: b\r\n" * 9999)], "does not accept a WebSocket"),
        (lambda: [b"SSH-2.0\r\n\r\n"], "does not accept a WebSocket"),
    ],
    ids=["silent", "endless", "malformed"],
)
def test_in_the_handshake(pieces, words):
    assert_gives_up(socket_server(pieces(), shakes_hands=False), words)


HTTP_REPLIES = {
    "silent": (list, "within 2 s"),
    "half a body": (lambda: [OK + b"Content-Length: 9\r\n\r\n{"], "within 2 s"),
    "hangs up": (lambda: [OK + b"Content-Length: 9\r\n\r\n{", None], "was closed"),
    "huge": (lambda: [OK + b"Content-Length: 99999999999\r\n\r\n", *endless(FILLER)], "100 MiB"),
    "endless": (lambda: [OK + b"\r\n", *endless(FILLER)], "100 MiB"),
    "endless chunks": (
        lambda: [OK + b"Transfer-Encoding: chunked\r\n\r\n", *endless(b"100000\r\n" + FILLER + b"\r\n")],
        "100 MiB",
    ),
    "endless head": (lambda: [OK, *endless(b"A: b\r\n" * 9999)], "2 s"),
    "endless error": (lambda: [b"HTTP/1.1 500 No\r\n\r\n", *endless(FILLER)], "100 MiB"),
    "compressed": (bomb, "100 MiB"),
    "badly compressed": (lambda: [OK + b"Content-Encoding: gzip\r\n\r\n" + FILLER], "cannot be decompressed"),
    "not HTTP": (lambda: [bytes(range(256)) * 99, None], "127.0.0.1"),
    "not JSON": (lambda: [whole(b"{" * 9999)], "did not answer with JSON"),
}


@pytest.mark.parametrize("case", HTTP_REPLIES)
def test_over_http(case):
    pieces, words = HTTP_REPLIES[case]
    assert_gives_up(plain_server(pieces()), words)


def test_chunks_that_come_faster_than_they_are_read():
    """Whether the server gets ahead is up to the scheduler, hence the repeats."""
    pieces, words = HTTP_REPLIES["endless chunks"]
    for _ in range(15):
        assert_gives_up(plain_server(pieces()), words)


@pytest.mark.parametrize("size", [100 * MIB, 100 * MIB + 1])
@pytest.mark.parametrize("over_socket", [True, False])
def test_a_reply_may_have_100_mib(over_socket, size):
    result = b'{"observation": {}, "reward": 1, "done": true}'
    if over_socket:
        server = socket_server([text((b'{"type": "observation", "data": %s}' % result).ljust(size))])
    else:
        server = plain_server([whole(result.ljust(size))])
    if size > 100 * MIB:
        return assert_gives_up(server, "100 MiB")
    with server as url:
        assert json.loads(play(url, memory=1500 * MIB).stdout)["reward"] == 1


def test_a_hub_that_never_stops():
    with raw_server(lambda peer, _: pour(peer, [OK + b"\r\n", *endless(FILLER)])) as url:
        searched = envctl("space", "search", env={"HF_ENDPOINT": url, "HF_HUB_OFFLINE": "0"})
    assert (searched.returncode, "limit of 100 MiB" in searched.stderr) == (1, True), searched.stderr
