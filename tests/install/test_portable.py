"""The wheel and the archive, for an ordinary user on systems that have no Qt and no fonts."""

import contextlib
import json
import re
import shlex
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pytest
from PIL import ImageGrab, ImageOps

from standins.hub import Hub
from support.engine import APT, build_image, container_of, debian_image
from support.hub import self_signed
from support.programs import ROOT, free_port, run, started, succeeded, wait_until

pytestmark = pytest.mark.full

PACKAGE = ROOT / "build/package"
# For each release, the packages that it gets, and how the wheel is installed.
SYSTEMS = {
    "bullseye": ("", "uv tool install --python /opt/python/bin/python3"),
    "bookworm": ("pipx", "pipx install"),
    "trixie": ("python3", "uv tool install"),
}


def image_with_wheel(release, folder):
    packages, install = SYSTEMS[release]
    shutil.copy(*PACKAGE.glob("*.whl"), folder)
    tools = "" if "pipx" in install else "COPY uv /usr/local/bin/"
    shutil.copy(Path(sys.prefix, "bin/uv"), folder)
    if "/opt/python" in install:
        conda = ["create", "--quiet", "--yes", "--channel", "conda-forge", "--relocate-prefix", "/opt/python"]
        succeeded(run("micromamba", *conda, "--prefix", folder / "python", "python=3.12", timeout=900))
        tools += "\nCOPY python /opt/python\nENV PATH=/opt/python/bin:$PATH"
    steps = f"""
        RUN {APT} --no-install-recommends passwd g++ cmake make {packages} >/dev/null
        {tools}
        RUN useradd --create-home --home-dir "/home/a stranger" stranger
        USER stranger
        WORKDIR "/home/a stranger"
        ENV PATH="/home/a stranger/.local/bin:$PATH"
        COPY *.whl /tmp/
        RUN {install} /tmp/*.whl
    """
    return build_image(f"envstudio-test-wheel:{release}", debian_image(release), steps, folder)


@pytest.fixture(scope="module", params=SYSTEMS)
def image(request, tmp_path_factory):
    return image_with_wheel(request.param, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def shell(image):
    # The stand-in Hub is on this machine's loopback.
    with container_of(image, "--network=host") as shell:
        assert succeeded(shell("find /usr -iname '*qt[56]*.so*' -o -path '/usr/share/fonts/*'")) == ""
        yield shell


def text_on_screen(folder):
    screen = ImageGrab.grab().convert("L")
    ImageOps.autocontrast(screen.resize((screen.width * 2, screen.height * 2))).save(folder / "screen.png")
    return succeeded(run("tesseract", folder / "screen.png", "-", "--psm", 11, env={"OMP_THREAD_LIMIT": "1"}))


@contextlib.contextmanager
def window_of(shell, target):
    """Gives a function that reads all that the program has printed."""
    process = succeeded(shell(f"envstudio {target} --port {free_port()} >/tmp/log 2>&1 & echo $!"))
    try:
        found = ["search", "--sync", "--onlyvisible", "--name", f"{target}.*EnvStudio"]
        succeeded(run("xdotool", *found, "windowfocus", "--sync"))
        yield lambda: succeeded(shell("cat /tmp/log"))
    finally:
        shell(f"kill {process}; while kill -0 {process}; do sleep 0.1; done")


def test_the_wheel_is_small_and_carries_its_licences():
    (wheel,) = PACKAGE.glob("*.whl")
    assert wheel.stat().st_size < 100e6
    names = {name.partition("lib/envstudio/")[2] for name in zipfile.ZipFile(wheel).namelist()}
    assert {
        "licenses/SOURCE.txt",
        "licenses/common-licenses/LGPL-3",
        "share/envstudio/source.tar.gz",
    } <= names
    tree = PACKAGE / "envstudio"
    taken = [path for kind in ("*.so*", "*.[ot]tf") for path in tree.rglob(kind) if path.name != "ld.so"]
    owners = succeeded(run("dpkg-query", "--search", *(f"*/{path.name}" for path in taken)))
    for path in taken:
        packages = re.findall(rf"^([^:\s]+).*/{re.escape(path.name)}$", owners, re.MULTILINE)
        assert any(f"licenses/{package}" in names for package in packages), path


def test_the_window_has_its_text(shell, tmp_path):
    with window_of(shell, "grid_world") as printed:
        wait_until(lambda: {"Evaluate", "OBSERVATION"} <= set(text_on_screen(tmp_path).split()), "the labels")
        assert re.sub("QStandardPaths: XDG_RUNTIME_DIR not set.*", "", printed()).strip() == ""


@pytest.mark.parametrize("template", ["tasks", "python", "mcp", "gymnasium", "cpp", "grid"])
def test_each_template_plays(shell, template):
    name = f"my_{template}"
    succeeded(shell(f"envctl init {name} --template {template} --no-lock"))
    assert "observation" in json.loads(succeeded(shell(f"envctl play {name} </dev/null")))
    if template != "gymnasium":
        assert succeeded(shell(f"envctl test {name}")).startswith("passed")


def test_a_step_is_debugged_in_the_window(shell, tmp_path):
    succeeded(shell("envctl init debugged --no-lock && envctl test debugged"))
    with window_of(shell, "debugged"):

        def is_paused():
            if "Paused in" in (text := text_on_screen(tmp_path)):
                return True
            if "Restart" not in text:
                succeeded(run("xdotool", "key", "ctrl+shift+d"))
            time.sleep(1)

        wait_until(is_paused, "the debugger")


def test_an_audit_finds_a_hole(shell):
    hole = "s/_matches(action.answer, reference)/reference in action.answer/"
    succeeded(shell(f"envctl init quiz --template tasks --no-lock && sed -i '{hole}' quiz/server/rubrics.py"))
    audit = shell("envctl audit quiz --tasks 4")
    assert (audit.returncode, "rubrics.py" in audit.stdout) == (1, True), audit.stdout + audit.stderr


def test_our_libraries_and_fonts_reach_no_other_program(shell):
    policy = "program:env >/tmp/variables; cat /proc/self/maps >/tmp/maps; while read x; do echo null; done"
    shell(f"env >/tmp/ours; envctl eval grid_world --episodes 1 --policy '{policy}'")
    assert "envstudio" not in succeeded(shell("cat /tmp/maps"))
    ours, theirs = (set(succeeded(shell(f"cat /tmp/{name}")).splitlines()) for name in ("ours", "variables"))
    assert [line for line in theirs - ours if re.match("LD_|QT_|FONTCONFIG|envstudio_", line)] == []


def test_a_push_over_tls(shell, tmp_path):
    with Hub(tmp_path / "hub", self_signed(tmp_path)) as hub:
        variables = " ".join(f"{name}={hub.variables()[name]}" for name in ("HF_ENDPOINT", "HF_TOKEN"))
        push = "envctl push maze --no-verify --no-wait"
        certificate = shlex.quote((tmp_path / "certificate.pem").read_text())
        succeeded(shell(f"envctl init maze --template grid && echo {certificate} >hub.pem"))
        refused = shell(f"{variables} {push}")
        assert (refused.returncode, "certificate" in refused.stderr, hub.requests) == (1, True, [])
        assert succeeded(shell(f"SSL_CERT_FILE=hub.pem {variables} {push}")).startswith("https://127.0.0.1")
        assert any(name.endswith(".tar.gz") for name in hub.spaces["tester/maze"].files)
    assert hub.violations == []


def test_the_window_opens_under_wayland(image, tmp_path):
    tmp_path.chmod(0o755)
    compositor = ["weston", "--backend=headless-backend.so", "--use-pixman", "--socket=wayland"]
    with started(*compositor, env={"XDG_RUNTIME_DIR": str(tmp_path)}):
        wait_until((tmp_path / "wayland").exists, "the compositor")
        (tmp_path / "wayland").chmod(0o777)
        # Any system with a compositor has the keyboard layouts.
        options = [
            f"--volume={tmp_path}/wayland:/run/wayland",
            "--volume=/usr/share/X11/xkb:/usr/share/X11/xkb:ro",
        ]
        with container_of(image, *options, "--env=DISPLAY=") as shell:
            script = """
                WAYLAND_DISPLAY=/run/wayland WAYLAND_DEBUG=1 envstudio grid_world >/tmp/log 2>&1 &
                until grep -q 'wl_surface.*attach(wl_buffer' /tmp/log; do
                    kill -0 $! || { cat /tmp/log; exit 1; }
                    sleep 0.1
                done
                cat /tmp/log
            """
            assert 'set_app_id("org.envstudio.EnvStudio")' in succeeded(shell(script))


def test_the_browser_template_plays_with_the_systems_chromium(tmp_path):
    envctl = PACKAGE / "envstudio/bin/envctl"
    project = succeeded(run(envctl, "init", "errands", "--template", "openapp", "-o", tmp_path))
    assert succeeded(run(envctl, "test", project)).startswith("passed")


@pytest.mark.parametrize("release", SYSTEMS)
def test_the_cluster_page_needs_no_package_and_no_root(release, tmp_path):
    (archive,) = PACKAGE.glob("*.tar.gz")
    shutil.copy(archive, tmp_path)
    steps = f"""
        COPY {archive.name} /tmp/
        USER 1000
        ENV HOME=/tmp
        WORKDIR /tmp
    """
    commands = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/installing.md").read_text(), re.DOTALL)
    with container_of(build_image("envstudio-test-cluster", debian_image(release), steps, tmp_path)) as shell:
        assert succeeded(shell("".join(commands))).lower().count("mean return") == 2
