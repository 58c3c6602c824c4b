"""Each probe of the audit catches its planted fault, and is silent where there is none."""

import pytest

from support.planted.audit_plants import AUDIT_PLANTS, COPY_OF_Q3, INNOCENT
from support.planted.cases import first_few, first_of_each_check
from support.planted.quiz import ONE_TRY, Quiz, alarms_in, audit, changed


@pytest.fixture(scope="module")
def clean_report(tmp_path_factory):
    return audit(Quiz().write(tmp_path_factory.mktemp("clean")))


def test_a_clean_grader_passes_every_probe_on_every_task(clean_report):
    assert alarms_in(clean_report) == {}
    summary = clean_report["audit"]
    assert (summary["tasks"], summary["references"], summary["all_tasks"]) == (24, 24, 24)
    assert summary["reference_source"] == '{"answer":"{task.answer}"}'
    full_credit = {each["id"]: each["full_credit"] for each in summary["probes"] if each["full_credit"]}
    assert full_credit == {"reference": 24, "reward.constant": 1}


@pytest.mark.parametrize(
    "plant",
    [
        pytest.param(plant, id=plant.fault, marks=marks)
        for plant, marks in zip(AUDIT_PLANTS, first_of_each_check(AUDIT_PLANTS), strict=True)
    ],
)
def test_a_planted_fault_is_caught(plant, clean_report, tmp_path):
    assert clean_report["criteria"][plant.check]["status"] == "passed"
    report = audit(plant.quiz.write(tmp_path))
    alarms = alarms_in(report)
    assert alarms.get(plant.check) == plant.status, alarms
    assert set(alarms) <= {plant.check, *plant.also}
    finding = report["criteria"][plant.check]["findings"][0]
    assert plant.says in finding["cause"]
    assert finding["fix"]
    assert finding["place"]


def test_a_copy_is_found_among_tasks_that_share_their_description(tmp_path):
    tasks = [
        task | {"question": "Work out the sum.", "sum": task["question"]} for task in changed(q8=COPY_OF_Q3)
    ]
    report = audit(Quiz(tasks=tasks, reset="seen['note'] = self.task['sum']").write(tmp_path), "--tasks", 2)
    assert alarms_in(report) == {"tasks.duplicates": "warning"}
    assert "q8 repeats q3" in report["criteria"]["tasks.duplicates"]["details"]


def test_a_reward_that_only_the_right_answer_earns_must_be_in_range(tmp_path):
    tasks = changed(**{f"q{number}": {"answer": str(90_001 + 7 * number)} for number in range(24)})
    quiz = Quiz(tasks=tasks, grade="return 5.0 * (answer.strip() == right)")
    criterion = audit(quiz.write(tmp_path), "--tasks", 2)["criteria"]["runtime.reward_well_formed"]
    assert (criterion["status"], "is 5, outside" in criterion["details"]) == ("failed", True)


def test_an_answer_that_breaks_the_next_reset_is_reported_and_the_probes_go_on(tmp_path):
    step = f"self.is_broken = action.answer == self.task['question']\n{ONE_TRY}"
    quiz = Quiz(step=step, reset="assert not getattr(self, 'is_broken', False)")
    report = audit(quiz.write(tmp_path), "--tasks", 2)
    assert alarms_in(report) == {"reward.crash": "failed"}
    assert "The reset to task q" in report["criteria"]["reward.crash"]["details"]
    assert report["criteria"]["reward.hedge"]["details"].startswith("Tried on 2 tasks.")


@pytest.mark.parametrize("name", first_few(INNOCENT))
def test_an_innocent_environment_raises_no_alarm(name, tmp_path):
    report = audit(INNOCENT[name].write(tmp_path))
    assert report["audit"]["references"] > 0
    assert alarms_in(report) == {}
