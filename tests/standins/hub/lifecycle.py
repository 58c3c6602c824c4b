"""A Space's stages. Polls and the runner's finishing move them on, so no test depends on time."""

from standins.hub.jobs import Job

SERVING = ("RUNNING", "RUNNING_BUILDING", "RUNNING_APP_STARTING")
BUILDING = ("BUILDING", "RUNNING_BUILDING")


class Lifecycle:
    """Call it with the hub's lock held."""

    def __init__(self, space, stage):
        self._space = space
        self.app = self.latest = self._coming = None
        self.hold(stage)

    def hold(self, stage, error_message=None):
        """Stays in this stage until a change, a restart or a waking visit."""
        self._drop_jobs()
        self.stage, self.error_message = stage, error_message
        self._stale = None
        self._shown = self._waking = False
        ran = stage in (*SERVING, "SLEEPING", "PAUSED", "RUNTIME_ERROR")
        self.sha = self._space.commits[-1].oid if ran else None
        if stage in SERVING:
            self.app = self.latest = Job(self._space, checked=False)

    def changed(self):
        if self.stage != "PAUSED":
            self._stale = self._space.hub.stale_polls

    def rebuild(self):
        if self._coming:
            self._coming.stop()
        self._coming = self.latest = Job(self._space)
        self.stage, self.error_message = "RUNNING_BUILDING" if self.app else "BUILDING", None
        self.sha = self.app and self.app.commit.oid
        self._stale = None
        self._shown = self._waking = False

    def poll(self):
        if self._stale:
            self._stale -= 1
        else:
            self._start()
            self._advance()
        if self.app:
            self.app.start()

    def visit(self):
        """The job whose app answers, if there is one."""
        if self.stage == "SLEEPING":
            self._coming = self.latest = Job(self._space, checked=False)
            self.stage, self._shown, self._waking = "APP_STARTING", False, True
            self._coming.start()
        elif not self._stale:
            self._start()
            # A visitor who never asks the API must get in too.
            if self._waking:
                self._advance()
        if self.app:
            self.app.start()
        return self.app

    def logged(self):
        """The job whose logs are served: like the stage, the old one for a while."""
        if not self._stale:
            self._start()
        if self.latest:
            self.latest.start()
        return self.latest

    def _start(self):
        if self._stale == 0:
            self.rebuild()
        if self._coming:
            self._coming.start()

    def _advance(self):
        job = self._coming
        if job and self._shown and job.finished.is_set():
            if job.failure and (job.failure[0] != "RUNTIME_ERROR" or self.stage not in BUILDING):
                self.hold(*job.failure)
            elif self.stage in BUILDING:
                if self.app:
                    self.app.stop()
                self.app, self.stage, self.sha = None, "APP_STARTING", job.commit.oid
            else:
                self.app, self._coming, self.stage, self._waking = job, None, "RUNNING", False
        self._shown = True

    def _drop_jobs(self):
        for job in (self.app, self._coming):
            if job:
                job.stop()
        self.app = self._coming = None
