"""The Hub's stand-in catches what the real clients never do."""

import hashlib
import json

import pytest

from support.hubcalls import (
    API,
    HEADER,
    ID,
    LFS,
    bearer,
    caught,
    inline,
    ndjson,
    post,
    send,
)


def upload_action(hub, content):
    objects = [{"oid": hashlib.sha256(content).hexdigest(), "size": len(content)}]
    body = {"operation": "upload", "transfers": ["basic", "multipart"], "hash_algo": "sha256"}
    reply = post(hub, f"/spaces/{ID}.git/info/lfs/objects/batch", body | {"objects": objects}, LFS)
    return json.loads(reply.body)["objects"][0]["actions"]["upload"]


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/api/nothing", {}, "unknown route"),
        (API + "/restart?hard=1", {}, "unknown query field"),
        (API + "/variables", {"key": "A", "value": "1", "colour": "red"}, "unknown field"),
        (API + "/variables", {"key": "A", "value": 1}, "wrong type"),
        (API + "/variables", b"{", "malformed JSON"),
        (API + "/commit/main", ndjson(HEADER), "wrong media type"),
        (API + "/preupload/main", {"files": [{"path": "a", "sample": "", "size": 0}] * 257}, "more than 256"),
        (API + "/preupload/main", {"files": [{"path": "a", "sample": "", "size": 9}]}, "sample"),
    ],
)
def test_a_faulty_call_is_caught(hub, space, path, body, words):
    assert post(hub, path, body).status >= 400
    caught(hub, words)


FAULTY_COMMITS = {
    "does not end": lambda: ndjson(HEADER)[:-1],
    "malformed NDJSON": lambda: json.dumps(HEADER, indent=1).encode() + b"\n",
    "one header": lambda: ndjson(inline("a"), HEADER),
    "invalid path": lambda: ndjson(HEADER, inline("a/.git/b")),
    "added twice": lambda: ndjson(HEADER, inline("a"), inline("a")),
    "mode is lfs": lambda: ndjson(HEADER, inline("a", b"\0")),
    "over 10 MB": lambda: ndjson(HEADER, inline("a", b"x" * 10_000_001)),
    "no LFS object": lambda: ndjson(
        HEADER, {"key": "lfsFile", "value": {"path": "a", "algo": "sha256", "oid": "0" * 64, "size": 1}}
    ),
}


@pytest.mark.parametrize("words", FAULTY_COMMITS)
def test_a_faulty_commit_is_caught(hub, space, words):
    assert post(hub, API + "/commit/main", FAULTY_COMMITS[words](), "application/x-ndjson").status >= 400
    caught(hub, words)
    assert len(space.commits) == 2


def test_a_faulty_upload_is_caught(hub, space):
    href = upload_action(hub, b"data")["href"]
    for words, url, body, headers in [
        ("token was sent to storage", href, b"data", bearer(hub)),
        ("signed URL was altered", href.replace("%2F", "/"), b"data", {}),
        ("chunked PUT", href, iter([b"data"]), {}),
        ("sha256", href, b"date", {}),
    ]:
        assert send(url, "PUT", body, headers).status >= 400
        caught(hub, words)
    hub.multipart_threshold = hub.chunk_size = 2
    action = upload_action(hub, b"data")
    etags = [
        send(action["header"][key], "PUT", part).headers["ETag"] for key, part in [("1", b"da"), ("2", b"ta")]
    ]
    parts = [{"partNumber": number, "etag": etag.strip('"')} for number, etag in enumerate(etags, 1)]
    body = json.dumps({"oid": hashlib.sha256(b"data").hexdigest(), "parts": parts})
    assert send(action["href"], "POST", body, {"Content-Type": LFS}).status == 400
    caught(hub, "ETags")
