"""Sessions that come and go in every way. Each reply is checked, and the server must end as it began."""

import asyncio
import itertools
import json
import random
import time
from collections import Counter

import httpx
import pytest
from websockets.asyncio.client import connect

from support.hosting import hosting, metrics
from support.programs import PATIENCE, PROBE, wait_until
from support.wire import reset, step

TRAINERS = 100
# One runs on workers, and the other on the sockets' threads.
ECHOES = {
    PROBE: (lambda text: {"text": text}, lambda seen: seen["seen"]["text"]),
    "echo": (
        lambda text: {"tool_name": "echo_message", "arguments": {"message": text}},
        lambda seen: seen["result"]["data"],
    ),
}


class Soak:
    def __init__(self, target, url):
        self.url = url
        self.action, self.heard = ECHOES[target]
        self.done = Counter()
        self._names = itertools.count()

    def _texts(self, name, chance):
        sizes = chance.choices([0, 2000, 100_000], [200, 10, 1], k=chance.randint(1, 60))
        return [f"{name}/{number}é".ljust(size) for number, size in enumerate(sizes)]

    async def _over_socket(self, name, chance):
        socket = await connect(self.url.replace("http", "ws") + "/ws", open_timeout=PATIENCE, max_queue=None)
        texts = self._texts(name, chance)
        messages = [reset(episode_id=name), *(step(**self.action(text)) for text in texts), {"type": "state"}]
        answers, at_once = [], chance.choice([1, 1, 8])
        for first in range(0, len(messages), at_once):
            for message in messages[first : first + at_once]:
                await socket.send(json.dumps(message))
            answers += [json.loads(await socket.recv())["data"] for _ in messages[first : first + at_once]]
        assert [self.heard(answer["observation"]) for answer in answers[1:-1]] == texts
        assert (answers[-1]["episode_id"], answers[-1]["step_count"]) == (name, len(texts))
        self.done["steps"] += len(texts)

        ending = chance.choice(["frame", "message", "abort", "mid-step", "mid-frame"])
        if ending in ("message", "mid-step"):
            await socket.send(json.dumps({"type": "close"} if ending == "message" else messages[1]))
        elif ending == "mid-frame":
            socket.transport.write(b"\x81\xff\x00")
        if ending not in ("frame", "message"):
            socket.transport.abort()
        await socket.close()

    async def _over_http(self, name, chance, client):
        named = {"X-Session-Id": name}
        await client.post("/reset", headers=named)
        for text in self._texts(name, chance)[:5]:
            answer = await client.post("/step", json={"action": self.action(text)}, headers=named)
            assert self.heard(answer.json()["observation"]) == text
            self.done["steps"] += 1
        assert (await client.delete("/mcp", headers={"Mcp-Session-Id": name})).status_code == 204

    async def play(self, goes_on):
        async def trainer(client):
            while goes_on():
                number = next(self._names)
                chance = random.Random(number)
                if chance.random() < 0.1:
                    await self._over_http(f"h{number}", chance, client)
                else:
                    await asyncio.wait_for(self._over_socket(f"s{number}", chance), PATIENCE)
                self.done["sessions"] += 1

        async with httpx.AsyncClient(base_url=self.url, timeout=PATIENCE) as client:
            await asyncio.gather(*(trainer(client) for _ in range(TRAINERS)))

    def at_rest(self, descriptors):
        def resting():
            now = metrics(self.url)
            return now["envstudio_sessions"] == 0 and now["process_open_fds"] <= descriptors and now

        now = wait_until(resting, "every session and descriptor to go")
        assert now["envstudio_sessions_opened_total"] == self.done["sessions"]
        assert not any(count for name, count in now.items() if name.startswith("envstudio_errors"))
        return now


def descriptors_at_most(url):
    """Each thread that may still start has two."""
    return metrics(url)["process_open_fds"] + 2 * 2


@pytest.mark.parametrize("target", ECHOES, ids=["workers", "short"])
def test_a_few_hundred_sessions(target):
    with hosting(target, "--threads", 2) as server:
        soak, descriptors = Soak(target, server.url), descriptors_at_most(server.url)
        asyncio.run(soak.play(lambda: soak.done["sessions"] < 300))
        assert soak.at_rest(descriptors)["envstudio_steps_total"] >= soak.done["steps"] > 3000


@pytest.mark.full
def test_a_quarter_of_an_hour():
    async def minute(soaks):
        deadline = time.monotonic() + 60
        await asyncio.gather(*(soak.play(lambda: time.monotonic() < deadline) for soak in soaks))

    with hosting(PROBE, "--threads", 2) as first, hosting("echo", "--threads", 2) as second:
        soaks = {Soak(target, server.url): [] for target, server in zip(ECHOES, (first, second), strict=True)}
        descriptors = descriptors_at_most(first.url)
        for _ in range(15):
            asyncio.run(minute(soaks))
            for soak, history in soaks.items():
                now = soak.at_rest(descriptors)
                history.append((now["process_resident_memory_bytes"] / 1e6, now["envstudio_threads"]))
    for soak, history in soaks.items():
        megabytes, threads = zip(*history, strict=True)
        print(dict(soak.done), "MB:", [round(each, 1) for each in megabytes], "threads:", threads)
        # The first minutes fill the allocator's pools.
        assert max(megabytes[-5:]) <= 1.1 * max(megabytes[:5])
        # Workers that were added for a burst stay for a few seconds.
        assert min(threads[-5:]) <= max(threads[:5])
