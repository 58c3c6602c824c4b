"""Follows docs/tutorial.md. The words after a block's language say what to do with it."""

import os
import re

from support.programs import BIN, ROOT, run


def test_the_tutorial(tmp_path, hub):
    page = (ROOT / "docs/tutorial.md").read_text()
    variables = {**hub.variables(), "PATH": f"{BIN}:{os.environ['PATH']}"}
    printed = ""
    for language, notes, text in re.findall(r"^```(\w+)(.*?)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        if language == "sh":
            process = run("sh", "-ec", text, cwd=tmp_path, env=variables)
            printed = process.stdout + process.stderr
            assert process.returncode == int("fails" in notes), text + printed
        elif language == "text":
            assert text.strip() in printed
        else:
            (tmp_path / notes.split("file=")[1]).write_text(text)
    assert "tasks.jsonl" in printed
    assert "GRPOTrainer" in (tmp_path / "training/train.py").read_text()
