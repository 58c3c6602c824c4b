"""The page /docs."""

import json

import httpx
import pytest

from support.programs import our_server, run, succeeded, wait_until
from support.wire import ask_http


@pytest.mark.parametrize("name", ["grid_world", "number_guessing", "echo", "probe"])
def test_every_route_is_listed_and_its_example_succeeds(page, site, name):
    page.open(site(name) + "/docs")
    paths = list(httpx.get(site(name) + "/openapi.json").json()["paths"])
    assert page.text(".path").split() == paths
    for path in paths:
        status, reply = page.send(path[1:])
        assert (status, reply.get("error"), reply.get("observation", {}).get("error")) == (200, None, None)
    assert page.send("state")[1]["step_count"] == (2 if name == "echo" else 1)


def test_an_edited_body_is_sent_in_the_pages_own_session(page, site):
    url = site("grid_world")
    page.open(url + "/docs")
    assert '"UP" | "DOWN" | "LEFT" | "RIGHT"' in page.find("#step .schemas").get_attribute("textContent")
    assert page.text("#socket-url") == url.replace("http", "ws") + "/ws"
    assert page.send("step", '{"action": {"action": "DOWN"}}')[1]["observation"]["x"] == 1
    page.click("#step .command summary")
    assert json.loads(succeeded(run("sh", "-c", page.text("#step .command pre"))))["observation"]["x"] == 2
    assert httpx.get(url + "/state").json()["step_count"] == 0

    status, reply = page.send("step", '{"action": {"action": "<b>up</b>"}}')
    assert (status, reply["detail"][0]["input"], page.all("b")) == (422, "<b>up</b>", [])
    assert all("422" in complaint for complaint in page.complaints())


def test_large_integers_stay_exact(page, site):
    page.open(site("number_guessing") + "/docs")
    assert page.send("reset", f'{{"max_value": {2**62 + 1}}}')[1]["observation"]["max_value"] == 2**62 + 1


def test_the_session_is_given_back_for_a_new_one_and_on_leaving(page):
    with our_server("grid_world", "--max-sessions", 1) as url:
        page.open(url + "/docs")
        page.send("step")
        first = page.text("#session-id")
        page.click("#new-session")
        wait_until(lambda: page.text("#session-id") != first, "a new session")
        assert page.send("state")[1]["step_count"] == 0
        assert ask_http(url, "POST", "/reset")[0] == 503
        page.driver.get("about:blank")
        wait_until(lambda: ask_http(url, "POST", "/reset")[0] == 200, "the slot")


def test_production_mode_without_web_offers_only_what_is_served(page):
    with our_server("echo", "--mode", "production", env={"ENABLE_WEB_INTERFACE": ""}) as url:
        page.open(url)
        assert page.text(".path").split() == ["/health", "/metadata", "/schema", "/mcp"]
        assert "production mode" in page.text("#production")
        assert page.text("nav") == ""
        assert page.send("mcp")[1]["result"]["data"] == "hello"
