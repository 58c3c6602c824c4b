"""The process that workers are forked from."""

from __future__ import annotations

import functools
import os
import select
import time
from dataclasses import dataclass

from . import processes
from .channel import Channel, Message
from .libraries import Libraries
from .serving import Listeners
from .worker import Worker, WorkerLinks


@dataclass
class WarmProcess:
    listeners: Listeners
    events: Channel
    crash_log: int
    settings: Message

    def __post_init__(self) -> None:
        self.orders = Channel()
        self._supervisor = os.getpid()

    def run(self) -> None:
        """Returns if a library has made forking unsafe."""
        processes.die_with_parent()
        imports, libraries = Channel(), Libraries()
        reports = imports if self.settings["keeps_warm"] else None
        links = WorkerLinks(self.listeners, self.events, reports, self.crash_log, self.settings)
        while True:
            select.select([imports, self.orders], [], [])
            if report := imports.receive():
                if not libraries.load(report["names"], report["variables"]):
                    return
            elif order := self.orders.receive():
                os.chdir(order["root"])
                os.waitpid(processes.fork(functools.partial(self._hand_over, order, links, libraries)), 0)

    def _hand_over(self, order: Message, links: WorkerLinks, libraries: Libraries) -> None:
        """A second fork makes the worker the supervisor's child, which can then tell how it ended."""
        between = os.getpid()

        def work() -> None:
            while os.getppid() == between:
                time.sleep(0.0005)
            processes.die_with_parent()
            if os.getppid() == self._supervisor:
                Worker(order, links, libraries).run()

        processes.fork(work)
