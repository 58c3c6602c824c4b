"""Tells the user's files from libraries, and keeps the former from ever being stale."""

from __future__ import annotations

import functools
import os
import site
import sys
import sysconfig
from importlib.machinery import SourceFileLoader
from types import CodeType

LAUNCHER = os.path.dirname(os.path.dirname(os.path.realpath(__file__))) + os.sep

_own_libraries = [LAUNCHER]


def package_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


@functools.cache
def library_folders() -> tuple[str, ...]:
    folders = [
        *package_folders(),
        sysconfig.get_path("stdlib"),
        os.path.dirname(os.__file__),
        *_own_libraries,
    ]
    return tuple(
        {spell(folder) + os.sep for folder in folders for spell in (os.path.abspath, os.path.realpath)}
    )


def add_library_folder(folder: str) -> None:
    _own_libraries.append(folder)
    library_folders.cache_clear()


def is_users(path: str) -> bool:
    """Also for files outside the project, such as an editable install: those are edited too."""
    return not path.startswith("<") and not (os.path.abspath(path) + os.sep).startswith(library_folders())


def compile_users_files_afresh() -> None:
    """Bytecode counts as fresh if the source has the same size and second, which quick saves do."""
    from_cache = SourceFileLoader.get_code
    # Finding these imports a module, which must not ask for them again.
    library_folders()

    def get_code(loader: SourceFileLoader, name: str) -> CodeType | None:
        path = loader.get_filename(name)
        if not is_users(path):
            return from_cache(loader, name)
        return compile(loader.get_data(path), os.path.realpath(path), "exec", dont_inherit=True)

    setattr(SourceFileLoader, "get_code", get_code)  # noqa: B010
    # For the Pythons that the project starts.
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"


def names_that_shadow_libraries() -> set[str]:
    """The top-level modules that are found in the user's folders before any installed package is."""
    names: set[str] = set()
    for folder in sys.path:
        if folder in package_folders():
            break
        if is_users(folder or ".") and os.path.isdir(folder or "."):
            for entry in os.listdir(folder or "."):
                if entry.endswith(".py") or os.path.isfile(os.path.join(folder, entry, "__init__.py")):
                    names.add(entry.removesuffix(".py"))
    return names
