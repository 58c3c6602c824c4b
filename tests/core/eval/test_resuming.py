"""A run or a collection goes on only as the same experiment."""

import sqlite3
from contextlib import closing

import pytest

from support.evaluating import evaluate, json_lines, program
from support.programs import envctl, succeeded
from support.projects import project_of, replace_in, seeded_app, write_files

READS = """
open("tasks.json").read(), open("../shared.txt").read(), os.environ.get("LEVEL")
sqlite3.connect("shop.db").execute("select * from prices").fetchall()
with sqlite3.connect("log.db") as log:
    log.execute("insert into prices values (1)")
open("log.txt", "a").write("step")
open("log.txt").read()
os.listdir("."), list(__import__("pathlib").Path("tasks").glob("*.json"))
os.system("date +%N > ../graded.txt"), open("../graded.txt").read()
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


@pytest.fixture
def game(tmp_path):
    files = {"tasks.json": "[1]", "../shared.txt": "a", ".env": "A=1", "notes.md": "", "log.txt": ""}
    files["tasks/a.json"] = "1"
    project = project_of(tmp_path / "game", seeded_app(READS), files=files)
    for name in ("shop.db", "log.db"):
        run_sql(project / name, "create table prices(amount)")
    return project


@pytest.fixture(params=["eval", "collect"])
def go_on(request, game, tmp_path):
    """Has played one episode, and plays a second."""
    first = (request.param, game, "-o", tmp_path / "out")
    succeeded(envctl(*first, "--policy", "fixed:{}", "-n", 1))
    again = first if request.param == "collect" else ("eval", "--resume", tmp_path / "out")
    return lambda *flags, policy="fixed:{}", **options: envctl(
        *again, "--policy", policy, "-n", 2, *flags, **options
    )


@pytest.mark.parametrize("name", ["tasks.json", "../shared.txt", ".env", "shop.db", "app.py"])
def test_a_change_of_a_file_that_is_read_is_refused(game, go_on, name):
    if name == "shop.db":
        run_sql(game / name, "insert into prices values (2)")
    else:
        write_files(game, {name: (game / name).read_text() + "\n#"})
    refused = go_on()
    assert (refused.returncode, f"The environment has changed: {name}." in refused.stderr) == (1, True)


def test_a_new_task_in_a_folder_that_is_listed_is_refused(game, go_on):
    write_files(game, {"tasks/b.json": "2"})
    assert "The environment has changed: tasks." in go_on().stderr


def test_other_variables_and_settings_are_refused(go_on):
    assert "has changed: $LEVEL." in go_on(env={"LEVEL": "hard"}).stderr
    assert "has changed" in go_on("-e", "OTHER=1").stderr
    assert "another policy" in go_on(policy='fixed:{"a": 1}').stderr
    assert go_on("--reset", '{"task": "hard"}').returncode != 0
    succeeded(go_on(env={"UNREAD": "1"}))


def test_what_is_not_read_or_is_written_by_the_environment_may_change(game, go_on):
    write_files(game, {"notes.md": "More.", "new.md": ""})
    succeeded(envctl("play", game, "--action", "{}"))
    assert (game / "log.txt").read_text() == "step"
    succeeded(go_on())


def test_a_collection_keeps_to_its_level_and_reset(project, tmp_path):
    collect = ("collect", project, "--policy", "optimal", "--max-turns", 99, "-o", tmp_path / "out")
    succeeded(envctl(*collect, "-n", 1))
    replace_in(project / "level.yaml", "bump: -0.1", "bump: -0.2")
    assert "The environment has changed." in envctl(*collect, "-n", 2).stderr
    succeeded(envctl(*collect, "-n", 1, "--episode-id-prefix", "other"))
    assert len(json_lines(tmp_path / "out/results.jsonl")) == 2

    guesses = ("collect", "number_guessing", "--keep-losses", "-o", tmp_path / "guesses")
    succeeded(envctl(*guesses, "-n", 1, "--reset", '{"max_value": 5}'))
    for note in (tmp_path / "guesses").glob(".envstudio-run-*"):
        note.unlink()
    assert 'have the reset {"max_value":5}' in envctl(*guesses, "-n", 2).stderr


def test_a_comparison_names_the_data_that_has_changed(game):
    before = evaluate(game, "--policy", "fixed:{}", "-n", 1)
    write_files(game, {"tasks.json": "[2]"})
    assert (
        "changed: tasks.json."
        in evaluate(game, "--policy", "fixed:{}", "-n", 1, "--compare", before.folder).said
    )


def test_a_change_of_the_policys_weights_or_of_a_module_that_it_imports_is_refused(tmp_path):
    write_files(tmp_path, {"brain/__init__.py": "from . import moves", "brain/moves.py": "BEST = 'UP'"})
    policy = program(tmp_path, 'import brain\nanswer({"action": brain.moves.BEST})')
    weights = tmp_path / "weights.pt"
    weights.write_bytes(bytes(2 << 20) + b"1")
    run = evaluate("grid_world", "--policy", f"{policy} '{weights}'", "-n", 1, "--max-steps", 1)
    weights.write_bytes(bytes(2 << 20) + b"2")
    assert "weights.pt has changed" in envctl("eval", "--resume", run.folder, "-n", 2).stderr
    write_files(tmp_path, {"brain/moves.py": "BEST = 'DOWN'"})
    assert "moves.py has changed" in envctl("eval", "--resume", run.folder, "-n", 2).stderr
