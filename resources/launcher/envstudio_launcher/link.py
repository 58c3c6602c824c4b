"""The socket over which the host passes one WebSocket to a worker.

A frame is the size of its payload, its kind and the payload. core/apphost/workerlink.h is the other end.
"""

from __future__ import annotations

import asyncio
import contextlib
import ctypes
import select
import socket
import struct

Frame = tuple[bytes, bytes]

# From the host: the head of the handshake's request.
OPEN = b"O"
# From the host: a text message that is a reset, a step or a request for the state.
PLAY = b"P"
# The same, and the host waits for a receipt before it lets another session's call in.
PLAY_WITH_RECEIPT, RECEIPT = b"W", b"R"
# To the host: JSON that accepts the handshake, or else an HTTP response.
ACCEPT, DENY = b"A", b"D"
TEXT, BINARY = b"T", b"B"
# As in a WebSocket: two bytes for the code, and then the reason.
CLOSE = b"C"

HEAD = struct.Struct("<Ic")
PIECE_BYTES = 1 << 16
# Each link keeps a buffer of this size, which most actions fit into.
INBOX_BYTES = 1 << 12
WAIT_MILLISECONDS = 1000
LOST: Frame = (CLOSE, (1006).to_bytes(2, "big"))

# These keep the interpreter's lock. Giving it up costs two thread switches, which is as much as a step.
_send_at_once, _receive_at_once = ctypes.PyDLL(None).send, ctypes.PyDLL(None).recv
_send_at_once.argtypes = (ctypes.c_int, ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int)
_receive_at_once.argtypes = _send_at_once.argtypes
_AT_ONCE = int(socket.MSG_DONTWAIT | socket.MSG_NOSIGNAL)


class Link:
    def __init__(self, connection: socket.socket) -> None:
        connection.setblocking(True)
        self._socket = connection
        self._descriptor = connection.fileno()
        self._loop = asyncio.get_running_loop()
        # A thread that waited in recv() would also be woken each time that the host reads a reply.
        self._poller = select.poll()
        self._poller.register(connection, select.POLLIN)
        self._inbox = ctypes.create_string_buffer(INBOX_BYTES)
        self._unread = bytearray()
        self._readable: asyncio.Future[None] | None = None
        self._is_watched = False

    def send(self, kind: bytes, payload: bytes) -> None:
        """The host always reads, so this does not wait for long."""
        frame = HEAD.pack(len(payload), kind) + payload
        sent = _send_at_once(self._descriptor, frame, len(frame), _AT_ONCE)
        if sent < len(frame):
            self._socket.sendall(memoryview(frame)[max(sent, 0) :])

    def wait(self) -> Frame | None:
        """Blocks the thread. None after WAIT_MILLISECONDS of silence."""
        frame = self._take() if self._unread else None
        while frame is None and self._poller.poll(WAIT_MILLISECONDS):
            frame = self._read()
        return frame

    async def next(self) -> Frame:
        frame = self._take() if self._unread else None
        while frame is None:
            if not self._is_watched:
                self._is_watched = True
                self._loop.add_reader(self._descriptor, self._wake)
                # uvloop has just turned this off.
                self._socket.setblocking(True)
            self._readable = self._loop.create_future()
            try:
                await self._readable
            finally:
                self._readable = None
            frame = self._read()
        return frame

    def leave_loop(self) -> None:
        if self._is_watched:
            self._is_watched = False
            self._loop.remove_reader(self._descriptor)

    def hang_up(self) -> None:
        """Whoever waits for a frame gets LOST."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.leave_loop()
        # A process that the project has forked may hold the descriptor too.
        self.hang_up()
        self._descriptor = -1
        self._socket.close()

    def _wake(self) -> None:
        if self._readable is None:
            self.leave_loop()
        elif not self._readable.done():
            self._readable.set_result(None)

    def _read(self) -> Frame | None:
        """None if no whole frame has arrived yet."""
        received = _receive_at_once(self._descriptor, self._inbox, INBOX_BYTES, _AT_ONCE)
        if not self._unread and received >= HEAD.size:
            size, kind = HEAD.unpack_from(self._inbox)
            if received == HEAD.size + size:
                payload: bytes = self._inbox[HEAD.size : received]  # type: ignore[assignment]
                return (kind if kind == PLAY else self._acknowledged(kind)), payload
        self._unread += self._inbox.raw[: max(received, 0)]
        while not (frame := self._take()):
            try:
                piece = self._socket.recv(PIECE_BYTES, socket.MSG_DONTWAIT)
            except BlockingIOError:
                return None
            except OSError:
                return LOST
            if not piece:
                return LOST
            self._unread += piece
        return frame

    def _take(self) -> Frame | None:
        if len(self._unread) < HEAD.size:
            return None
        size, kind = HEAD.unpack_from(self._unread)
        end = HEAD.size + size
        if len(self._unread) < end:
            return None
        payload = bytes(self._unread[HEAD.size : end])
        del self._unread[:end]
        return self._acknowledged(kind), payload

    def _acknowledged(self, kind: bytes) -> bytes:
        if kind != PLAY_WITH_RECEIPT:
            return kind
        with contextlib.suppress(OSError):
            self.send(RECEIPT, b"")
        return PLAY
