"""A server that states no length and closes after each reply, as Python's http.server does."""

import http.server
import json
import threading

from support.programs import envctl, succeeded

STEPS = 200


class Unsized(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.posts += 1
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"observation": {"posts": self.server.posts}}).encode())

    def do_GET(self):
        self.send_error(404)

    def do_OPTIONS(self):
        self.send_response(405)
        self.send_header("Allow", "POST")
        self.end_headers()

    def log_message(self, *_):
        pass


def test_each_step_is_answered_and_taken_once():
    with http.server.HTTPServer(("127.0.0.1", 0), Unsized) as server:
        server.posts = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        played = envctl("play", f"http://127.0.0.1:{server.server_port}", input="{}\n" * STEPS)
        server.shutdown()
    seen = [json.loads(line)["observation"]["posts"] for line in succeeded(played).splitlines()]
    assert seen == list(range(1, STEPS + 2))
