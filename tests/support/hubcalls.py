"""Calls to the Hub's stand-in, by hand and through huggingface_hub."""

import base64
import contextlib
import http.client
import json
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from huggingface_hub import CommitOperationAdd, errors

from support.programs import PATIENCE

ID = "tester/game"
API = f"/api/spaces/{ID}"
SPACE = {"repo_id": ID, "repo_type": "space"}
LFS = "application/vnd.git-lfs+json"
DOCKERFILE = {"Dockerfile": b"FROM scratch\n"}
HEADER = {"key": "header", "value": {"summary": "Change"}}


def send(url, method="GET", body=None, headers=None, timeout=PATIENCE):
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=timeout)) as connection:
        connection.request(method, url.partition(parts.netloc)[2] or "/", body, headers or {})
        reply = connection.getresponse()
        return SimpleNamespace(status=reply.status, headers=reply.headers, body=reply.read())


def bearer(hub, user="tester", header="Authorization"):
    return {header: f"Bearer {hub.tokens[user]}"}


def post(hub, path, body, media_type="application/json"):
    headers = bearer(hub) | {"Content-Type": media_type, "Accept": media_type}
    return send(hub.url + path, "POST", body if isinstance(body, bytes) else json.dumps(body), headers)


def ndjson(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def inline(path, content=b"text"):
    value = {"path": path, "content": base64.b64encode(content).decode(), "encoding": "base64"}
    return {"key": "file", "value": value}


def upload(api, files, **options):
    operations = [CommitOperationAdd(path, content) for path, content in files.items()]
    return api.create_commit(operations=operations, commit_message="Change", **SPACE, **options)


def status_of(call, *arguments, **options):
    with pytest.raises(errors.HfHubHTTPError) as raised:
        call(*arguments, **options)
    return raised.value.response.status_code


def caught(hub, words):
    assert len(hub.violations) == 1
    assert words in hub.violations.pop()
