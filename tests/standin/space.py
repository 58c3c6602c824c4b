"""A Space, and how the API describes it."""

import hashlib
import json
import re

from standin.card import card_of, new_readme
from standin.lifecycle import Lifecycle
from standin.messages import Refusal, now
from standin.proxy import Proxy
from standin.repository import GITATTRIBUTES, Blob, Commit, Files
from standin.wire import Server


class Space:
    def __init__(self, hub, repo_id, private=False, sdk="docker"):
        self.hub, self.id, self.private = hub, repo_id, private
        self.owner, self.name = repo_id.split("/")
        self.subdomain = re.sub("[/_.]", "-", repo_id.lower())
        if len(self.subdomain) > 63 or any(
            self.subdomain == other.subdomain for other in hub.spaces.values()
        ):
            self.subdomain = f"{self.subdomain[:55]}-{hashlib.sha1(repo_id.encode()).hexdigest()[:7]}"
        self.hardware, self.sleep_time, self.likes = "cpu-basic", None, 0
        self.variables, self.secrets, self.descriptions = {}, {}, {}
        self.created = now()
        blobs = {".gitattributes": Blob(GITATTRIBUTES), "README.md": Blob(new_readme(self.name, sdk))}
        self.commits = [Commit(Files(blobs), self.owner, "initial commit", added=list(blobs))]
        self.pull_requests, self.app_requests = [], []
        self.life = Lifecycle(self, "NO_APP_FILE")
        self._proxy = None

    def __repr__(self):
        return f"Space({self.id})"

    @property
    def files(self):
        return self.commits[-1].files

    def sha256(self, path):
        return self.files.sha256(path)

    @property
    def stage(self):
        return self.life.stage

    @stage.setter
    def stage(self, stage):
        with self.hub.lock:
            self.life.hold(stage)

    @property
    def url(self):
        with self.hub.lock:
            self._proxy = self._proxy or Server(self.hub, "space", "127.0.0.1", Proxy(self).answer)
            return self._proxy.url

    @property
    def page(self):
        return f"{self.hub.url}/spaces/{self.id}"

    def close(self):
        if self._proxy:
            self._proxy.stop()

    def is_visible_to(self, account):
        return not self.private or (account is not None and account.owns(self.id))

    def commit_at(self, revision):
        named = {f"refs/pr/{number}": commit for number, commit in enumerate(self.pull_requests, 1)}
        named |= {commit.oid: commit for commit in self.commits + self.pull_requests}
        named["main"] = self.commits[-1]
        if revision not in named:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return named[revision]

    def runtime(self):
        life = self.life
        runtime = {
            "stage": life.stage,
            "hardware": {"current": self.hardware if life.app else None, "requested": self.hardware},
            "gcTimeout": 48 * 3600 if self.hardware == "cpu-basic" else self.sleep_time,
        }
        if life.error_message:
            runtime["errorMessage"] = life.error_message
        if life.sha and self.hub.reports_sha:
            runtime["sha"] = life.sha
        return runtime

    def info(self, commit=None):
        """All but `host`, which costs a listening socket and is not in a search's results."""
        commit = commit or self.commits[-1]
        # YAML has dates, and JSON does not.
        card = json.loads(json.dumps(card_of(commit.files.get("README.md", b"")), default=str))
        sdk = card.get("sdk")
        return {
            "id": self.id,
            "author": self.owner,
            "sha": commit.oid,
            "private": self.private,
            "visibility": "private" if self.private else "public",
            "disabled": False,
            "subdomain": self.subdomain,
            "sdk": sdk,
            "tags": [*([sdk] if sdk else []), *(card.get("tags") or []), "region:us"],
            "likes": self.likes,
            "trendingScore": self.likes,
            "createdAt": self.created,
            "lastModified": commit.date,
            "cardData": card,
            "runtime": self.runtime(),
            "siblings": [{"rfilename": path} for path in commit.files],
        }
