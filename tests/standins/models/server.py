"""The routes, and how a script's answer goes out."""

import json
import select
import traceback
from http.server import BaseHTTPRequestHandler

from standins.models import chat, messages
from standins.models.answers import Cut, Hang, Raw, Refuse
from standins.models.asked import Asked
from standins.models.behaviours import BEHAVIOURS, by_name
from standins.models.rules import Malformed, parse_body, require
from support.listener import Listener

ROUTES = {("POST", "/v1/chat/completions"), ("POST", "/v1/messages"), ("GET", "/v1/models")}


class Models(Listener):
    def __init__(self):
        self.script = by_name
        self.key = None
        self.names = list(BEHAVIOURS)
        self.asked = []
        self.violations = []

    def __enter__(self):
        self.listen("127.0.0.1", Connection)
        return self

    def __exit__(self, *_):
        self.stop()


class Connection(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def _exchange(self):
        size = int(self.headers.get("Content-Length", 0))
        data = self.rfile.read(size)
        if len(data) < size:
            raise ConnectionAbortedError
        path = self.path.partition("?")[0]
        protocol = messages if path == "/v1/messages" or "anthropic-version" in self.headers else chat
        asked = Asked(protocol.NAME, path, self.headers)
        try:
            answer = self._answer(protocol, asked, data)
            reply = None if isinstance(answer, Cut | Hang) else self._reply(protocol, asked, answer)
        except Exception:
            # A mistake in a script must fail the test, not pass for a provider's fault.
            self.server.violations.append(f"the stand-in or its script failed:\n{traceback.format_exc()}")
            reply = self._reply(protocol, asked, Refuse(400, "The stand-in failed."))
        if reply:
            self._send(*reply)
            return
        self.close_connection = True
        if isinstance(answer, Hang):
            waiting = select.poll()
            waiting.register(self.connection, select.POLLRDHUP)
            waiting.poll()
            asked.abandoned = True

    do_GET = do_POST = _exchange

    def _answer(self, protocol, asked, data):
        models, is_known, problem = self.server, (self.command, asked.path) in ROUTES, None
        if is_known and self.command == "POST":
            try:
                asked.body = parse_body(data)
                is_json = self.headers.get_content_type() == "application/json"
                require(is_json, "Content-Type must be application/json")
                protocol.read(asked)
            except Malformed as error:
                problem = str(error)
                models.violations.append(f"{protocol.NAME}: {problem}")
        # Only now, so that a test which waits for a request finds it whole.
        models.asked.append(asked)
        if not is_known:
            return Refuse(404, f"Invalid URL ({self.command} {asked.path})")
        if models.key and not protocol.has_key(self.headers, models.key):
            return Refuse(401, "Incorrect API key provided.")
        if problem:
            return Refuse(400, problem)
        if self.command == "GET":
            return Raw(json.dumps(protocol.listing(models.names)).encode())
        return models.script(asked)

    @staticmethod
    def _reply(protocol, asked, answer):
        if isinstance(answer, Raw):
            return answer.status, answer.body, {}
        if isinstance(answer, Refuse):
            body = protocol.error(answer.status, answer.message)
            return answer.status, json.dumps(body).encode(), answer.headers or {}
        body = protocol.reply(asked, answer)
        if asked.body.get("stream"):
            return 200, protocol.events_of(body).encode(), {"Content-Type": "text/event-stream"}
        return 200, json.dumps(body).encode(), {}

    def _send(self, status, body, headers):
        self.send_response(status)
        usual = {"Content-Type": "application/json", "Content-Length": len(body)}
        for name, value in (usual | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
