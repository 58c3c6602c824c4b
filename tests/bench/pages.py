"""The browser environment beside BrowserGym, with the same pages, server and Chromium."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from bench.figures import ROUNDS, spread, verdict
from support.browsergym import browsergym, tree_of
from support.openapp import apps_server, nodes, session
from support.programs import our_server
from support.solvers import TASKS, solve

SESSIONS = 8


def milliseconds(work):
    began = time.monotonic()
    work()
    return (time.monotonic() - began) * 1000


def errand(step, apps):
    """The mean time of `step`, which acts and returns the tree. The apps end as they began."""

    def bid(tree, role, name):
        return next(node.bid for node in nodes(tree) if (node.role, node.name) == (role, name))

    began = time.monotonic()
    tree = step("goto", url=f"{apps}/todo")
    tree = step("fill", bid=bid(tree, "textbox", "New to-do"), text="Benchmark")
    tree = step("click", bid=bid(tree, "button", "Add"))
    tree = step("click", bid=bid(tree, "button", "Delete Benchmark"))
    for app in ["Calendar", "Messages", "Maps", "Home"]:
        tree = step("click", bid=bid(tree, "link", app))
    return (time.monotonic() - began) * 1000 / 8


def compare_steps():
    with (
        apps_server(1) as apps,
        our_server("openapp", env={"OPENAPPS_URL": apps}) as url,
        session(url) as env,
        # Its tasks slow each operation by a second unless told otherwise.
        browsergym(apps, slow_mo=0) as (gym, _),
    ):
        # BrowserGym always takes a picture, so we do too.
        env.reset(screenshot=True, max_steps=1000)

        def ours(action_type, **fields):
            return env.do(action_type, **fields).observation["axtree_txt"]

        def theirs(action_type, **fields):
            return tree_of(gym.step(f"{action_type}({', '.join(map(repr, fields.values()))})")[0])

        rounds = [(errand(theirs, apps), errand(ours, apps)) for _ in range(ROUNDS + 1)]
    python, native = zip(*rounds[1:], strict=True)
    ratio = statistics.median(python) / statistics.median(native)
    figures = f"BrowserGym {spread(python)} ms, ours {spread(native)} ms"
    return verdict(f"A step with a picture: {figures}; {ratio:.1f}×, target 5×", ratio >= 5)


def solve_all(url, seed):
    """How many tasks were solved, and in how many steps."""
    with session(url) as env:
        ends = [(solve(env, task, seed).reward, env.client.state()["step_count"]) for task in TASKS]
    return [sum(column) for column in zip(*ends, strict=True)]


def time_pages():
    yield compare_steps()
    with our_server("openapp") as url:
        with session(url) as env:
            resets = [milliseconds(env.reset) for _ in range(4 * ROUNDS + 1)][1:]
        yield verdict(
            f"Reset with a warm browser: {spread(resets)} ms, target 300 ms", statistics.median(resets) < 300
        )
        began = time.monotonic()
        with ThreadPoolExecutor(SESSIONS) as pool:
            solved, steps = map(
                sum, zip(*pool.map(solve_all, [url] * SESSIONS, range(SESSIONS)), strict=True)
            )
        rate = steps / (time.monotonic() - began)
    wanted = SESSIONS * len(TASKS)
    yield verdict(
        f"{SESSIONS} sessions at once: {solved:.0f} of {wanted} tasks, {rate:.0f} steps a second",
        solved == wanted,
    )
