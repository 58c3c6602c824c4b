"""envctl play against the servers of tests/standins/zoo."""

import contextlib
import http.server
import json
import select
import socket
import threading

import pytest
from websockets.sync.client import connect

from standins.zoo.plain import COUNTERS
from support.programs import envctl, replies, run, succeeded, zoo_server

CREDENTIALS = ["--token", "open-sesame", "--header", "X-Team: blue"]
SHAPES = [name.removeprefix("plain_") for name in COUNTERS]


def adding(*amounts):
    return [word for amount in amounts for word in ("--action", json.dumps({"amount": amount}))]


def complaint(*arguments, **options):
    process = envctl("play", *arguments, input="", **options)
    assert process.returncode == 1, process.stdout + process.stderr
    return process.stderr


@contextlib.contextmanager
def serving(handler):
    handler.log_message = lambda *_: None
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize(
    "shape",
    SHAPES,
)
def test_every_shape_of_reply_is_read(zoo, shape):
    played = replies(envctl("play", f"{zoo}/plain_{shape}", *adding(2, 3)))
    assert [reply["observation"] for reply in played] == [{"count": 0}, {"count": 2}, {"count": 5}]
    assert [(reply["reward"], reply["done"]) for reply in played[1:]] == [
        (0.5, False),
        (0.5, shape != "sessions"),
    ]


def test_what_comes_with_a_reward_is_kept(zoo):
    assert replies(envctl("play", f"{zoo}/plain_score", *adding(1)))[1]["reward_parts"] == {
        "score": 0.5,
        "feedback": "close",
    }
    assert replies(envctl("play", f"{zoo}/plain_result", *adding(1)))[1]["feedback"] == "good"


def test_an_untyped_action_is_sent_as_it_is(zoo):
    assert replies(envctl("play", f"{zoo}/plain_untyped", "--action", '{"action": 4}'))[1]["observation"] == {
        "count": 4
    }


def test_an_action_is_wrapped_where_the_server_demands_it(zoo):
    both = [*adding(2), "--action", '{"action": {"amount": 3}}']
    assert replies(envctl("play", f"{zoo}/plain_wrapped", *both))[2]["observation"] == {"count": 5}


def test_parameters_go_to_the_routes_that_declare_them(zoo):
    name = "a&b=c+d %41 é#"
    query = ["--query", f"name={name}", "--query", "factor=3", "--query", "undeclared=1"]
    reset, step = replies(
        envctl(
            "play", f"{zoo}/plain_parameters", "--reset", '{"start": 1, "level": "hard"}', *query, *adding(2)
        )
    )
    assert reset["observation"] == {"count": 1, "level": "hard", "name": name}
    assert step["observation"] == {"count": 7, "query": {"factor": "3", "undeclared": "1"}}
    assert "--query NAME=VALUE" in complaint(f"{zoo}/plain_parameters", *adding(2))


@pytest.mark.parametrize(
    "address",
    [
        "ws://{}/code/ws",
        "{}/code/web/?__theme=dark",
        "http://{}/code/docs#/step",
        "HTTP://{}/code/openapi.json",
    ],
)
def test_a_pasted_address_works(zoo, address):
    assert replies(envctl("play", address.format(zoo.removeprefix("http://")), "--action", '{"code": "x"}'))[
        1
    ]["observation"]["sent"] == {"code": "x"}


@pytest.mark.parametrize("server", ["private", "private_plain"])
def test_a_token_and_headers_open_a_private_server(zoo, server):
    assert "refused access (status 401)" in complaint(f"{zoo}/{server}")
    assert len(replies(envctl("play", f"{zoo}/{server}", *CREDENTIALS, input=""))) == 1
    assert (
        len(
            replies(
                envctl(
                    "play",
                    f"{zoo}/{server}",
                    *CREDENTIALS[2:],
                    input="",
                    env={"ENVSTUDIO_TOKEN": "open-sesame"},
                )
            )
        )
        == 1
    )


def test_a_token_follows_no_redirect_to_another_origin(zoo):
    assert "redirects to another address" in complaint(f"{zoo}/elsewhere", *CREDENTIALS)


def test_a_framework_server_is_never_played_over_http(zoo):
    assert "forgets the episode between HTTP requests" in complaint(f"{zoo}/no_socket")


def test_each_trouble_has_its_own_message(zoo, tmp_path):
    with connect(zoo.replace("http", "ws") + "/single/ws") as holder:
        holder.send('{"type": "state"}')
        holder.recv()
        assert "The server is full" in complaint(f"{zoo}/single")
    assert "full or busy (status 429): No free slot" in complaint(
        f"{zoo}/moody", "--action", '{"mood": "busy"}'
    )
    assert "The environment failed (status 500)" in complaint(f"{zoo}/plain_bare", *adding(7))
    assert "amount: Input should be less than or equal to 9" in complaint(f"{zoo}/plain_bare", *adding(70))
    for said in (complaint(f"{zoo}/page"), complaint(f"{zoo}/moody", "--action", '{"mood": "page"}')):
        assert "answered with an HTML page instead of JSON" in said
        assert '"Space is sleeping"' in said
        assert "<" not in said


@pytest.mark.parametrize("server", ["slow", "moody"])
def test_a_late_reply_ends_the_run(zoo, tmp_path, server):
    process = envctl(
        "play",
        f"{zoo}/{server}",
        "--timeout",
        2,
        "--action",
        json.dumps({"gate": str(tmp_path / "gate")}),
        "--action",
        "{}",
    )
    (tmp_path / "gate").touch()
    assert (process.returncode, len(process.stdout.splitlines())) == (1, 1)
    assert "step 1: The environment did not answer within 2 s" in process.stderr


class Plain(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, value):
        self.send_response(200)
        self.send_header("Content-Length", len(json.dumps(value)))
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def do_GET(self):
        self.answer({"paths": {"/reset": {"post": {}}, "/step": {"post": {}}}})


def test_a_connection_that_closes_late_and_unannounced_is_not_used_again():
    class Lingering(Plain):
        def do_POST(self):
            self.answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def finish(self):
            # The worst moment to close: when the next request is already on its way.
            with contextlib.suppress(OSError):
                self.connection.recv(1)
            super().finish()

    with serving(Lingering) as url:
        played = replies(envctl("play", url, *adding(1, 2, 3)))
    assert [reply["observation"].get("amount") for reply in played] == [None, 1, 2, 3]


def test_a_step_whose_connection_drops_is_not_sent_again():
    steps = []

    class Dropping(Plain):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path == "/reset":
                self.answer({})
            else:
                steps.append(body)
                self.close_connection = True

    with serving(Dropping) as url:
        assert "was closed before the answer" in complaint(url, *adding(1))
    assert steps == [b'{"amount":1}']


def test_a_proxy_is_used_except_for_loopback(zoo):
    asked = []

    class Proxy(http.server.BaseHTTPRequestHandler):
        """Takes every request to the zoo, whatever host it names."""

        rbufsize = 0

        def relay(self):
            asked.append(self.command)
            with socket.create_connection(("127.0.0.1", zoo.rsplit(":", 1)[1])) as upstream:
                if self.command == "CONNECT":
                    self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    path = "/" + self.path.split("/", 3)[3]
                    headers = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
                    upstream.sendall(f"{self.command} {path} HTTP/1.1\r\n{headers}\r\n".encode())
                ends = {upstream: self.connection, self.connection: upstream}
                with contextlib.suppress(OSError):
                    while data := (source := select.select(ends, [], [])[0][0]).recv(65536):
                        ends[source].sendall(data)

        do_GET = do_POST = do_CONNECT = relay

    with serving(Proxy) as proxy:
        variables = {"http_proxy": proxy, "no_proxy": "", "NO_PROXY": ""}
        assert len(replies(envctl("play", f"{zoo}/code", input="", env=variables))) == 1
        assert asked == []
        assert len(replies(envctl("play", "http://env.invalid/code", input="", env=variables))) == 1
        assert len(replies(envctl("play", "http://env.invalid/plain_bare", *adding(1), env=variables))) == 2
    assert set(asked) == {"GET", "POST", "CONNECT"}


def test_https_and_wss_need_a_trusted_certificate(tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    names = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
    succeeded(
        run(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            *names,
            "-out",
            certificate,
            "-keyout",
            key,
        )
    )
    with zoo_server(certificate, key) as port:
        assert "cannot be reached securely" in complaint(f"https://localhost:{port}/code")
        for address in (f"wss://localhost:{port}/private/ws", f"https://localhost:{port}/private_plain"):
            assert (
                len(
                    replies(
                        envctl(
                            "play", address, *CREDENTIALS, input="", env={"SSL_CERT_FILE": str(certificate)}
                        )
                    )
                )
                == 1
            )
