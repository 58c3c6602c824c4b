import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import httpx
import pytest
import yaml
from openenv.core.generic_client import GenericEnvClient

from support.engine import BUILD_PATIENCE, containers, docker
from support.evaluating import evaluate
from support.programs import (
    BIN,
    PATIENCE,
    envctl,
    free_port,
    replies,
    run,
    started,
    succeeded,
    wait_until,
    with_programs,
)
from support.shipping import failed_with

RIGHT = '{"action": "RIGHT"}'


@pytest.fixture
def maze(tmp_path, unique):
    return Path(
        succeeded(envctl("init", f"maze_{unique}", "--template", "grid", "-o", tmp_path / "mes projets é"))
    )


@pytest.fixture
def ship(base_image):
    return lambda *arguments, **options: envctl(
        *arguments, "--base-image", base_image, timeout=BUILD_PATIENCE, **options
    )


@pytest.fixture(scope="module")
def image(tmp_path_factory, base_image, unique):
    folder = succeeded(
        envctl("init", f"shared_{unique}", "--template", "grid", "-o", tmp_path_factory.mktemp("shared"))
    )
    return succeeded(envctl("build", folder, "--base-image", base_image, timeout=BUILD_PATIENCE))


def append(file, text):
    file.write_text(file.read_text() + text)


def test_openenvs_own_client_starts_and_plays_the_image(image):
    with GenericEnvClient.from_docker_image(image).sync() as env:
        env.reset(seed=1)
        assert env.step({"action": "DOWN"}).observation["x"] == 1
        assert len(env.state()["grid"]) == 6


def test_the_image_is_small_unprivileged_healthy_and_stops_cleanly(image, base_image):
    size, base_size = (int(docker("inspect", "--format", "{{.Size}}", name)) for name in (image, base_image))
    assert size - base_size < 70_000_000
    container = docker("run", "--detach", "--read-only", "--health-interval=200ms", image)
    try:
        wait_until(
            lambda: docker("inspect", "--format", "{{.State.Health.Status}}", container) == "healthy",
            "health",
        )
        assert docker("exec", container, "sh", "-c", "id -u; command -v g++ cmake; true") == "1000"
        docker("stop", container)
        # Docker kills a program that ignores SIGTERM, and the code is then 137.
        assert (
            docker("inspect", "--format", "{{.State.ExitCode}} {{.Config.ExposedPorts}}", container)
            == "0 map[8000/tcp:{}]"
        )
        said = run("docker", "logs", container).stderr.splitlines()
        assert [line.split()[0] for line in said] == ["Serving", "warning:"]
        assert "There is no token" in said[1]
    finally:
        docker("rm", "--force", container)


def test_a_changed_level_rebuilds_only_the_last_layer(image, maze, ship):
    (maze / "level.yaml").write_bytes(b"\xef\xbb\xbfmap: |\r\n  SG\r\n")
    failed_with(ship("build", maze), "1 check failed", "Test episode “a win”")
    allowed = ship("build", maze, "--allow-failures")
    failed_with(allowed, "Test episode “a win”", "envctl test --accept", "The image is kept as openenv-")
    shutil.rmtree(maze / "tests/episodes")
    rebuilt = succeeded(ship("build", maze))
    before, after = (
        json.loads(docker("inspect", "--format", "{{json .RootFS.Layers}}", name))
        for name in (image, rebuilt)
    )
    assert (before[:-1], before[-1] != after[-1]) == (after[:-1], True)
    assert replies(envctl("play", f"docker:{rebuilt}", "--action", RIGHT))[1]["done"]
    same = ("--policy", "random", "--episodes", 20)
    assert evaluate(f"docker:{rebuilt}", *same).scores == evaluate(maze, *same).scores


def test_the_staged_context_builds_with_docker_alone_and_no_network(maze, ship, tmp_path, unique):
    staged = succeeded(ship("build", maze, "--stage", tmp_path / "staged"))
    shutil.rmtree(maze)
    succeeded(
        run("docker", "build", "--network=none", "--tag", f"alone_{unique}", staged, timeout=BUILD_PATIENCE)
    )
    assert replies(envctl("play", f"docker:alone_{unique}", "--action", RIGHT))[1]["observation"]["y"] == 1


@pytest.mark.full
def test_envhost_is_compiled_for_an_architecture_that_has_no_portable_one(maze, ship, tmp_path, unique):
    staged = Path(succeeded(ship("build", maze, "--stage", tmp_path / "staged")))
    (portable,) = staged.rglob("envhost-*.tar.gz")
    portable.rename(portable.with_name("envhost-other.tar.gz"))
    succeeded(run("docker", "build", "--tag", f"compiled_{unique}", staged, timeout=BUILD_PATIENCE))
    assert replies(envctl("play", f"docker:compiled_{unique}", "--action", RIGHT))[1]["observation"]["y"] == 1


def test_push_reaches_the_registry(maze, ship, registry):
    pushed = succeeded(ship("push", "--registry", f"{registry}/team", "--tag", "v1", cwd=maze))
    assert pushed == f"{registry}/team/{maze.name}:v1"
    assert httpx.get(f"http://{registry}/v2/team/{maze.name}/tags/list").json()["tags"] == ["v1"]


def test_an_image_that_plays_differently_is_not_pushed(maze, ship, registry):
    append(maze / "Dockerfile", "RUN sed 's/: -0.1/: -0.2/' level.yaml > /tmp/other.yaml\n")
    append(maze / "Dockerfile", 'CMD ["envhost", "/tmp/other.yaml", "--host", "0.0.0.0"]\n')
    failed_with(ship("push", maze, "--registry", f"{registry}/bad"), "step 1: reward -0.1 → -0.2")
    assert not containers(f"ancestor=openenv-{maze.name}:latest-unverified")
    assert httpx.get(f"http://{registry}/v2/bad/{maze.name}/tags/list").status_code == 404


def test_an_image_that_fails_its_replay_leaves_the_name_to_the_last_good_one(maze, ship):
    def tags():
        listed = docker("images", "--format", "{{.Tag}} {{.ID}}", f"openenv-{maze.name}")
        return dict(line.split() for line in listed.splitlines())

    succeeded(ship("build", maze))
    good = tags()
    assert list(good) == ["latest"]
    append(maze / "Dockerfile", 'CMD ["envhost", "/nowhere"]\n')
    failed_with(ship("build", maze), f"The container of openenv-{maze.name}:latest-unverified stopped")
    assert tags().pop("latest-unverified") != tags()["latest"] == good["latest"]


def test_a_builder_that_can_load_is_told_to_and_a_registrys_image_is_amd64(maze, tmp_path):
    log = tmp_path / "log"
    cases = f'version) ;; *--help) echo "  --load  Shorthand" ;; *) echo "$@" > {log}; exit 1 ;;'
    script = f'case "$*" in {cases} esac'
    env = with_programs(tmp_path / "bin", docker=script)

    def flags(*arguments):
        failed_with(envctl(*arguments, maze, "--no-verify", env=env), "The build failed")
        return log.read_text()

    assert flags("build").startswith("build --load ")
    assert "--platform" not in flags("build")
    assert "--platform linux/amd64" in flags("push", "--registry", "127.0.0.1:9")
    assert "--platform linux/arm64" in flags("push", "--registry", "127.0.0.1:9", "--platform", "linux/arm64")


@pytest.mark.full
def test_a_new_image_under_one_tag_changes_the_pods_of_a_kubernetes_file(maze, ship, tmp_path):
    def written():
        image = succeeded(ship("build", maze, "--no-verify"))
        return yaml.safe_load(
            Path(succeeded(envctl("deploy", image, "--to", "kubernetes", "-o", tmp_path)))
            .read_text()
            .split("\n---")[0]
        )

    first, again = written(), written()
    append(maze / "Dockerfile", "ENV NEW=1\n")
    assert first["spec"]["template"] == again["spec"]["template"] != written()["spec"]["template"]
    assert first["spec"]["template"]["spec"]["containers"][0]["imagePullPolicy"] == "IfNotPresent"


@pytest.mark.full
def test_a_container_that_dies_gives_its_last_words(maze, ship):
    append(maze / "Dockerfile", 'CMD ["envhost", "/nowhere"]\n')
    failed_with(ship("build", maze), "stopped", '"/nowhere" is not')
    assert succeeded(ship("build", maze, "--no-verify"))
    append(maze / "Dockerfile", "CMD echo \"No module named 'dice.rolls'\" >&2\n")
    failed_with(ship("build", maze), "If dice is from a package, add that")


def test_a_failed_build_points_to_its_step_and_shows_no_secret(maze, ship):
    (maze / "Dockerfile").write_text("FROM base\nARG API_TOKEN\nRUN echo using $API_TOKEN && exit 3\n")
    process = ship("build", maze, "--build-arg", "API_TOKEN=hunter2")
    failed_with(process, "The build failed", "Fix it in the Dockerfile")
    assert "using <secret:API_TOKEN>" in process.stderr
    assert "hunter2" not in process.stderr


def test_a_missing_image_is_named(maze, registry):
    failed_with(envctl("build", maze, "--base-image", f"{registry}/absent"), "base image cannot be pulled")
    failed_with(envctl("play", f"docker:{registry}/absent"), "is not on this machine and cannot be pulled")


def test_a_refused_push_says_what_to_do(maze, ship, start_registry):
    locked = start_registry("auth: {{htpasswd: {{realm: tests, path: '{folder}/users'}}}}\n")
    failed_with(ship("push", maze, "--no-verify", "--registry", locked), f"docker login {locked}")
    failed_with(
        ship("push", maze, "--no-verify", "--registry", f"127.0.0.1:{free_port()}"),
        "Check the registry's address",
    )


def test_no_docker_and_a_stopped_one_say_what_to_do(maze, tmp_path):
    failed_with(envctl("build", maze, env={"PATH": str(tmp_path)}), "not installed", "apt install docker.io")
    failed_with(envctl("play", "docker:any", env={"PATH": str(tmp_path)}), "not installed")
    failed_with(
        envctl("build", maze, env={"DOCKER_HOST": f"unix://{tmp_path}/none"}),
        "not running",
        "systemctl start",
    )


def test_no_permission_says_what_to_do():
    # Root may open any socket, so it runs a copy of the program as nobody.
    as_nobody = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as engine:
        os.chmod(folder, 0o755)
        engine.bind(f"{folder}/engine")
        engine.listen()
        os.chmod(f"{folder}/engine", 0)
        program = shutil.copy(BIN / "envctl", folder)
        project = succeeded(envctl("init", "maze", "--template", "grid", "-o", folder))
        variables = {"DOCKER_HOST": f"unix://{folder}/engine", "HOME": folder}
        failed_with(
            run(program, "build", project, env=variables, cwd=folder, **as_nobody),
            "permission",
            "usermod -aG docker",
        )


def test_ctrl_c_stops_a_build(maze, base_image, tmp_path):
    (maze / "Dockerfile").write_text("FROM base\nRUN echo stuck | rev && sleep 600\n")
    (tmp_path / "tmp").mkdir()
    command = [BIN / "envctl", "build", maze, "--base-image", base_image]
    with started(*command, stderr=subprocess.PIPE, env={"TMPDIR": str(tmp_path / "tmp")}) as build:
        assert any("kcuts" in line for line in build.stderr)
        build.send_signal(signal.SIGINT)
        assert build.wait(PATIENCE) == 130
    assert not list((tmp_path / "tmp").iterdir())


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_container_goes_however_play_ends(image, stop):
    with started(
        BIN / "envctl", "play", f"docker:{image}", stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as play:
        assert "observation" in play.stdout.readline()
        (container,) = containers(f"ancestor={image}")
        assert docker("port", container, "8000").startswith("127.0.0.1:")
        play.send_signal(stop)
        play.wait(PATIENCE)
    if stop == signal.SIGINT:
        assert container not in containers()
    wait_until(lambda: container not in containers(), "the container to go")
