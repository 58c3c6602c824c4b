"""An editor attaches to envctl serve --debug, and breakpoint() without one is an error."""

import itertools
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx

from support.programs import PATIENCE, envctl, free_port
from support.projects import acting_app, line_of, project_of, serving, snapshot


class Editor:
    def __init__(self, connection):
        self.stream = connection.makefile("rwb")
        self.numbers = itertools.count(1)

    def send(self, command, **arguments):
        request = {"seq": next(self.numbers), "type": "request", "command": command, "arguments": arguments}
        body = json.dumps(request).encode()
        self.stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.stream.flush()

    def wait_for(self, name):
        while True:
            length = int(self.stream.readline().split(b":")[1])
            self.stream.readline()
            message = json.loads(self.stream.read(length))
            if name in (message.get("event"), message.get("command")):
                return message.get("body")

    def ask(self, command, **arguments):
        self.send(command, **arguments)
        return self.wait_for(command)


def test_debugpy_is_installed_outside_the_project_and_stops_at_a_breakpoint(tmp_path):
    project = project_of(tmp_path, acting_app('reward = action["points"] * 2\nsaid = "done"'))
    before, port, line = snapshot(project), free_port(), line_of(project / "app.py", 'said = "done"')
    with (
        serving(project, "--debug", port, env={"ENVSTUDIO_TOOLS": ""}) as server,
        socket.create_connection(("127.0.0.1", port), PATIENCE) as connection,
        ThreadPoolExecutor() as beside,
    ):
        assert "Installing debugpy" in server.said
        editor = Editor(connection)
        editor.ask("initialize", adapterID="debugpy")
        editor.send("attach", justMyCode=True)
        editor.wait_for("initialized")
        editor.ask("setBreakpoints", source={"path": str(project / "app.py")}, breakpoints=[{"line": line}])
        editor.ask("configurationDone")
        step = beside.submit(httpx.post, server.url + "/step", json={"points": 21}, timeout=PATIENCE)
        thread = editor.wait_for("stopped")["threadId"]
        (frame,) = editor.ask("stackTrace", threadId=thread)["stackFrames"]
        assert editor.ask("evaluate", expression="reward", frameId=frame["id"])["result"] == "42"
        editor.ask("continue", threadId=thread)
        assert step.result().json()["reward"] == 42
    assert snapshot(project) == before


def test_only_one_worker_of_a_python_project_is_debugged(tmp_path):
    assert "is for Python projects" in envctl("serve", "grid_world", "--debug", free_port()).stderr
    project = project_of(tmp_path, acting_app("pass"))
    assert "single worker" in envctl("serve", project, "--debug", free_port(), "--workers", 2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        process = envctl("serve", project, "--port", 0, "--debug", taken.getsockname()[1])
    assert (process.returncode, "The debugger cannot start" in process.stderr) == (1, True)


def test_a_forgotten_breakpoint_fails_a_run_and_names_its_line(tmp_path):
    project = project_of(tmp_path, acting_app("breakpoint()"))
    process = envctl("play", project, "--action", "{}")
    assert process.returncode == 1
    assert "breakpoint() was called, and no debugger is attached" in process.stderr
    assert f'app.py", line {line_of(project / "app.py", "breakpoint")}' in process.stderr
