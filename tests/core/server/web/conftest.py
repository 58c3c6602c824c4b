import contextlib
import functools
from urllib.parse import urlsplit

import pytest

from support.browser import Page, chromium
from support.programs import PROBE, our_server


@pytest.fixture(scope="session")
def browser():
    with chromium() as driver:
        yield driver


@pytest.fixture(scope="session")
def site():
    """site(name) gives the URL of a server with /web, starting each once."""
    with contextlib.ExitStack() as running:

        @functools.cache
        def url_of(name):
            return running.enter_context(our_server(PROBE if name == "probe" else name, "--interface"))

        yield url_of


@pytest.fixture
def page(browser):
    """Fails a test that leaves a complaint in the console, or whose page reaches a second server."""
    page = Page(browser)
    browser.get("about:blank")
    page.complaints()
    page.requested_urls()
    yield page
    hosts = {urlsplit(url).netloc for url in page.requested_urls()} - {""}
    assert len({host for host in hosts if not host.startswith("hub.test:")}) == 1, hosts
    assert page.complaints() == []
