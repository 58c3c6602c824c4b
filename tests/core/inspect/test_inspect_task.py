"""The task that envctl writes, and the driver's parameters, without a run of Inspect."""

import asyncio
import json
import re
import runpy
from pathlib import Path

import pytest
from inspect_ai.tool import ToolInfo, ToolParams

from support.programs import ROOT, envctl, succeeded

RESET = {"note": '"""\n\\N{x} %1 {y} é', "flags": [True, None, 1.5]}
ROWS = [("Say a, b", "a, b"), ('Say "é"\nnow', "1.50")]
CSV = 'input,target\n"Say a, b","a, b"\n"Say ""é""\nnow",1.50\n'
JSONL = '{"input": "Say a, b", "target": "a, b"}\n{"input": "Say \\"é\\"\\nnow", "target": 1.50}\n'


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    path = tmp_path_factory.mktemp("task") / "task.py"
    flags = ["--reset", json.dumps(RESET), "-n", 2, "--seed", 5]
    succeeded(envctl("eval", "grid_world", "--harness", "inspect", "--write-task", path, *flags))
    return runpy.run_path(str(path))


@pytest.fixture
def eval_arguments(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "resources" / "inspect")
    from envstudio_inspect.parameters import eval_arguments

    return eval_arguments


def test_the_settings_arrive_as_they_were_given(written):
    assert written["RESET"] == RESET
    assert [sample.metadata["seed"] for sample in written["play"]().dataset] == [5, 6]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", CSV.encode()),
        (
            "ROWS.CSV",
            CSV.replace("input,target", " Input , TARGET").replace("\n", "\r\n").encode("utf-8-sig"),
        ),
        ("rows.csv", b"My rows\n\n" + CSV.encode() + b",\n"),
        ("rows.txt", 'target\tinput\na, b\tSay a, b\n1.50\t"Say ""é""\nnow"\n'.encode("utf-16")),
        ("rows.jsonl", JSONL.encode()),
        ("rows.JSONL", JSONL.replace('"input"', '"Input"').replace("\n", "\r\n\r\n").encode("utf-8-sig")),
    ],
)
def test_rows_read_alike_however_they_were_saved(written, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    task = written["play"](rows=str(tmp_path / name), scorer="exact")
    assert [(sample.input, sample.target) for sample in task.dataset] == ROWS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"question,answer\nq,a\n", 'no header with a column "input"'),
        ("a.csv", b"input,target\n", "has no rows"),
        ("a.csv", b"input,target\nq,a\nSay a, b,c\n", "a.csv:3: This row has more cells"),
        ("a.csv", b'input,target\n"q,a\nr,b\n', "A quote is amiss"),
        ("a.csv", b"input,target\n,a\n", 'a.csv:2: This row has no "input"'),
        ("a.csv", b"input,target\nq,a\nr,\n", 'a.csv:3: This row has no "target"'),
        ("a.csv", b"input\nq\n", "needs rows with a target"),
        ("a.csv", b"input,target\nq,1\nTotal,1\n", 'a.csv:3: "Total" is no sample'),
        ("a.csv", b"```csv\ninput,target\nq,a\n```\n", 'a.csv:4: "```" is no sample'),
        ("a.csv", b"input,target,seed\nq,a,x\n", "a.csv:2: Write the seed x"),
        ("a.csv", b"input,target\n\xe9,a\n", "not in UTF-8"),
        ("a.jsonl", b'{"input": "q"}\n{"input": \n', "a.jsonl:2: Each line must be one JSON object"),
    ],
)
def test_bad_rows_are_named(written, tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=re.escape(cause)):
        written["play"](rows=str(tmp_path / name), scorer="exact")


def test_a_row_has_its_own_seed_or_the_next(written, tmp_path):
    (tmp_path / "a.csv").write_text("input,seed\nq,30.0\nr,\n")
    assert [one.metadata["seed"] for one in written["play"](rows=str(tmp_path / "a.csv")).dataset] == [30, 6]


def test_a_secret_for_the_reset_comes_from_a_variable(written, monkeypatch):
    monkeypatch.setenv("ENVSTUDIO_SECRET_API_KEY", "hush")
    assert written["revealed"]({"a": [{"api_key": "<secret:api_key>"}]}) == {"a": [{"api_key": "hush"}]}
    with pytest.raises(RuntimeError, match="ENVSTUDIO_SECRET_OTHER is not set"):
        written["revealed"]({"token": "<secret:other>"})


def action(name, **fields):
    return ToolInfo(name=name, description=name, parameters=ToolParams(properties=fields, required=[*fields]))


SAY = action("say", text={"type": "string"})
GUESS = action("guess", number={"type": "integer"})


@pytest.mark.parametrize(
    ("actions", "text", "expected"),
    [
        ([SAY], ' print({"a": 1}) ', ("say", {"text": 'print({"a": 1})'})),
        ([SAY], '{"text": "hi"}', ("say", {"text": "hi"})),
        ([SAY], "  ", None),
        ([GUESS], "42.", ("guess", {"number": 42})),
        ([GUESS], 'Not {"number": 1} but\n```json\n{"number": 2}\n```', ("guess", {"number": 2})),
        ([GUESS], "Between 1 and 100", None),
        ([SAY, GUESS], '{"name": "guess", "arguments": {"number": 3}}', ("guess", {"number": 3})),
        ([SAY, GUESS], '{"number": 3}', None),
    ],
)
def test_an_answer_in_text_is_read_and_never_guessed_at(written, actions, text, expected):
    assert written["read_action"](text, actions) == expected


def test_a_tools_error_shows_no_secret_field(written, monkeypatch):
    async def failing(kind, data):
        return {"observation": {"error": {"message": "Bad row {'solution': 42}"}}}

    episode = written["Episode"](None, {"properties": {"type": {"default": "call_tool"}}})
    episode.ask = failing
    monkeypatch.setitem(episode.act.__globals__, "SECRET_FIELDS", ["solution"])
    told = asyncio.run(episode.act([SAY], "say", {"text": "hi"}))
    assert told == """The call failed: {"message": "Bad row {'solution': ...}"}"""


def test_retries_and_waits_are_bounded_unless_asked_otherwise(eval_arguments):
    bounded = eval_arguments({"task": "a/b"})
    assert (bounded["max_retries"], bounded["timeout"], bounded["attempt_timeout"]) == (2, 600, 600)
    assert "attempt_timeout" not in eval_arguments({"task": "a/b", "timeout": 0})


def test_a_checkpoint_at_temperature_zero_does_not_sample(eval_arguments):
    arguments = eval_arguments({"task": "a/b", "model": "hf/a/b", "temperature": 0.0})
    assert (arguments["model_args"], arguments.get("temperature")) == ({"do_sample": False}, None)


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"task_args": {"sise": 1}}, 'The task has no "sise"'),
        ({"scorer": "exact"}, 'no parameter "scorer"'),
        ({"limit": "3-1"}, '"limit" is a number'),
        ({"solver": 3}, '"solver" is a name'),
        ({"temperature": "hot"}, "temperature"),
    ],
)
def test_what_inspect_would_ignore_or_choke_on_is_refused(eval_arguments, tmp_path: Path, parameters, cause):
    (tmp_path / "mine.py").write_text("@task\ndef mine(size=1): ...\n")
    with pytest.raises(Exception, match=cause):
        eval_arguments({"task": f"{tmp_path}/mine.py@mine", **parameters})
