"""Bare TCP, for clients and servers that no library would be."""

import base64
import contextlib
import hashlib
import json
import re
import socket
import struct
import threading
from pathlib import Path

from support.programs import PATIENCE

KIB, MIB = 1 << 10, 1 << 20
TEXT, BINARY, CLOSE, PING, PONG = 1, 2, 8, 9, 10
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def frame_head(size, opcode=TEXT, final=True, masked=True):
    """A mask is all zeros."""
    first, bit = 0x80 * final | opcode, 0x80 * masked
    if size < 126:
        head = bytes([first, bit | size])
    else:
        head = (
            struct.pack("!BBH", first, bit | 126, size)
            if size < 1 << 16
            else struct.pack("!BBQ", first, bit | 127, size)
        )
    return head + bytes(4 * masked)


def frame(payload, *arguments, **options):
    payload = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    return frame_head(len(payload), *arguments, **options) + payload


class Peer:
    """One end of a connection."""

    def __init__(self, connection):
        self.socket = connection
        connection.settimeout(PATIENCE)
        self._file = connection.makefile("rb")

    @classmethod
    def to(cls, url):
        return cls(socket.create_connection(("127.0.0.1", int(url.rsplit(":", 1)[1]))))

    @classmethod
    def upgraded(cls, url):
        peer = cls.to(url)
        assert peer.ask(UPGRADE)[0] == 101
        return peer

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._file.close()
        self.socket.close()

    def reset(self):
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        self.close()

    def send(self, *pieces):
        """False if the other end stopped taking them."""
        with contextlib.suppress(ConnectionError):
            for piece in pieces:
                self.socket.sendall(piece)
            return True
        return False

    def read_http(self):
        head = b""
        while not head.endswith(b"\r\n\r\n") and (line := self._file.readline()):
            head += line
        length = re.search(rb"(?i)content-length: *(\d+)", head)
        return head, self._file.read(int(length[1])) if length else b""

    def ask(self, *pieces):
        self.send(*pieces)
        head = body = b""
        with contextlib.suppress(ConnectionResetError):
            head, body = self.read_http()
        return int(head.split()[1]) if head else None, body.decode()

    def read_frame(self):
        first, second = self._file.read(2)
        size = second & 0x7F
        if size >= 126:
            size = int.from_bytes(self._file.read(2 if size == 126 else 8))
        self._file.read(4 * (second >> 7))
        return first & 0x0F, self._file.read(size)

    def reply(self):
        """A message's data, or the code and reason of a close."""
        opcode, payload = self.read_frame()
        if opcode == CLOSE:
            return int.from_bytes(payload[:2]), payload[2:].decode()
        return json.loads(payload)["data"]

    def say(self, message):
        self.send(frame(message))
        return self.reply()

    def accept_upgrade(self, head):
        key = re.search(rb"(?i)sec-websocket-key: *(\S+)", head)[1]
        proof = base64.b64encode(hashlib.sha1(key + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11").digest())
        self.send(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ")
        self.send(proof + b"\r\n\r\n")


@contextlib.contextmanager
def raw_server(handle):
    """Calls handle(peer, head) for each connection, on a thread of its own, and gives the URL."""

    def serve(connection):
        with contextlib.suppress(OSError, ValueError), Peer(connection) as peer:
            handle(peer, peer.read_http()[0])

    def accept():
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=serve, args=[listener.accept()[0]], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        listener.shutdown(socket.SHUT_RDWR)


def process_status(pid, field):
    """A number of /proc/PID/status. Sizes are in bytes."""
    number, *unit = re.search(rf"^{field}:\s+(.*)", Path(f"/proc/{pid}/status").read_text(), re.MULTILINE)[
        1
    ].split()
    return int(number) * (KIB if unit else 1)
