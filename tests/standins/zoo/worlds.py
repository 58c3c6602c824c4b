"""One server for each shape of world."""

import json
from typing import Literal

from openenv.core.env_server.types import Action
from pydantic import ConfigDict, Field

from standins.zoo.views import Go, view

WAYS = {"north": (0, -1), "south": (0, 1), "west": (-1, 0), "east": (1, 0)}


class Fly(Action):
    drone_id: str
    action: str = Field(description="One of: north, south, east, west, pick_up, drop")


@view(Fly)
def drones(actions):
    fleet = {"d0": {"x": 0, "y": 1, "battery": 100}, "d1": {"x": 9, "y": 4, "battery": 100}}
    for each in actions:
        drone = fleet[each.drone_id]
        across, down = {**WAYS, "pick_up": (0, 0), "drop": (0, 0)}[each.action]
        drone["x"], drone["y"] = min(max(drone["x"] + across, 0), 11), min(max(drone["y"] + down, 0), 8)
        drone["battery"] -= 2
    return {
        "task_description": "Deliver both parcels, and stay out of the no-fly zone.",
        "width": 12,
        "height": 9,
        "drones": [{"id": name, **drone} for name, drone in fleet.items()],
        "parcels": [{"id": "p0", "x": 1, "y": 7}, {"id": "p1", "x": 9, "y": 2}],
        "recharge_stations": [[0, 0], [11, 8]],
        "no_fly_zones": [{"x1": 4, "y1": 1, "x2": 6, "y2": 2}],
    }


class Send(Action):
    x: int
    y: int
    speed: Literal["slow", "fast"]


@view(Send)
def keyed_things(_):
    return {"world": {"floor": {"robots": {"r1": {"x": 1, "y": 2}, "r2": {"x": 4, "y": 0}}}}}


class Load(Action):
    crate_id: str
    direction: str = Field(description="One of up, down")


@view(Load)
def yard(_):
    crates = [{"crate_id": "c0", "location": {"x": 2, "y": 3}}]
    return {"yard_width": 12, "yard_height": 7, "crates": crates, "wanted_crates": ["heavy"]}


@view()
def rows_and_columns(_):
    return {"rows": 3, "cols": 6, "agent": {"row": 2, "col": 5}, "walls": [[0, 1], [1, 4]]}


@view()
def circles_and_paths(_):
    return {
        "rover_position": [0.5, 1.5],
        "craters": [{"id": "c", "x": 3.0, "y": 2.0, "radius": 1.5}],
        "planned_path": [[0.5, 1.5], [1.0, 4.0], [6.0, 4.5]],
    }


@view(Go)
def grid_underneath(actions):
    """Its first coordinate is the column, which only the second turn shows."""
    return {"maze": [[0, 0, 0], [1, 1, 0], [0, 0, 0]], "position": [[0, 0], [1, 0], [2, 0]][len(actions)]}


@view()
def earth(_):
    return {"ambulances": [{"id": "a", "lat": 59.91, "lon": 10.75}], "hospital": {"lat": 59.93, "lng": 10.72}}


@view()
def roads(_):
    return {"current_node": "mill", "edges": [["mill", "ford"], ["ford", "inn"], ["inn", "mill"]]}


@view()
def zones(_):
    return {
        "cars": [{"id": "c1", "location_zone": 0}],
        "riders": [{"id": "r1", "pickup_zone": 1, "drop_zone": 2}],
    }


@view()
def corridor(_):
    return {"grid_size": 7, "agent_pos": 2}


@view()
def world_in_a_string(_):
    return {"message": json.dumps({"trucks": [{"id": "t", "position": [3, 4]}]})}


@view()
def world_in_a_tool_result(_):
    text = json.dumps({"vehicle": {"x": 2, "y": 3}})
    return {"tool_name": "look", "result": {"content": [{"type": "text", "text": text}]}}


class Steer(Action):
    model_config = ConfigDict(json_schema_extra={"x-steps-per-second": 50})

    action: int = Field(description="0=noop, 1=left, 2=right")


@view(Steer)
def clocked(actions):
    return {"frame_number": len(actions)}
