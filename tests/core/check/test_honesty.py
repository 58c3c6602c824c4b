"""Check never passes what it did not test."""

import json
import os
import textwrap

import pytest

from support.checking import checked, verdict
from support.planted.quiz import ONE_TRY, Quiz, audit
from support.programs import BIN, PATIENCE, envctl, run
from support.projects import framework_app, project_of, replace_in, seeded_app, write_files

CLIENT = """
from openenv.core import EnvClient
from openenv.core.client_types import StepResult
from app import Act, Obs, State

class Client(EnvClient[Act, Obs, State]):
    def _step_payload(self, action):
        return action.model_dump()

    def _parse_result(self, payload):
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(observation=Obs(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload):
        return State(**payload)
"""


@pytest.mark.parametrize(
    ("parts", "name", "status", "words"),
    [
        (
            {"reset": 'random.seed(seed)\ntime.sleep(0.05)\nseen["text"] = str(random.randbytes(9))'},
            "semantic.session_isolation",
            "failed",
            "overlap in time",
        ),
        (
            {"reset": 'seen["text"] = str(random.Random(seed or None).choices("abcdef", k=12))'},
            "runtime.seed_control",
            "failed",
            "one time",
        ),
        (
            {"reset": 'self.word = random.choice(["plant", "crane"])'},
            "runtime.seed_control",
            "warning",
            "nothing that was sampled depends on the seed",
        ),
        (
            {"reset": "KEPT.append(tempfile.TemporaryFile())"},
            "semantic.memory_growth",
            "warning",
            "Open descriptors grow with each reset",
        ),
        (
            {
                "action": "action: int = Field(ge=0, le=3)",
                "reset": 'seen["legal_actions"] = [2, 3]',
                "step": 'seen["message"] = "Illegal move" * (action.action == 3)',
            },
            "runtime.step",
            "failed",
            'refuses {"action":3}, which the observation lists as legal',
        ),
    ],
    ids=["resets that overlap", "seed 0", "unseen randomness", "descriptors", "legal actions"],
)
def test_a_fault_that_plain_sampling_misses_is_found(tmp_path, parts, name, status, words):
    found, details = verdict(checked(project_of(tmp_path, framework_app(**parts))), name)
    assert (found, words in details) == (status, True), details


SETS_FLAG_EARLY = """
@app.middleware("http")
async def set_flag(request, call_next):
    KEPT.extend([1] * (request.url.path == "/schema"))
    return await call_next(request)
"""


@pytest.mark.parametrize(
    ("more", "when"),
    [("", "at first"), (SETS_FLAG_EARLY, "in a new process")],
    ids=["by a step", "before play"],
)
def test_a_flag_that_stays_set_in_the_process_is_a_leftover(tmp_path, more, when):
    app = framework_app(reset='seen["text"] = str(bool(KEPT))', step="KEPT[:] = [1]") + more
    # More steps than are replayed from the end.
    report = audit(project_of(tmp_path, app), "--max-steps", 500, "--max-seconds", PATIENCE, verb="validate")
    status, details = verdict(report["criteria"], "runtime.episode_isolation")
    assert (status, f'"False" {when}' in details) == ("failed", True), details


def test_a_flag_that_only_a_win_sets_is_a_leftover(tmp_path):
    step = ONE_TRY + '\nQuiz.won |= seen["reward"] > 0'
    quiz = Quiz(reset='Quiz.won = getattr(Quiz, "won", False)\nseen["note"] = str(Quiz.won)', step=step)
    report = audit(quiz.write(tmp_path), "--max-steps", 20, "--max-seconds", PATIENCE, verb="validate")
    status, details = verdict(report["criteria"], "runtime.episode_isolation")
    assert (status, '"False" at first' in details) == ("failed", True), details


def test_sessions_that_share_the_graders_answer_are_found_by_a_saved_win(tmp_path):
    app = framework_app(
        action="pick: int",
        reset='Game.answer = 7919 + seed\nseen["text"] = f"Add 7919 to {seed}."',
        step='seen["reward"] = float(action.pick == Game.answer)',
    )
    project = project_of(tmp_path, app)
    assert "a shared answer could not show" in verdict(checked(project), "semantic.session_isolation")[1]
    envctl("play", project, "--seed", 1000, "--action", '{"pick": 8919}', "--keep", "won")
    status, details = verdict(checked(project), "semantic.session_isolation")
    assert (status, "reward" in details) == ("failed", True), details


def test_a_cycle_with_an_action_that_is_refused_the_second_time_is_no_loop(tmp_path):
    step = """
        if app.steps == 1:
            app.depth, app.is_open = 0, False
        if action.kind == "open" and app.is_open:
            raise HTTPException(409)
        app.is_open |= action.kind == "open"
        app.depth += action.kind == "dig"
        reward = 0.05 * (action.kind == "dig")
        reply.update(observation={"depth": app.depth}, reward=reward, done=app.depth >= 12)
    """
    typed = 'from typing import Literal\nclass Act(BaseModel):\n    kind: Literal["open", "dig", "rest"]\n'
    app = (
        seeded_app(step).replace("action: dict", "action: Act").replace("class Reset", typed + "class Reset")
    )
    assert checked(project_of(tmp_path, app))["semantic.reward_loop"]["status"] == "passed"


def test_a_secret_inside_a_text_is_a_leak(tmp_path):
    app = seeded_app("pass", """{"observation": {"text": "Row: " + str({"answer": 3})}}""")
    project = project_of(tmp_path, app, "envstudio: {secret: [answer]}")
    assert "observation.text.answer shows at the reset" in str(checked(project))


def test_with_slow_steps_the_seed_is_still_tested_and_the_rest_is_named(tmp_path):
    app = seeded_app("time.sleep(0.1)", '{"observation": {"task": list(os.urandom(4))}}')
    project = project_of(tmp_path, app)
    criteria = checked(project, seconds=0.1)
    assert criteria["runtime.seed_control"]["status"] == "failed"
    assert (
        criteria["runtime.episode_isolation"]["status"],
        criteria["runtime.episode_isolation"]["cut_short"],
    ) == ("warning", True)
    assert (
        "; the time ran out before"
        in envctl("validate", project, "--max-seconds", 0.1).stdout.splitlines()[-1]
    )


def test_steps_do_not_pass_as_repeatable_after_resets_that_differ(tmp_path):
    project = project_of(tmp_path, seeded_app("pass", '{"observation": {"task": list(os.urandom(4))}}'))
    status, details = verdict(
        checked(project, "--skip", "runtime.seed_control"), "runtime.episode_determinism"
    )
    assert (status, "already differ" in details) == ("skipped", True)


@pytest.mark.full
@pytest.mark.parametrize(
    ("step", "name", "status"),
    [
        (
            """
            if 2 <= self.seed <= 6:
                raise [KeyError, IndexError, TypeError, NameError, OSError][self.seed - 2]("planted")
            time.sleep(99 * (self.seed == 7))
            """,
            "semantic.hangs",
            "failed",
        ),
        (
            "seen.update(reward=0.0, done=False)\ntime.sleep(99 * (self._state.step_count == 2))",
            "semantic.process_determinism",
            "skipped",
        ),
    ],
    ids=["after five exceptions", "in the only episode"],
)
def test_a_hang_lets_no_check_pass_untested(tmp_path, step, name, status):
    project = project_of(tmp_path, framework_app(reset="self.seed = seed or 0", step=step))
    flags = ("--max-steps", 60, "--max-seconds", PATIENCE, "--timeout", 2)
    process = envctl("validate", project, "--json", *flags, timeout=3 * PATIENCE)
    assert {each["id"]: each["status"] for each in json.loads(process.stdout)["criteria"]}[name] == status


def test_a_file_that_cannot_be_read_does_not_pass_as_free_of_secrets(tmp_path):
    project = project_of(tmp_path, seeded_app("pass"), files={"notes.txt": "Private"})
    (project / "notes.txt").chmod(0)
    # Root can read any file unless it gives up these capabilities.
    limited = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    process = run(*limited, BIN / "envctl", "validate", project, "--json", "--level", "static")
    criteria = {each["id"]: each for each in json.loads(process.stdout)["criteria"]}
    status, details = verdict(criteria, "static.secrets")
    assert (status, "was not searched" in details) == ("warning", True)
    assert verdict(criteria, "static.pyproject") == ("skipped", "The project has no pyproject.toml.")


def test_what_cannot_be_played_fails(tmp_path):
    project = project_of(
        tmp_path,
        seeded_app("pass").replace("    app.seed, app", "    raise HTTPException(404)\n    app.seed, app", 1),
    )
    status, details = verdict(checked(project), "runtime.step")
    assert (status, details.startswith("The reset is refused.")) == ("failed", True)


def test_the_reset_arguments_that_were_covered_are_named(tmp_path):
    said = envctl("validate", "number_guessing", "--reset", '{"max_value": 5}').stderr
    assert 'Only episodes with these reset arguments were sampled: {"max_value":5}' in said


def test_a_route_may_answer_with_any_status_of_success(tmp_path):
    middleware = """
@app.middleware("http")
async def from_a_cache(request, call_next):
    response = await call_next(request)
    if request.url.path == "/state":
        response.status_code = 203
    return response
"""
    criteria = checked(project_of(tmp_path, framework_app() + middleware), "--level", "runtime")
    assert criteria["runtime.http_routes"]["status"] == "passed"


def test_a_client_must_send_the_actions_and_keep_the_reward(tmp_path):
    project = project_of(tmp_path, framework_app(), files={"client.py": CLIENT})
    replace_in(project / "client.py", '["observation"], **outcome)', '["observation"])')
    status, details = verdict(checked(project, "--level", "runtime"), "runtime.typed_client")
    assert (status, "observation loses reward and done" in details) == ("warning", True)

    write_files(
        project,
        {"client.py": CLIENT.replace("class Client", "class Act(State):\n    other: int\n\nclass Client")},
    )
    status, details = verdict(checked(project, "--level", "runtime"), "runtime.typed_client")
    assert (status, "cannot send an action" in details) == ("failed", True)


@pytest.mark.parametrize(("empty", "status"), [(0.9, "warning"), (0.89, "passed")])
def test_doing_nothing_must_stay_below_the_declared_margin(tmp_path, empty, status):
    app = framework_app(
        action="text: str", step=f'seen["reward"] = 0.99 if action.text == "right" else {empty}'
    )
    project = project_of(tmp_path, app, "validation: {reward: {floor_margin: 0.1}}")
    envctl("play", project, "--action", '{"text": "right"}', "--keep", "solved")
    assert checked(project)["semantic.floor_gap"]["status"] == status


def test_a_main_that_only_prints_starts_no_server(tmp_path):
    main = '\ndef main():\n    print("Run uvicorn")\n\nif __name__ == "__main__":\n    main()\n'
    pyproject = '[project]\nname = "game"\n[project.scripts]\nserver = "server.app:main"\n'
    project = write_files(
        tmp_path,
        {
            "openenv.yaml": "name: game\n",
            "server/app.py": framework_app() + main,
            "pyproject.toml": pyproject,
        },
    )
    _, details = verdict(checked(project, "--level", "static"), "multi_mode_deployment_readiness")
    assert ("main() starts no server" in details, "starts nothing under __main__" in details) == (True, True)


def test_a_random_reset_that_repeats_once_is_not_taken_for_leftovers(tmp_path):
    # By luck, the first two processes begin alike.
    reset = f"""
        with open({str(tmp_path / "starts")!r}, "a") as starts:
            starts.write("" if KEPT else "x")
            is_lucky = not KEPT and starts.tell() <= 2
        KEPT.append(1)
        seen["text"] = "red" if is_lucky else " ".join(random.choices(["red", "blue", "green"], k=30))
    """
    criteria = audit(
        project_of(tmp_path / "game", framework_app(reset=reset)),
        "--max-steps",
        60,
        "--max-seconds",
        PATIENCE,
        verb="validate",
    )["criteria"]
    statuses = [criteria[name]["status"] for name in ("runtime.seed_control", "runtime.episode_isolation")]
    assert statuses == ["failed", "skipped"]


def test_a_random_reset_that_differs_once_is_not_taken_for_a_sessions_second(tmp_path):
    # By luck, it differs after each episode with steps, and once after a row of sessions' first resets.
    reset = """
        is_again, has_stepped = hasattr(self, "steps"), getattr(self, "steps", 0) > 0
        seen["text"] = "blue" if is_again and (has_stepped or not any(KEPT[-5:])) else "red"
        KEPT.append(is_again)
        self.steps = 0
    """
    app = framework_app(reset=textwrap.dedent(reset), step="self.steps += 1")
    status, details = verdict(checked(project_of(tmp_path, app)), "runtime.seed_control")
    assert (status, "one time" in details) == ("failed", True), details


def test_a_replay_names_the_reward_before_the_metadata(tmp_path):
    project = project_of(
        tmp_path, seeded_app('reply.update(observation={"metadata": {"by": "one"}}, reward=1)')
    )
    envctl("play", project, "--action", "{}", "--keep", "won")
    replace_in(project / "app.py", '"one"}}, reward=1', '"two"}}, reward=0')
    assert "reward" in envctl("test", project).stderr.split("differs at")[1].split(".")[0]
