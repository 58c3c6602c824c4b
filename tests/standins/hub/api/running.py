"""Settings, the runtime and the logs."""

import json
import re

from standins.hub.messages import Refusal, Reply, json_reply, now
from standins.hub.routing import API, SPACE_API, route
from standins.hub.strict import fields, json_body

VISIBILITY = ("public", "private", "protected")
FLAVOUR = re.compile(
    "cpu-(basic|upgrade)|zero-a10g|t4-(small|medium)|l4x[14]|l40sx[148]|a10g-(small|large(x[24])?)"
    "|a100(-large|x[48])|rtx-pro-6000(x[248])?"
)
SETTING = {"key": str, "value": str}, {"description": str}
KIND = "(?P<kind>variables|secrets)"


def check_hardware(account, flavour):
    if not FLAVOUR.fullmatch(flavour):
        raise Refusal(400, f"Invalid hardware flavor: {flavour}")
    if flavour != "cpu-basic" and not account.pays:
        raise Refusal(402, "A payment method is required for paid hardware.")
    return flavour


def check_setting(setting):
    if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", fields(setting, *SETTING)["key"]):
        raise Refusal(400, f'"key" with value "{setting["key"]}" must match /^[a-zA-Z][_a-zA-Z0-9]*$/')
    return setting


@route("PUT", f"{API}/settings")
def set_visibility(call):
    body = json_body(call.request, {"visibility": VISIBILITY})
    call.writable().visibility = body["visibility"]
    return json_reply(body)


@route("GET", f"{SPACE_API}/{KIND}")
def list_settings(call, kind):
    space = call.readable() if kind == "variables" else call.owned()
    listed = {}
    for key, value in getattr(space, kind).items():
        listed[key] = {"key": key, "updatedAt": now()}
        if description := space.descriptions.get((kind, key)):
            listed[key]["description"] = description
        if kind == "variables":
            listed[key]["value"] = value
    return json_reply(listed)


@route("POST", f"{SPACE_API}/{KIND}")
def add_setting(call, kind):
    body, space = json_body(call.request, *SETTING), call.writable()
    getattr(space, kind)[check_setting(body)["key"]] = body["value"]
    space.descriptions[kind, body["key"]] = body.get("description")
    space.life.changed()
    return list_settings(call, kind) if kind == "variables" else Reply()


@route("DELETE", f"{SPACE_API}/{KIND}")
def delete_setting(call, kind):
    key, space = json_body(call.request, {"key": str})["key"], call.writable()
    if getattr(space, kind).pop(key, None) is None:
        raise Refusal(404, f"{key} not found")
    space.life.changed()
    return list_settings(call, kind) if kind == "variables" else Reply()


@route("POST", f"{SPACE_API}/hardware")
def set_hardware(call):
    body, space = json_body(call.request, {"flavor": str}, {"sleepTimeSeconds": int}), call.writable()
    if check_hardware(call.account, body["flavor"]) != space.hardware:
        space.hardware = body["flavor"]
        space.life.changed()
    space.sleep_time = body.get("sleepTimeSeconds", space.sleep_time)
    return json_reply(space.runtime())


@route("POST", f"{SPACE_API}/sleeptime")
def set_sleep_time(call):
    body, space = json_body(call.request, {"seconds": int}), call.writable()
    space.sleep_time = body["seconds"]
    return json_reply(space.runtime())


@route("POST", f"{SPACE_API}/pause")
def pause(call):
    space = call.writable()
    space.stage = "PAUSED"
    return json_reply(space.runtime())


@route("POST", f"{SPACE_API}/restart", ["factory"])
def restart(call):
    call.flag("factory")
    space = call.writable()
    space.life.rebuild()
    return json_reply(space.runtime())


@route("GET", f"{SPACE_API}/runtime")
def runtime(call):
    space = call.readable()
    space.life.poll()
    return json_reply(space.runtime())


@route("GET", f"{SPACE_API}/logs/(?P<kind>build|run)", ["tail"])
def logs(call, kind):
    tail, job = call.number("tail"), call.owned().life.logged()
    events = job.log.events[kind] if job else []

    def stream(connection):
        sent = 0 if tail is None else max(0, len(events) - tail)
        yield b": keep-alive\n\n"
        while True:
            # Asked before the events are read, so that the last ones are not lost.
            over = kind == "build" and (job is None or job.finished.is_set())
            for event in events[sent:]:
                sent += 1
                yield f"data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()
            if over or connection.is_gone(0.02):
                return

    return Reply(headers={"Content-Type": "text/event-stream"}, body=stream)
