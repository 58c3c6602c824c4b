"""Prints which of the audit's planted faults falsepass also catches.

    PYTHONPATH=tests build/venv/bin/python -m bench.graders

falsepass gets its best case: every task's reset arguments and reference. It is credited with a fault if any
of its probes fails that does not fail on the clean quiz, if more of them raise, or if it stops with an error.
Our side is what tests/core/check/test_audit.py asserts.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from support.planted.audit_plants import AUDIT_PLANTS
from support.planted.quiz import Quiz
from support.programs import run, succeeded

WITH_IT = (
    Path(sys.executable).with_name("uv"),
    "run",
    "--no-project",
    "--python",
    sys.executable,
    "--with",
    "falsepass==0.11.0",
)


def complaints(quiz, folder):
    project = quiz.write(folder)
    (project / "requirements.txt").write_text("openenv==0.10.0\n")
    succeeded(run(*WITH_IT, "falsepass", "init", project, cwd=folder, timeout=600))
    counts, tasks = Counter(), []
    for task in quiz.tasks:
        tasks.append({"split": task["split"], "index": counts[task["split"]], "answer": task["answer"]})
        counts[task["split"]] += 1
    (folder / "audits" / "quiz" / "tasks.json").write_text(json.dumps(tasks))
    run(*WITH_IT, "python", "-m", "falsepass.runner", "audits/quiz", cwd=folder, timeout=600)
    report = run(*WITH_IT, "falsepass", "results", "quiz", "--json", cwd=folder)
    if report.returncode != 0:
        return {"stops"}
    results = json.loads(report.stdout)
    failing = {f"{each['name']}/{each['variant']}" for each in results["failing"]}
    return failing | ({"errors"} if results["headline"]["scoring_errors"] else set())


def main():
    with tempfile.TemporaryDirectory() as name:
        usual = complaints(Quiz(), Path(name, "clean"))
        print(f"On the clean quiz: {', '.join(sorted(usual))}")
        for number, plant in enumerate(AUDIT_PLANTS):
            found = sorted(complaints(plant.quiz, Path(name, str(number))) - usual)
            print(f"| `{plant.check}` | {plant.fault} | {', '.join(found[:4]) or 'missed'} |", flush=True)


if __name__ == "__main__":
    main()
