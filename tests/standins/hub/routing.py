"""Finds a request's handler, its caller and its repository."""

import base64
import re
from urllib.parse import quote, unquote, urlencode

from standins.hub.accounts import account_of
from standins.hub.messages import Refusal, Violation, json_reply

TYPES = ("space", "dataset")
ID = "(?P<repo_id>[^/]+/[^/]+)"
REPO = f"/(?P<repo_type>{'|'.join(TYPES)})s/{ID}"
API = f"/api{REPO}"
SPACE_API = f"/api/(?P<repo_type>space)s/{ID}"
REVISION = "(?P<revision>[^/]+)"
ROUTES = []


def route(methods, pattern, query=()):
    def register(handler):
        ROUTES.append((methods.split(), re.compile(pattern), set(query), handler))
        return handler

    return register


def dispatch(hub, request):
    if not request.path.isascii() or re.search("%(?![0-9A-Fa-f]{2})", request.path):
        raise Violation("the URL is not properly escaped")
    for methods, pattern, query, handler in ROUTES:
        if request.method in methods and (found := pattern.fullmatch(request.route)):
            if unknown := request.query.keys() - query:
                raise Violation(f"unknown query field {min(unknown)!r}")
            parts = {name: unquote(text) for name, text in found.groupdict("").items()}
            repo_type, repo_id = parts.pop("repo_type", None), parts.pop("repo_id", None)
            with hub.lock:
                return handler(Call(hub, request, repo_type, repo_id), **parts)
    raise Violation("unknown route", 404)


class Call:
    def __init__(self, hub, request, repo_type, repo_id):
        self.hub, self.request, self._repo_type, self._repo_id = hub, request, repo_type, repo_id
        authorization = request.headers.get("Authorization")
        self.account = account_of(hub.tokens, authorization)
        if authorization is not None and not re.fullmatch(r"Bearer \S+", authorization):
            raise Violation("malformed Authorization header", 401)
        if authorization and not self.account:
            raise Refusal(401, "Invalid credentials in Authorization header")

    def signed_in(self):
        if not self.account:
            raise Refusal(401, "Invalid username or password.")
        return self.account

    def readable(self):
        repo = self.hub.find(self._repo_type, self._repo_id)
        if not repo or not repo.is_visible_to(self.account):
            self.signed_in()
            raise Refusal(404, "Repository not found", "RepoNotFound")
        if repo.id != self._repo_id:
            location = self.request.path.replace(self._repo_id, repo.id, 1)
            raise Refusal(307, "Temporary Redirect", headers={"Location": location})
        return repo

    def owned(self):
        repo = self.readable()
        if not self.signed_in().owns(repo.id):
            raise Refusal(403, "You don't have the required permissions to complete this action")
        return repo

    def writable(self, by_anyone=False):
        repo = self.readable() if by_anyone else self.owned()
        if self.signed_in().role != "write":
            raise Refusal(403, "You have read access but not the required permissions for this operation")
        return repo

    def value(self, name, default=None):
        return self.request.query.get(name, [default])[-1]

    def flag(self, name):
        value = self.value(name, "false").lower()
        if value not in ("true", "1", "false", "0"):
            raise Violation(f"wrong value of query field {name!r}")
        return value in ("true", "1")

    def number(self, name):
        value = self.value(name)
        if value is not None and not value.isdecimal():
            raise Violation(f"wrong value of query field {name!r}")
        return value and int(value)

    def page(self, items, describe):
        """As on the Hub, `limit` is the size of a page and not of the whole."""
        cursor = self.value("cursor")
        if cursor is not None and self.request.path not in self.hub.cursors:
            raise Violation("the URL of the next page was altered")
        start = self.hub.cursors.get(self.request.path, 0)
        end = start + min(self.number("limit") or self.hub.page_size, self.hub.page_size)
        headers = {}
        if end < len(items):
            query = self.request.query | {"cursor": base64.b64encode(b"from %08d" % end).decode()}
            path = f"{self.request.route}?{urlencode(query, doseq=True, quote_via=quote)}"
            self.hub.cursors[path] = end
            headers["Link"] = f'<{self.hub.url}{path}>; rel="next"'
        return json_reply([describe(item) for item in items[start:end]], headers=headers)
