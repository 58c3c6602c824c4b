"""Messages between the launcher's processes."""

from __future__ import annotations

import json
import socket
from typing import Any

Message = dict[str, Any]

LARGEST_MESSAGE = 1 << 20


class Channel:
    """Any number of processes may send, and each message arrives whole."""

    def __init__(self) -> None:
        self._receiving, self._sending = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)

    def fileno(self) -> int:
        return self._receiving.fileno()

    def send(self, message: Message) -> None:
        self._sending.send(json.dumps(message).encode())

    def receive(self) -> Message | None:
        try:
            message: Message = json.loads(self._receiving.recv(LARGEST_MESSAGE, socket.MSG_DONTWAIT))
        except BlockingIOError:
            return None
        return message

    def close(self) -> None:
        self._receiving.close()
        self._sending.close()
