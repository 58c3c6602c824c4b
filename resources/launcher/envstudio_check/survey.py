"""What a project's Python files say, by their syntax trees alone. Needs nothing but Python 3.9.

request   root, files (relative to it), starts (those that a server or a client imports first)
answer    version, files: for each, `error` or what facts() gives, and whether it is `imported`
"""

from __future__ import annotations

import ast
import json
import posixpath
import sys
import warnings
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

CLIENT_BASES = ("EnvClient", "MCPToolClient", "MCPClientBase")
FRAMEWORK = ("openenv", "openenv_core")
STARTS_NOTHING = (
    *("print", "pprint", "info", "warning", "debug", "format", "getenv", "get", "int", "str"),
    *("exit", "SystemExit", "NotImplementedError", "ArgumentParser", "add_argument", "parse_args"),
)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def last_name(node: ast.AST) -> str:
    """`C` for a.b.C[D]."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return node.attr if isinstance(node, ast.Attribute) else getattr(node, "id", "")


def outside_functions(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (*FUNCTIONS, ast.ClassDef, ast.Lambda)):
            yield from outside_functions(child)


def defined_names(tree: ast.AST) -> Iterator[str]:
    """A `*` stands for names that cannot be told."""
    for node in outside_functions(tree):
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield "*" if node.name == "__getattr__" else node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def imported_modules(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{each.name}".strip(".") for each in node.names)
            yield node.module or ""


def may_serve(node: ast.AST, idle: Collection[str] = ()) -> bool:
    calls = (last_name(each.func) for each in ast.walk(node) if isinstance(each, ast.Call))
    return any(name not in STARTS_NOTHING and name not in idle for name in calls)


def idle_functions(tree: ast.Module) -> list[str]:
    """The functions that at most print, and so start no server. A decorator may do anything."""
    functions = (node for node in tree.body if isinstance(node, FUNCTIONS))
    return [node.name for node in functions if not node.decorator_list and not may_serve(node)]


def runs_as_script(tree: ast.Module) -> bool:
    guards = [node for node in tree.body if isinstance(node, ast.If) and "__main__" in ast.dump(node.test)]
    return any(may_serve(guard, idle_functions(tree)) for guard in guards)


def only_delegates(method: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    body = method.body[1:] if ast.get_docstring(method) else method.body
    value = getattr(body[0], "value", None) if len(body) == 1 else None
    return isinstance(value, ast.Call) and ast.unparse(value.func) == f"super().{method.name}"


def uses_seed(method: ast.AST) -> bool:
    """The seed may also be in `kwargs` or `options`, if the method passes those on."""
    used = {node.id for node in ast.walk(method) if isinstance(node, ast.Name)}
    return bool(used & {"seed", "kwargs", "options"})


def describe_class(node: ast.ClassDef) -> dict[str, Any]:
    own = [each for each in node.body if isinstance(each, FUNCTIONS) and not only_delegates(each)]
    bases = [last_name(base) for base in node.bases]
    return {
        "name": node.name,
        "line": node.lineno,
        "bases": bases,
        "methods": {method.name: method.lineno for method in own},
        "ignores_seed": any(each.name == "reset" and not uses_seed(each) for each in own),
        "is_client": any(base in CLIENT_BASES for base in bases),
    }


def line_with_metadata(tree: ast.AST) -> int:
    """The line on which an observation is given metadata, or 0."""
    for call in ast.walk(tree):
        if isinstance(call, ast.Call) and last_name(call.func).endswith("Observation"):
            for keyword in call.keywords:
                if keyword.arg == "metadata" and ast.unparse(keyword.value) not in ("{}", "dict()", "None"):
                    return keyword.value.lineno
    return 0


def facts(path: Path) -> dict[str, Any]:
    try:
        source = path.read_bytes()
        # The tree alone lets some mistakes pass, such as a return outside a function.
        compile(source, path.name, "exec", dont_inherit=True)
        tree = ast.parse(source)
    except SyntaxError as error:
        return {"error": f"{type(error).__name__}: {error.msg}", "line": error.lineno or 1}
    except (OSError, ValueError, RecursionError, MemoryError) as error:
        return {"error": f"{type(error).__name__}: {error}", "line": 1}
    imports = sorted(set(imported_modules(tree)))
    return {
        "names": sorted(set(defined_names(tree))),
        "imports": imports,
        "uses_framework": any(name.partition(".")[0] in FRAMEWORK for name in imports),
        "runs_as_script": runs_as_script(tree),
        "idle_functions": idle_functions(tree),
        "classes": [describe_class(node) for node in ast.walk(tree) if isinstance(node, ast.ClassDef)],
        "metadata_line": line_with_metadata(tree),
    }


def files_for(module: str, importer: str, known: dict[str, Any]) -> list[str]:
    """The project may be imported under any name, so leading names are dropped until some file fits."""
    folder = posixpath.dirname(importer)
    parts = module.split(".")
    for first in range(len(parts)):
        for base in (folder, posixpath.dirname(folder), "", "src"):
            stem = posixpath.join(base, *parts[first:])
            if found := [path for path in (f"{stem}.py", f"{stem}/__init__.py") if path in known]:
                return found
    return []


def survey(request: dict[str, Any]) -> dict[str, Any]:
    files = {name: facts(Path(request["root"], name)) for name in request["files"]}
    reached = [name for name in request["starts"] if name in files]
    for name in reached:
        files[name]["imported"] = True
        for module in files[name].pop("imports", ()):
            if module.partition(".")[0] not in FRAMEWORK:
                reached += [path for path in files_for(module, name, files) if path not in reached]
    return {"version": sys.version_info[:2], "files": files}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    Path(sys.argv[2]).write_text(json.dumps(survey(json.loads(Path(sys.argv[1]).read_bytes()))))
