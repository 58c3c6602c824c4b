"""Each action and each failure, in a real browser and through OpenEnv's client."""

import base64
import struct
from concurrent.futures import ThreadPoolExecutor

import pytest

from support.openapp import nodes
from support.programs import wait_until

AWKWARD = """it's "so" \\ <b>&amp;</b> ${x} `y`'); click('1 é 日本 🌿"""


def events(page):
    return nodes(page.axtree_txt)[0].name.split()


def shown(page):
    return [node.name for node in nodes(page.axtree_txt) if node.role == "StaticText"]


def box_of(page, role, name):
    return {each["bid"]: each["box"] for each in page.metadata["elements"]}.get(page.bid(role, name))


def test_a_click_is_a_real_one_wherever_the_element_is(visit):
    page = visit("/form")
    result = page.do("click", bid=page.bid("button", "Far"))
    assert (result.reward, result.done, events(page)) == (0, False, ["mousedown", "click"])
    page.do("click", bid=page.bid("checkbox", "Agree"))
    assert "checked='true'" in page.find("checkbox", "Agree").properties
    page.do("click", bid=page.bid("button", "Ask"))
    assert "true" in events(page)
    page.do("click", bid="#name")
    assert "focused" in page.find("textbox", "Name").properties


def test_fill_replaces_the_value_and_text_stays_text(visit):
    page = visit("/form")
    for name, text in [("Name", AWKWARD), ("Name", ""), ("Notes", "two\nlines"), ("Rich", "<i>plain</i>")]:
        page.do("fill", bid=page.bid("textbox", name), text=text)
        assert (page.find("textbox", name).value or "") == text
    page.do("fill", bid="[id=name]", text="a\nb")
    assert 'value="a b"' in page.html
    assert set(events(page)) == {"input", "change", "keydown:Backspace"}
    page.do("fill", bid=page.bid("Date", "Day"), text="2031-02-28")
    assert page.find("Date", "Day").value == "2031-02-28"


def test_select_option_makes_one_real_change(visit):
    page = visit("/form")
    fruit = page.bid("combobox", "Fruit")
    page.do("select_option", bid=fruit, value="f")
    assert page.find("combobox", "Fruit").value == "Fig"
    assert [each for each in events(page) if "change" in each] == ["change"]
    page.do("click", bid=fruit)
    page.do("select_option", bid=fruit, value="Date")
    assert page.find("combobox", "Fruit").value == "Date"
    page.do("click", bid=fruit)
    page.do("click", bid=page.bid("button", "Ask"))
    assert "true" in events(page)
    page.do("select_option", bid=page.bid("listbox", "Size"), value="Large")
    assert "selected=True" in page.find("option", "Large").properties


def test_send_keys_types_at_the_focus(visit):
    page = visit("/form")
    page.do("fill", bid="#name", text="a")
    page.do("send_keys", text="Bx\bé🌿\tnote")
    assert (page.find("textbox", "Name").value, page.find("textbox", "Notes").value) == ("aBé🌿", "note")
    assert "keydown:B" in events(page)
    page.do("click", bid="#name")
    for count, enter in enumerate(["\n", "ENTER", "\r\n"], 1):
        page.do("send_keys", text=enter)
        assert events(page).count("submit") == count


def test_scroll_turns_the_wheel_and_a_picture_comes_when_asked_for(visit):
    page = visit("/form")
    assert page.screenshot is None
    assert "elements" not in page.metadata
    picture = {"metadata": {"screenshot": True}}
    page.do("noop", **picture)
    png = base64.b64decode(page.screenshot)
    assert (png[1:4], struct.unpack(">II", png[16:24])) == (b"PNG", (1024, 768))
    takes = {each["bid"]: each["takes"] for each in page.metadata["elements"]}
    controls = [("textbox", "Name"), ("combobox", "Fruit"), ("button", "Send"), ("button", "Off")]
    assert [takes[page.bid(*control)] for control in controls] == ["fill", "select_option", "click", None]
    top = box_of(page, "button", "Send")
    assert box_of(page, "button", "Far") is None

    for _ in range(2):
        page.do("scroll", direction="down", **picture)
        assert (box_of(page, "button", "Send"), box_of(page, "button", "Far")) == (None, None)
    page.do("scroll", direction="Down", **picture)
    assert box_of(page, "button", "Far")
    for _ in range(3):
        page.do("scroll", direction="up", **picture)
    assert box_of(page, "button", "Send") == top
    assert set(events(page)) == {"wheel"}


def test_each_failure_costs_a_tenth_and_gives_its_reason(visit):
    page = visit("/form")
    vanished = page.bid("button", "Vanish")
    page.do("click", bid=vanished)
    name, fruit = page.bid("textbox", "Name"), page.bid("combobox", "Fruit")
    failures = [
        ("click", {"bid": "999"}, 'Click failed: There is no element with the bid "999"'),
        ("click", {"bid": vanished}, "There is no element"),
        ("click", {"bid": AWKWARD}, "There is no element"),
        ("click", {"bid": ".none"}, "No element matches"),
        ("click", {"bid": "#"}, "no element with the bid or selector"),
        ("click", {"bid": "#hidden"}, "is not visible"),
        ("click", {"bid": page.bid("button", "Off")}, "is disabled"),
        ("click", {"bid": page.bid("button", "Under")}, "is covered by"),
        ("click", {"bid": page.bid("option", "Apple")}, f"select_option on [{fruit}]"),
        ("click", {}, 'needs the field "bid"'),
        ("fill", {"bid": name}, 'Fill failed: It needs the field "text"'),
        ("fill", {"text": "x"}, 'needs the field "bid"'),
        ("fill", {"bid": page.bid("button", "Send"), "text": "x"}, "does not take text"),
        ("fill", {"bid": page.bid("textbox", "Fixed"), "text": "x"}, "is read-only"),
        ("fill", {"bid": page.bid("spinbutton", "Count"), "text": "x"}, "is not a number"),
        ("fill", {"bid": page.bid("Date", "Day"), "text": "soon"}, "no value for a date"),
        ("fill", {"bid": name, "text": "x" * 100_001}, "at most 100000 characters"),
        ("select_option", {"bid": fruit}, 'Select option failed: It needs the field "value"'),
        ("select_option", {"bid": fruit, "value": "Kiwi"}, 'no option "Kiwi". It has "Apple"'),
        ("select_option", {"bid": fruit, "value": "Bramble"}, "is disabled"),
        ("select_option", {"bid": name, "value": "a"}, "has no options"),
        ("goto", {}, 'needs the field "url"'),
        ("goto", {"url": "http://["}, "not a URL"),
        ("goto", {"url": "file:///nowhere"}, 'not "file:"'),
        ("scroll", {}, 'needs the field "direction"'),
        ("scroll", {"direction": "left"}, 'up or down, not "left"'),
        ("send_keys", {"text": None}, 'Send keys failed: It needs the field "text"'),
        ("send_keys", {"text": "x" * 2001}, "at most 2000 characters"),
        ("hover", {"bid": name}, "Unknown action type: hover"),
    ]
    before = page.axtree_txt
    for count, (action_type, fields, reason) in enumerate(failures, 1):
        result = page.step(action_type, **fields)
        assert reason in (page.last_action_error or "")
        assert (result.reward, result.done, page.metadata["cumulative_reward"]) == (-0.1, False, -count / 10)
        assert page.axtree_txt == before
    assert page.do("noop").reward == 0
    with pytest.raises(RuntimeError, match="VALIDATION_ERROR"):
        page.step("click", bid=7)
    with pytest.raises(RuntimeError, match=r"task_name.*add_todo"):
        page.reset(task_name="add_tod")


def test_an_element_keeps_its_bid_and_a_clone_gets_another(visit):
    page = visit("/form")
    before = {(node.role, node.name): node.bid for node in nodes(page.axtree_txt) if node.bid}
    page.do("click", bid=before["button", "Twin"])
    clone, original = [node.bid for node in nodes(page.axtree_txt) if node.name == "Twin"]
    assert int(clone) > max(map(int, before.values()))
    assert original == before["button", "Twin"]
    assert page.bid("button", "Far") == before["button", "Far"]
    assert f'<button bid="{page.bid("button", "Far")}">Far</button>' in page.html


def test_frames_of_another_origin_and_shadow_roots_can_be_used(visit, neighbour):
    page = visit(f"/nested?origin={neighbour.url}")
    assert page.bid("button", "Deep").startswith("aa")
    page.do("click", bid=page.bid("button", "Deep"))
    page.do("click", bid=page.bid("button", "Shadow"))
    page.do("fill", bid=page.bid("textbox", "Framed"), text="inside")
    assert {"2", "Pressed"} <= {node.name for node in nodes(page.axtree_txt)}
    assert page.find("textbox", "Framed").value == "inside"


def test_a_new_tab_takes_over_until_it_closes(visit, site):
    page = visit("/links?to=/links")
    first = page.url
    page.do("click", bid=page.bid("link", "New tab"))
    assert (page.open_pages_urls, page.active_page_index) == ([first, site.url + "/links"], 1)
    assert page.url == site.url + "/links"
    page.do("click", bid=page.bid("button", "Close"))
    assert (page.open_pages_urls, page.active_page_index, page.url) == ([first], 0, first)


def test_a_step_waits_for_what_its_action_began(visit, site):
    page = visit("/slow")
    for button, text in [("Chain", "Chained"), ("Fade", "Faded")]:
        page.do("click", bid=page.bid("button", button))
        assert text in shown(page)

    site.asked.clear()
    site.release.clear()
    with ThreadPoolExecutor() as pool:
        step = pool.submit(page.do, "click", bid=page.bid("button", "Fetch"))
        wait_until(lambda: "/held" in site.asked, "the page's request")
        site.release.set()
        step.result()
    assert "Released" in shown(page)

    page.do("click", bid=page.bid("button", "Leave"))
    assert page.url == site.url + "/form"
    assert page.find("button", "Far")


def test_a_page_that_never_rests_is_taken_as_it_is(visit, site):
    page = visit("/slow")
    page.do("click", bid=page.bid("button", "Half"))
    assert nodes(page.axtree_txt)[0].name == "half \ufffd"
    site.release.clear()
    page.do("click", bid=page.bid("button", "Fetch"))
    assert "Idle" in shown(page)
    page.do("click", bid=page.bid("button", "Tick"))
    assert "Idle" not in shown(page)
    site.release.set()


def test_an_episode_ends_after_max_steps(env):
    env.reset()
    assert (env.task_info, env.metadata) == (None, {"cumulative_reward": 0})
    assert [env.step("wait").done for _ in range(50)] == [False] * 49 + [True]
    assert env.metadata == {"cumulative_reward": -5, "truncated": True}
    env.reset(max_steps=2)
    assert [env.do("noop").done for _ in range(2)] == [False, True]
    assert env.client.state()["step_count"] == 2
