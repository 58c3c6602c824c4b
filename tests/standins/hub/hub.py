"""The servers, their state, and what a test may set."""

import shutil
import tempfile
import threading
import uuid
from pathlib import Path

import standins.hub.api  # noqa: F401
from standins.hub.accounts import ACCOUNTS, new_token
from standins.hub.card import new_readme
from standins.hub.messages import Violation
from standins.hub.patterns import is_tracked
from standins.hub.repo import Dataset
from standins.hub.repository import GITATTRIBUTES, SAMPLE_SIZE, Blob, is_binary, with_lfs_tracked
from standins.hub.routing import dispatch
from standins.hub.space import Space
from standins.hub.storage import Storage
from standins.hub.wire import Server, reply_of

# A runner that a test has left blocked must not hang the teardown.
RUNNER_PATIENCE = 30


class Hub:
    def __init__(self, folder, tls=None):
        self.tls = tls
        # Of the repositories that are made from now on.
        self.hash_algorithm = "sha1"
        self.folder = Path(folder).absolute()
        self.tokens = {name: new_token() for name in ACCOUNTS}
        self.spaces, self.datasets, self.requests, self.violations = {}, {}, [], []
        self.interceptor = self.runner = None
        self.lfs_threshold = 10_000_000
        self.multipart_threshold = 64 << 20
        self.chunk_size = 16 << 20
        self.page_size = 3
        self.stale_polls = 2
        self.reports_sha = True
        self.lock = threading.RLock()
        self.jobs, self.cursors = [], {}

    def __enter__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        self._scratch = Path(tempfile.mkdtemp(prefix="scratch-", dir=self.folder))
        self.storage = Storage(self)
        self._servers = [
            Server(self, "hub", "127.0.0.1", self._answer),
            Server(self, "storage", "127.0.0.2", self._answer),
        ]
        self.url, self.storage_url = (server.url for server in self._servers)
        return self

    def __exit__(self, *_):
        for server in self._servers:
            server.stop()
        for space in list(self.spaces.values()):
            space.close()
        for job in self.jobs:
            job.stop()
        for job in self.jobs:
            job.thread.join(RUNNER_PATIENCE)
        # pytest keeps its folders, and objects may be gigabytes.
        shutil.rmtree(self._scratch, ignore_errors=True)

    def variables(self, user="tester"):
        """For a child's environment. With user=None it has no token."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": self.tokens[user] if user else "",
            "HF_HOME": str(self.folder / "home"),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "NO_PROXY": "127.0.0.1,127.0.0.2,localhost",
            "no_proxy": "127.0.0.1,127.0.0.2,localhost",
        }

    def add_space(
        self, repo_id, files=None, private=False, stage="RUNNING", variables=None, secrets=None, likes=0
    ):
        with self.lock:
            space = Space(self, repo_id, private)
            readme = new_readme(space.name, more="app_port: 8000\ntags:\n  - openenv\n")
            self._add_files(space, {"README.md": readme, **(files or {})})
            space.variables, space.secrets = dict(variables or {}), dict(secrets or {})
            space.likes, space.stage = likes, stage
            self.spaces[repo_id] = space
            return space

    def add_dataset(self, repo_id, files=None, private=False):
        with self.lock:
            dataset = self.datasets[repo_id] = Dataset(self, repo_id, private)
            if files:
                self._add_files(dataset, files)
            return dataset

    def _add_files(self, repo, files):
        blobs = {}
        for path, given in files.items():
            content = given.encode() if isinstance(given, str) else given
            large = self.needs_lfs(GITATTRIBUTES.decode(), path, content[:SAMPLE_SIZE], len(content))
            blobs[path] = Blob(stored=self.storage.add(content)) if large and content else Blob(content)
        files = with_lfs_tracked(repo.files.blobs | blobs)
        repo.commits.append(repo.new_commit(files, repo.owner, "Add the files", added=list(blobs)))

    def find(self, repo_type, repo_id):
        repos = self.spaces if repo_type == "space" else self.datasets
        return next((repo for repo in repos.values() if repo.id.lower() == repo_id.lower()), None)

    def needs_lfs(self, gitattributes, path, sample, size):
        return size > self.lfs_threshold or is_binary(sample) or is_tracked(gitattributes, path)

    def new_path(self):
        return self._scratch / uuid.uuid4().hex

    def note(self, request, violation):
        self.violations.append(f"{request.server}: {request.method} {request.route}: {violation}")

    def _answer(self, request, connection):
        # Before the interceptor, as a fault does not take a leak back.
        if leak := self._leak(request):
            self.note(request, leak)
        fault = self.interceptor and self.interceptor(request)
        if not fault or fault.after:
            reply = Violation(leak).reply if leak else reply_of(self, request, self._handle)
        return fault.strike(connection) if fault else reply

    def _handle(self, request):
        return self.storage.handle(request) if request.server == "storage" else dispatch(self, request)

    def _leak(self, request):
        if any(token in request.path for token in self.tokens.values()):
            return "a token was sent in a URL"
        if request.server == "storage":
            headers = " ".join(map(str, request.headers.values()))
            if "Authorization" in request.headers or any(token in headers for token in self.tokens.values()):
                return "a token was sent to storage"
        return None
