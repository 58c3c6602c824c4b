"""What `envctl show` says of each shape of world, and the actions that follow from it."""

import json
import select
import socket

import pytest
from PIL import Image

from support.evaluating import evaluate
from support.programs import envctl, succeeded
from support.projects import framework_app, project_of

MAPS = {
    "drones": "9 rows and 12 columns. drones: d0 at (0, 1), d1 at (9, 4). "
    "parcels: p0 at (1, 7), p1 at (9, 2). recharge_stations: (0, 0), (11, 8). "
    "no_fly_zones: (4, 1) to (6, 2).",
    "yard": "7 rows and 12 columns. crates: c0 at (2, 3).",
    "keyed_things": "5 rows and 5 columns. robots: r1 at (1, 2), r2 at (4, 0).",
    "rows_and_columns": "3 rows and 6 columns. agent: (2, 5). walls: (0, 1), (1, 4).",
    "circles_and_paths": "rover: (0.5, 1.5). craters: c at (3, 2). planned_path: (0.5, 1.5) to (6, 4.5).",
    "grid_underneath": "3 rows and 3 columns. agent: (0, 0). Under them: maze.",
    "earth": "hospital: (59.93, 10.72). ambulances: a at (59.91, 10.75).",
    "roads": "current: node mill. nodes: 3. 3 edges.",
    "zones": "cars: c1 at node 0. riders.pickup: r1 at node 1. riders.drop: r1 at node 2. nodes: 3.",
    "corridor": "1 row and 7 columns. agent: (2, 0).",
    "world_in_a_string": "5 rows and 5 columns. trucks: t at (3, 4).",
    "world_in_a_tool_result": "5 rows and 5 columns. vehicle: (2, 3).",
}


def show(target, *flags):
    return json.loads(succeeded(envctl("show", target, "--json", *flags)))


@pytest.mark.parametrize("name", MAPS)
def test_a_world_opens_on_its_map(zoo, name):
    shown = show(f"{zoo}/{name}")
    assert (shown["views"][0], shown["map"]) == ("map", MAPS[name])


def test_the_goal_and_the_choices_are_found(zoo, tmp_path):
    shown = show(f"{zoo}/drones", "--png", tmp_path / "map.png")
    assert shown["goal"] == "Deliver both parcels, and stay out of the no-fly zone."
    assert shown["choices"] == {
        "drone_id": ["d0", "d1"],
        "action": ["north", "south", "east", "west", "pick_up", "drop"],
    }
    assert len(Image.open(tmp_path / "map.png").getcolors(100_000)) > 50


def test_neither_a_field_nor_a_kind_is_taken_for_an_id(zoo):
    assert show(f"{zoo}/yard")["choices"] == {"crate_id": ["c0"], "direction": ["up", "down"]}


def test_the_random_policy_uses_visible_ids_and_named_choices(zoo):
    run = evaluate(f"{zoo}/drones", "--policy", "random", "-n", 5, "--max-steps", 20)
    assert run.column("steps") == [20] * 5
    taken = [turn["action"] for seed in range(5) for turn in run.turns(seed)[1:]]
    assert {action["drone_id"] for action in taken} == {"d0", "d1"}
    assert len({action["action"] for action in taken}) == 6


def test_an_own_drawing_runs_no_script_and_fetches_nothing(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/a"
        Image.new("RGB", (50, 50), "red").save(red := tmp_path / "red.png")
        html = (
            '<div id="a" style="width: 200px; height: 200px; background: lime"></div>'
            '<script>a.style.background = "red"</script><img src="x" onerror="a.style.background = `red`">'
            f'<img src="{address}"><img src="{red.as_uri()}"><iframe src="{address}"></iframe>'
            f'<link rel="stylesheet" href="{address}"><meta http-equiv="refresh" content="0; url={address}">'
        )
        drawing = f"    def render_web(self, observation):\n        return {html!r}\n\n    @property"
        project = project_of(tmp_path / "game", framework_app().replace("    @property", drawing))
        assert show(project, "--png", tmp_path / "seen.png")["views"][0] == "drawing"
        assert select.select([listener], [], [], 0)[0] == []
    colours = {colour[:3] for _, colour in Image.open(tmp_path / "seen.png").getcolors(1_000_000)}
    assert ((0, 255, 0) in colours, (255, 0, 0) in colours) == (True, False)
