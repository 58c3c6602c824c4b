"""Which pages the server has, and how it sends them."""

import httpx
import pytest
from selenium.webdriver.common.keys import Keys

from support.programs import ROOT, our_server, wait_until

WEB = ROOT / "resources" / "web"


@pytest.mark.parametrize(
    ("variable", "flags", "served"),
    [
        ("", [], False),
        ("false", [], False),
        ("on", [], False),
        ("TRUE", [], True),
        ("1", [], True),
        ("Yes", [], True),
        ("false", ["--interface"], True),
    ],
)
def test_web_is_served_only_on_request_and_docs_always(variable, flags, served):
    with our_server("echo", *flags, env={"ENABLE_WEB_INTERFACE": variable}) as url, httpx.Client() as client:
        assert client.get(url + "/web").status_code == (200 if served else 404)
        assert client.get(url + "/docs").status_code == 200
        assert client.get(url).headers["location"] == ("web" if served else "docs")


def test_redirects_are_relative_and_keep_the_query(site):
    answers = [httpx.get(site("echo") + path) for path in ("/?a=b%0D%0Ac", "/web/?a=b", "/docs/")]
    assert [(answer.status_code, answer.headers["location"]) for answer in answers] == [
        (307, "web?a=b%0D%0Ac"),
        (307, "../web?a=b"),
        (307, "../docs"),
    ]


def test_every_asset_is_embedded_and_nothing_else_is_served(site):
    types = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
    files = list((WEB / "assets").rglob("*.*"))
    assert files
    with httpx.Client(base_url=site("echo")) as client:
        for file in files:
            answer = client.get(f"/{file.relative_to(WEB)}")
            assert answer.content == file.read_bytes(), file
            assert answer.headers["content-type"].startswith(types[file.suffix])
        for path in ("/web.html", "/assets", "/assets/common", "/assets/%2e%2e/web.html"):
            assert client.get(path).status_code == 404, path
        assert client.post("/docs").status_code == 405


@pytest.mark.parametrize("path", ["/web", "/docs"])
def test_a_page_may_load_only_from_its_server_and_may_be_framed(site, path):
    headers = httpx.get(site("echo") + path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == "'none'"
    assert {sources for name, sources in policy.items() if name.endswith("-src")} == {"'none'", "'self'"}
    assert "frame-ancestors" not in policy
    assert "x-frame-options" not in headers
    assert headers["x-content-type-options"] == "nosniff"


def test_a_browser_gets_in_with_the_token_as_its_password(page):
    with our_server("grid_world", "--interface", "--token", "open-sesame") as url:
        # As if typed into the browser's own question, which Selenium cannot answer.
        page.load(url.replace("//", "//anyone:open-sesame@") + "/schema")
        # JSON names no icon, so the browser looks for one, some time after loading.
        wait_until(lambda: "favicon.ico" in str(page.complaints()), "the browser's search for an icon")
        page.requested_urls()
        page.open(url + "/web")
        page.fill("seed", "1" + Keys.ENTER)
        page.click("#grid")
        page.press(Keys.DOWN)
        assert page.figures()[1] == "1"
