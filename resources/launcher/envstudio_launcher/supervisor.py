"""The process that the studio talks to. It runs none of the project's code, so it always answers."""

from __future__ import annotations

import contextlib
import itertools
import json
import os
import select
import signal
import socket
import sys
import time
from typing import Any

from . import problems, processes
from .channel import Channel, Message
from .launch import Launch
from .serving import Listeners
from .warm import WarmProcess

GRACE_SECONDS = 2.0
BACKLOG = 4096


class Studio:
    """Takes standard input and output for itself, and leaves the project nothing and standard error."""

    def __init__(self) -> None:
        self.input, self._output = os.dup(0), os.dup(1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        self._unread = b""

    def read(self) -> list[Message]:
        chunk = os.read(self.input, 1 << 16)
        if not chunk:
            sys.exit()
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [json.loads(line) for line in lines]

    def tell(self, event: str, **fields: Any) -> None:
        with open(self._output, "wb", closefd=False) as output:
            output.write(json.dumps({"event": event, **fields}).encode() + b"\n")

    def close(self) -> None:
        os.close(self.input)
        os.close(self._output)


class Supervisor:
    def __init__(self, studio: Studio, settings: Message, listeners: Listeners) -> None:
        self._studio = studio
        self._settings = settings
        self._listeners = listeners
        self._events = Channel()
        self._crash_log = processes.file_in_memory()
        self._attempts = itertools.count(1)
        self._launches: list[Launch] = []
        self._proven: Message | None = None
        self._warm: WarmProcess | None = None
        self._warm_pid = 0

    def run(self, orders: list[Message]) -> None:
        woken, waking = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(waking)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        try:
            self._renew_warm()
            while True:
                for order in orders:
                    self._obey(order)
                readable, _, _ = select.select([self._studio.input, self._events.fileno(), woken], [], [])
                if woken in readable:
                    os.read(woken, 4096)
                self._catch_up()
                orders = self._studio.read() if self._studio.input in readable else []
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            self._warm_pid = 0
            self._stop_all()

    def _obey(self, order: Message) -> None:
        named = self._launches_of(order)
        if order["do"] == "stop":
            return self._stop(named)
        if order["do"] == "locate":
            return self._locate(order["id"], {each.pid for each in named if each.pid})
        if not order.get("spare"):
            self._stop_all()
        is_single = order.get("spare") or "reason" in order
        for number in range(1 if is_single else self._settings["workers"]):
            self._launch({**order, "worker": number})

    def _launch(self, order: Message) -> None:
        self._launches.append(Launch(order, self._proven))
        self._try(self._launches[-1])

    def _launches_of(self, order: Message) -> list[Launch]:
        return [each for each in self._launches if each.order["id"] == order["id"]]

    def _locate(self, launch_id: int, workers: set[int]) -> None:
        processes.send_signal(workers, processes.LOCATE_SIGNAL)
        deadline, written = time.monotonic() + GRACE_SECONDS, 0
        while workers and time.monotonic() < deadline:
            time.sleep(0.05)
            before, written = written, os.fstat(self._crash_log).st_size
            if before == written > 0:
                break
        stuck = problems.describe_stacks("It does not answer.", self._take_crash_log())
        self._studio.tell("problem", id=launch_id, problem=stuck)

    def _try(self, launch: Launch) -> None:
        assert self._warm
        launch.attempt, launch.pid = next(self._attempts), None
        self._warm.orders.send({**launch.order, **launch.choice, "attempt": launch.attempt})

    def _catch_up(self) -> None:
        # Endings are collected first and looked at last, so that a worker's last words are always heard.
        endings = _reap()
        while event := self._events.receive():
            self._hear(event)
        for launch in list(self._launches):
            if launch.pid in endings and not launch.is_over and launch in self._launches:
                self._fail(launch, problems.describe_ending(endings[launch.pid], self._take_crash_log()))
        if self._warm_pid in endings:
            self._give_up_warming()

    def _hear(self, event: Message) -> None:
        kind = event["event"]
        launch = next((each for each in self._launches if each.attempt == event.get("attempt")), None)
        if kind == "file":
            self._studio.tell("file", path=event["path"], written=event["written"])
        elif kind == "born" and launch:
            launch.pid = event["pid"]
        elif kind == "born":
            processes.send_signal({event["pid"]}, signal.SIGKILL)
        elif launch is None or launch.is_over:
            return
        elif kind == "stale":
            launch.pid = None
            self._renew_warm()
        elif kind == "problem":
            self._studio.tell("problem", id=launch.order["id"], problem=event["problem"])
        elif kind == "breakpoint":
            self._studio.tell("breakpoint", id=launch.order["id"])
        elif kind == "failed":
            self._fail(launch, event["problem"])
        elif kind == "ready":
            launch.is_ready, launch.readiness, self._proven = True, event, launch.choice
            self._announce(launch.order)
        elif kind == "unneeded":
            self._launches.remove(launch)
            self._announce(launch.order)

    def _announce(self, order: Message) -> None:
        launches = self._launches_of(order)
        if order.get("is_revived") or not all(each.is_ready for each in launches):
            return
        first = launches[0]
        fields = {name: first.readiness[name] for name in ("port", "app")}
        self._studio.tell("ready", id=order["id"], target=first.choice["target"], **fields)
        for problem in first.real_problems():
            self._studio.tell("problem", id=order["id"], problem=problem)

    def _fail(self, launch: Launch, problem: Message) -> None:
        if not launch.is_ready:
            if launch.advance(problem):
                return self._try(launch)
            problem = launch.verdict()
        elif self._settings["revives"] and "obstacle" not in launch.readiness["app"]:
            return self._revive(launch, problem)
        self._stop([each for each in self._launches_of(launch.order) if each is not launch])
        launch.is_over = True
        if not launch.order.get("spare") and problem.get("missing") != "uvicorn":
            launch.choice = {"reason": problem["message"]}
            self._try(launch)
        self._studio.tell("failed", id=launch.order["id"], problem=problem)

    def _revive(self, launch: Launch, problem: Message) -> None:
        self._launches.remove(launch)
        lines = [problem["traceback"].rstrip(), f"{problem['message']} Another worker takes its place."]
        print("\n".join(filter(None, lines)), file=sys.stderr, flush=True)
        self._launch({**launch.order, "is_revived": True})

    def _renew_warm(self) -> None:
        if self._warm:
            processes.send_signal({self._warm_pid} - {0}, signal.SIGKILL)
            self._warm.orders.close()
        self._warm = warm = WarmProcess(self._listeners, self._events, self._crash_log, self._settings)

        def work() -> None:
            self._studio.close()
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            warm.run()

        self._warm_pid = processes.fork(work)
        for launch in self._launches:
            if launch.pid is None:
                self._try(launch)

    def _give_up_warming(self) -> None:
        if not self._settings["keeps_warm"]:
            sys.exit("The launcher cannot start a process.")
        print(
            "A library cannot be kept loaded, so each restart imports them all.", file=sys.stderr, flush=True
        )
        self._settings["keeps_warm"], self._warm_pid = False, 0
        self._renew_warm()

    def _stop(self, launches: list[Launch]) -> None:
        self._launches = [each for each in self._launches if each not in launches]
        workers = {each.pid for each in launches if each.pid}
        below = {pid for worker in workers for pid in processes.descendants(worker)}
        processes.send_signal(workers, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        while (workers := set(filter(_is_running, workers))) and time.monotonic() < deadline:
            time.sleep(0.001)
        processes.send_signal(workers | below, signal.SIGKILL)

    def _stop_all(self) -> None:
        self._stop(self._launches)
        deadline = time.monotonic() + GRACE_SECONDS
        while (left := processes.descendants(os.getpid()) - {self._warm_pid}) and time.monotonic() < deadline:
            processes.send_signal(left, signal.SIGKILL)

    def _take_crash_log(self) -> str:
        text = os.pread(self._crash_log, problems.LONGEST_TEXT, 0).decode(errors="replace")
        os.ftruncate(self._crash_log, 0)
        os.lseek(self._crash_log, 0, os.SEEK_SET)
        return text


def _reap() -> dict[int, int]:
    endings = {}
    with contextlib.suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            endings[ended[0]] = ended[1]
    return endings


def _is_running(child: int) -> bool:
    try:
        return os.waitpid(child, os.WNOHANG)[0] == 0
    except ChildProcessError:
        return False


def _listen(workers: int) -> Listeners:
    http = socket.create_server(("127.0.0.1", 0), backlog=BACKLOG)
    # Accepted sockets inherit this. asyncio sets it only on sockets that it has made itself.
    http.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    links = [socket.socket(socket.AF_UNIX) for _ in range(workers)]
    for each in links:
        # The kernel chooses an abstract name.
        each.bind("")
        each.listen(BACKLOG)
    return Listeners(http, links)


def main() -> None:
    studio = Studio()
    while not (orders := studio.read()):
        pass
    settings = orders.pop(0)
    listeners = _listen(settings["workers"])
    assert listeners.http
    processes.adopt_orphans()
    processes.allow_many_sockets()
    with contextlib.suppress(BrokenPipeError):
        studio.tell(
            "listening",
            python="{}.{}".format(*sys.version_info),
            port=listeners.http.getsockname()[1],
            links=[each.getsockname()[1:].decode() for each in listeners.links],
        )
        Supervisor(studio, settings, listeners).run(orders)
