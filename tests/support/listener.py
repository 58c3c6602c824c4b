"""A thread for each connection. Unlike socketserver's loop, it stops at once."""

import contextlib
import socket
import threading


def shut(connection):
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


class Listener:
    """`handler(connection, address, self)` serves one connection."""

    def listen(self, host, handler, tls=None):
        self._handler, self._tls = handler, tls
        self._listener = socket.create_server((host, 0), backlog=256)
        self._connections = set()
        self.port = self._listener.getsockname()[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()

    def stop(self):
        shut(self._listener)
        self._acceptor.join()
        self._listener.close()
        for connection in self._connections.copy():
            shut(connection)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                connection, address = self._listener.accept()
                if self._tls:
                    connection = self._tls.wrap_socket(
                        connection, server_side=True, do_handshake_on_connect=False
                    )
                self._connections.add(connection)
                threading.Thread(target=self._serve, args=(connection, address), daemon=True).start()

    def _serve(self, connection, address):
        with connection, contextlib.suppress(OSError):
            self._handler(connection, address, self)
        self._connections.discard(connection)
