"""A Space, and how the API describes it."""

import hashlib
import re

from standins.hub.card import new_readme
from standins.hub.lifecycle import Lifecycle
from standins.hub.proxy import Proxy
from standins.hub.repo import Repo
from standins.hub.wire import Server


class Space(Repo):
    TYPE = "space"

    def __init__(self, hub, repo_id, private=False, sdk="docker"):
        super().__init__(hub, repo_id, private, {"README.md": new_readme(repo_id.partition("/")[2], sdk)})
        self.subdomain = re.sub("[/_.]", "-", repo_id.lower())
        if len(self.subdomain) > 63 or any(
            self.subdomain == other.subdomain for other in hub.spaces.values()
        ):
            self.subdomain = f"{self.subdomain[:55]}-{hashlib.sha1(repo_id.encode()).hexdigest()[:7]}"
        self.hardware, self.sleep_time = "cpu-basic", None
        self.variables, self.secrets, self.descriptions = {}, {}, {}
        self.app_requests = []
        self.life = Lifecycle(self, "NO_APP_FILE")
        self._proxy = None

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

    def changed(self):
        self.life.changed()

    def close(self):
        if self._proxy:
            self._proxy.stop()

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
        info = super().info(commit)
        sdk = info["cardData"].get("sdk")
        tags = [*([sdk] if sdk else []), *info["tags"]]
        return info | {"subdomain": self.subdomain, "sdk": sdk, "tags": tags, "runtime": self.runtime()}
