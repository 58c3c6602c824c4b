"""Both pages in another origin's sandboxed frame, behind an HTTPS proxy that rewrites Host."""

import pytest
from selenium.webdriver.common.keys import Keys

from support.hub import space


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    with space("grid_world", tmp_path_factory.mktemp("hub")) as hub:
        yield hub


def open_framed(page, hub, path, sandbox="allow-scripts+allow-same-origin"):
    page.load(f"{hub.url}/{sandbox}{path}")
    page.driver.switch_to.frame(0)


def test_web_plays_over_wss_and_copies_without_the_clipboard(page, hub):
    open_framed(page, hub, "/?__theme=dark")
    page.wait_until_built()
    page.fill("seed", "1" + Keys.ENTER)
    page.click("#grid")
    page.press(*[Keys.DOWN] * 4, *[Keys.RIGHT] * 4)
    assert page.figures() == ["Done", "8", "1.00", "0.30"]
    assert f'"https://{hub.space_host}"' in page.text("#client-code")

    page.click("#client-code button")
    page.wait_for("#client-code button", "Copied")
    assert page.run("return getSelection().toString()") == page.text("#client-code pre")
    assert all("Clipboard API has been blocked" in complaint for complaint in page.complaints())


def test_docs_is_reached_from_web_and_sends(page, hub):
    open_framed(page, hub, "/web/")
    page.wait_until_built()
    page.click("nav a[href=docs]")
    page.wait_for("#socket-url", f"wss://{hub.space_host}/ws")
    assert page.send("step", '{"action": {"action": "RIGHT"}}')[1]["observation"]["y"] == 1
    assert page.send("state")[1]["agent_y"] == 1
    assert page.text("nav").split() == ["Play", "API"]


def test_a_frame_that_hides_its_origin_is_refused_and_the_page_says_why(page, hub):
    open_framed(page, hub, "/web", sandbox="allow-scripts")
    page.wait_for("#loading", "must allow its own origin")
    assert any("from origin 'null'" in complaint for complaint in page.complaints())
