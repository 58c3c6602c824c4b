"""Our tree beside that of the real browsergym-core, on the same pages and after the same actions."""

import sys

import pytest

if sys.version_info >= (3, 13):
    pytest.skip("browsergym-core cannot be installed for this Python", allow_module_level=True)

from support.browsergym import browsergym, tree_of
from support.openapp import apps_server, session
from support.programs import our_server


@pytest.mark.full
def test_the_apps_have_the_same_tree_and_bids():
    with (
        apps_server(5) as apps,
        our_server("openapp", env={"OPENAPPS_URL": apps}) as url,
        session(url) as ours,
    ):
        contact = ours.reset().observation["app_state"]["messenger"][0]["user"]
        with browsergym(apps) as (theirs, first):
            assert ours.axtree_txt == tree_of(first)
            paths = [
                "/todo",
                "/calendar",
                "/calendar/1",
                "/calendar/1/edit",
                f"/messages/{contact}/",
                "/maps?q=",
            ]
            for path in paths:
                ours.do("goto", url=path)
                assert ours.axtree_txt == tree_of(theirs.step(f"goto({apps + path!r})")[0])


@pytest.mark.full
def test_frames_shadow_roots_and_changes_have_the_same_tree_and_bids(site, neighbour):
    settings = {"OPENAPPS_URL": site.url, "OPENAPP_ALLOWED_ORIGINS": neighbour.url}
    with (
        our_server("openapp", env=settings) as url,
        session(url) as ours,
        browsergym(site.url) as (theirs, _),
    ):
        ours.reset()

        def both(action_type, **fields):
            ours.do(action_type, **fields)
            seen = theirs.step(f"{action_type}({', '.join(map(repr, fields.values()))})")[0]
            assert seen["last_action_error"] == ""
            assert ours.axtree_txt == tree_of(seen)

        for query in ["", f"?origin={neighbour.url}"]:
            both("goto", url=f"{site.url}/nested{query}")
            both("click", bid=ours.bid("button", "Deep"))
            both("fill", bid=ours.bid("textbox", "Framed"), text="""it's "so" é""")
        both("goto", url=f"{site.url}/tags")
        assert "envstudio" not in ours.html
        both("goto", url=f"{site.url}/form")
