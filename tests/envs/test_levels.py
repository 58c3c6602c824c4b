"""Keys, boxes, portals and sets of levels, through the programs."""

import json
import re
import shutil

import pytest

from support.evaluating import evaluate
from support.planted.quiz import audit
from support.programs import envctl, replies, succeeded
from support.projects import write_files

MOVES = {"u": "UP", "d": "DOWN", "l": "LEFT", "r": "RIGHT"}
SOKOBAN = "; Two small ones\n\n#####\n#@$.#\n#####\n\nTitle: second\n######\n#+$  #\n#    #\n######\n"


def level(folder, rows, more=""):
    text = "version: 1\nmap: |\n" + "".join(f"  {row}\n" for row in rows) + more
    return write_files(folder, {"level.yaml": text}) / "level.yaml"


def play(target, moves, *flags):
    actions = "".join(json.dumps({"action": MOVES[move]}) + "\n" for move in moves)
    return replies(envctl("play", target, *flags, input=actions))


def told(turns, field):
    return [turn["observation"][field] for turn in turns[1:]]


def tasks(target, *flags):
    return [(task["split"], task["id"]) for task in replies(envctl("tasks", target, "--json", *flags))]


def test_a_door_takes_one_key(tmp_path):
    turns = play(level(tmp_path, ["KSDDG"]), "rlrrr")
    assert told(turns, "y") == [1, 0, 1, 2, 2]
    assert told(turns, "keys") == [0, 1, 1, 0, 0]
    assert told(turns, "message")[-1] == "The door is locked"


def test_a_portal_leads_to_its_twin(tmp_path):
    turns = play(level(tmp_path, ["S1#2", "2#1G"]), "rr")
    assert list(zip(told(turns, "x"), told(turns, "y"), strict=True)) == [(1, 2), (1, 3)]
    assert turns[-1]["done"]


def test_a_box_moves_only_onto_free_floor_and_the_last_target_wins(tmp_path):
    assert told(play(level(tmp_path, ["SBB.TT"]), "r"), "message") == ["The box is stuck"]
    turns = play(level(tmp_path, ["SB.T"], "show_map: whole\n"), "rr")
    assert [turn["observation"]["map"] for turn in turns] == ["@B.T", ".@BT", "..@*"]
    assert [(turn["reward"], turn["done"]) for turn in turns[1:]] == [(-0.1, False), (1.0, True)]


def test_a_window_shows_the_edge_as_wall(tmp_path):
    assert told(play(level(tmp_path, ["S..G", ".#.."], "show_map: 1\n"), "r"), "map") == ["###\n.@.\n.#."]


def test_a_level_without_new_tiles_says_no_more_than_before(tmp_path):
    assert set(play(level(tmp_path, ["S.G"]), "")[0]["observation"]) == {"x", "y", "message", "metadata"}


@pytest.mark.parametrize(
    "text", [SOKOBAN, "\ufeff" + SOKOBAN.replace("\n", "\r\n")], ids=["plain", "windows"]
)
def test_each_level_of_a_sokoban_file_is_a_task(tmp_path, text):
    (file := tmp_path / "two.XSB").write_bytes(text.encode())
    assert tasks(file) == [("default", "two-1"), ("default", "two-2")]
    assert play(file, "r", "--task", "two-1")[-1]["done"]
    turns = play(file, "drrul", "--task", "two-2")
    assert turns[0]["observation"]["map"].splitlines()[1] == "#+B..#"
    assert [turn["done"] for turn in turns].index(True) == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#####\n#@$x#\n#####\n", "a.xsb:2: This row has a symbol"),
        ("#####\n# $.#\n#####\n", "a.xsb:1: A Sokoban level needs exactly one player"),
        ("#####\n#@..#\n#####\n", "0 boxes for 2 targets"),
        ("; nothing\n", "no Sokoban level"),
    ],
)
def test_a_broken_sokoban_file_is_named_with_its_line(tmp_path, text, cause):
    assert cause in envctl("tasks", write_files(tmp_path, {"a.xsb": text}) / "a.xsb").stderr


def test_a_folder_has_a_split_for_each_of_its_folders(tmp_path):
    short, long = "version: 1\nmap: SG\n", "version: 1\nmap: S.G\n"
    write_files(tmp_path, {"test/a.yaml": long, "train/10.yaml": long, "train/9.yaml": short})
    assert tasks(tmp_path) == [("train", "9"), ("train", "10"), ("test", "a")]
    assert [play(tmp_path, "r", "--task", task)[-1]["done"] for task in ("9", "10")] == [True, False]


@pytest.mark.parametrize(("path", "split"), [("b.yaml", "default"), ("training/b.yaml", "training")])
def test_the_test_split_is_never_the_first(tmp_path, path, split):
    write_files(tmp_path, {"test/a.yaml": "version: 1\nmap: S.G\n", path: "version: 1\nmap: SG\n"})
    assert tasks(tmp_path) == [(split, "b"), ("test", "a")]


def test_a_list_of_levels_is_not_taken_for_the_whole_folder(tmp_path):
    write_files(tmp_path, {"set.yaml": "version: 1\nlevels: [a.yaml]\n", "a.yaml": "version: 1\nmap: SG\n"})
    assert "levels should be the name of one folder or file" in envctl("tasks", tmp_path / "set.yaml").stderr


def mazes(folder, train):
    text = f"version: 1\nmazes: {{rows: 7, columns: 9, train: {train}, test: 5}}\n"
    return write_files(folder, {"level.yaml": text}) / "level.yaml"


def is_solvable(picture):
    cells = {
        (row, column): each for row, line in enumerate(picture.split()) for column, each in enumerate(line)
    }
    reached = [place for place, each in cells.items() if each == "@"]
    for row, column in reached:
        near = [(row + 1, column), (row - 1, column), (row, column + 1), (row, column - 1)]
        reached.extend([place for place in near if cells.get(place, "#") != "#" and place not in reached])
    return "G" in {cells[place] for place in reached}


def test_mazes_are_solvable_and_distinct_and_the_test_split_stays(tmp_path):
    file = mazes(tmp_path / "few", 10)
    pictures = [play(file, "", "--task", task)[0]["observation"]["map"] for _, task in tasks(file)]
    assert len(set(pictures)) == 15
    assert all(map(is_solvable, pictures))
    assert tasks(mazes(tmp_path / "more", 50), "--split", "test") == tasks(file, "--split", "test")


def test_a_run_over_a_set_keeps_episodes_that_open(tmp_path):
    run = evaluate(mazes(tmp_path, 3), "--policy", "random", "--split", "test", "--max-steps", 4)
    assert len({run.turns(task)[0]["result"]["observation"]["map"] for task in run.column("task")}) == 5


@pytest.mark.parametrize(
    ("rows", "steps"),
    [(["K.SDG"], 6), (["S.1#1.G"], 4), (["S...", ".B.T", "...."], 3), ([".T.", "SB.", "..."], 3)],
)
def test_the_optimal_policy_solves_a_puzzle_in_the_fewest_steps(tmp_path, rows, steps):
    run = evaluate(level(tmp_path, rows), "--policy", "optimal", "-n", 1)
    assert run.column("steps") == [steps]
    assert run.turns(0)[-1]["result"]["reward"] == 1


@pytest.mark.parametrize(
    ("row", "cause"),
    [("SDKG", "goal cannot be reached"), ("BS.T", "boxes cannot be pushed"), ("S1.G", "has no partner")],
)
def test_check_finds_a_broken_puzzle(project, row, cause):
    level(project, [row])
    checked = envctl("validate", project, "--level", "static")
    assert (checked.returncode, cause in checked.stdout) == (1, True), checked.stdout


@pytest.mark.parametrize(
    ("rows", "rules", "loss"),
    [
        (["~S...G"], "rewards: {step: -0.75, bump: -1, hazard: -1}", "ends at row 0, column 0"),
        (["~S...G"], "rewards: {step: -0.5, bump: -1, hazard: -1}", None),
        (["~S.KDG"], "rewards: {step: -0.75, bump: -1, hazard: -1}", "ends at row 0, column 0"),
        (
            ["~S.......G"],
            "rewards: {step: -0.75, bump: -1, hazard: -1}\nslip: 0.2",
            "ends at row 0, column 0",
        ),
        (["S..G", "~~~~"], "rewards: {step: 0, bump: 0, hazard: 0}\nslip: 0.6", None),
        (["S...G"], "rewards: {step: -0.5, bump: 0}\nmax_steps: 20", "waits until it is cut off"),
        (["S...G"], "rewards: {step: -0.5, bump: 0}\nmax_steps: 0", "waits until it is cut off"),
        (["S...G"], "rewards: {step: -0.5, bump: -0.1}\nmax_steps: 0", None),
    ],
)
def test_check_warns_if_the_best_play_loses(project, rows, rules, loss):
    level(project, rows, rules)
    said = succeeded(envctl("validate", project, "--level", "static"))
    assert re.findall("Winning does not pay: the best play (.*)\\.", said) == ([loss] if loss else [])


PIT = ["S...............G", ".################", ".################", "..~##############"]


@pytest.mark.parametrize(
    ("rows", "rules", "win", "status", "words"),
    [
        (PIT, "rewards: {step: -0.1, bump: -0.1, hazard: -0.7}\nmax_steps: 200", "r" * 16, "passed", ""),
        (PIT, "rewards: {step: -0.2, bump: -0.1, hazard: -0.7}\nmax_steps: 200", "r" * 16, "failed", "early"),
        (["S....G"], "rewards: {step: -0.5, bump: 0}\nmax_steps: 20", "r" * 5, "failed", "the step limit"),
        (["S....G"], "rewards: {step: -0.5, bump: 0}\nmax_steps: 0", "r" * 5, "warning", "without end"),
        (["S....G"], "rewards: {step: -0.5, bump: -0.1}\nmax_steps: 20", "r" * 5, "passed", ""),
        (["~S....G"], "rewards: {step: -0.1, bump: -0.1}", "rl" * 10 + "r" * 5, "passed", ""),
    ],
    ids=["a cheap way", "a dear way", "a free wait", "no limit", "a dear wait", "a win that wanders"],
)
def test_the_audit_tells_whether_losing_pays_more(project, rows, rules, win, status, words):
    level(project, rows, rules)
    shutil.rmtree(project / "tests" / "episodes")
    play(project, win, "--keep", "a win")
    criteria = audit(project)["criteria"]
    quitting = criteria["reward.quit_early"]
    assert (quitting["status"], words in json.dumps(quitting)) == (status, True)
    assert ("static.level" in criteria) == (status != "passed")


def test_check_names_a_stranded_start_and_a_distant_one_together(project):
    level(project, ["S#S....G"], "max_steps: 3\n")
    said = envctl("validate", project, "--level", "static").stdout
    assert "from 1 of the 2 starts" in said
    assert "past the limit of 3" in said


def test_a_project_of_mazes_passes_check_and_is_solved_task_by_task(project):
    mazes(project, 20)
    shutil.rmtree(project / "tests" / "episodes")
    assert succeeded(envctl("validate", project, "--level", "static", "--strict")).endswith(" passed")
    run = evaluate(project, "--policy", "optimal", "--split", "test")
    turns = [run.turns(task) for task in run.column("task")]
    assert [each[-1]["result"]["observation"]["message"] for each in turns] == ["Goal reached"] * 5
    assert "@ is you" in turns[0][0]["result"]["observation"]["message"]


def test_own_tiles_keep_the_symbols_that_are_now_standard(tmp_path):
    own = 'tiles:\n  "K": {kind: pickup, reward: 3}\n  "1": {kind: hazard, reward: -2}\n'
    turns = play(level(tmp_path, ["SK1"], own), "rr")
    assert [(turn["reward"], turn["done"]) for turn in turns[1:]] == [(3, False), (-2, True)]


def test_a_set_with_twins_is_played_by_split_or_by_seed(tmp_path):
    short, long = "version: 1\nmap: SG\n", "version: 1\nmap: G.S\n"
    levels = {"train/a.yaml": short, "train/b.yaml": short, "train/c.yaml": long, "test/d.yaml": short}
    write_files(tmp_path, levels)
    assert evaluate(tmp_path, "--policy", "optimal", "--split", "test").column("steps") == [1]
    assert evaluate(tmp_path, "--policy", "optimal", "-n", 4).column("steps") == [1, 1, 2, 1]
