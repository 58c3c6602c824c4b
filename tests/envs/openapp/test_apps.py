"""Our own apps, in a real browser: their data, their forms, and users' text in them."""

import time

import pytest

from support.openapp import APPS, nodes
from support.solvers import Agent

AWKWARD = """it's "so" \\ <img src=x onerror=alert(1)> &amp; {{title}} %41+ é 日本 🌿"""
PATHS = ["/", "/todo", "/calendar", "/messages", "/maps"]


@pytest.fixture
def agent(env):
    env.reset(seed=3, max_steps=1000)
    return Agent(env)


def texts(env):
    return [node.name for node in nodes(env.axtree_txt)]


def test_the_state_has_the_keys_and_shapes_of_openapps(env):
    state = env.reset(seed=3).observation["app_state"]
    assert {app: list(items[0]) for app, items in state.items()} == {
        "todo": ["id", "title", "done"],
        "calendar": ["id", "title", "date", "description", "url", "location", "invitees", "recurring"],
        "messenger": ["user", "messages"],
        "map": ["name", "coords", "markerStyle"],
    }
    assert {len(message) for contact in state["messenger"] for message in contact["messages"]} == {3}
    assert (env.url, env.open_pages_urls, env.active_page_index) == (APPS + "/", [APPS + "/"], 0)
    assert env.client.state()["today"] in env.axtree_txt


def test_a_reset_restores_what_the_seed_fixes(env, agent):
    first, today = env.result.observation, env.client.state()["today"]
    agent.add_todo("Extra")
    assert env.reset(seed=3).observation == first
    assert env.reset(seed=4).observation["app_state"] != first["app_state"]
    assert env.client.state()["today"] != today


@pytest.mark.parametrize(
    "look", [{"theme": "dark"}, {"theme": "contrast"}, {"language": "de"}, {"layout": "sidebar"}], ids=str
)
def test_a_look_changes_every_page_and_no_data(env, look):
    def tour(**arguments):
        state = env.reset(seed=3, screenshot=True, **arguments).observation["app_state"]
        return state, [env.do("goto", url=path).observation["screenshot"] for path in PATHS]

    (usual_state, usual), (state, changed) = tour(), tour(apps_config=look)
    assert state == usual_state
    assert not set(usual) & set(changed)


def test_a_picture_does_not_depend_on_when_it_is_taken(env):
    env.reset(seed=3, screenshot=True)
    env.do("goto", url="/todo")
    env.do("fill", bid=env.bid("textbox", "New to-do"), text="Typed")
    pictures = set()
    # A caret blinks once a second.
    for _ in range(5):
        pictures.add(env.do("noop").observation["screenshot"])
        time.sleep(0.2)
    assert len(pictures) == 1


def test_text_stays_text_in_every_app(env, agent):
    agent.add_todo(AWKWARD)
    assert env.app_state["todo"][-1]["title"] == env.find("checkbox", AWKWARD).name
    agent.click("link", f"Edit {AWKWARD}")
    assert env.find("textbox", f"New title for {AWKWARD}").value == AWKWARD

    agent.open("calendar")
    agent.click("link", "New event")
    fields = {
        "Title": AWKWARD,
        "Location": AWKWARD,
        "Description": f"</textarea>\n{AWKWARD}",
        "URL": "javascript:1",
    }
    for name, text in {**fields, "Date (YYYY-MM-DD)": env.client.state()["today"]}.items():
        agent.fill(name, text)
    agent.click("button", "Save")
    assert {name: env.app_state["calendar"][-1][name.lower()] for name in fields} == fields
    agent.open_event(AWKWARD)
    assert AWKWARD in texts(env)
    assert not [link for link in agent.seen("link") if "javascript" in link.name]
    agent.click("link", f"Edit {AWKWARD}")
    assert {name: env.find("textbox", name).value for name in fields} == fields

    agent.send_message(env.app_state["messenger"][0]["user"], AWKWARD)
    assert env.app_state["messenger"][0]["messages"][-2][:2] == [AWKWARD, "you"]
    assert AWKWARD in texts(env)

    agent.search(AWKWARD)
    env.do("goto", url=env.url)
    assert env.find("textbox", "Place to find").value == AWKWARD
    assert "No place matches" in env.axtree_txt


def test_a_form_that_is_refused_says_why_and_keeps_what_was_typed(env, agent):
    before = env.app_state
    agent.add_todo("  ")
    assert "Title cannot be empty." in texts(env)
    agent.add_todo("x" * 201)
    assert "Title can have at most 200 characters." in texts(env)
    agent.add_event("Leap", "2031-02-29")
    assert "Enter a real date from 1900 to 2199, as YYYY-MM-DD." in texts(env)
    assert env.find("textbox", "Title").value == "Leap"
    env.do("goto", url="/calendar/999")
    assert env.find("heading", "Page not found")
    assert env.app_state == before
    agent.add_todo("x" * 200)
    assert env.app_state != before


def test_elements_keep_their_bids_while_the_list_changes(env, agent):
    agent.open("todo")
    boxes = {box.name: box.bid for box in agent.seen("checkbox")}
    first = next(iter(boxes))
    agent.click("button", f"Delete {first}")
    agent.fill("New to-do", "Last")
    env.do("send_keys", text="Enter")
    del boxes[first]
    assert {box.name: box.bid for box in agent.seen("checkbox")[:-1]} == boxes
    assert env.find("textbox", "New to-do").value is None


def test_a_repeating_event_shows_in_a_month_that_is_chosen_from_the_list(env, agent):
    agent.open("calendar")
    agent.click("link", "New event")
    agent.fill("Title", "Choir")
    agent.fill("Date (YYYY-MM-DD)", env.client.state()["today"])
    env.do("select_option", bid=env.bid("combobox", "Repeats"), value="Weekly")
    agent.click("button", "Save")
    assert env.app_state["calendar"][-1]["recurring"] == "weekly"
    month = agent.seen("option")[-1].name
    env.do("select_option", bid=env.bid("combobox", "Month to show"), value=month)
    agent.click("button", "Go")
    assert env.find("heading", month)
    assert len([link for link in agent.events() if link.name.startswith("Choir")]) >= 4


def test_a_pin_on_the_map_finds_its_place(env, agent):
    agent.open("maps")
    agent.click("link", "Lantern Theatre")
    assert env.find("textbox", "Place to find").value == "Lantern Theatre"
