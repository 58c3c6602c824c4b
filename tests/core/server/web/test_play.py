"""The page /web."""

import json

import pytest
from selenium.webdriver.common.keys import Keys
from websockets.sync.client import connect

from support.programs import BIN, free_port, listening, our_server, wait_until
from support.wire import converse, reset, step

MARKUP = "<img src=x onerror=alert(1)><b>b</b>"


def has_free_slot(url):
    return converse(url, [reset()])[0]["type"] == "observation"


def grid_project(folder, level, name="level", description="A level.", readme=""):
    manifest = {"name": name, "description": description}
    (folder / "openenv.yaml").write_text(json.dumps(manifest))
    (folder / "level.yaml").write_text(json.dumps({"map": level}))
    (folder / "README.md").write_text(readme)
    return folder


def emulate_colours(page, scheme):
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def test_grid_world_is_won_by_keys_and_played_again(page, site):
    page.open(site("grid_world"))
    page.press(*[Keys.DOWN] * 4, *[Keys.RIGHT] * 4)
    assert page.figures() == ["Done", "8", "1.00", "0.30"]
    assert page.values("#observation") == {"x": 4, "y": 4, "message": "Goal reached"}
    assert page.text("#state .changed .key").split() == ["step_count", "agent_y"]
    assert "row 4, column 4" in page.find("#grid").accessible_name
    assert len(page.all("#history tbody tr")) == 9

    page.press(Keys.UP)
    assert page.figures() == ["Done", "8", "1.00", "0.30"]
    page.click("#again")
    page.press(Keys.RIGHT)
    assert page.figures() == ["Playing", "1", "-0.10", "-0.10"]
    assert len(page.all("#history tbody tr")) == 2


def test_a_puzzle_is_drawn_and_won(page, tmp_path):
    with our_server(grid_project(tmp_path, "SKD1#1BT"), "--interface") as url:
        page.open(url + "/web/")
        page.press(*[Keys.RIGHT] * 3)
        assert "row 0, column 5" in page.find("#grid").accessible_name
        page.press(Keys.RIGHT)
        assert page.figures()[:3] == ["Done", "4", "1.00"]


def test_grid_world_is_won_by_form_and_pad_in_production_mode(page):
    with our_server("grid_world", "--interface", "--mode", "production") as url:
        page.open(url + "/web/")
        page.click("#start")
        page.control("seed").send_keys(Keys.DOWN)
        assert page.figures()[:2] == ["Playing", "0"]
        page.fill("action", "DOWN")
        for selector in [
            ".pad .down",
            ".pad .right",
            ".pad .up",
            ".pad .left",
            *["#step", ".pad .right"] * 4,
        ]:
            page.click(selector)
        assert page.figures() == ["Done", "12", "1.00", "-0.10"]


def test_the_grid_has_the_desktops_colours_in_light_and_dark(page, tmp_path):
    # The middle row of pixels crosses the agent, each kind of tile and the pick-up's dot.
    script = """
        const canvas = document.getElementById('grid');
        const copy = new OffscreenCanvas(canvas.width, 1).getContext('2d');
        copy.drawImage(canvas, 0, -Math.floor(canvas.height / 2));
        const bytes = copy.getImageData(0, 0, canvas.width, 1).data;
        const pixels = [...new Set(new Uint32Array(bytes.buffer))];
        return pixels.map(abgr => (abgr & 255) << 16 | abgr & 0xff00 | abgr >> 16 & 255)"""
    palettes = {
        "dark": [0x222631, 0x6C9BFF, 0x464D5F, 0x6B2F2A, 0xF2C45C, 0x1F5A3C],
        "light": [0xE4E8EF, 0x2A5FD6, 0x858FA3, 0xF6C3B8, 0xD99400, 0xB4E6C9],
    }
    with our_server(grid_project(tmp_path, ["S#~oG"]), "--interface") as url:
        page.open(url)
        page.click("#start")
        for scheme, palette in palettes.items():
            emulate_colours(page, scheme)
            wait_until(lambda palette=palette: palette[0] in page.run(script), f"{scheme} colours")
            assert [colour for colour in page.run(script) if colour in palette] == palette


def test_number_guessing_is_won_by_halving(page, site):
    page.open(site("number_guessing"))
    assert page.control("max_value").get_attribute("value") == "100"
    page.fill("max_value", "8" + Keys.ENTER)
    page.settle()
    low, high = 1, 8
    while (hint := page.values("#centre")["hint"]) != "correct":
        assert low <= high, hint
        guess = (low + high) // 2
        page.fill("guess", f"{guess}{Keys.ENTER}")
        page.settle()
        low, high = (guess + 1, high) if page.values("#centre")["hint"] == "too_low" else (low, guess - 1)
    assert page.values("#state")["target_number"] == guess
    assert page.figures()[::2] == ["Done", "1.00"]


def test_large_integers_stay_exact_both_ways(page, site):
    url, seed, most = site("number_guessing"), 2**64 - 1, 2**62 + 1
    rules = {"seed": seed, "max_value": most, "max_guesses": 1}
    target = converse(url, [reset(**rules), step(guess=0), {"type": "state"}])[2]["data"]["target_number"]
    page.open(url)
    for name, value in {**rules, "guess": target}.items():
        page.fill(name, str(value))
    page.click("#step")
    assert page.values("#centre") == {
        "hint": "correct",
        "guesses_remaining": 0,
        "min_value": 1,
        "max_value": most,
    }
    assert page.values("#state")["target_number"] == target
    assert str(seed) in page.text("#client-code")


def test_echos_tools_are_called(page, site):
    page.open(site("echo"))
    page.fill("message", "héllo" + Keys.ENTER)
    page.settle()
    assert page.text(".result") == "héllo"
    page.fill("Tool", "echo_with_length")
    page.fill("message", "four")
    page.click("#step")
    assert json.loads(page.text(".result")) == {"message": "four", "length": 4}

    page.click("#action .switch")
    page.fill("JSON", '{"message": 1}')
    page.click("#step")
    assert "Invalid arguments" in page.text("#action .fault")
    assert page.figures()[1] == "2"
    assert page.values("#state")["step_count"] == 2


def seen_by_probe(page):
    if not page.all("#centre details[open]"):
        page.click("#centre summary")
    return json.loads(wait_until(lambda: page.text("#centre pre"), "the unfolded value"))


def test_the_form_sends_every_kind_of_field(page, site):
    page.open(site("probe"))
    page.click("#step")
    defaults = converse(site("probe"), [step()])[0]["data"]["observation"]["seen"]
    assert seen_by_probe(page) == defaults

    page.control("flag").click()
    page.control("point").click()
    for _ in range(2):
        page.click("[aria-label='Add to numbers']")
    assert not page.find("[aria-label='Add to numbers']").is_enabled()
    typed = {"command": "draw", "count": "5", "ratio": "-1.5e1", "word": "abc", "maybe": "0", "x": "-3"}
    for label, text in {**typed, "numbers[0]": "7", "numbers[1]": "8", "weights": '{"a": 0.5}'}.items():
        page.fill(label, text)
    page.control("text").send_keys("a", Keys.SHIFT, Keys.ENTER, Keys.NULL, "b")
    page.click("#step")
    assert seen_by_probe(page) == {
        "command": "draw",
        "count": 5,
        "ratio": -15,
        "flag": True,
        "word": "abc",
        "maybe": 0,
        "numbers": [7, 8],
        "point": {"x": -3, "y": 9},
        "weights": {"a": 0.5},
        "text": "a\nb",
    }


def test_faults_appear_beside_their_fields_and_the_episode_goes_on(page, site):
    page.open(site("probe"))
    page.fill("count", "1.5" + Keys.ENTER)
    assert page.fault("count") == "Enter a whole number."

    page.fill("count", "6")
    page.control("point").click()
    page.fill("x", "200")
    page.click("#step")
    assert "less than or equal to 5" in page.fault("count")
    assert "less than or equal to 127" in page.fault("x")

    page.fill("count", "1")
    page.control("point").click()
    page.fill("command", "throw")
    page.click("#step")
    assert page.text(".fault") == "broken on purpose"

    page.fill("seed", f"{2**64}{Keys.ENTER}")
    page.settle()
    assert page.fault("seed")

    page.click("#action .switch")
    for text, fault in [("{", "JSON"), ("[]", "Enter a JSON object"), ('{"odd": 1}', "odd: Extra inputs")]:
        page.fill("JSON", text)
        page.click("#step")
        assert fault in page.text("#action .fault")
    page.fill("JSON", '{"command": "finish"}')
    page.click("#step")
    assert (page.text("#action .fault"), page.figures()[:2]) == ("", ["Done", "1"])
    assert page.values("#metadata") == {"note": "finished"}


def test_a_form_follows_references_even_in_a_circle(page, site):
    # The SDK writes no $ref, but a plugin on the bare ABI may.
    node = {
        "properties": {
            MARKUP: {"$ref": "#/$defs/Side", "description": MARKUP},
            "next": {"anyOf": [{"$ref": "#/$defs/Node"}, {"type": "null"}]},
            "either": {"anyOf": [{"type": "integer", "exclusiveMinimum": 4}, {"type": "string"}]},
        },
        "required": [MARKUP, "next", "either"],
    }
    schema = {"$ref": "#/$defs/Node", "$defs": {"Node": node, "Side": {"enum": [MARKUP, 2]}}}
    page.open(site("echo"))
    script = """return import('./assets/play/form.js').then(({schemaForm}) => {
        window.form = schemaForm(arguments[0], () => {});
        document.getElementById('action-input').replaceChildren(form.element);
    })"""
    page.run(script, schema)
    page.fill(MARKUP, "2")
    page.control("next").click()
    inner = {MARKUP: MARKUP, "next": None, "either": 5}
    assert page.run("return form.read()") == {MARKUP: 2, "next": inner, "either": 5}
    assert page.all("img, b") == []


@pytest.mark.parametrize("path", ["/web", "/docs"])
def test_markup_in_a_projects_texts_stays_text(page, tmp_path, path):
    folder = grid_project(tmp_path, ["SG"], "<b>name</b>", MARKUP, f"---\nsdk: docker\n---\n{MARKUP}")
    with our_server(folder, "--interface") as url:
        page.open(url + path)
        assert page.text("#name, #description") == f"<b>name</b>\n{MARKUP}"
        if path == "/web":
            page.click("#readme summary")
            assert page.text("#readme pre") == MARKUP
        assert page.all("img, b") == []


def test_markup_in_observations_and_errors_stays_text(page, site):
    page.open(site("echo"))
    page.fill("message", MARKUP)
    page.click("#step")
    page.click("#action .switch")
    page.fill("JSON", json.dumps({"message": "", MARKUP: 1}))
    page.click("#step")
    page.click("#observation summary")
    for selector in (".result", "#observation", "#history", "#client-code", "#action .fault"):
        page.wait_for(selector, MARKUP)
    assert page.all("img, b") == []


@pytest.mark.parametrize(("name", "seen", "total"), [("grid_world", "-0.1 False", -2), ("echo", "hello", 0)])
def test_the_client_code_plays_an_episode_and_sums_its_rewards(page, site, capsys, name, seen, total):
    page.open(site(name))
    exec(page.text("#client-code pre"), {})
    *steps, last = capsys.readouterr().out.splitlines()
    assert [seen in line for line in steps] == [True] * 20
    assert float(last.removeprefix("Return: ")) == pytest.approx(total)


def test_two_visitors_have_an_episode_each(page, site):
    page.open(site("grid_world"))
    page.press(Keys.DOWN, Keys.DOWN)
    first = page.driver.current_window_handle
    page.driver.switch_to.new_window()
    page.open(site("grid_world"))
    page.press(Keys.RIGHT)
    second = page.values("#observation")
    page.driver.close()
    page.driver.switch_to.window(first)
    page.press(Keys.DOWN)
    assert [(seen["x"], seen["y"]) for seen in (page.values("#observation"), second)] == [(3, 0), (0, 1)]


def test_a_slot_is_held_only_during_an_episode_with_the_visitor_there(page, tmp_path):
    with our_server(grid_project(tmp_path, ["S.G"]), "--interface", "--max-sessions", 1) as url:
        page.open(url)
        assert has_free_slot(url)
        page.run("""const original = setTimeout;
            window.setTimeout = (callback, delay) => original(window.latestTimer = callback, delay)""")
        for leave, status in [
            (lambda: page.press(Keys.RIGHT, Keys.RIGHT), "Done"),
            (lambda: page.run("latestTimer()"), "Disconnected"),
            (lambda: page.driver.get("about:blank"), ""),
        ]:
            page.click("#reset")
            assert not has_free_slot(url)
            leave()
            assert page.text("#status") == status
            wait_until(lambda: has_free_slot(url), "the slot")


def test_a_full_server_is_named_and_can_be_tried_again(page):
    with our_server("grid_world", "--interface", "--max-sessions", 1) as url:
        page.open(url)
        with connect(url.replace("http", "ws") + "/ws") as holder:
            holder.send(json.dumps(reset()))
            holder.recv()
            page.click("#start")
            assert "The server is full" in page.text("#notice")
        wait_until(lambda: has_free_slot(url), "the slot")
        page.press(Keys.DOWN)
        assert (page.text("#notice"), page.figures()[:2]) == ("", ["Playing", "1"])


def test_the_page_outlives_a_restart_of_the_server(page):
    port = free_port()
    command = (port, BIN / "envhost", "grid_world", "--interface", "--port", port)
    with listening(*command) as url:
        page.open(url)
        page.press(Keys.DOWN)
    page.wait_for("#notice", "The connection to the server was lost")
    assert page.figures()[:2] == ["Disconnected", "1"]
    page.click("#again")
    assert "cannot be reached" in page.text("#notice")
    assert all("WebSocket connection" in complaint for complaint in page.complaints())
    with listening(*command):
        page.click("#again")
        assert (page.text("#notice"), page.figures()[:2]) == ("", ["Playing", "0"])


@pytest.mark.parametrize("path", ["/web", "/docs"])
def test_a_page_fits_a_phone_and_names_every_control(page, site, path):
    metrics = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        page.open(site("probe") + path)
        page.click("#step" if path == "/web" else "#reset .send button")
        page.run("for (const details of document.querySelectorAll('details')) details.open = true")
        assert page.run("return document.documentElement.scrollWidth") <= 340
        script = "return [...document.querySelectorAll(arguments[0])].filter(one => one.checkVisibility())"
        names = [control.accessible_name for control in page.run(script, "input, select, textarea, button")]
        assert len(names) > 10
        assert all(names)
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
