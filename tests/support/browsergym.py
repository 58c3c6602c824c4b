"""The real BrowserGym on the system's Chromium, set up as OpenEnv's openapp_env has it."""

import contextlib
import shutil
from unittest import mock

from browsergym.core import _get_global_playwright, _set_global_playwright
from browsergym.core.env import BrowserEnv
from browsergym.core.task import OpenEndedTask
from browsergym.utils.obs import flatten_axtree_to_str


@contextlib.contextmanager
def browsergym(url, **options):
    """An environment that has been reset at `url`, and its first observation."""
    playwright = _get_global_playwright()
    launch = playwright.chromium.launch
    program = shutil.which("chromium-headless-shell")
    env = BrowserEnv(
        OpenEndedTask, {"start_url": url}, viewport={"width": 1024, "height": 768}, headless=True, **options
    )
    # Its chat starts a second browser, and has no setting for the program.
    with mock.patch.object(
        playwright.chromium, "launch", lambda **given: launch(executable_path=program, **given)
    ):
        try:
            yield env, env.reset()[0]
        finally:
            env.close()
            # Its event loop would stay the thread's running one.
            playwright.stop()
            _set_global_playwright(None)


def tree_of(observation):
    """Without InlineTextBox lines, which the Chromium that BrowserGym pins does not send."""
    lines = flatten_axtree_to_str(observation["axtree_object"]).split("\n")
    return "\n".join(line for line in lines if not line.lstrip().startswith("InlineTextBox"))
