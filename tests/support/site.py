"""A web server on loopback for the browser to visit, which notes every connection and request."""

import contextlib
import http.server
import json
import threading
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

PAGES = Path(__file__).parents[1] / "envs" / "openapp" / "pages"


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.asked.append(url.path)
        page = PAGES / f"{url.path.strip('/') or 'start'}.html"
        if url.path == "/redirect":
            self.answer(302, "", Location=parse_qs(url.query)["to"][0])
        elif url.path == "/held":
            self.server.release.wait()
            self.answer(200, "Released")
        elif url.path in self.server.state:
            self.answer(200, json.dumps(self.server.state[url.path]), "application/json")
        elif page.is_file():
            self.answer(200, page.read_text(encoding="utf-8"))
        else:
            self.answer(404, "<h1>Nothing here</h1>")

    def answer(self, status, text, kind="text/html", **headers):
        body = text.encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": f"{kind}; charset=utf-8",
            "Content-Length": len(body),
            **headers,
        }.items():
            self.send_header(name, str(value))
        with contextlib.suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(http.server.ThreadingHTTPServer):
    """Serves tests/envs/openapp/pages, the routes in `state`, /redirect?to=URL, and /held until `release`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.asked = []
        self.connections = 0
        self.state = {}
        self.release = threading.Event()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.release.set()
        self.shutdown()
        self.server_close()
