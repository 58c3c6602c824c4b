"""Follows docs/tutorial.md. The words after a block's language say what to do with it."""

import os
import re

from support.programs import BIN, ROOT, run


def replace_last_return(source, function, lines):
    body = re.search(rf"^    def {function}\(.*?(?=^    @|^    def )", source, re.DOTALL | re.MULTILINE)
    last = list(re.finditer(r"^        return .*\n", body[0], re.MULTILINE))[-1]
    return source[: body.start() + last.start()] + lines + source[body.start() + last.end() :]


def test_the_tutorial(tmp_path, hub):
    page = (ROOT / "docs/tutorial.md").read_text()
    variables = {**hub.variables(), "PATH": f"{BIN}:{os.environ['PATH']}"}
    printed = ""
    for language, notes, text in re.findall(r"^```(\w+)(.*?)\n(.*?)^```", page, re.DOTALL | re.MULTILINE):
        place = dict(re.findall(r"(\w+)=(\S+)", notes))
        if language == "sh":
            process = run("sh", "-ec", text, cwd=tmp_path, env=variables)
            printed = process.stdout + process.stderr
            assert process.returncode == int("fails" in notes), text + printed
        elif language == "text":
            assert text.strip() in printed
        else:
            file = tmp_path / place["file"]
            file.write_text(
                replace_last_return(file.read_text(), place["in"], text) if "in" in place else text
            )
    assert "guess_environment.py" in printed
