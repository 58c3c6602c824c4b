"""The whole way to a Space, which the stand-in builds from the uploaded files with real Docker."""

import sys

import httpx
import pytest

from standins.hub import docker_runner
from support.engine import BUILD_PATIENCE, docker
from support.programs import replies, run, succeeded
from support.projects import new_project, plain_app, snapshot, write_files
from support.shipping import changes, failed_with, on_hub, small_project


@pytest.fixture
def ship(hub):
    hub.runner, hub.page_size = docker_runner, 100
    return lambda *arguments: on_hub(hub, "push", *arguments, timeout=BUILD_PATIENCE)


def snippets(process):
    parts = process.stderr.split("# ---- Python, by its ")[1:]
    return dict(part.split("\n", 1) for part in parts)


def test_a_grid_becomes_a_space_and_each_client_code_plays_it(hub, ship, base_image, unique, tmp_path):
    project = new_project(tmp_path, "grid", name=f"Maze_{unique}")
    before = snapshot(project)
    shipped = ship(project, "--base-image", base_image, "--public")
    space = hub.spaces[f"tester/Maze_{unique}"]
    assert succeeded(shipped) == space.page
    assert snapshot(project) == before
    here, there = shipped.stderr.split("==> Wait for the Space to build")
    assert "Done: 2 of 2 match" in here
    assert "ENABLE_WEB_INTERFACE=true" in there
    assert " MB." in there
    assert "<title>" in httpx.get(space.url + "/web").text

    # The stand-in has tagged its image as the Hub's registry would, so nothing is pulled.
    assert snippets(shipped).keys() == {"URL", "Hub id", "image"}
    for code in snippets(shipped).values():
        assert "'x':" in succeeded(run(sys.executable, "-c", code))
    image = succeeded(on_hub(hub, "space", "status", space.id)).split("image: ")[1]
    assert replies(on_hub(hub, "play", f"docker:{image}", input=""))[0]["observation"]["x"] == 0


@pytest.mark.full
def test_the_python_template_serves_its_web_page_as_a_space(hub, ship, python_image, unique, tmp_path):
    project = new_project(tmp_path, "python", "--no-lock")
    shipped = ship(project, "--base-image", python_image, "--tag", unique, "--public")
    succeeded(shipped)
    assert shipped.stderr.count("“a win” gave the same results") == 2
    assert httpx.get(
        hub.spaces["tester/my_game_env"].url + "/web", follow_redirects=True, timeout=60
    ).is_success


PLAIN_SERVER = """
import http.server, json, os

class App(http.server.BaseHTTPRequestHandler):
    def answer(self):
        said = [os.getuid(), os.environ.get("LEVEL"), len(os.environ.get("KEY", "")), open("/built").read()]
        print("said", said, os.environ.get("KEY"), flush=True)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response(200 if self.path in ("/health", "/reset") else 404)
        self.send_header("Allow", "POST")
        self.end_headers()
        self.wfile.write(json.dumps({"observation": {"said": said}}).encode())
    do_GET = do_POST = do_OPTIONS = answer

http.server.HTTPServer(("", int(os.environ.get("PORT", 7860))), App).serve_forever()
"""


def test_the_container_here_runs_as_the_space_will(hub, ship, python_image, unique, tmp_path):
    recipe = f"FROM {python_image}\nARG LEVEL\nRUN printf %s $LEVEL >/built\n"
    recipe += 'COPY . .\nEXPOSE 8000\nCMD ["python3", "app.py"]\n'
    # It runs only in its image.
    manifest = "name: game\nenvstudio: {checks: {skip: [runtime.startup]}}\n"
    project = small_project(
        tmp_path, {"app.py": PLAIN_SERVER, "Dockerfile": recipe, "openenv.yaml": manifest}
    )
    shipped = ship(
        project, "--tag", unique, "-e", "LEVEL=hard", "--secret", "KEY=hunter2-hunter2", "--private"
    )
    succeeded(shipped)
    assert "said [1000, 'hard', 15, 'hard'] <secret:KEY>" in shipped.stderr.split("==> Upload")[0]
    assert "hunter2" not in shipped.stderr
    assert "[1000, 'hard', 15, 'hard']" in succeeded(
        run(sys.executable, "-c", snippets(shipped)["URL"], env=hub.variables())
    )
    assert "docker run -p 127.0.0.1:8000:7860" in snippets(shipped)["image"]

    hub.requests.clear()
    write_files(project, {"app.py": plain_app("open('/owned-by-root', 'w')").replace("from fastapi", "#")})
    failed_with(ship(project, "--tag", unique), "PermissionError", "as user 1000")
    assert not changes(hub)


def test_the_container_of_a_build_gets_the_manifests_variables(hub, python_image, unique, tmp_path):
    recipe = f'FROM {python_image}\nRUN touch /built\nCOPY . .\nEXPOSE 7860\nCMD ["python3", "app.py"]\n'
    manifest = "name: game\nvariables: {LEVEL: hard}\nenvstudio: {checks: {skip: [runtime.startup]}}\n"
    project = small_project(
        tmp_path, {"app.py": PLAIN_SERVER, "Dockerfile": recipe, "openenv.yaml": manifest}
    )
    built = on_hub(hub, "build", project, "--tag", f"variables_{unique}", timeout=BUILD_PATIENCE)
    succeeded(built)
    assert "said [0, 'hard', 0, '']" in built.stderr


@pytest.mark.full
def test_a_registry_gets_the_web_page_only_when_asked(hub, ship, base_image, registry, unique, tmp_path):
    project = new_project(tmp_path, "grid", name=f"paged_{unique}")
    for flags, value in ([[], "false"], [["--interface"], "true"]):
        image = succeeded(
            ship(
                project,
                "--registry",
                registry,
                "--base-image",
                base_image,
                "--no-verify",
                "-t",
                value,
                *flags,
            )
        )
        assert f"ENABLE_WEB_INTERFACE={value}" in docker("inspect", "--format", "{{.Config.Env}}", image)
    assert not hub.requests


def test_the_context_is_what_docker_would_take_less_the_secrets(hub, base_image, unique, tmp_path):
    patterns = [
        "*.log",
        "/top",
        "./docs/",
        "!docs/keep.md",
        "**/*.tmp",
        "a/*/c",
        "  padded  ",
        "data",
        "!data/in/*.csv",
    ]
    names = [
        "x.log",
        "d/x.log",
        "top",
        "d/top",
        "docs/a.md",
        "docs/keep.md",
        "y.tmp",
        "d/e/y.tmp",
        "a/b/c/f",
        "a/c",
    ]
    names += ["padded", "data/in/t.csv", "data/t.txt", "prod.env"]
    recipe = f"FROM {base_image}\nARG NOTE\nCOPY . /context\nRUN echo '[/path]'\n"
    project = small_project(
        tmp_path, dict.fromkeys(names, "x") | {".dockerignore": "\n".join(patterns), "Dockerfile": recipe}
    )
    docker("build", "--tag", f"theirs_{unique}", project)
    built = on_hub(
        hub,
        "build",
        ".",
        "--tag",
        f"ours_{unique}",
        "--no-verify",
        "--build-arg",
        "NOTE=hunter2",
        cwd=project,
    )
    succeeded(built)
    assert "hunter2" not in built.stderr
    theirs, ours = (
        set(docker("run", "--rm", f"{who}_{unique}", "find", "/context", "-type", "f").split())
        for who in ("theirs", "ours")
    )
    assert (theirs - ours, ours - theirs) == ({"/context/prod.env"}, set())
    assert {"/context/docs/keep.md", "/context/data/in/t.csv"} < ours
