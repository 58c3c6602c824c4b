"""Signing in, and making Spaces and datasets."""

import re

from standins.hub.api.running import VISIBILITY, check_hardware, check_setting
from standins.hub.card import SDKS
from standins.hub.messages import Refusal, json_reply
from standins.hub.routing import SPACE_API, TYPES, route
from standins.hub.space import Space
from standins.hub.strict import fields, json_body

NAME = re.compile(r"(?!.*(--|\.\.|\.git$))\w([\w.-]{0,94}\w)?", re.ASCII)
SETTINGS = {
    "visibility": VISIBILITY,
    "hardware": str,
    "sleepTimeSeconds": int,
    "variables": list,
    "secrets": list,
}


@route("GET", "/api/agent-harnesses")
def harnesses(call):
    raise Refusal(404, "Not found")


@route("GET", "/api/whoami-v2")
def whoami(call):
    account = call.signed_in()
    return json_reply(
        {
            "type": "user",
            "name": account.name,
            "isPro": account.pays,
            "canPay": account.pays,
            "orgs": [{"type": "org", "name": name, "roleInOrg": "write"} for name in account.organisations],
            "auth": {"type": "access_token", "accessToken": {"displayName": "test", "role": account.role}},
        }
    )


@route("POST", "/api/repos/create")
def create(call):
    required, optional = {"name": str, "type": TYPES}, {"organization": str | None, "visibility": VISIBILITY}
    of_spaces = {"sdk": tuple(SDKS)}
    body = json_body(call.request, required, optional | of_spaces | SETTINGS)
    owner = body.get("organization") or call.signed_in().name
    if body["type"] == "space":
        fields(body, required | of_spaces, optional | SETTINGS)
        repo = new_space(call, owner, body["name"], body["sdk"], body)
    else:
        fields(body, required, optional | {"visibility": ("public", "private")})
        repo_id = allowed_id(call, "dataset", owner, body["name"])
        require_unused(call.hub, "dataset", repo_id)
        repo = call.hub.add_dataset(repo_id, private=body.get("visibility") == "private")
    return json_reply({"url": repo.page, "name": repo.id})


@route("POST", f"{SPACE_API}/duplicate")
def duplicate(call):
    # `openenv fork` always names the hardware, as the Hub requires it here.
    body = json_body(call.request, {"repository": str}, SETTINGS)
    source = call.readable()
    if "hardware" not in body:
        raise Refusal(400, '"hardware" is required')
    owner, _, name = body["repository"].partition("/")
    body = {"visibility": source.info()["visibility"]} | body
    space = new_space(call, owner, name, "docker", body)
    # The library sends no list unless it is given one, so the Hub is taken to use one that is sent as it is.
    space.variables = (source.variables if body.get("variables") != [] else {}) | space.variables
    space.hash_algorithm = source.hash_algorithm
    space.commits = [
        space.new_commit(source.files, owner, f"Duplicate from {source.id}", added=list(source.files))
    ]
    space.life.rebuild()
    is_pending = any(blob.stored for blob in source.files.blobs.values())
    return json_reply({"url": space.page, "filesCopyPending": is_pending})


def allowed_id(call, repo_type, owner, name):
    account, repo_id = call.signed_in(), f"{owner}/{name}"
    if not (NAME.fullmatch(owner) and NAME.fullmatch(name)):
        raise Refusal(
            400,
            "Only regular characters and '-', '_', '.' are accepted. '--' and '..' are forbidden. "
            "'-' and '.' cannot start or end the name. The name cannot end with '.git'. Max length is 96.",
        )
    if account.role != "write" or not account.owns(repo_id):
        raise Refusal(
            403, f'You don\'t have the rights to create a {repo_type} under the namespace "{owner}"'
        )
    return repo_id


def require_unused(hub, repo_type, repo_id):
    if existing := hub.find(repo_type, repo_id):
        raise Refusal(409, f"You already created this {repo_type} repo: {existing.id}", url=existing.page)


def new_space(call, owner, name, sdk, body):
    hub, account, repo_id = call.hub, call.signed_in(), allowed_id(call, "space", owner, name)
    hardware = check_hardware(account, body.get("hardware", "cpu-basic"))
    # The plan is checked first, so a 402 does not mean that the Space is missing.
    if sdk != "static" and not account.pays:
        raise Refusal(402, "Hosting Docker Spaces on cpu-basic requires a PRO subscription.")
    require_unused(hub, "space", repo_id)
    space = Space(hub, repo_id, sdk=sdk)
    space.visibility = body.get("visibility", "public")
    space.hardware, space.sleep_time = hardware, body.get("sleepTimeSeconds")
    for kind in ("variables", "secrets"):
        for setting in map(check_setting, body.get(kind, [])):
            getattr(space, kind)[setting["key"]] = setting["value"]
            space.descriptions[kind, setting["key"]] = setting.get("description")
    hub.spaces[repo_id] = space
    return space
