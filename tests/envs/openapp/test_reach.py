"""Where the browser may go, and another server's apps."""

from urllib.parse import quote

import pytest

from support.openapp import APPS, apps_server, session
from support.programs import envctl, free_port, our_server, wait_until
from support.site import Site


@pytest.fixture
def stranger():
    with Site() as running:
        yield running


def refused(page, reason, action_type, **fields):
    tabs = page.open_pages_urls
    assert page.step(action_type, **fields).reward == -0.1
    assert reason in page.last_action_error
    assert page.open_pages_urls == tabs


def embed(page, origin):
    page.do("goto", url=f"/links?to={origin}")
    page.do("click", bid=page.bid("button", "Embed"))
    wait_until(lambda: "Tried" in page.do("noop").observation["axtree_txt"], "the page's attempts")


def test_no_way_leads_to_an_origin_that_is_not_allowed(visit, site, stranger):
    page = visit("/")
    disguised = stranger.url.replace("//", "//localhost:5001@")
    for url in [stranger.url, disguised, stranger.url.removeprefix("http:"), f"/redirect?to={stranger.url}"]:
        refused(page, f"{stranger.url} is not allowed", "goto", url=url)
    for url in [stranger.url, f"{site.url}/redirect?to={stranger.url}"]:
        page.do("goto", url=f"/links?to={quote(url)}")
        for link in ["Same tab", "New tab"]:
            refused(page, "is not allowed", "click", bid=page.bid("link", link))
    embed(page, stranger.url)
    assert stranger.connections == 0


def test_the_same_ways_lead_to_an_origin_that_is_allowed(visit, neighbour):
    page = visit("/")
    neighbour.asked.clear()
    embed(page, neighbour.url)
    assert set(neighbour.asked) >= {"/frame", "/fetch", "/picture", "/socket", "/worker"}
    page.do("goto", url=neighbour.url + "/form")
    assert page.url == neighbour.url + "/form"


def test_only_web_pages_can_be_opened(visit, site, tmp_path):
    page = visit("/")
    own = tmp_path / "own.html"
    own.write_text("<h1>Mine</h1>")
    schemes = ["data:text/html,x", "javascript:document.write(1)", "chrome://version", "about:blank"]
    for url in [own.as_uri(), f" FILE://{own}", f"view-source:{site.url}", *schemes]:
        refused(page, "Only http and https", "goto", url=url)
    page.do("goto", url=f"/links?to={own.as_uri()}")
    page.step("click", bid=page.bid("link", "Same tab"))
    page.step("goto", url=f"/redirect?to={own.as_uri()}")
    assert "Mine" not in page.html


def test_the_state_routes_are_read_and_closed_to_the_agent(visit, site):
    site.state = {"/todo_all": [{"id": 1, "title": "é", "done": None}], "/codeeditor_all": {"type": "folder"}}
    page = visit("/links?to=/todo_all")
    assert page.app_state == {
        "todo": site.state["/todo_all"],
        "calendar": [],
        "messenger": [],
        "map": [],
        "codeeditor": {"type": "folder"},
        "online_shop": [],
    }
    spellings = [
        "/todo_all/",
        "/x/../TODO_all?a#b",
        "/%74odo_all",
        f"{site.url}//todo_all",
        "/redirect?to=/todo_all",
    ]
    for url in [*spellings, "/maps/landmarks", "/environment_variables", f"{APPS}/calendar_all"]:
        refused(page, "closed to the agent", "goto", url=url)
    refused(page, "closed to the agent", "click", bid=page.bid("link", "Same tab"))


def test_the_usual_address_means_the_apps(visit, env, site):
    page = visit("/")
    env.reset()
    for origin in [APPS, "localhost:5001", "http://127.0.0.1:5001", ""]:
        page.do("goto", url=f"{origin}/form?a=é#b")
        assert page.url == f"{site.url}/form?a=%C3%A9#b"
        env.do("goto", url=f"{origin}/todo")
        assert env.url == f"{APPS}/todo"
    refused(env, "is not allowed", "goto", url=site.url)
    refused(env, "closed to the agent", "goto", url="/todo_all")


def test_sessions_and_episodes_share_no_cookies_or_storage(visit, visiting_server):
    page = visit("/links")
    page.do("click", bid=page.bid("button", "Remember"))
    page.do("goto", url="/links")
    assert "Kept: mark=1 mark=1" in page.axtree_txt
    with session(visiting_server) as other:
        other.reset()
        other.do("goto", url="/links")
        assert "Kept: undefined" in other.axtree_txt
    assert "Kept: undefined" in visit("/links").axtree_txt


def test_another_server_keeps_its_data_over_a_reset():
    with (
        apps_server(3) as apps,
        our_server("openapp", env={"OPENAPPS_URL": apps}) as url,
        session(url) as env,
    ):
        env.reset(task_name="add_todo", seed=1)
        title = env.task_info["goal"].split('"')[1]
        env.do("goto", url=f"{APPS}/todo")
        env.do("fill", bid=env.bid("textbox", "New to-do"), text=title)
        assert env.do("click", bid=env.bid("button", "Add")).reward == 1
        env.reset()
        assert title in [item["title"] for item in env.app_state["todo"]]


def test_a_server_that_is_not_running_fails_the_reset():
    played = envctl("play", "openapp", input="", env={"OPENAPPS_URL": f"http://127.0.0.1:{free_port()}"})
    assert played.returncode == 1
    assert "The apps do not open" in played.stderr
    assert "ERR_CONNECTION_REFUSED" in played.stderr


def test_a_client_cannot_aim_the_browser(env, stranger):
    env.reset()
    for setting in [{"openapps_url": stranger.url}, {"allowed_origins": [stranger.url]}, {"headless": False}]:
        with pytest.raises(RuntimeError, match="is a setting of the server"):
            env.reset(**setting)
    assert env.do("noop").observation["url"] == APPS + "/"
    assert stranger.connections == 0
