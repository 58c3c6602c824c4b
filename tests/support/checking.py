"""A short run of Check, and its verdicts."""

import json

from support.programs import PATIENCE, envctl


def checked(project, *flags, seconds=PATIENCE):
    skipped = ("--skip", "semantic.process_determinism")
    process = envctl(
        "validate", project, "--json", "--max-steps", 60, "--max-seconds", seconds, *skipped, *flags
    )
    return {each["id"]: each for each in json.loads(process.stdout)["criteria"]}


def verdict(criteria, name):
    return criteria[name]["status"], criteria[name].get("details", "")
