"""From the README's check to the commit."""

import re

from standins.hub.card import check_readme
from standins.hub.messages import LFS_JSON, Refusal, Violation, json_reply
from standins.hub.patterns import is_ignored
from standins.hub.repository import SAMPLE_SIZE, Blob, is_binary, with_lfs_tracked
from standins.hub.routing import API, REPO, REVISION, TYPES, route
from standins.hub.strict import SHA256, fields, from_base64, json_body, parsed, repo_path, require_media_type

BATCH = 256
INLINE_LIMIT = 10_000_000
LFS = rf"{REPO}\.git/info/lfs/objects"
OBJECT = {"oid": SHA256, "size": int}


def batch_of(items):
    if len(items) > BATCH:
        raise Violation(f"more than {BATCH} files in one call", 413)
    return items


@route("POST", "/api/validate-yaml")
def validate_yaml(call):
    body = json_body(call.request, {"content": str, "repoType": TYPES})
    return json_reply({"errors": [], "warnings": check_readme(body["content"], body["repoType"])})


@route("POST", f"{API}/preupload/{REVISION}", ["create_pr"])
def preupload(call, revision):
    optional = {"gitIgnore": str, "gitAttributes": str, "supportsXetUploadMode": bool}
    body = json_body(call.request, {"files": list}, optional)
    files = call.writable(by_anyone=call.flag("create_pr")).commit_at(revision).files
    gitignore = body.get("gitIgnore", files.text(".gitignore"))
    gitattributes = body.get("gitAttributes", files.text(".gitattributes"))
    answers = []
    for file in batch_of(body["files"]):
        fields(file, {"path": str, "sample": str, "size": int})
        path, sample = repo_path(file["path"]), from_base64(file["sample"])
        if len(sample) != min(file["size"], SAMPLE_SIZE):
            raise Violation(f"the sample of {path!r} is not its first {SAMPLE_SIZE} bytes")
        mode = "lfs" if call.hub.needs_lfs(gitattributes, path, sample, file["size"]) else "regular"
        answers.append({"path": path, "uploadMode": mode, "shouldIgnore": is_ignored(gitignore, path)})
        if blob := files.blobs.get(path):
            answers[-1]["oid"] = blob.sha256 if blob.stored else call.readable().oid_of(blob)
    return json_reply({"files": answers})


@route("POST", f"{LFS}/batch")
def lfs_batch(call):
    required = {"operation": ("upload",), "transfers": list, "objects": list, "hash_algo": ("sha256",)}
    body = json_body(call.request, required, {"ref": dict}, LFS_JSON)
    if LFS_JSON not in call.request.headers.get("Accept", ""):
        raise Violation(f"wrong media type in Accept, not {LFS_JSON}", 406)
    if body["transfers"] not in (["basic", "multipart"], ["multipart", "basic"]):
        raise Violation("the transfers offered must be basic and multipart")
    # Without a branch it is for a pull request, which anyone may open.
    repo = call.writable(by_anyone="ref" not in body)
    if "ref" in body:
        repo.commit_at(fields(body["ref"], {"name": str})["name"])
    objects = [dict(fields(item, OBJECT)) for item in batch_of(body["objects"])]
    for item in objects:
        if item["size"] <= 0:
            raise Violation("an empty file must go as a regular one", 422)
        if not call.hub.storage.find(item["oid"]):
            item["actions"] = {
                "upload": call.hub.storage.upload_action(item["oid"], item["size"]),
                "verify": {"href": f"{repo.page}.git/info/lfs/objects/verify"},
            }
    return json_reply({"transfer": "basic", "objects": objects}, headers={"Content-Type": LFS_JSON})


@route("POST", f"{LFS}/verify")
def lfs_verify(call):
    media_type = LFS_JSON if call.request.media_type == LFS_JSON else "application/json"
    body = json_body(call.request, OBJECT, media_type=media_type)
    call.writable(by_anyone=True)
    stored_blob(call.hub, body)
    return json_reply({})


def stored_blob(hub, item):
    stored = hub.storage.find(item["oid"])
    if not stored or item.get("size") not in (None, stored.stat().st_size):
        raise Violation(f"no LFS object {item['oid']} of that size was uploaded", 422)
    return Blob(stored=stored)


def inline_blob(hub, item):
    content = from_base64(item["content"])
    if len(content) > INLINE_LIMIT:
        raise Violation(f"{item['path']!r} is over 10 MB, and must go through LFS", 413)
    if len(content) > hub.lfs_threshold or is_binary(content[:SAMPLE_SIZE]):
        raise Violation(f"{item['path']!r} is inline, but its upload mode is lfs")
    return Blob(content)


def lines_of(request):
    require_media_type(request, "application/x-ndjson")
    *lines, rest = request.content().split(b"\n")
    try:
        if rest or not lines:
            raise Violation("the last line does not end")
        keys = ("header", "file", "lfsFile", "deletedFile", "deletedFolder")
        lines = [fields(parsed(line), {"key": keys, "value": dict}) for line in lines]
        if [number for number, line in enumerate(lines) if line["key"] == "header"] != [0]:
            raise Violation("there must be one header, and first")
    except Violation as violation:
        raise Violation(f"malformed NDJSON: {violation}") from None
    return lines


def apply(hub, lines, files):
    """The files afterwards, the paths added and the paths deleted."""
    blobs, added, deleted = dict(files.blobs), {}, []
    for line in lines:
        key, item = line["key"], line["value"]
        if key == "file":
            blob = inline_blob(hub, fields(item, {"path": str, "content": str, "encoding": ("base64",)}))
        elif key == "lfsFile":
            blob = stored_blob(
                hub, fields(item, {"path": str, "algo": ("sha256",), "oid": SHA256}, {"size": int})
            )
        else:
            path = fields(item, {"path": str})["path"]
            if key == "deletedFile":
                gone = [path] if repo_path(path) in blobs else []
            else:
                gone = [name for name in blobs if name.startswith(repo_path(path.removesuffix("/")) + "/")]
            if not gone:
                kind = "file" if key == "deletedFile" else "folder"
                raise Refusal(404, f"A {kind} with this name doesn't exist: {path}", "EntryNotFound")
            for name in gone:
                del blobs[name]
            deleted += gone
            continue
        if repo_path(item["path"]) in added:
            raise Violation(f"{item['path']!r} is added twice")
        blobs[item["path"]] = added[item["path"]] = blob
    return with_lfs_tracked(blobs), list(added), deleted


@route("POST", f"{API}/commit/{REVISION}", ["create_pr"])
def commit(call, revision):
    first, *lines = lines_of(call.request)
    header = fields(
        first["value"],
        {"summary": re.compile(r"\s*\S.*", re.DOTALL)},
        {"description": str, "parentCommit": re.compile("[0-9a-fA-F]{5,64}")},
    )
    proposed = call.flag("create_pr")
    repo = call.writable(by_anyone=proposed)
    parent = repo.commit_at(revision)
    if revision != "main":
        raise Violation("only main takes commits here")
    if not parent.oid.startswith(header.get("parentCommit", "").lower()):
        raise Refusal(412, "A commit has happened since. Please refresh and try again.")
    files, added, deleted = apply(call.hub, lines, parent.files)
    if clashes := files.folders & files.blobs.keys():
        raise Refusal(400, f"{min(clashes)} would be both a file and a folder")
    if "README.md" in added:
        check_readme(files.text("README.md"), repo.TYPE)
    made = repo.new_commit(
        files, call.account.name, header["summary"], header.get("description", ""), added, deleted
    )
    answer = {"success": True, "commitOid": made.oid, "commitUrl": f"{repo.page}/commit/{made.oid}"}
    if proposed:
        repo.pull_requests.append(made)
        answer["pullRequestUrl"] = f"{repo.page}/discussions/{len(repo.pull_requests)}"
    else:
        repo.commits.append(made)
        repo.changed()
    return json_reply(answer)
