import pytest

from support.openapp import session
from support.programs import our_server
from support.site import Site


@pytest.fixture
def env(server):
    """A session with our own apps, not yet reset."""
    with session(server("openapp")) as opened:
        yield opened


@pytest.fixture(scope="session")
def site():
    with Site() as running:
        yield running


@pytest.fixture(scope="session")
def neighbour():
    """Another origin, which is allowed."""
    with Site() as running:
        yield running


# The whole browser and its headless shell differ in much, and users have either.
@pytest.fixture(scope="session", params=["chromium-headless-shell", "chromium"])
def visiting_server(request, site, neighbour):
    settings = {"OPENAPPS_URL": site.url, "OPENAPP_ALLOWED_ORIGINS": neighbour.url}
    with our_server("openapp", env={**settings, "ENVSTUDIO_CHROMIUM": request.param}) as url:
        yield url


@pytest.fixture
def visit(visiting_server):
    """visit(path) gives a session on that page of `site`."""
    with session(visiting_server) as opened:

        def page(path):
            opened.reset(max_steps=1000)
            opened.do("goto", url=path)
            return opened

        yield page
