"""Ways to import the framework sooner."""

from __future__ import annotations

import contextlib
import gc
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

CORE = "openenv.core"
SERVER = "openenv.core.env_server"
WEB_INTERFACE = "openenv.core.env_server.web_interface"


def _on_first_use(name: str) -> property:
    def get(package: ModuleType) -> Any:
        # Until it defines __all__, the core package is only copying the server package's names.
        if vars(package).get(name) is None and "__all__" in vars(sys.modules[CORE]):
            with contextlib.suppress(ModuleNotFoundError):
                vars(package)[name] = getattr(importlib.import_module(WEB_INTERFACE), name)
        return vars(package).get(name)

    return property(get, lambda package, value: vars(package).update({name: value}))


class PackageWithLateWebInterface(ModuleType):
    create_web_interface_app = _on_first_use("create_web_interface_app")
    WebInterfaceManager = _on_first_use("WebInterfaceManager")


class LateWebInterface:
    """Imports the framework's page only once a project uses it. That is Gradio, and most of a start."""

    def find_spec(self, name: str, path: Any, _target: Any = None) -> None:
        if name != WEB_INTERFACE or "__all__" in vars(sys.modules[SERVER]):
            return
        # Older releases do not go on without it.
        if "try:\n    from .web_interface import create_web_interface_app, WebInterfaceManager\n" in Path(
            path[0], "__init__.py"
        ).read_text("utf-8"):
            sys.modules[CORE].__class__ = sys.modules[SERVER].__class__ = PackageWithLateWebInterface
            raise ModuleNotFoundError(name=name)


@contextlib.contextmanager
def quick_imports() -> Iterator[None]:
    """Imports make many objects and next to no garbage, so collecting it meanwhile is time lost."""
    finder = LateWebInterface()
    sys.meta_path.insert(0, finder)
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        sys.meta_path[:] = [each for each in sys.meta_path if each is not finder]
        # A forked process's collector would otherwise walk, and so copy, every page.
        gc.freeze()
        gc.set_threshold(*thresholds)
