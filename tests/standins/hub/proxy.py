"""What stands between a visitor and a Space's app."""

import contextlib
import http.client
import socket
import threading

from standins.hub.accounts import account_of
from standins.hub.messages import Reply, Request, html_reply
from standins.hub.wire import BLOCK
from support.listener import shut

TOKEN_HEADERS = ("Authorization", "X-HF-Authorization")
NOT_RETURNED = ("connection", "keep-alive", "transfer-encoding", "content-length", "date", "server")


class Proxy:
    def __init__(self, space):
        self._space = space

    def answer(self, request, connection):
        space, hub = self._space, self._space.hub
        accounts = [account_of(hub.tokens, request.headers.get(name)) for name in TOKEN_HEADERS]
        if not space.protected and not any(map(space.is_visible_to, accounts)):
            return html_reply(404, "Sorry, we can't find the page you are looking for.")
        with hub.lock:
            job, stage = space.life.visit(), space.stage
        if job is None:
            return html_reply(503, f"This Space is not running: {stage}.")
        job.finished.wait()
        if job.failure:
            with hub.lock:
                if space.life.app is job:
                    space.life.hold(*job.failure)
            return html_reply(503, "This Space is in error.")
        if job.port is None:
            return html_reply(502, "This Space has no app.")
        passed = self._as_passed_on(request)
        space.app_requests.append(passed)
        try:
            with socket.create_connection(("127.0.0.1", job.port)) as app:
                lines = [f"{passed.method} {passed.path} HTTP/1.1", *map(": ".join, passed.headers.items())]
                app.sendall("\r\n".join([*lines, "", ""]).encode("latin-1") + request.content())
                if "Upgrade" in passed.headers:
                    return self._splice(request, connection, app)
                return self._relay(request, app)
        except (OSError, http.client.HTTPException):
            return html_reply(502, "The app did not answer.")

    def _as_passed_on(self, request):
        dropped = {"x-hf-authorization", "transfer-encoding", "content-length", "expect"}
        if request.headers.get("Upgrade", "").lower() != "websocket":
            dropped |= {"upgrade", "connection", "http2-settings"}
        headers = http.client.HTTPMessage()
        for name, value in request.headers.items():
            if name.lower() not in dropped:
                headers[name] = value
        if request.size or request.method in ("POST", "PUT"):
            headers["Content-Length"] = str(request.size)
        headers["X-Forwarded-For"] = "127.0.0.1"
        return Request("app", request.method, request.path, headers, request.body, size=request.size)

    def _relay(self, request, app):
        with http.client.HTTPResponse(app, method=request.method) as response:
            response.begin()
            kept = {name: value for name, value in response.getheaders() if name.lower() not in NOT_RETURNED}
            return Reply(response.status, kept, response.read())

    def _splice(self, request, connection, app):
        def inward():
            with contextlib.suppress(OSError):
                while block := connection.rfile.read1(BLOCK):
                    app.sendall(block)
            shut(app)

        app.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with app.makefile("rb") as outward:
            block = outward.readline()
            if not block:
                raise ConnectionResetError
            request.status = int(block.split()[1])
            carrier = threading.Thread(target=inward, daemon=True)
            carrier.start()
            with contextlib.suppress(OSError):
                while block:
                    connection.wfile.write(block)
                    block = outward.read1(BLOCK)
        shut(connection.connection)
        carrier.join()
