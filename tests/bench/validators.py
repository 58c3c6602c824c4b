"""Prints a Markdown table of what Check and the pinned `openenv validate` each say of the planted faults.

    PYTHONPATH=tests build/venv/bin/python -m bench.validators [WORDS OF A FAULT ...]

OpenEnv's validator gets its best case: each project declares `validation.execution`, the clean solution is
its runtime plan, and the checks of `--url` run too. It would build an image for each fault, which is too
slow. So its own run_validation() and validate_running_environment() are called in this process, with a
provider that starts the project here, with uvicorn or envhost. A fault that would break the image is
credited to it without being tried. Our column is what tests/core/check/test_planted.py asserts.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from openenv.cli._validation import validate_running_environment
from openenv.validation.providers import StartupError
from openenv.validation.runner import run_validation
from openenv.validation.types import CheckStatus, ProviderCapability

from support.planted.plants import PLANTS
from support.planted.twins import KINDS, MANIFEST, SEED, SOLUTIONS, Edit, before, make_clean, make_twin
from support.programs import BIN, free_port, listening

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class LocalProvider:
    """Stands for the provider and for what that starts. A server is kept while its code stays the same."""

    name = "local"
    capabilities = frozenset({ProviderCapability.IMAGE_BUILD})
    supported_network_modes = frozenset({"public"})

    def __init__(self, running):
        self.base_url = None
        self._running = running
        self._code = None

    def serve(self, project):
        code = [path.read_bytes() for path in sorted([*project.rglob("*.py"), *project.glob("level.yaml")])]
        if code == self._code:
            return
        self._running.close()
        self._code, self.base_url = code, None
        port = free_port()
        command = (
            [BIN / "envhost", project]
            if (project / "level.yaml").exists()
            else [sys.executable, "-m", "uvicorn", "vault.server.app:app"]
        )
        # That is how listening() says that the server ended.
        with contextlib.suppress(AssertionError):
            server = listening(port, *command, "--port", port, cwd=project.parent, **QUIET)
            self.base_url = self._running.enter_context(server)

    def build(self, root, execution):
        return "sha256:" + "0" * 64

    def start(self, spec):
        if self.base_url is None:
            raise StartupError("The server ended")
        return self

    def inspect(self):
        return {}

    def stop(self):
        """The checks of `--url` still need it."""


def runtime_plan(kind, clean):
    if kind == "grid":
        kept = next(clean.glob("tests/episodes/*.jsonl")).read_text().splitlines()
        actions = [line["action"] for line in map(json.loads, kept) if "action" in line]
    else:
        actions = SOLUTIONS[kind]
    plan = {"plan_schema_version": "1", "reset": {"episode_id": "plan", "seed": SEED}, "actions": actions}
    return [
        before(MANIFEST, "  types:", "execution: {kind: openenv_ws}"),
        Edit("validation/runtime.json", new=json.dumps(plan)),
    ]


def complaints(project, provider):
    provider.serve(project)
    results = run_validation(project, provider=provider).results
    found = [f"`{each.check_id}`" for each in results if each.status in (CheckStatus.FAIL, CheckStatus.ERROR)]
    if provider.base_url:
        criteria = validate_running_environment(provider.base_url, timeout_s=30)["criteria"]
        found += [f"`{each['id']}` (`--url`)" for each in criteria if not each["passed"]]
    return found


def print_table(plants, folder, provider):
    def judge(kind, edits):
        parent = Path(tempfile.mkdtemp(dir=folder))
        return complaints(
            make_twin(clean[kind], [*runtime_plan(kind, clean[kind]), *edits], parent), provider
        )

    kinds = [kind for kind in reversed(KINDS) if any(plant.kind == kind for plant in plants)]
    clean = {kind: make_clean(kind, Path(tempfile.mkdtemp(dir=folder))) for kind in kinds}
    baseline = {kind: judge(kind, []) for kind in kinds}
    rows = {}
    for plant in plants:
        # What it says of the clean project too does not tell of the fault.
        usual = baseline[plant.kind] if plant.edits else []
        found = [each for each in judge(plant.kind, plant.edits) if each not in usual]
        mark = "credited" if plant.breaks_image and not found else "caught" if found else "missed"
        row = rows.setdefault(plant.check, {"caught": [], "credited": [], "missed": []})
        row[mark].append(plant.fault)
    print("| Our check catches | `openenv validate` also catches | It misses |\n|---|---|---|")
    for check, row in rows.items():
        caught = row["caught"] + [f"{fault} (credited)" for fault in row["credited"]]
        print(f"| `{check}` | {'; '.join(caught)} | {'; '.join(row['missed'])} |")
    missed = sum(len(row["missed"]) for row in rows.values())
    print(f"\nOf these {len(plants)} faults, `openenv validate` catches {len(plants) - missed}.")
    for kind, found in baseline.items():
        print(f"On the clean {kind} project it reports {', '.join(found) or 'nothing'}.")


def main():
    os.environ.update(
        ENVSTUDIO_PYTHON=sys.executable,
        GRADIO_ANALYTICS_ENABLED="False",
        HF_HUB_OFFLINE="1",
        NO_PROXY="127.0.0.1",
        no_proxy="127.0.0.1",
    )
    wanted = sys.argv[1:] or [""]
    plants = [each for level in PLANTS.values() for each in level if any(w in each.fault for w in wanted)]
    # The manual's comparison leaves out browser tasks, whose file is ours alone.
    plants = [each for each in plants if each.kind != "openapp"]
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as running:
        os.environ.update(XDG_DATA_HOME=f"{folder}/data", XDG_CACHE_HOME=f"{folder}/cache")
        print_table(plants, folder, LocalProvider(running))


if __name__ == "__main__":
    main()
