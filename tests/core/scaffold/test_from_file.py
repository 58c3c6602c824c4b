"""envctl init --from: a project made from the user's own tasks."""

import json
import sys

import pytest

from support.evaluating import evaluate, json_lines, program
from support.programs import envctl, run, succeeded

TASKS = [
    {"id": "t1", "split": "train", "level": "easy", "question": 'Is "a, b; c" é?\nSay.', "answer": "No"},
    {"id": "t2", "split": "train", "question": "2 + 2", "answer": "4"},
]
CLEAN = 'question,answer,level\n"Is ""a, b; c"" é?\nSay.",No,easy\n2 + 2,4,\n'
ROWS = [
    {"question": TASKS[0]["question"], "answer": "No", "level": "easy"},
    {"question": "2 + 2", "answer": 4},
]
SAVED = {
    "clean": CLEAN.encode(),
    "Excel": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "semicolons": (
        'sep=;\nQuestion ; ANSWER;Level;;\n"Is ""a, b; c"" é?\nSay.";No;easy;;\n;;;;\n2 + 2;4'
    ).encode(),
    "Unicode text": 'Prompt\tFinal Answer\tlevel\r"Is ""a, b; c"" é?\rSay."\tNo\teasy\r2 + 2\t4\r'.encode(
        "utf-16"
    ),
    "JSONL": ("\r\n\r\n".join(json.dumps(row) for row in ROWS)).encode("utf-8-sig"),
    "a JSON list": json.dumps(ROWS, indent=2).encode(),
    "chat messages": "\n".join(
        json.dumps({**row, "question": [{"role": "user", "content": row["question"]}]}) for row in ROWS
    ).encode(),
}


def init_from(folder, content, *flags):
    (folder / "my tasks").write_bytes(content if isinstance(content, bytes) else content.encode())
    return envctl("init", "quiz", "--from", folder / "my tasks", "-o", folder, "--no-lock", *flags)


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_alike_however_it_was_saved(way, tmp_path):
    succeeded(init_from(tmp_path, SAVED[way]))
    assert json_lines(tmp_path / "quiz" / "tasks.jsonl") == TASKS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "The file has no task."),
        ("question,answer\n", "The file has no task."),
        ("q,a\n1,2\n", "No field of the file is named like the question."),
        ("prompt,problem,output\n1,2,3\n", "The question could be in prompt or problem."),
        ('{"question": "q", "choices": ["x", "y", "z"], "answer": 1}', "does not show which choice"),
        ('{"question": "q", "choices": [1, 0], "answer": 0}', "does not show which choice"),
        (
            '{"question": "q", "choices": ["x", "y"], "answer": 0}\n'
            '{"question": "r", "choices": ["x", "y"], "answer": -1}',
            ':1: The answer "0" is neither a choice nor the letter of one.',
        ),
        (json.dumps({"question": "q", "choices": ["x"] * 27, "answer": 0}), "there are only 26 letters"),
        ("question,answer\na,1\nb,\n", ":3: This task has no text or number in answer."),
        ("question,answer\na, b or c,1\n", ":2: Column 3 has a value and no heading."),
        ('question,answer\n\na,"1\nb,2\n', ":3: A quote in this row is never closed."),
        ("question,answer,answer\na,1,2\n", ":1: Two columns have the heading answer."),
        ("question,answer,Answer\na,1,2\n", "Two fields are named answer."),
        ("id,question,answer\nx,a,1\nx,b,2\n", ":3: The id x is used at "),
        ("split,question,answer\ntest,a,1\n,b,2\n", ":3: This task has no split"),
        ("question,answer\né,1\n".encode("latin-1"), ":2: This line has a byte that is not valid UTF-8."),
        ('{"question": "a", "answer": 1}\n{"question": ', ":2: This is not a JSON object."),
        ('{"question": "a", "answer": ["x", "y"]}', ":1: This task has no text or number in answer."),
    ],
)
def test_a_file_that_is_wrong_or_ambiguous_is_refused(content, message, tmp_path):
    refused = init_from(tmp_path, content)
    assert (refused.returncode != 0, message in refused.stderr) == (True, True), refused.stderr
    assert not (tmp_path / "quiz").exists()


@pytest.mark.parametrize(
    ("content", "question", "answer"),
    [
        ({"instruction": "Translate", "input": "Haus", "output": "house"}, "Translate\n\nHaus", "house"),
        (
            {"question": "Q", "choices": ["x", "y"], "answer": 0},
            "Q\n\nA. x\nB. y\nAnswer with the letter.",
            "A",
        ),
        (
            {"question": "Q", "options": ["x", "y"], "answer": 2},
            "Q\n\nA. x\nB. y\nAnswer with the letter.",
            "B",
        ),
        ({"question": "Q", "choices": ["x", "y"], "answer": "y"}, "Q\n\n- x\n- y", "y"),
        ({"context": "C", "question": "Q", "answers": {"text": ["a", "a", "b"]}}, "C\n\nQ", ["a", "b"]),
        ({"prompt": [{"role": "user", "content": "Q"}], "reward_model": {"ground_truth": 7}}, "Q", "7"),
        ({"messages": [{"role": "user", "content": "Q"}, {"role": "assistant", "content": "A"}]}, "Q", "A"),
        ({"version": 1, "data": [{"question": "Q", "answer": "A"}]}, "Q", "A"),
    ],
)
def test_the_shapes_of_public_data_sets(content, question, answer, tmp_path):
    succeeded(init_from(tmp_path, json.dumps(content, indent=1)))
    assert json_lines(tmp_path / "quiz" / "tasks.jsonl") == [
        {"id": "t1", "split": "train", "question": question, "answer": answer}
    ]


def test_a_label_means_its_choice_whatever_the_choices_say(tmp_path):
    rows = [
        {"question": "Q", "choices": {"text": ["x", "y"], "label": ["1", "2"]}, "answerKey": "2"},
        {"question": "R", "choices": {"text": ["O", "A", "B"], "label": ["A", "B", "C"]}, "answerKey": "B"},
    ]
    succeeded(init_from(tmp_path, json.dumps(rows)))
    assert [(task["question"], task["answer"]) for task in json_lines(tmp_path / "quiz" / "tasks.jsonl")] == [
        ("Q\n\nA. x\nB. y\nAnswer with the letter.", "B"),
        ("R\n\nA. O\nB. A\nC. B\nAnswer with the letter.", "B"),
    ]


def test_the_limit_on_its_size(tmp_path):
    with open(tmp_path / "large.csv", "wb") as file:
        file.truncate(256 * 2**20 + 1)
    assert "limit of 256 MiB" in envctl("init", "quiz", "--from", file.name, "-o", tmp_path).stderr
    succeeded(init_from(tmp_path, "question,answer\n" + f"{'a' * 2**20},1\n" * 9))


def test_fields_can_be_named_and_a_worked_solution_is_cut(tmp_path):
    rows = [{"q": f"Question {number % 10}", "a": f"Think.\n#### 1,00{number % 10}"} for number in range(20)]
    made = init_from(tmp_path, json.dumps(rows), "--question-field", "Q", "--answer-field", "a")
    assert "16 tasks in train" in made.stderr
    assert "an answer such as 1,000 as 1000" in made.stderr
    tasks = json_lines(tmp_path / "quiz" / "tasks.jsonl")
    assert (tasks[1]["answer"], tasks[1]["hidden"]) == ("1,001", {"worked_solution": "Think.\n#### 1,001"})
    assert {task["question"] for task in tasks if task["split"] == "test"} == {"Question 4", "Question 9"}


def test_the_project_grades_and_hides_its_answers(tmp_path):
    cases = [
        ("Paris", " paris. ", 1),
        ("Paris", "Paris or Rome", 0.1),
        ("Paris", "", 0),
        ("1,200", "1200.0", 1),
        ("1200", "It is 1,200.", 0.9),
        ("12", "1,2", 0),
        ("12", "11 or 12", 0),
        ("0.5", ".5", 1),
        ("5", "\N{MINUS SIGN}5", 0),
        ("-7", "\N{MINUS SIGN}7", 0.9),
        ("3,5", "3.5", 1),
        (["Bern", "Berne"], "Berne", 1),
    ]
    rows = [
        {"question": given or "-", "answers": answer, "why": "GOLD\N{LINE SEPARATOR}", "split": "Test"}
        for answer, given, _ in cases
    ]
    succeeded(init_from(tmp_path, json.dumps(rows)))
    project = tmp_path / "quiz"
    policy = program(
        tmp_path,
        """
        said = turn["observation"]["message"].strip("-")
        answer({"type": "call_tool", "tool_name": "submit", "arguments": {"answer": said}})
        """,
    )
    played = evaluate(project, "--policy", policy, "--split", "test")
    assert played.column("return") == [reward for *_, reward in cases]
    assert "GOLD" not in (played.folder / "tasks.jsonl").read_text()
    assert "GOLD" in (project / "tasks.jsonl").read_text()
    episodes = project / "tests" / "episodes"
    header, reset, *_ = (episodes / "a win.jsonl").read_bytes().split(b"\n")
    (episodes / "no final line end.jsonl").write_bytes(header + b"\n" + reset)
    succeeded(run(sys.executable, "-m", "pytest", "-q", cwd=project, env={"PYTHONPATH": str(tmp_path)}))
    succeeded(envctl("test", project))
