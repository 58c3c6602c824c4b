"""One build of a Space, and the app that comes of it."""

import contextlib
import shutil
import threading
import traceback

from standins.hub.card import card_of
from standins.hub.messages import now


class BuildFailed(Exception):
    pass


class RuntimeFailed(Exception):
    pass


class Log:
    """What a runner reports to: log(line) for the build, log.run(line) for the app."""

    def __init__(self, space):
        self.space = space
        self.stopping = threading.Event()
        self.events = {"build": [], "run": []}

    def __call__(self, line, kind="build"):
        self.events[kind].append({"data": line.rstrip("\n") + "\n", "timestamp": now()})

    def run(self, line):
        self(line, "run")


class Job:
    def __init__(self, space, checked=True):
        self.space, self.commit, self._checked = space, space.commits[-1], checked
        self.log = Log(space)
        self.finished = threading.Event()
        self.port = self.failure = self.thread = None
        self._started = False

    def start(self):
        if self._started or self.log.stopping.is_set():
            return
        self._started = True
        hub = self.space.hub
        self.log(f"===== Build Queued at {now()} / Commit SHA: {self.commit.oid[:7]} =====")
        self.failure = self._misconfiguration() if self._checked else None
        if self.failure:
            self.finished.set()
        elif hub.runner is None:
            self.log("--> Building the image")
            self.log("DONE 0.0s")
            self.log.run(f"===== Application Startup at {now()} =====")
            self.finished.set()
        else:
            arguments = (hub.runner, hub.new_path(), dict(self.space.variables), dict(self.space.secrets))
            self.thread = threading.Thread(target=self._run, args=arguments, daemon=True)
            hub.jobs.append(self)
            self.thread.start()

    def stop(self):
        self.log.stopping.set()
        if not self._started:
            self.finished.set()

    def _misconfiguration(self):
        files = self.commit.files
        if card_of(files.get("README.md", b"")).get("sdk") != "docker":
            return "CONFIG_ERROR", "Missing configuration in README"
        if self.space.variables.keys() & self.space.secrets.keys():
            return "CONFIG_ERROR", "Collision on variables and secrets names"
        if "Dockerfile" not in files:
            return "NO_APP_FILE", None
        return None

    def _run(self, runner, folder, variables, secrets):
        try:
            self.commit.files.write_to(folder)
            with runner(folder, variables, secrets, self.log) as self.port:
                self.finished.set()
                self.log.stopping.wait()
        except BuildFailed as error:
            self.failure = "BUILD_ERROR", str(error)
        except RuntimeFailed as error:
            self.failure = "RUNTIME_ERROR", str(error)
        except Exception as error:
            self.space.hub.violations.append("the runner failed:\n" + traceback.format_exc())
            self.failure = "BUILD_ERROR", repr(error)
        finally:
            self.finished.set()
            with contextlib.suppress(OSError):
                shutil.rmtree(folder)
