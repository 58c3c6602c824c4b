"""What a stranger's machine does with the package or a clone. Windows open on the tests' own display."""

import contextlib
import json
import shutil

import pytest

from support.engine import APT, build_image, container_of, debian_image
from support.programs import ROOT, run, succeeded

pytestmark = pytest.mark.full


def assert_opens_grid_world(shell, command, envctl):
    """It must serve the game too."""
    script = f"""
        {command} grid_world --port 8000 >/tmp/log 2>&1 &
        until {envctl} serve --health-check 2>/dev/null; do
            kill -0 $! || {{ cat /tmp/log; exit 1; }}
            sleep 1
        done
        {envctl} play http://127.0.0.1:8000 --action '{{"action": "DOWN"}}'
    """
    assert json.loads(succeeded(shell(script)).splitlines()[1])["reward"] == -0.1
    succeeded(run("xdotool", "search", "--sync", "--onlyvisible", "--name", "grid_world.*EnvStudio"))


def image_with_package(folder, tag, flags):
    (package,) = (ROOT / "build/package").glob("*.deb")
    shutil.copy(package, folder / "envstudio.deb")
    steps = f"""
        COPY envstudio.deb /tmp/
        RUN {APT} {flags} /tmp/envstudio.deb >/dev/null && useradd --create-home stranger
        USER stranger
        WORKDIR /home/stranger
    """
    return build_image(f"envstudio-test-package:{tag}", debian_image("bookworm"), steps, folder)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    with container_of(image_with_package(tmp_path_factory.mktemp("deb"), "usual", "")) as shell:
        yield shell


def test_the_window_needs_only_what_the_package_depends_on(tmp_path):
    with container_of(image_with_package(tmp_path, "least", "--no-install-recommends")) as shell:
        assert_opens_grid_world(shell, "envstudio", "envctl")
        assert "apt install g++" in shell("envctl doctor compiler").stdout


@pytest.mark.parametrize("template", ["python", "mcp", "cpp", "grid", "openapp"])
def test_the_package_scaffolds_plays_and_stages(installed, template):
    name = f"my_{template}"
    succeeded(installed(f"envctl init {name} --template {template} && envctl test {name}"))
    assert "observation" in json.loads(succeeded(installed(f"envctl play {name} </dev/null")))
    succeeded(installed(f"envctl build {name} --stage staged_{name} && test -s staged_{name}/Dockerfile"))


@contextlib.contextmanager
def fresh_clone(release, folder, **options):
    """Of the last commit, as a user who has git and sudo and nothing else."""
    succeeded(run("git", "clone", "--quiet", "--bare", "--no-local", ROOT, folder / "envstudio.git"))
    steps = f"""
        RUN {APT} --no-install-recommends git passwd sudo >/dev/null && rm -r /var/lib/apt/lists/*
        RUN useradd --create-home stranger && echo 'stranger ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/stranger
        COPY --chown=stranger envstudio.git /srv/envstudio.git
        USER stranger
        WORKDIR /home/stranger
    """
    with container_of(
        build_image(f"envstudio-test-clone:{release}", debian_image(release), steps, folder), **options
    ) as shell:
        succeeded(shell("git clone --quiet file:///srv/envstudio.git"))
        yield lambda script: shell(f"cd envstudio\n{script}")


def test_the_readmes_first_command_does_everything(tmp_path):
    first = (ROOT / "README.md").read_text().split("```sh\n")[1].split("#")[0].strip()
    with fresh_clone("bookworm", tmp_path) as shell:
        assert_opens_grid_world(shell, first, "build/bin/envctl")
        succeeded(shell("build/bin/envctl init game -o /tmp && build/bin/envctl test /tmp/game"))


def test_the_cpp_tests_pass_on_debian_13(tmp_path):
    # Each class starts a display of its own, which a read-only folder of sockets would prevent.
    with fresh_clone("trixie", tmp_path, shares_display=False) as shell:
        succeeded(shell("CI=true ./dev test --cpp"))
        assert succeeded(shell("qmake6 -query QT_VERSION")).startswith("6.8.")
