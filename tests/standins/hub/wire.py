"""HTTP/1.1, with bodies of any size."""

import hashlib
import select
import traceback
import uuid
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from standins.hub.messages import Refusal, Request, Violation, html_reply
from support.listener import Listener

BLOCK = 1 << 20
SMALL_BODY = 4 * BLOCK


class Server(Listener):
    """`answer(request, connection)` gives a Reply, or None to close the connection."""

    def __init__(self, hub, name, host, answer):
        self.hub, self.name, self.answer = hub, name, answer
        self.listen(host, Connection, hub.tls)


class Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def send_error(self, code, message=None, explain=None):
        self.server.hub.violations.append(f"{self.server.name}: malformed HTTP: {message}")
        super().send_error(code, message, explain)

    def is_gone(self, patience=None):
        waiting = select.poll()
        waiting.register(self.connection, select.POLLRDHUP)
        return bool(waiting.poll(patience and patience * 1000))

    def _exchange(self):
        hub = self.server.hub
        # self.path has been tidied, and signatures cover the very bytes.
        request = Request(self.server.name, self.command, self.requestline.split()[1], self.headers)
        hub.requests.append(request)
        try:
            self._read_body(request)
            reply = self._answer(request)
        finally:
            if request.spool:
                request.spool.unlink(missing_ok=True)
        if reply is None:
            self.close_connection = True
        else:
            request.status = reply.status
            self._send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_DELETE = do_PATCH = do_OPTIONS = _exchange

    def _answer(self, request):
        try:
            return self.server.answer(request, self)
        except Exception:
            # A mistake here or in an interceptor must fail the test, not pass for a network fault.
            self.server.hub.note(request, "the stand-in failed:\n" + traceback.format_exc())
            return html_reply(500, "The stand-in failed.")

    def _blocks(self, size):
        while size > 0:
            block = self.rfile.read(min(size, BLOCK))
            if not block:
                raise ConnectionAbortedError
            size -= len(block)
            yield block

    def _chunks(self):
        while size := int(self.rfile.readline().split(b";")[0] or b"0", 16):
            yield from self._blocks(size)
            self.rfile.readline()
        if not self.rfile.readline():
            raise ConnectionAbortedError

    def _read_body(self, request):
        chunked = "Transfer-Encoding" in self.headers
        blocks = self._chunks() if chunked else self._blocks(int(self.headers.get("Content-Length", 0)))
        digest, held = hashlib.sha256(), b""
        for block in blocks:
            digest.update(block)
            request.size += len(block)
            held += block
            if request.size > SMALL_BODY:
                request.spool = request.spool or self.server.hub.new_path()
                with request.spool.open("ab") as file:
                    file.write(held)
                held = b""
        request.body = None if request.spool else held
        request.sha256 = digest.hexdigest()

    def _send(self, reply):
        body, headers = reply.body, {"X-Request-Id": f"Root=1-{uuid.uuid4().hex}"}
        if callable(body):
            headers["Transfer-Encoding"] = "chunked"
        else:
            headers["Content-Length"] = body.stat().st_size if isinstance(body, Path) else len(body)
        self.send_response(reply.status)
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD":
            return
        if callable(body):
            for chunk in body(self):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            self.wfile.write(b"0\r\n\r\n")
        elif isinstance(body, Path):
            with body.open("rb") as file:
                self.connection.sendfile(file)
        else:
            self.wfile.write(body)


def reply_of(hub, request, handle):
    try:
        return handle(request)
    except Refusal as refusal:
        if isinstance(refusal, Violation):
            hub.note(request, str(refusal))
        return refusal.reply
