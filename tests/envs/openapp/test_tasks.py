"""Each built-in task in a real browser: solved from the tree, and not by idling or by a near miss."""

import json
import sys

import pytest

from support.programs import ROOT, direct, run, succeeded
from support.solvers import TASKS, Agent, day_after, named_in, solve

# Each theme, language and layout once. The long tests solve every task in all three.
LOOKS = [
    {"theme": "light", "language": "en", "layout": "standard"},
    {"theme": "dark", "language": "de", "layout": "sidebar"},
    {"theme": "contrast", "language": "zh", "layout": "compact"},
]


def other(names, *unwanted):
    return next(name for name in names if name not in unwanted)


def other_todo(state, title):
    return other((item["title"] for item in state["todo"] if not item["done"]), title)


def other_event(state, title):
    return other((event["title"] for event in reversed(state["calendar"])), title)


def other_contact(state, name):
    return other((contact["user"] for contact in state["messenger"]), name)


def save_another_place(agent, place):
    agent.search("")
    saved = {
        button.name.replace("Remove", "Save") for button in agent.seen("button") if "Remove" in button.name
    }
    offered = [button.name for button in agent.seen("button") if button.name.startswith("Save ")]
    agent.click("button", other(offered, f"Save {place}", *saved))


# What an agent does instead, and the status after it: a mistake that can be mended leaves the task open.
NEAR_MISSES = {
    "add_todo": (lambda agent, _, title: agent.add_todo(title[:-1]), "open"),
    "complete_todo": (lambda agent, state, title: agent.complete_todo(other_todo(state, title)), "failed"),
    "rename_todo": (lambda agent, _, _old, new: agent.add_todo(new), "failed"),
    "delete_todo": (lambda agent, _, title: agent.complete_todo(title), "open"),
    "add_event": (lambda agent, _, title, day: agent.add_event(title, day_after(day)), "open"),
    "move_event": (lambda agent, _, title, day: agent.add_event(title, day), "failed"),
    "delete_event": (lambda agent, state, title: agent.delete_event(other_event(state, title)), "failed"),
    "send_message": (
        lambda agent, state, to, text: agent.send_message(other_contact(state, to), text),
        "failed",
    ),
    "save_place": (lambda agent, _, place: save_another_place(agent, place), "open"),
    "remove_place": (
        lambda agent, state, place: agent.remove_place(other((each["name"] for each in state["map"]), place)),
        "failed",
    ),
    "save_event_place": (lambda agent, _, title: save_another_place(agent, agent.place_of(title)), "open"),
    "tell_event_date": (
        lambda agent, _, to, title: agent.send_message(to, day_after(agent.open_event(title))),
        "failed",
    ),
    "schedule_todo": (lambda agent, _, title, day: agent.add_event(title, day), "open"),
}


def test_these_are_all_the_tasks(server):
    offered = json.load(direct.open(server("openapp") + "/schema"))["reset"]["properties"]["task_name"]
    assert offered["anyOf"][0]["enum"] == TASKS == list(NEAR_MISSES)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("shift", [0, *(pytest.param(each, marks=pytest.mark.full) for each in (1, 2))])
def test_a_script_that_reads_the_tree_solves_it(env, task, shift):
    seed = (TASKS.index(task) + shift) % len(LOOKS)
    result = solve(env, task, seed, **LOOKS[seed])
    assert (result.reward, result.done, env.task_info["status"]) == (1, True, "reached")
    assert env.metadata == {"cumulative_reward": 1}


@pytest.mark.parametrize("task", TASKS)
def test_doing_nothing_or_a_near_miss_does_not(env, task):
    env.reset(task_name=task, seed=4, max_steps=2)
    results = [env.do("noop") for _ in range(2)]
    assert [(each.reward, each.done) for each in results] == [(0, False), (0, True)]
    assert env.task_info["status"] == "open"

    miss, status = NEAR_MISSES[task]
    before = env.reset(task_name=task, seed=4).observation["app_state"]
    miss(Agent(env), before, *named_in(env.task_info["goal"]))
    assert env.app_state != before
    assert (env.task_info["status"], env.result.done) == (status, status == "failed")
    assert env.metadata["cumulative_reward"] == 0


def test_the_manuals_example_solves_its_task(server):
    example = (ROOT / "docs" / "openapp.md").read_text(encoding="utf-8").split("```python")[1].split("```")[0]
    assert (
        succeeded(run(sys.executable, "-c", example.replace("http://127.0.0.1:8000", server("openapp"))))
        == "1.0"
    )


def test_a_mistake_in_the_tasks_own_item_can_be_mended(env):
    env.reset(task_name="add_todo", seed=1)
    (title,) = named_in(env.task_info["goal"])
    Agent(env).add_todo(title + "x")
    Agent(env).rename_todo(title + "x", title)
    assert (env.result.reward, env.result.done) == (1, True)


def test_a_failed_task_stays_failed_and_a_goal_pays_once(env):
    before = env.reset(task_name="complete_todo", seed=1).observation["app_state"]
    (title,) = named_in(env.task_info["goal"])
    wrong = other_todo(before, title)
    Agent(env).complete_todo(wrong)
    assert wrong in env.task_info["reason"]
    assert env.step("click", bid=env.bid("checkbox", wrong)).done
    assert env.step("click", bid=env.bid("checkbox", title)).reward != 1

    solve(env, "complete_todo", 1)
    assert env.step("noop").reward != 1
