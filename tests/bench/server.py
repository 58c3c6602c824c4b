"""Our server beside OpenEnv's, and beside a loop that does nothing but answer."""

import contextlib
import json
import os
import socket
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

from bench.chart import draw_rungs
from bench.figures import ROUNDS, spread, verdict
from support.programs import BIN, ROOT, free_port, run, started, succeeded, wait_until
from support.sockets import Peer, process_status
from support.wire import step

PYTHON, ASYNC, OURS, BARE = RUNGS = ("Python, step", "Python, step_async", "EnvStudio", "Bare loop")
SECONDS = 2
AIM = 0.7


@dataclass(frozen=True)
class Work:
    title: str
    floor: float | None
    sessions: int = 1
    idle: int = 0
    # Of bulkplugin.cpp, or else it is Grid World.
    kind: str | None = None

    @property
    def environment(self):
        return "bulk" if self.kind else "grid_world"

    @property
    def message(self):
        # Against the edge, so that the episode never ends and every step reaches the environment.
        return step(kind=self.kind) if self.kind else step(action="UP")


WORKS = [
    Work("1 session", 4),
    Work("64 sessions", 10, 64),
    Work("1,000 sessions", 12, 1000),
    Work("1 beside 1,000 idle", 4, idle=1000),
    Work("100 kB of numbers", 1.5, kind="numbers"),
    Work("100 kB of text", 1.5, kind="text"),
    Work("64 sessions, on workers", None, 64, kind="small"),
]


def command_of(rung, environment, port, reply_bytes):
    if rung == BARE:
        return [BIN / "bareloop", port, reply_bytes]
    if rung == OURS:
        return [
            BIN / "envhost",
            BIN / "bulk_plugin.so" if environment == "bulk" else environment,
            "--port",
            port,
        ]
    twin = environment + "_async" * (rung == ASYNC)
    return [sys.executable, ROOT / "tests/support/reference.py", twin, port, 4096]


@dataclass
class Running:
    url: str
    pid: int = 0
    launch_seconds: float = 0

    def load_command(self, work, seconds=SECONDS):
        port = self.url.rsplit(":", 1)[1]
        return [
            BIN / "wsload",
            "127.0.0.1",
            port,
            work.sessions,
            seconds,
            json.dumps(work.message),
            work.idle,
        ]

    def measure(self, work, seconds=SECONDS):
        return json.loads(succeeded(run(*self.load_command(work, seconds))))

    def load(self, work, seconds=SECONDS):
        figures = self.measure(work, seconds)
        self.settle()
        return figures

    def settle(self):
        """Closing a thousand sessions takes Python a while, which the next rung must not pay for."""

        def idle_ticks():
            with open("/proc/stat") as machine:
                return int(machine.readline().split()[4])

        def is_at_rest():
            before = idle_ticks()
            time.sleep(0.1)
            return idle_ticks() - before > 0.1 * os.sysconf("SC_CLK_TCK") * (os.cpu_count() - 0.5)

        wait_until(is_at_rest, "the machine to rest")

    def megabytes(self):
        return process_status(self.pid, "VmRSS") / 1e6

    def megabytes_with(self, sessions):
        command = self.load_command(Work("", None, idle=sessions - 1), 1)
        with started(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as load:
            assert f"{sessions} of {sessions}" in load.stderr.readline()
            held = self.megabytes()
            assert load.wait() == 0
        return held


@contextlib.contextmanager
def launched(rung, environment="grid_world", reply_bytes=100):
    port = free_port()
    began = time.perf_counter()
    with started(*command_of(rung, environment, port, reply_bytes), stderr=subprocess.DEVNULL) as process:
        while True:
            assert process.poll() is None, rung
            with (
                contextlib.suppress(ConnectionError),
                Peer(socket.create_connection(("127.0.0.1", port))) as peer,
            ):
                assert peer.ask(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")[0] == 200
                break
            time.sleep(0.001)
        yield Running(f"http://127.0.0.1:{port}", process.pid, time.perf_counter() - began)


def reply_size(server, work):
    with Peer.upgraded(server.url) as peer:
        peer.say({"type": "reset"})
        return len(
            json.dumps(
                {"type": "observation", "data": peer.say(work.message)}, separators=",:", ensure_ascii=False
            ).encode()
        )


def time_work(work, servers):
    """By rung, the figures of each round. Interleaved, because the machine's speed drifts."""
    sizes = {rung: reply_size(server, work) for rung, server in servers.items()}
    assert max(sizes.values()) < 1.02 * min(sizes.values()), f"the twins answer differently: {sizes}"
    with launched(BARE, reply_bytes=sizes[OURS]) as bare:
        rungs = {**servers, BARE: bare}
        rounds = [{rung: server.load(work) for rung, server in rungs.items()} for _ in range(ROUNDS + 1)]
    print(f"{work.title}, with replies of {sizes[OURS]:,} bytes:")
    # The first round only warms up.
    return {rung: [each[rung] for each in rounds[1:]] for rung in RUNGS}


def compare_rates():
    measured = {}
    for environment in ("grid_world", "bulk"):
        with contextlib.ExitStack() as stack:
            servers = {
                rung: stack.enter_context(launched(rung, environment)) for rung in (PYTHON, ASYNC, OURS)
            }
            for work in (each for each in WORKS if each.environment == environment):
                figures = time_work(work, servers)
                rates = measured[work.title] = {
                    rung: [each["steps_per_s"] for each in figures[rung]] for rung in RUNGS
                }
                for rung in RUNGS:
                    p99 = statistics.median(each["p99_us"] for each in figures[rung]) / 1000
                    print(f"  {rung:19}{spread(rates[rung]):>30} steps a second, p99 {p99:,.3f} ms")
                ratio = {
                    rung: statistics.median(rates[OURS]) / statistics.median(rates[rung]) for rung in RUNGS
                }
                line = f"  {ratio[BARE]:.0%} of the bare loop" + f" (aim {AIM:.0%})" * (work.kind is None)
                line += f", {ratio[ASYNC]:.1f}× step_async, {ratio[PYTHON]:.1f}× step"
                if work.floor:
                    yield verdict(f"{line}, floor {work.floor}×", ratio[PYTHON] >= work.floor)
                else:
                    print(line)
    print("The chart is", draw_rungs(measured, ROOT / "build" / "server-speed.png"))


def measure_process(rung):
    with launched(rung) as server:
        server.settle()
        idle = server.megabytes()
        return server.launch_seconds * 1000, idle, server.megabytes_with(1000) - idle


def compare_processes():
    rounds = [{rung: measure_process(rung) for rung in (PYTHON, OURS)} for _ in range(ROUNDS)]
    topics = [
        ("Launch to first answer", "ms", 50),
        ("Idle memory", "MB", 5),
        ("Memory a session, over 1,000", "kB", 2),
    ]
    for index, (title, unit, floor) in enumerate(topics):
        python, ours = ([each[rung][index] for each in rounds] for rung in (PYTHON, OURS))
        ratio = statistics.median(python) / statistics.median(ours)
        figures = f"Python {spread(python, 1)} {unit}, ours {spread(ours, 1)} {unit}"
        yield verdict(f"{title}: {figures}; {ratio:.1f}× less, floor {floor}×", ratio >= floor)


def measure_growth():
    def added(sessions):
        with launched(OURS) as server:
            idle = server.megabytes()
            return server.megabytes_with(sessions) - idle

    few, many = ([added(sessions) for _ in range(ROUNDS)] for sessions in (400, 4000))
    growth = statistics.median(many) / statistics.median(few)
    figures = f"{spread(few, 1)} MB for 400 sessions and {spread(many, 1)} MB for 4,000"
    yield verdict(f"Memory above idle: {figures}; {growth:.1f}×, at most 10×", growth <= 10)


def compare_servers():
    yield from compare_rates()
    yield from compare_processes()
    yield from measure_growth()
