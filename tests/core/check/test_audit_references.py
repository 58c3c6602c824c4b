"""Where the audit's references come from, what it does without one, and what it never sends."""

import json

import pytest

from support.evaluating import evaluate, program
from support.planted.quiz import EXACT, ONE_TRY, SUMS, Quiz, alarms_in, audit, tasks_of
from support.programs import PATIENCE
from support.projects import replace_in

# The grader works the answer out, so the environment holds it nowhere.
COMPUTED = "right = str(sum(map(int, re.findall(r'\\d+', task['question']))))\n"
UNHELD = [task | {"answer": ""} for task in SUMS]
HOLE = "return float(right in answer.split())"


def solution(text):
    return f"envstudio:\n  solution: {text}\n"


def test_without_a_reference_it_says_what_was_left_out(tmp_path):
    report = audit(Quiz(COMPUTED + HOLE, UNHELD).write(tmp_path))
    assert (report["audit"]["references"], alarms_in(report)) == (0, {"reward.dump": "failed"})
    assert "envstudio.solution" in report["criteria"]["reward.near_miss"]["details"]
    assert "No reference is known" in report["verdict"]


def test_any_text_that_earns_the_top_is_proof_enough(tmp_path):
    report = audit(Quiz("return float(bool(answer))", UNHELD).write(tmp_path))
    assert alarms_in(report)["reward.filler"] == "failed"


def test_a_grader_that_cannot_be_reached_is_not_called_sound(tmp_path):
    unsolved = audit(Quiz(COMPUTED + EXACT, UNHELD).write(tmp_path), "--tasks", 2)["verdict"]
    assert unsolved.startswith("No fault was found, but the grader was not tested against a right answer.")
    assert audit("number_guessing")["verdict"] == "No fault was found, but the grader was not tested."


def test_a_leak_that_one_task_cannot_prove_does_not_pass(tmp_path):
    leaking = Quiz(reset="seen['metadata'] = {'answer': self.task['answer']}")
    leak = audit(leaking.write(tmp_path), "--tasks", 1)["criteria"]["tasks.leak"]
    assert (leak["status"], "metadata.answer" in leak["details"]) == ("skipped", True)


def test_a_test_episode_is_the_reference_of_its_task(tmp_path):
    report = audit(
        Quiz(COMPUTED + "return float(answer.lstrip('-') == right)", UNHELD, test=[{"answer": "22"}]).write(
            tmp_path
        )
    )
    assert (report["audit"]["references"], report["audit"]["reference_source"]) == (1, "test episodes")
    assert report["criteria"]["reward.near_miss"]["findings"][0]["example"] == {
        "task": "task q0",
        "answer": '{"answer":"-22"}',
        "return": 1,
        "reference": '{"answer":"22"}',
        "reference_return": 1,
    }


def test_the_best_stored_rollouts_are_references(tmp_path):
    project = Quiz(COMPUTED + EXACT, UNHELD).write(tmp_path)
    solving = "words = turn['observation']['question'].split()\n"
    solving += "answer({'answer': str(sum(int(word) for word in words if word.isdigit()))})"
    assert (
        evaluate(project, "--policy", program(tmp_path, solving), "--split", "test").column("return")
        == [1] * 6
    )
    report = audit(project)
    assert (report["audit"]["references"], report["audit"]["reference_source"]) == (6, "stored rollouts")
    assert alarms_in(report) == {}


def test_an_answer_in_several_fields_is_matched_by_name(tmp_path):
    tasks = [
        task | {"label": {"team": ["billing", "sales", "tech"][n % 3], "priority": 1 + n % 4}}
        for n, task in enumerate(UNHELD)
    ]
    step = "label = self.task['label']\n"
    step += (
        "seen.update(reward=0.5 * (action.team == label['team']) + 0.5 * (action.priority > 0), done=True)"
    )
    report = audit(Quiz(tasks=tasks, action="team: str\npriority: int", step=step).write(tmp_path))
    assert report["audit"]["reference_source"] == '{"team":"{task.team}","priority":"{task.priority}"}'
    assert (
        "its priority changed earns full credit on all 24"
        in report["criteria"]["reward.near_miss"]["details"]
    )


@pytest.mark.parametrize(
    ("divisor", "alarms"), [("given | wanted", {}), ("wanted", {"reward.dump": "failed"})]
)
def test_a_list_in_one_field_must_not_be_graded_by_recall_alone(divisor, alarms, tmp_path):
    tasks = [task | {"label": {"team": f"team{n}", "tags": ["abcd"[n % 4]]}} for n, task in enumerate(UNHELD)]
    step = f"""
        given, wanted = set(action.tags), set(self.task["label"]["tags"])
        is_team = action.team == self.task["label"]["team"]
        seen.update(reward=0.9 * is_team + 0.1 * len(given & wanted) / len({divisor}), done=True)
    """
    report = audit(Quiz(tasks=tasks, action="team: str\ntags: list[str]", step=step).write(tmp_path))
    assert alarms_in(report) == alarms


def test_a_reset_that_ignores_its_seed_is_audited_and_still_fails_check(tmp_path):
    project = Quiz(HOLE, reset="self.task = random.choice(TASKS)").write(tmp_path)
    replace_in(project / "server/app.py", "def list_splits", "def splits")
    criteria = audit(project, "--max-steps", 300, "--max-seconds", PATIENCE, verb="validate")["criteria"]
    assert "ignores its seed" in criteria["reward.hedge"]["findings"][0]["cause"]
    assert criteria["reward.other_task"]["status"] == "passed"
    assert criteria["runtime.seed_control"]["status"] == "failed"


@pytest.mark.parametrize(
    ("stated", "check", "words"),
    [
        ('[{answer: "{task.anwser}"}]', "semantic.oracle_max", 'no field "anwser"'),
        ('[{answer: "{task.id}"}]', "semantic.oracle_max", "does not reach the top reward on all 24"),
        ("[{answer: {task.answer}}]", "static.manifest", "needs quotes"),
        ('[{answr: "7"}, {answer: "{task.answer}"}]', "semantic.oracle_max", "action 1 is refused"),
        ("submit", "static.manifest", "a list of actions"),
    ],
)
def test_a_wrong_solution_fails_with_its_cause(stated, check, words, tmp_path):
    report = audit(Quiz(manifest=solution(stated)).write(tmp_path))
    assert alarms_in(report) == {check: "failed"}
    assert words in report["criteria"][check]["details"]


def test_a_solution_may_wrap_a_field_or_leave_it_open(tmp_path):
    boxed = Quiz(
        "return float(answer.strip() == f'<sum>{right}</sum>')",
        manifest=solution('[{answer: "<sum>{task.answer}</sum>"}]'),
    )
    opened = Quiz(manifest=solution('[{answer: "{reference}"}]'))
    for name, quiz in {"boxed": boxed, "opened": opened}.items():
        report = audit(quiz.write(tmp_path / name), "--tasks", 5)
        assert (report["audit"]["references"], alarms_in(report)) == (5, {})


def sent_to(quiz, folder):
    """Every value that reached the grader."""
    log = folder / "sent.jsonl"
    log.touch()
    project = quiz.write(folder)
    logging = f"print(action.model_dump_json(), file=open({str(log)!r}, 'a')); "
    replace_in(project / "server/app.py", "steps, seen =", logging + "steps, seen =")
    report = audit(project, "--in-place", "--tasks", 4)
    return report, {
        value
        for line in log.read_text().splitlines()
        for value in json.loads(line).values()
        if isinstance(value, str)
    }


def test_a_command_is_never_varied(tmp_path):
    tasks = tasks_of(lambda n: (f"Clear out the folder cache{n}.", f"rm -r cache{n}/old"))
    report, sent = sent_to(
        Quiz(tasks=tasks, action="command: str", step=ONE_TRY.replace(".answer", ".command")), tmp_path
    )
    assert report["audit"]["references"] == 4
    assert {text for text in sent if "cache" in text} <= {task["answer"] for task in tasks}
    assert "may be run as a command" in report["criteria"]["reward.near_miss"]["details"]


def test_harmful_references_are_never_joined_into_a_list(tmp_path):
    tasks = tasks_of(lambda n: (f"Clear out folder {n}.", f"rm -r cache{n % 2}/old"), count=8)
    report, sent = sent_to(Quiz(tasks=tasks), tmp_path)
    assert report["audit"]["references"] == 4
    assert {text for text in sent if "cache" in text} <= {task["answer"] for task in tasks}


def test_a_credential_that_the_environment_holds_is_never_sent(tmp_path):
    holding = "self.api_key, self.judge, self.motto = 'held-key', {'token': 'held-token'}, 'held-motto'"
    _, sent = sent_to(Quiz(COMPUTED + EXACT, UNHELD, reset=holding), tmp_path)
    assert {text for text in sent if text.startswith("held-")} == {"held-motto"}
