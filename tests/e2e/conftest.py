import contextlib
import subprocess
import uuid

import pytest

from support.engine import BUILD_PATIENCE, build_image, containers, debian_image, docker
from support.programs import envctl, free_port, listening, succeeded, wait_until
from support.projects import new_project, replace_in


@pytest.fixture(scope="session")
def base_image():
    return debian_image("bookworm")


@pytest.fixture(scope="session")
def python_image(base_image, tmp_path_factory):
    """Stands in for the official Python image."""
    recipe = "RUN apt-get -qq update && apt-get -qq install --no-install-recommends python3-venv >/dev/null"
    return build_image(
        "envstudio-test-python:bookworm", base_image, recipe, tmp_path_factory.mktemp("python")
    )


@pytest.fixture(scope="session")
def start_registry(tmp_path_factory):
    with contextlib.ExitStack() as running:

        def start(extra_settings=""):
            folder, port = tmp_path_factory.mktemp("registry"), free_port()
            settings = f"version: 0.1\nhttp: {{addr: '127.0.0.1:{port}'}}\n"
            settings += f"storage: {{filesystem: {{rootdirectory: '{folder}'}}}}\n"
            (folder / "config.yml").write_text(settings + extra_settings.format(folder=folder))
            command = ["docker-registry", "serve", folder / "config.yml"]
            running.enter_context(
                listening(port, *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            )
            return f"127.0.0.1:{port}"

        yield start


@pytest.fixture(scope="session")
def registry(start_registry):
    return start_registry()


@pytest.fixture(scope="session")
def unique():
    """Goes into the name of every image of this run, so that only those are removed."""
    mark = "t" + uuid.uuid4().hex[:10]
    yield mark
    for image in docker("images", "--format", "{{.Repository}}:{{.Tag}}").split():
        if mark in image:
            # The layers below stay, as the next run's cache.
            docker("rmi", "--no-prune", image)


@pytest.fixture(scope="session")
def endless_image(base_image, unique, tmp_path_factory):
    project = new_project(tmp_path_factory.mktemp("endless"), "grid", name=f"endless_{unique}")
    replace_in(project / "level.yaml", "max_steps: 200", "max_steps: 0")
    return succeeded(
        envctl("build", project, "--base-image", base_image, "--no-verify", timeout=BUILD_PATIENCE)
    )


@pytest.fixture(autouse=True)
def no_container_is_left():
    before = containers()
    yield
    wait_until(lambda: containers() <= before, "the containers to go")
