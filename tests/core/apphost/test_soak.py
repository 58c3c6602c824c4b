"""Sessions that come and go in every way while workers are killed. Each reply is checked."""

import asyncio
import contextlib
import itertools
import json
import os
import random
import signal
import time
from collections import Counter

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from support.hosting import metrics
from support.programs import PATIENCE, wait_until
from support.projects import serving
from support.wire import reset, step

TRAINERS = 40


class Soak:
    def __init__(self, url):
        self.url = url
        self.done = Counter()
        self.killed = set()
        self._names = itertools.count()

    async def play(self, goes_on, kills_one_in):
        async def trainer():
            while goes_on():
                await asyncio.wait_for(self._session(next(self._names), kills_one_in), PATIENCE)

        await asyncio.gather(*(trainer() for _ in range(TRAINERS)))

    async def _session(self, number, kills_one_in):
        chance, worker = random.Random(number), None
        socket = await connect(self.url.replace("http", "ws") + "/ws", open_timeout=PATIENCE, max_queue=None)
        try:
            # Without a reset, its step would be taken for that of a client whose episode was lost.
            await socket.send(json.dumps(reset()))
            reply = json.loads(await socket.recv())["data"]
            if reply.get("code") == "SESSION_ERROR":
                assert "The worker process of this session has ended" in reply["message"]
            else:
                await socket.send(json.dumps(step(run="os.getpid()")))
                worker = json.loads(await socket.recv())["data"]["observation"]["value"]
                await self._episode(socket, number, chance)
        except ConnectionClosed:
            assert socket.close_code == 1011 or worker is None
            assert worker in self.killed or (worker is None and self.killed)
            self.done["lost"] += 1
        if worker and number % kills_one_in == kills_one_in - 1:
            self.killed.add(worker)
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        if chance.random() < 0.5:
            socket.transport.abort()
        await socket.close()
        self.done["sessions"] += 1

    async def _episode(self, socket, number, chance):
        sizes = chance.choices([0, 2000, 100_000], [200, 10, 1], k=chance.randint(1, 40))
        texts = [f"{number}/{index}é".ljust(size) for index, size in enumerate(sizes)]
        messages = [reset(seed=number), *(step(run=repr(text)) for text in texts), {"type": "state"}]
        answers, at_once = [], chance.choice([1, 1, 8])
        for first in range(0, len(messages), at_once):
            for message in messages[first : first + at_once]:
                await socket.send(json.dumps(message))
            answers += [json.loads(await socket.recv())["data"] for _ in messages[first : first + at_once]]
        assert [answer["observation"]["value"] for answer in answers[:-1]] == [number, *texts]
        assert answers[-1]["step_count"] == len(texts)
        self.done["steps"] += len(texts)
        if chance.random() < 0.3:
            await socket.send(json.dumps(chance.choice([{"type": "close"}, messages[1]])))

    def at_rest(self, descriptors):
        def resting():
            now = metrics(self.url)
            return now["envstudio_sessions"] == 0 and now["process_open_fds"] <= descriptors and now

        return wait_until(resting, "every session and descriptor to go")


@contextlib.contextmanager
def soaking(calculator):
    with serving(calculator, "--workers", 2, "--threads", 2, "-e", "LIMIT=4096") as server:
        # Each thread that may still start has two.
        yield Soak(server.url), metrics(server.url)["process_open_fds"] + 2 * 2


def test_a_few_hundred_sessions_and_two_kills(calculator):
    with soaking(calculator) as (soak, descriptors):
        asyncio.run(soak.play(lambda: soak.done["sessions"] < 250, kills_one_in=100))
        soak.at_rest(descriptors)
    assert soak.done["steps"] > 2000
    assert soak.done["lost"] > 0


@pytest.mark.full
def test_a_quarter_of_an_hour(calculator):
    megabytes = []
    with soaking(calculator) as (soak, descriptors):
        for _ in range(15):
            deadline = time.monotonic() + 60
            asyncio.run(soak.play(lambda until=deadline: time.monotonic() < until, kills_one_in=2000))
            megabytes.append(soak.at_rest(descriptors)["process_resident_memory_bytes"] / 1e6)
    print(dict(soak.done), len(soak.killed), "workers killed; MB:", [round(each, 1) for each in megabytes])
    # The first minutes fill the allocator's pools.
    assert max(megabytes[-5:]) <= 1.1 * max(megabytes[:5])
