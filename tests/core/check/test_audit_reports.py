"""When the audit runs, and what can be done with its findings."""

import json
import shutil
import sys
from html.parser import HTMLParser

import pytest

from support.evaluating import json_lines
from support.planted.quiz import EXACT, Quiz, alarms_in, audit, tasks_of
from support.programs import PATIENCE, at_terminal, envctl, run
from support.projects import line_of, new_project, replace_in, serving

HOLE = "return float(right in answer.split())"
QUICK = ("--max-steps", 300, "--max-seconds", PATIENCE, "--skip", "semantic.process_determinism")


def judged(grade):
    quiz = Quiz(grade, capabilities=", llm_judged: true", manifest="  judge: {model: m, version: '1'}\n")
    return lambda folder: with_tolerance(quiz.write(folder))


def with_tolerance(project):
    replace_in(project / "openenv.yaml", "floor_margin: 0.1", "floor_margin: 0.1, variance_tolerance: 0.01")
    return project


def test_plain_check_fails_a_broken_grader_on_a_sample(tmp_path):
    report = audit(Quiz(HOLE).write(tmp_path), *QUICK, verb="validate")
    assert report["criteria"]["reward.dump"]["status"] == "failed"
    assert report["verdict"].startswith(
        "Not ready for training. Tried 5 of 24 tasks, each with its reference"
    )


def test_ship_stops_on_a_broken_grader(tmp_path):
    project = Quiz(HOLE).write(tmp_path)
    (project / "Dockerfile").write_text("FROM scratch\n")
    built = envctl("build", project, timeout=3 * PATIENCE)
    assert built.returncode == 1
    assert "FAIL reward.dump: A list of numbers earns full credit" in built.stderr
    assert "Nothing was built or sent" in built.stderr


def test_a_judge_is_probed_only_when_asked_and_its_spread_is_reported(tmp_path):
    project = judged("return (0.95 + random.random() / 20) * (right in answer.split())")(tmp_path)
    unasked = audit(project, *QUICK, verb="validate")
    assert "costs money" in unasked["criteria"]["reward.dump"]["details"]
    assert (unasked["criteria"]["reward.dump"]["status"], unasked["audit"]["tasks"]) == ("skipped", 0)

    asked = audit(project)
    assert (asked["audit"]["tasks"], alarms_in(asked)["reward.dump"]) == (16, "failed")
    spread = asked["criteria"]["semantic.verifier_determinism"]
    assert (spread["status"], "In 20 plays" in spread["details"]) == ("note", True)


@pytest.mark.parametrize(("typed", "tasks"), [("y", 3), ("n", 0)])
def test_a_terminal_shows_the_count_and_asks_before_probing_a_server(typed, tasks, tmp_path):
    with serving(Quiz().write(tmp_path)) as server:
        process = at_terminal(typed + "\n", "audit", server.url, "--tasks", 3, "--json")
    assert "up to 380 episodes on 3 tasks" in process.stderr
    assert json.loads(process.stdout)["audit"]["tasks"] == tasks


def test_a_paid_audit_plays_no_more_episodes_than_it_has_shown(tmp_path):
    resets = tmp_path / "resets"
    decoys = f"""
        seen["metadata"] = {{f"answer_{{number}}": f"no {{number}}" for number in range(70)}}
        with open({str(resets)!r}, "a") as log:
            log.write(".")
    """
    with serving(Quiz(reset=decoys).write(tmp_path)) as server:
        at_terminal("n\n", "audit", server.url, "--tasks", 3)
        unpaid = len(resets.read_text())
        process = at_terminal("y\n", "audit", server.url, "--tasks", 3, "--json")
    assert "up to 380 episodes" in process.stderr
    assert 130 < len(resets.read_text()) - 2 * unpaid <= 380
    assert json.loads(process.stdout)["audit"]["tasks"] == 3


def test_a_project_without_replay_is_probed_only_when_asked(tmp_path):
    project = Quiz(HOLE, manifest="envstudio: {replay: false}\n").write(tmp_path)
    statuses = [
        audit(project, *QUICK, "--level", "semantic", *flags, verb="validate")["criteria"]["reward.dump"][
            "status"
        ]
        for flags in ([], ["--probes"])
    ]
    assert statuses == ["skipped", "failed"]


def test_an_answer_that_makes_its_tool_raise_is_found_and_so_is_the_part_that_pays_for_retries(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    old = '        outcome = self._answer("Submitted")'
    replace_in(
        project / "server/my_game_env_environment.py",
        old,
        f"        int(answer.replace('-', 'minus '))\n{old}",
    )
    criteria = audit(project, "--tasks", 3)["criteria"]
    assert (
        criteria["reward.crash"]["status"],
        "ValueError: invalid literal" in criteria["reward.crash"]["details"],
    ) == ("warning", True)
    assert criteria["reward.farming"]["findings"][0]["example"]["part"] == "format"


def test_an_exception_in_a_rubric_is_one_finding_at_its_line(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    replace_in(project / "server/rubrics.py", "action.answer.strip()", "str(int(action.answer))")
    line = line_of(project / "server/rubrics.py", "int(action.answer)")
    crash = audit(project, "--tasks", 3)["criteria"]["reward.crash"]
    places = [each["place"] for each in crash["findings"]]
    assert (crash["status"], places) == ("failed", [f"server/rubrics.py:{line}"])


def test_no_part_is_blamed_for_a_reward_that_the_rubric_did_not_give(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    graded = "self._grader(Submission(answer, references), None)"
    replace_in(project / "server/my_game_env_environment.py", graded, f"float({graded} > 0)")
    finding = audit(project, "--tasks", 3)["criteria"]["reward.near_miss"]["findings"][0]
    assert ("part" in finding["example"], "rubrics.py" in finding["place"]) == (False, False)


def outcomes_of_test_episodes(project):
    """Under envctl, and the exit code under the project's own pytest."""
    with serving(project) as server:
        variables = {"ENV_URL": server.url, "PYTHONPATH": str(project.parent)}
        own = run(sys.executable, "-m", "pytest", "tests/test_episodes.py", cwd=project, env=variables)
    return envctl("test", project), own.returncode


def test_a_saved_finding_fails_until_the_hole_is_closed(tmp_path):
    project = new_project(tmp_path, "tasks", "--no-lock")
    rubrics, sound = project / "server" / "rubrics.py", "_matches(action.answer, reference)"
    replace_in(rubrics, sound, "reference in action.answer.split()")
    finding = audit(project, "--tasks", 3, "--episodes", tmp_path / "found")["criteria"]["reward.dump"][
        "findings"
    ][0]
    assert (finding["example"]["part"], finding["place"].split(":")[0]) == (
        "correctness",
        "server/rubrics.py",
    )
    shutil.copy(tmp_path / "found" / "reward.dump-1.jsonl", project / "tests" / "episodes")

    # Another reward is not enough while it is high.
    replace_in(rubrics, "[0.9, 0.1]", "[0.8, 0.2]")
    ours, own = outcomes_of_test_episodes(project)
    assert (ours.returncode, own) == (1, 1)
    assert "must score below 0.5, and scores 0.8" in ours.stdout + ours.stderr
    replace_in(rubrics, "reference in action.answer.split()", sound)
    ours, own = outcomes_of_test_episodes(project)
    assert (ours.returncode, own) == (0, 0)


def test_a_saved_finding_passes_once_its_action_is_refused(tmp_path):
    project = new_project(tmp_path, "python", "--no-lock")
    path = next((project / "tests" / "episodes").glob("*.jsonl"))
    header, *lines = json_lines(path)
    reset, step, *_ = (line for line in lines if "result" in line)
    step["action"] = {"take": 99}
    step["result"] |= {"reward": 1, "envstudio_fault": "It takes all.", "envstudio_return_below": 0.5}
    path.write_text("".join(json.dumps(line) + "\n" for line in (header, reset, step)))
    ours, own = outcomes_of_test_episodes(project)
    assert (ours.returncode, own) == (0, 0)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_the_environments_text_stays_text_in_the_html_report(tmp_path):
    markup = "</pre><script>alert(1)</script><img src=x>"
    quiz = Quiz(
        "if 'Quote' in answer:\n    return 1.0\n" + EXACT,
        tasks_of(lambda n: (f"Quote {markup} {n}", f"<b>{n}&amp;</b>")),
    )
    project = quiz.write(tmp_path)
    audit(project, "--tasks", 3, "--html", tmp_path / "report.html")
    page = Page((tmp_path / "report.html").read_text())
    assert not page.tags & {"script", "img", "b", "link"}
    assert markup in page.text
    assert "&amp;</b>" in page.text
    assert "Not ready for training." in page.text
    assert str(tmp_path) not in page.text


def test_a_reward_that_sampling_never_reaches_is_not_called_constant(tmp_path):
    project = Quiz("return float(answer == task['question'][::-1])").write(tmp_path)
    varies = audit(project, "--tasks", 2)["criteria"]["semantic.reward_varies"]
    assert (varies["status"], "none may have solved" in varies["details"]) == ("skipped", True)
