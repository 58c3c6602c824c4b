"""Ways to import the framework sooner."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

WEB_INTERFACE = "openenv.core.env_server.web_interface"


class SparedWebInterface:
    """Declines the framework's own first import of its page, which is Gradio and most of its time."""

    def find_spec(self, name: str, path: Any, _target: Any = None) -> None:
        if name != WEB_INTERFACE:
            return
        sys.meta_path.remove(self)
        # Older releases do not go on without it.
        if "try:\n    from .web_interface import" in Path(path[0], "__init__.py").read_text("utf-8"):
            raise ModuleNotFoundError(name=name)


@contextlib.contextmanager
def quick_imports() -> Iterator[None]:
    """Imports make many objects and next to no garbage, so collecting it meanwhile is time lost."""
    if os.environ.get("ENVSTUDIO_SPARES_WEB_INTERFACE"):
        sys.meta_path.insert(0, SparedWebInterface())
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(*thresholds)
