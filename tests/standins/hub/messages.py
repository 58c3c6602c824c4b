"""Requests, replies, and the two ways to say no."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qs

LFS_JSON = "application/vnd.git-lfs+json"


def now():
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


@dataclass
class Request:
    server: str
    method: str
    path: str
    headers: object
    body: bytes | None = None
    status: int | None = None
    size: int = 0
    sha256: str = field(default="", repr=False)
    spool: object = field(default=None, repr=False)

    @property
    def route(self):
        return self.path.partition("?")[0]

    @property
    def query(self):
        return parse_qs(self.path.partition("?")[2], keep_blank_values=True)

    @property
    def media_type(self):
        return self.headers.get("Content-Type", "").partition(";")[0].strip().lower()

    def content(self):
        return self.spool.read_bytes() if self.spool else self.body

    def save(self, path):
        if self.spool:
            self.spool.replace(path)
        else:
            path.write_bytes(self.body)


@dataclass
class Reply:
    """`body` is bytes, a Path, or a function from the connection to chunks."""

    status: int = 200
    headers: dict = field(default_factory=dict)
    body: object = b""


def json_reply(value, status=200, headers=None):
    headers = {"Content-Type": "application/json; charset=utf-8", **(headers or {})}
    return Reply(status, headers, json.dumps(value, ensure_ascii=False).encode())


def html_reply(status, text):
    page = f"<!DOCTYPE html>\n<html><body><h1>{status}</h1><p>{text}</p></body></html>\n"
    return Reply(status, {"Content-Type": "text/html; charset=utf-8"}, page.encode())


class Refusal(Exception):
    """An error that a correct client can meet."""

    def __init__(self, status, message, code=None, headers=None, **fields):
        super().__init__(message)
        one_line = " ".join(message.split()).encode("ascii", "replace").decode()
        headers = {"X-Error-Message": one_line, **({"X-Error-Code": code} if code else {}), **(headers or {})}
        self.reply = json_reply({"error": message, **fields}, status, headers)


class Violation(Refusal):
    """An error that only a faulty client causes."""

    def __init__(self, message, status=400):
        super().__init__(status, message)
