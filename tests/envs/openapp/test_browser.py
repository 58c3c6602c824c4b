"""The browser's processes: finding, sharing, sandboxing, losing and ending them."""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.evaluating import evaluate, program
from support.openapp import APPS, session
from support.programs import BIN, answers, envctl, free_port, replies, started, wait_until

NOBODY = 65534


class Host:
    """An envhost whose browsers can be told from all others by the folder of their profiles."""

    def __init__(self, process, url, folder):
        self.process, self.url, self.folder = process, url, folder
        self.groups = set()

    def processes(self):
        running = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                line = (entry / "cmdline").read_text().replace("\0", " ")
                running.append((int(entry.name), os.getpgid(int(entry.name)), line))
        # The shell's own processes do not name the profile, but stay in its group.
        marker = f"{self.folder}/envstudio-browser-"
        self.groups |= {group for pid, group, line in running if marker in line and pid == group}
        return {
            pid: line for pid, group, line in running if line and (group in self.groups or marker in line)
        }

    def browsers(self):
        lines = self.processes().items()
        return {
            pid: line
            for pid, line in lines
            if "--remote-debugging-pipe" in line and "--type=" not in line and not line.startswith("/bin/sh")
        }

    def signal(self, number, pids):
        assert pids
        for pid in pids:
            os.kill(pid, number)


@contextlib.contextmanager
def hosting(program=BIN / "envhost", env=None, **options):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        variables = {"TMPDIR": folder, "HOME": folder, **(env or {})}
        with started(program, "openapp", "--port", port, env=variables, **options) as process:
            wait_until(lambda: answers(url + "/health"), url)
            host = Host(process, url, folder)
            yield host
            host.processes()
        wait_until(lambda: not host.processes(), "the browser's end")


def test_eight_sessions_share_one_browser_and_nothing_else():
    def add(number):
        with session(host.url) as env:
            before = env.reset(seed=1).observation["app_state"]["todo"]
            env.do("goto", url="/todo")
            env.do("fill", bid=env.bid("textbox", "New to-do"), text=f"Session {number}")
            env.do("send_keys", text="\n")
            return [item["title"] for item in env.app_state["todo"] if item not in before], host.browsers()

    with hosting() as host, ThreadPoolExecutor(8) as pool:
        assert not host.processes()
        added, browsers = zip(*pool.map(add, range(8)), strict=True)
        assert list(added) == [[f"Session {number}"] for number in range(8)]
        (line,) = {line for seen in browsers for line in seen.values()}
        assert "--disable-background-networking" in line
        assert ("--no-sandbox" in line) == (os.geteuid() == 0)
        wait_until(lambda: "--type=renderer" not in str(host.processes()), "the sessions' pages to close")


@pytest.mark.parametrize("part", ["browser", "renderer"])
def test_a_crash_ends_the_episode_and_a_reset_recovers(part):
    with hosting() as host, session(host.url) as env, session(host.url) as other:
        first = env.reset(seed=1).observation
        other.reset()
        renderers = [pid for pid, line in host.processes().items() if "--type=renderer" in line]
        host.signal(signal.SIGKILL, host.browsers() if part == "browser" else renderers)
        result = env.step("noop")
        assert (result.done, result.reward) == (True, 0)
        assert "has crashed. The episode is over" in env.last_action_error
        assert env.reset(seed=1).observation == first
        other.reset()
        other.do("goto", url="/todo")
        assert len(host.browsers()) == 1


def test_a_stall_of_the_browser_does_not_end_a_step_early(site):
    with (
        hosting(env={"OPENAPPS_URL": site.url}) as host,
        session(host.url) as env,
        ThreadPoolExecutor() as pool,
    ):
        env.reset()
        env.do("goto", url="/slow")
        processes = host.processes()
        site.asked.clear()
        site.release.clear()
        step = pool.submit(env.do, "click", bid=env.bid("button", "Fetch"))
        wait_until(lambda: "/held" in site.asked, "the page's request")
        host.signal(signal.SIGSTOP, processes)
        # Longer than a page has to come to rest.
        time.sleep(4)
        host.signal(signal.SIGCONT, processes)
        time.sleep(0.3)
        site.release.set()
        step.result()
        assert "Released" in env.axtree_txt


def test_an_evaluation_counts_a_crash_as_an_error_and_goes_on():
    with tempfile.TemporaryDirectory() as folder:
        kills_the_first_page = f"""
            import contextlib, os, pathlib
            for entry in pathlib.Path("/proc").glob("[0-9]*" if turn["seed"] == 0 else "none"):
                with contextlib.suppress(OSError):
                    line = (entry / "cmdline").read_text()
                    if "{folder}/envstudio-browser-" in line and "--remote-debugging-pipe" in line:
                        os.kill(int(entry.name), 9)
            answer({{"action_type": "noop"}})
        """
        policy = program(Path(folder), kills_the_first_page)
        limits = ("--episodes", 2, "--seed", 0, "--max-steps", 1, "--parallel", 1)
        run = evaluate("openapp", "--policy", policy, *limits, env={"TMPDIR": folder})
    assert run.column("end") == ["error", "cut_off"]
    assert "The browser has crashed" in run.column("error")[0]


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("browser", ["chromium-headless-shell", "chromium"])
def test_nothing_is_left_behind_even_by_a_browser_that_hangs(browser, ending):
    with (
        hosting(env={"ENVSTUDIO_CHROMIUM": browser, "ENVSTUDIO_DRAIN_TIMEOUT": "0.2"}) as host,
        session(host.url) as env,
    ):
        env.reset()
        host.signal(signal.SIGSTOP, host.browsers())
        host.process.send_signal(ending)
        wait_until(lambda: not host.processes(), "the browser's end")
        assert [each.name for each in Path(host.folder).iterdir() if each.name != ".cache"] == []


def test_an_ordinary_user_gets_the_sandbox_where_there_is_one():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        user = {"user": NOBODY, "group": NOBODY} if os.geteuid() == 0 else {}
        has_namespaces = (
            subprocess.run(["unshare", "--user", "--pid", "--fork", "true"], **user).returncode == 0
        )
        with hosting(shutil.copy(BIN / "envhost", folder), **user) as host, session(host.url) as env:
            assert env.reset().observation["url"] == APPS + "/"
            (line,) = host.browsers().values()
            assert ("--no-sandbox" not in line) == has_namespaces


def test_a_missing_browser_says_how_to_install_it(tmp_path):
    for variables in [{"PATH": str(tmp_path)}, {"ENVSTUDIO_CHROMIUM": str(tmp_path / "absent")}]:
        played = envctl("play", "openapp", input="", env=variables)
        assert played.returncode == 1
        assert "Chromium was not found" in played.stderr
        assert "sudo apt install chromium" in played.stderr


def test_a_program_that_is_no_browser_is_named_with_its_last_words(tmp_path):
    program = tmp_path / "not a browser"
    program.write_text("#!/bin/sh\necho 'libnss3.so is missing' >&2\nexit 127\n")
    program.chmod(0o755)
    played = envctl("play", "openapp", input="", env={"ENVSTUDIO_CHROMIUM": str(program)})
    assert played.returncode == 1
    assert f"{program} ended with code 127" in played.stderr
    assert "libnss3.so is missing" in played.stderr


def test_a_window_needs_a_display_and_then_plays_the_same():
    action = ["--seed", 1, "--action", '{"action_type": "goto", "url": "/todo"}']
    windowed = {"OPENAPP_HEADLESS": "false"}
    assert replies(envctl("play", "openapp", *action, env=windowed)) == replies(
        envctl("play", "openapp", *action)
    )
    blind = envctl("play", "openapp", *action, env={**windowed, "DISPLAY": "", "WAYLAND_DISPLAY": ""})
    assert "there is no display" in blind.stderr
