"""From an EvalConfig's parameters to the arguments of Inspect's eval()."""

import ast
import difflib
import inspect
import math
import os
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import SolverSpec
from inspect_ai.util import registry_create

# These go to a task that has a parameter of that name, as the one that we write does.
FOR_THE_TASK = (
    "env_url",
    "rows",
    "episodes",
    "seed",
    "reset",
    "max_steps",
    "scorer",
    "prompt",
    "functions",
    "show_rewards",
)
# What they mean for any other task. The URL is in a variable too.
OTHERWISE = {"episodes": "limit", "seed": "seed", "env_url": None}
# Left alone, Inspect tries a dead address for ever.
RETRIES = 2
SECONDS = 600


class UsageError(Exception):
    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def refuse_unknown(keys: Collection[str], known: Collection[str], what: str, advice: str) -> None:
    for key in keys:
        if key not in known:
            meant = difflib.get_close_matches(key.lower(), known, 1, 0.7)
            raise UsageError(f'{what} has no "{key}".', f'Did you mean "{meant[0]}"?' if meant else advice)


def task_parameters(task: str) -> tuple[set[str], bool]:
    """The parameters of a file's tasks, and whether those are all that it takes."""
    file, _, name = task.rpartition("@") if ".py@" in task else (task, "", "")
    if not file.endswith(".py"):
        return set(), False
    tasks = {
        node.name: node.args
        for node in ast.parse(Path(file).read_bytes(), file).body
        if isinstance(node, ast.FunctionDef)
        and any(re.match(r"(\w+\.)?task\b", ast.unparse(mark)) for mark in node.decorator_list)
    }
    # A decorator can give a task another name, so Inspect is the judge of one that is not here.
    chosen = [tasks[name]] if name in tasks else list(tasks.values())
    names = {one.arg for arguments in chosen for one in arguments.args + arguments.kwonlyargs}
    return names, bool(chosen) and not any(arguments.kwarg for arguments in chosen)


def solver_from(value: Any) -> Any:
    """A name, {"solver": name, "args": {...}}, or a list of registered ones."""
    if isinstance(value, list):
        return [registry_create("solver", spec.solver, **spec.args) for spec in map(solver_from, value)]
    spec = {"solver": value} if isinstance(value, str) else value
    if not isinstance(spec, dict) or "solver" not in spec:
        raise UsageError('"solver" is a name, {"solver": NAME, "args": {...}}, or a list of those.')
    refuse_unknown(spec, ("solver", "args"), "A solver", 'It takes "solver" and "args".')
    return SolverSpec(spec["solver"], spec.get("args", {}), spec.get("args", {}))


def limit_from(value: Any) -> Any:
    if isinstance(value, str) and (match := re.fullmatch(r"(\d+)(?:-(\d+))?", value)):
        # As on Inspect's command line, which counts from 1.
        value = [int(match[1]) - 1, int(match[2])] if match[2] else int(match[1])
    match value:
        case int() if value > 0:
            return value
        case [int(start), int(end)] if 0 <= start < end:
            return start, end
    raise UsageError('"limit" is a number of samples above 0, or a range such as "11-20".')


def prepare_model(arguments: dict[str, Any]) -> None:
    model = arguments.get("model")
    if not isinstance(model, str):
        return
    # transformers refuses to sample at a temperature of 0.
    if model.startswith("hf/") and arguments.get("temperature") == 0:
        del arguments["temperature"]
        arguments["model_args"] = {"do_sample": False, **arguments.get("model_args", {})}
    # Inspect insists on a key, which a server of one's own seldom has.
    if (match := re.match(r"openai-api/([^/]+)/", model)) and "model_base_url" in arguments:
        variable = match[1].upper().replace("-", "_") + "_API_KEY"
        os.environ[variable] = os.environ.get(variable) or "none"


def eval_arguments(parameters: dict[str, Any]) -> dict[str, Any]:
    accepted = set(inspect.signature(inspect_ai.eval).parameters) - {"tasks", "kwargs"}
    refuse_unknown(
        parameters,
        {*accepted, *GenerateConfig.model_fields, *FOR_THE_TASK, "task", "epochs_reducer"},
        "An evaluation with Inspect",
        "It takes the arguments of inspect_ai.eval() and of its GenerateConfig.",
    )
    arguments = {key: value for key, value in parameters.items() if value is not None}
    task = arguments["tasks"] = arguments.pop("task")

    taken, is_all = task_parameters(task)
    task_args = arguments["task_args"] = dict(arguments.get("task_args", {}))
    # Inspect would only warn, and run with the default.
    if is_all:
        refuse_unknown(
            task_args, taken, "The task", f"It takes {', '.join(sorted(taken)) or 'no arguments'}."
        )
    for key in [key for key in FOR_THE_TASK if key in arguments]:
        value = arguments.pop(key)
        if key in taken:
            task_args.setdefault(key, value)
        elif key not in OTHERWISE:
            raise UsageError(
                f'The task has no parameter "{key}", and Inspect has no use for it.',
                "Leave it out, or add that parameter to the task's function.",
            )
        elif meaning := OTHERWISE[key]:
            arguments.setdefault(meaning, value)

    if "solver" in arguments:
        arguments["solver"] = solver_from(arguments["solver"])
    if "limit" in arguments:
        arguments["limit"] = limit_from(arguments["limit"])
    if "epochs_reducer" in arguments:
        arguments["epochs"] = inspect_ai.Epochs(arguments.get("epochs", 1), arguments.pop("epochs_reducer"))
    arguments.setdefault("max_retries", RETRIES)
    # "timeout" only ends the retries, and not a request that hangs.
    if seconds := math.ceil(arguments.pop("timeout", SECONDS)):
        arguments = {"timeout": seconds, "attempt_timeout": seconds, **arguments}
    prepare_model(arguments)
    GenerateConfig(**{key: arguments[key] for key in GenerateConfig.model_fields if key in arguments})
    quiet = {"display": "none", "log_format": "json", "ctl_server": False}
    return {**{key: value for key, value in quiet.items() if key in accepted}, **arguments}
