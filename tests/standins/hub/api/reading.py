"""Info, trees, history, downloads and search."""

import hashlib

from standins.hub.messages import Refusal, Reply, Violation, json_reply
from standins.hub.routing import API, REPO, REVISION, route

EXPAND = ["expand", "expand[]"]
PAGING = ["limit", "cursor"]
BRIEF = ["id", "likes", "trendingScore", "private", "sdk", "tags", "createdAt"]
EXPANDABLE = {
    *BRIEF[1:],
    *["author", "cardData", "datasets", "disabled", "hashAlgorithm", "lastModified", "models", "region"],
    *["resourceGroup", "runtime", "sha", "siblings", "storageVersion", "subdomain", "usedStorage"],
    "visibility",
}


def expanded(call):
    names = [name for key in EXPAND for name in call.request.query.get(key, [])]
    if unknown := set(names) - EXPANDABLE:
        raise Violation(f"unknown field {min(unknown)!r} to expand")
    return names and ["id", *names]


def only(names, info):
    return {name: value for name, value in info.items() if not names or name in names}


@route("GET", f"{API}(?:/revision/{REVISION})?", EXPAND)
def info(call, revision):
    names, repo = expanded(call), call.readable()
    commit = repo.commit_at(revision or "main")
    if repo.TYPE != "space":
        return json_reply(only(names, repo.info(commit)))
    if not names or "runtime" in names:
        repo.life.poll()
    return json_reply(only(names, repo.info(commit) | {"host": repo.url}))


@route("GET", "/api/spaces", ["filter", "search", "author", "sort", "direction", "full", *EXPAND, *PAGING])
def search(call):
    names, full, order = expanded(call), call.flag("full"), call.value("sort", "trendingScore")
    if names and full:
        raise Violation("expand and full exclude each other")
    if order not in ("likes", "lastModified", "createdAt", "trendingScore"):
        raise Violation(f"unknown sort {order!r}")
    if call.value("direction", "-1") != "-1":
        raise Violation("only descending order is offered")
    found = [
        info
        for info in (space.info() for space in call.hub.spaces.values() if space.is_visible_to(call.account))
        if set(call.request.query.get("filter", [])) <= set(info["tags"])
        and call.value("author", info["author"]) == info["author"]
        and all(word in info["id"].lower() for word in call.value("search", "").lower().split())
    ]
    # Of two made in the same millisecond, the later comes first.
    found.sort(key=lambda info: info[order])
    return call.page(found[::-1], lambda info: only(names if names or full else BRIEF, info))


@route("GET", f"{API}/tree/{REVISION}(?:/(?P<folder>.+))?", ["recursive", "expand", *PAGING])
def tree(call, revision, folder):
    files, recursive = call.readable().commit_at(revision).files, call.flag("recursive")
    if folder and folder not in files.folders:
        raise Refusal(404, f'{folder} does not exist on "{revision}"', "EntryNotFound")
    prefix = folder and folder + "/"

    def describe(path):
        if path in files.folders:
            return {
                "type": "directory",
                "oid": hashlib.sha1(path.encode()).hexdigest(),
                "size": 0,
                "path": path,
            }
        blob = files.blobs[path]
        entry = {"type": "file", "oid": call.readable().oid_of(blob), "size": blob.size, "path": path}
        if blob.stored:
            entry["lfs"] = {"oid": blob.sha256, "size": blob.size, "pointerSize": len(blob.content)}
        return entry

    paths = [path for path in [*sorted(files.folders), *files] if path.startswith(prefix)]
    return call.page([path for path in paths if recursive or "/" not in path[len(prefix) :]], describe)


@route("GET", f"{API}/commits/{REVISION}", PAGING)
def commits(call, revision):
    repo = call.readable()
    last = repo.commit_at(revision)
    history = repo.commits[: repo.commits.index(last) + 1] if last in repo.commits else [last]
    return call.page(
        history[::-1],
        lambda commit: {
            "id": commit.oid,
            "title": commit.summary,
            "message": commit.description,
            "authors": [{"user": commit.author}],
            "date": commit.date,
        },
    )


@route("GET HEAD", f"{REPO}/resolve/{REVISION}/(?P<path>.+)", ["download"])
def resolve(call, revision, path):
    commit = call.readable().commit_at(revision)
    headers = {"X-Repo-Commit": commit.oid}
    if path not in commit.files:
        raise Refusal(404, "Entry not found", "EntryNotFound", headers)
    blob = commit.files.blobs[path]
    if not blob.stored:
        return Reply(
            200,
            headers | {"ETag": f'"{call.readable().oid_of(blob)}"', "Content-Type": "text/plain"},
            blob.content,
        )
    headers |= {"X-Linked-ETag": f'"{blob.sha256}"', "X-Linked-Size": blob.size}
    return Reply(302, headers | {"Location": call.hub.storage.download_url(blob.stored)}, b"Found.")


@route("GET", API + "/discussions", query=("p", "type", "status"))
def discussions(call):
    repo = call.readable()
    listed = [
        {
            "num": number,
            "title": commit.summary,
            "status": "open",
            "isPullRequest": True,
            "createdAt": commit.date,
            "repo": {"name": repo.id, "type": repo.TYPE},
        }
        for number, commit in enumerate(repo.pull_requests, 1)
    ]
    return json_reply({"discussions": listed[::-1], "count": len(listed), "start": 0})
