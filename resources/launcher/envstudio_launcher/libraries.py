"""The libraries that the warm process has imported, and what must still hold for a worker to use them."""

from __future__ import annotations

import contextlib
import glob
import importlib
import os
import sys
import threading
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType

from . import sources
from .shortcuts import quick_imports

Variables = dict[str, "str | None"]

# They start threads or virtual machines that a fork leaves behind.
UNFORKABLE = {"jax", "jpype", "juliacall", "tensorflow"}


def library_files() -> dict[str, str]:
    """Of those that are imported, by module."""
    specs = {name: _spec_of(module) for name, module in sys.modules.copy().items()}
    files = {name: spec.origin for name, spec in specs.items() if spec and spec.has_location and spec.origin}
    return {name: file for name, file in files.items() if name != "__main__" and not sources.is_users(file)}


def users_modules() -> list[ModuleType]:
    specs = [(module, _spec_of(module)) for module in sys.modules.copy().values()]
    return [
        module
        for module, spec in specs
        if spec and spec.has_location and sources.is_users(spec.origin or "<")
    ]


def _spec_of(module: object) -> ModuleSpec | None:
    """Not by attribute, which would wake a lazy module."""
    spec = (
        object.__getattribute__(module, "__dict__").get("__spec__")
        if issubclass(type(module), ModuleType)
        else None
    )
    return spec if isinstance(spec, ModuleSpec) else None


class Libraries:
    def __init__(self) -> None:
        self._at_birth = set(sys.modules)
        self._loaded: set[str] = set()
        self._variables: Variables | None = None
        self._surroundings: list[object] = []
        self._times: dict[str, float] = {}

    def load(self, names: list[str], variables: Variables) -> bool:
        """Imports them under the variables that the project sets first. False if forking is now unsafe."""
        if self._variables is None:
            self._variables, self._surroundings = variables, _surroundings()
        if UNFORKABLE.intersection(names):
            return False
        if variables != self._variables:
            return True
        with _silence(), _set(variables), quick_imports():
            for name in names:
                with contextlib.suppress(Exception, SystemExit):
                    importlib.import_module(name)
        self._loaded = {name.partition(".")[0] for name in sys.modules} - self._at_birth
        new_files = {file for file in library_files().values() if file not in self._times}
        self._times.update({file: _time_of(file) for file in new_files})
        return threading.active_count() == 1

    def are_outdated(self) -> bool:
        is_edited = any(_time_of(file) != time for file, time in self._times.items())
        return self._variables is not None and (is_edited or self._surroundings != _surroundings())

    def suit(self, variables: Variables, is_whole: bool) -> bool:
        """For a worker that has imported the project, or tried to: would a new Python have done the same?"""
        if self._variables is None:
            return True
        agree = variables == self._variables if is_whole else variables.items() <= self._variables.items()
        return agree and not self._loaded & sources.names_that_shadow_libraries()


def _time_of(file: str) -> float:
    try:
        return os.path.getmtime(file)
    except OSError:
        return 0


def _surroundings() -> list[object]:
    """What is installed, and the file of settings that some libraries read as they are imported."""
    patterns = [os.path.join(glob.escape(folder), "*-info") for folder in sources.package_folders()]
    return [*(sorted(glob.glob(pattern)) for pattern in patterns), _time_of(".env")]


@contextlib.contextmanager
def _set(variables: Variables) -> Iterator[None]:
    def apply(values: Variables) -> None:
        for name, value in values.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    before = {name: os.environ.get(name) for name in variables}
    apply(variables)
    yield
    apply(before)


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    """The worker that first imported them has shown their warnings."""
    shown = os.dup(2)
    with open(os.devnull, "wb") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
    yield
    for stream in (1, 2):
        os.dup2(shown, stream)
    os.close(shown)
