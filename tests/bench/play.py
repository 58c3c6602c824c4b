"""Play's targets, from what playbench measures."""

import json
import statistics
import tempfile

from bench.figures import ROUNDS, spread, verdict
from support.programs import BIN, ROOT, run, succeeded, zoo_server


def measure(folder, *arguments):
    return json.loads(
        succeeded(
            run(BIN / "playbench", folder, *arguments, timeout=900, env={"XDG_CACHE_HOME": str(folder)})
        )
    )


def p99(values):
    return statistics.quantiles(values, n=100)[98]


def time_keys(folder):
    times = measure(folder, "keys")
    every = [time for part in times.values() for time in part]
    yield verdict(
        f"Key to frame on 64 × 64: median {statistics.median(every):.1f} ms, "
        f"p99 {p99(every):.1f} ms, target 16 ms",
        p99(every) < 16,
    )
    early, late = (statistics.median(times[part]) for part in ("early", "late"))
    yield verdict(
        f"Its median at step 10: {early:.2f} ms, at step 10,000: {late:.2f} ms, target no worse",
        late <= early,
    )


def time_map(folder):
    with zoo_server() as port:
        times = measure(folder, "map", f"http://127.0.0.1:{port}/crowd")
    assert "robots: 200. parcels: 1800." in times["map"]
    ours = [whole - answer for whole, answer in zip(times["all"], times["answers"], strict=True)]
    yield verdict(
        f"Key to frame on a map of 2,000 things: median {statistics.median(ours):.1f} ms, "
        f"p99 {p99(ours):.1f} ms, beside {statistics.median(times['answers']):.1f} ms "
        "for the environment's answer, target 16 ms",
        p99(ours) < 16,
    )


def time_long_episode(folder):
    megabytes = measure(folder, "write")["bytes"] / 1e6
    rounds = [measure(folder, "scrub") for _ in range(ROUNDS)]
    opening, trail = ([one[part] / 1000 for one in rounds] for part in ("open", "trail"))
    yield verdict(
        f"Opening 100,000 steps ({megabytes:.0f} MB): {spread(opening, 2)} s, "
        f"with the trail {spread(trail, 2)} s, target 1 s",
        statistics.median(opening) < 1,
    )
    frames = [frame for one in rounds for frame in one["frames"]]
    rate = 1000 / statistics.mean(frames)
    yield verdict(
        f"Scrubbing it: {rate:.0f} frames a second, p99 {p99(frames):.1f} ms a frame, target 60", rate >= 60
    )


def time_large_observations(folder):
    with zoo_server() as port:
        played = measure(folder, "images", f"http://127.0.0.1:{port}/heavy_images")
        assert played["image"] == "408 × 408"
        yield verdict(
            f"Peak memory for 2,000 images ({played['bytes'] / 1e6:,.0f} MB): "
            f"{played['megabytes']:.0f} MB, target 300 MB",
            played["megabytes"] < 300,
        )
        for kind in ("pixels", "image", "text", "records", "map", "numbers"):
            frozen = measure(folder, "freeze", f"http://127.0.0.1:{port}/heavy_{kind}")
            assert frozen["bytes"] >= 10e6, frozen
            yield verdict(
                f"Longest freeze with {frozen['bytes'] / 1e6:.1f} MB of {kind}: "
                f"{frozen['longest']} ms, target 100 ms",
                frozen["longest"] <= 100,
            )


def time_play():
    # On the disk that holds the build, since /tmp may be memory.
    with tempfile.TemporaryDirectory(dir=ROOT / "build") as folder:
        for part in (time_keys, time_map, time_long_episode, time_large_observations):
            yield from part(folder)
