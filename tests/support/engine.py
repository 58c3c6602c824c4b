"""The container engine, as the tests see it."""

import contextlib
import os
import ssl
import tempfile
from pathlib import Path

from support.programs import run, succeeded
from support.projects import write_files

# A build may install a compiler and compile envhost.
BUILD_PATIENCE = 40 * 60
APT = "apt-get -qq update && DEBIAN_FRONTEND=noninteractive apt-get -qq install"


def docker(*arguments):
    return succeeded(run("docker", *arguments))


def containers(*filters):
    return set(docker("ps", "--all", "--quiet", *(f"--filter={item}" for item in filters)).split())


def debian_image(release):
    """Made here, so that no test pulls an image. It is kept, and Docker's cache with it."""
    image = f"envstudio-test-base:{release}"
    engine = run("docker", "version")
    assert engine.returncode == 0, f"These tests need a Docker engine that you may use.\n{engine.stderr}"
    if run("docker", "image", "inspect", image).returncode != 0:
        with tempfile.TemporaryDirectory() as folder:
            archive = Path(folder) / "base.tar"
            slim = ["--dpkgopt=path-exclude=/usr/share/man/*", "--dpkgopt=path-exclude=/usr/share/locale/*"]
            succeeded(run("mmdebstrap", "--variant=apt", *slim, release, archive, timeout=900))
            # Without optimisation envhost compiles in half the time. Every other test runs it optimised.
            docker("import", "--change", "ENV CMAKE_BUILD_TYPE=None", archive, image)
    return image


def build_image(image, base, steps, folder):
    """With `folder` as the context. The image reaches packages as this machine does."""
    trusted = os.environ.get("SSL_CERT_FILE") or ssl.get_default_verify_paths().cafile
    recipe = f"""
        FROM {base}
        COPY trusted.pem /etc/
        ENV SSL_CERT_FILE=/etc/trusted.pem PIP_CERT=/etc/trusted.pem
        {steps}
    """
    write_files(folder, {"Dockerfile": recipe, "trusted.pem": Path(trusted).read_bytes()})
    succeeded(run("docker", "build", "--tag", image, folder, timeout=BUILD_PATIENCE))
    return image


@contextlib.contextmanager
def container_of(image, *options, shares_display=True):
    """Gives a function that runs a script there. Windows open on the tests' own display."""
    display = [f"--env=DISPLAY={os.environ['DISPLAY']}", "--volume=/tmp/.X11-unix:/tmp/.X11-unix:ro"]
    container = docker("run", "-di", "--init", *(display if shares_display else ()), *options, image, "cat")
    try:
        yield lambda script: run("docker", "exec", container, "sh", "-ec", script, timeout=3600)
    finally:
        docker("rm", "--force", container)
