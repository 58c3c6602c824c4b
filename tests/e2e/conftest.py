import contextlib
import os
import ssl
import subprocess
import uuid
from pathlib import Path

import pytest

from support.engine import BUILD_PATIENCE, containers, docker
from support.programs import free_port, listening, run, succeeded, wait_until
from support.projects import write_files

BASE_IMAGE = "envstudio-test-base:bookworm"


@pytest.fixture(scope="session")
def base_image(tmp_path_factory):
    """Debian 12, made here so that no test pulls an image. It is kept, and Docker's cache with it."""
    engine = run("docker", "version")
    assert engine.returncode == 0, f"These tests need a Docker engine that you may use.\n{engine.stderr}"
    if run("docker", "image", "inspect", BASE_IMAGE).returncode != 0:
        archive = tmp_path_factory.mktemp("base") / "bookworm.tar"
        slim = ["--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*"]
        succeeded(run("mmdebstrap", "--variant=apt", *slim, "bookworm", archive, timeout=900))
        docker("import", archive, BASE_IMAGE)
        archive.unlink()
    return BASE_IMAGE


@pytest.fixture(scope="session")
def python_image(base_image, tmp_path_factory):
    """Stands in for the official Python image, and reaches packages as this machine does."""
    trusted = os.environ.get("SSL_CERT_FILE") or ssl.get_default_verify_paths().cafile
    recipe = f"""
        FROM {base_image}
        RUN apt-get -qq update && apt-get -qq install --no-install-recommends python3-venv >/dev/null
        COPY trusted.pem /etc/
        ENV SSL_CERT_FILE=/etc/trusted.pem PIP_CERT=/etc/trusted.pem
    """
    folder = write_files(
        tmp_path_factory.mktemp("python"), {"Dockerfile": recipe, "trusted.pem": Path(trusted).read_bytes()}
    )
    succeeded(
        run("docker", "build", "--tag", "envstudio-test-python:bookworm", folder, timeout=BUILD_PATIENCE)
    )
    return "envstudio-test-python:bookworm"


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


@pytest.fixture(autouse=True)
def no_container_is_left():
    before = containers()
    yield
    wait_until(lambda: containers() <= before, "the containers to go")
