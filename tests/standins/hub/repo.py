"""What Spaces and datasets have in common, which is all that a dataset has."""

import hashlib
import json
import secrets

from standins.hub.card import card_of
from standins.hub.messages import Refusal, now
from standins.hub.repository import GITATTRIBUTES, Blob, Commit, Files


class Repo:
    TYPE = None

    def __init__(self, hub, repo_id, private=False, first_files=None):
        self.hub, self.id, self.private = hub, repo_id, private
        # A protected Space hides its files as a private one does, and serves its app to all.
        self.protected = False
        self.hash_algorithm = hub.hash_algorithm
        self.owner, self.name = repo_id.split("/")
        self.created, self.likes = now(), 0
        files = {".gitattributes": GITATTRIBUTES, **(first_files or {})}
        blobs = {path: Blob(content) for path, content in files.items()}
        self.commits = [self.new_commit(Files(blobs), self.owner, "initial commit", added=list(blobs))]
        self.pull_requests = []

    def __repr__(self):
        return f"{type(self).__name__}({self.id})"

    @property
    def files(self):
        return self.commits[-1].files

    def sha256(self, path):
        return self.files.sha256(path)

    def new_commit(self, *arguments, **fields):
        oid = secrets.token_hex(hashlib.new(self.hash_algorithm).digest_size)
        return Commit(*arguments, **fields, oid=oid)

    def oid_of(self, blob):
        return hashlib.new(
            self.hash_algorithm, b"blob %d\0%s" % (len(blob.content), blob.content)
        ).hexdigest()

    @property
    def visibility(self):
        return "protected" if self.protected else "private" if self.private else "public"

    @visibility.setter
    def visibility(self, name):
        self.private, self.protected = name != "public", name == "protected"

    @property
    def page(self):
        return f"{self.hub.url}/{self.TYPE}s/{self.id}"

    def changed(self):
        """Called after a commit to main."""

    def is_visible_to(self, account):
        return not self.private or (account is not None and account.owns(self.id))

    def commit_at(self, revision):
        named = {f"refs/pr/{number}": commit for number, commit in enumerate(self.pull_requests, 1)}
        named |= {commit.oid: commit for commit in self.commits + self.pull_requests}
        named["main"] = self.commits[-1]
        if revision not in named:
            raise Refusal(404, f"Invalid rev id: {revision}", "RevisionNotFound")
        return named[revision]

    def info(self, commit=None):
        commit = commit or self.commits[-1]
        # YAML has dates, and JSON does not.
        card = json.loads(json.dumps(card_of(commit.files.get("README.md", b"")), default=str))
        return {
            "id": self.id,
            "author": self.owner,
            "sha": commit.oid,
            "private": self.private,
            "visibility": self.visibility,
            "disabled": False,
            "tags": [*(card.get("tags") or []), "region:us"],
            "likes": self.likes,
            "trendingScore": self.likes,
            "createdAt": self.created,
            "lastModified": commit.date,
            "cardData": card,
            "siblings": [{"rfilename": path} for path in commit.files],
        }


class Dataset(Repo):
    TYPE = "dataset"
