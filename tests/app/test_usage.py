"""Help, completion, and mistakes on the command line."""

import re

import pytest

from support.programs import BIN, ROOT, envctl, run, succeeded

PROGRAMS = ["envstudio", "envctl", "envhost"]


def helps_below(program, *words):
    text = succeeded(run(BIN / program, *words, "--help", env={"DISPLAY": ""}))
    yield " ".join([program, *words]), text
    for word in re.findall(
        r"^  (\w+) ", text.partition("Subcommands:")[2].partition("\n\n")[0], re.MULTILINE
    ):
        yield from helps_below(program, *words, word)


@pytest.fixture(scope="module")
def helps():
    found = dict(pair for program in PROGRAMS for pair in helps_below(program))
    assert {"envctl doctor", "envctl space search", "envctl runs compare"} <= set(found)
    return found


def test_every_help_has_an_example(helps):
    assert [command for command, text in helps.items() if f"Example: {command}" not in text] == []


def test_the_manual_names_every_command(helps):
    manual = (ROOT / "docs/commands.md").read_text()
    assert [command for command in helps if command.count(" ") < 2 and f"`{command}" not in manual] == []


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("envctl d", ["deploy", "doctor"]),
        ("envctl space se", ["search"]),
        ("envctl play --rec", ["--record"]),
        ("envctl play gr", ["grid_world"]),
        ("envctl play --record gr", []),
        ("envctl play --seed 1 gr", ["grid_world"]),
        ("envctl doctor c", ["compiler", "chromium"]),
        ("envctl doctor --json c", ["compiler", "chromium"]),
        ("envctl init x --template g", ["gymnasium", "grid"]),
        ("envctl eval --harness i", ["inspect"]),
        ("envctl collect --provider a", ["anthropic"]),
        ("envhost --mode p", ["production"]),
        ("envhost --rep", []),
        ("envstudio --p", ["--port", "--python", "--png"]),
    ],
)
def test_programs_list_their_words(line, offered):
    program, *words = line.split()
    assert succeeded(run(BIN / program, "__complete", *words, env={"DISPLAY": ""})).split() == offered


def test_bash_offers_built_ins_and_projects(tmp_path):
    (tmp_path / "grand maze").mkdir()
    script = """
        source "$0"
        COMP_WORDS=(envctl play gr) COMP_CWORD=2
        _envstudio "$1" gr play
        printf '%s\\n' "${COMPREPLY[@]}"
    """
    completed = run(
        "bash", "-c", script, ROOT / "packaging/completions/envstudio.bash", BIN / "envctl", cwd=tmp_path
    )
    assert succeeded(completed).splitlines() == ["grid_world", "grand maze"]


@pytest.mark.parametrize(
    ("line", "meant"),
    [("valdate", "validate"), ("space serch", "search"), ("play echo --sead=1", "--seed")],
)
def test_a_misspelt_word_gets_a_suggestion(line, meant):
    process = envctl(*line.split())
    assert (process.returncode, process.stderr.splitlines()[-1]) == (2, f"Did you mean {meant}?")


@pytest.mark.parametrize(
    "words", [["a", "b"], ["--port", "65536"], ["--port", "-1"], ["--port", "x"], ["--no"]]
)
def test_the_desktop_refuses_bad_usage_before_it_needs_a_display(words):
    assert run(BIN / "envstudio", *words, env={"DISPLAY": ""}).returncode == 2
