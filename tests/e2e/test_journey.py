import sys

from support.engine import BUILD_PATIENCE, docker
from support.programs import BIN, envctl, replies, run, succeeded
from support.projects import write_files

OTHER_SERVER = """
from http.server import BaseHTTPRequestHandler, HTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer("text/html", b"<h1>Welcome</h1>")

    def do_POST(self):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        self.answer("application/json", b'{"observation": {"said": "from the image"}, "done": false}')

    def answer(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

HTTPServer(("", 7860), Handler).serve_forever()
"""


def test_the_window_ships_an_image_that_plays_when_pulled_back(
    base_image, python_image, registry, unique, tmp_path
):
    name = f"maze_{unique}"
    other = {
        "openenv.yaml": f"name: other_{unique}\nport: 7860\n",
        "run.py": OTHER_SERVER,
        "Dockerfile": f'FROM {python_image}\nCOPY run.py .\nEXPOSE 7860\nCMD ["python3", "run.py"]\n',
    }
    parts = {
        "TEST_OTHER_SERVER": str(write_files(tmp_path / f"other_{unique}", other)),
        "TEST_BASE_IMAGE": base_image,
        "TEST_REGISTRY": registry,
        "TEST_PROJECT": name,
        "TEST_PYTHON": sys.executable,
    }
    # Qt Test would otherwise end any function after five minutes.
    parts["QTEST_FUNCTION_TIMEOUT"] = str(BUILD_PATIENCE * 1000)
    assert " 0 failed, 0 skipped" in succeeded(
        run(BIN / "journey_tests", "JourneyTest", env=parts, timeout=BUILD_PATIENCE)
    )

    docker("rmi", "--no-prune", f"openenv-{name}", f"{registry}/{name}")
    played = envctl("play", f"docker:{registry}/{name}", "--action", '{"action": "DOWN"}')
    assert [reply["observation"]["x"] for reply in replies(played)] == [0, 1]
    assert "Pulling from" in played.stderr
