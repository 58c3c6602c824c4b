"""Each check catches its planted faults, and is silent on their clean twins and on near misses."""

import functools
import json
import re

import pytest

from support.planted.audit_plants import AUDIT_PLANTS
from support.planted.cases import first_few, first_of_each_check
from support.planted.plants import PLANTS
from support.planted.quiz import Quiz, audit
from support.planted.semantic_plants import UNSEEDED_WIND, refusing_a_depth_with, third_dig_gives
from support.planted.twins import (
    GAME,
    KEPT_FILE,
    KINDS,
    MANIFEST,
    Edit,
    before,
    in_game,
    make_clean,
    make_twin,
)
from support.programs import PATIENCE, ROOT, envctl
from support.projects import line_of

NETWORK = "runtime.network_policy"
# Each starts one more Python, so it runs only for the checks that depend on it.
COSTLY = {
    "runtime.typed_client": {"runtime.typed_client", "semantic.metadata_delivered"},
    "semantic.process_determinism": {"semantic.process_determinism", "runtime.episode_isolation"},
}
FEWER_STEPS = {"--max-steps": 300}


def validate(project, options=None, skipped=()):
    """The criteria by id. The steps are to end the run, and not the time that a busy machine takes."""
    options = {"--max-seconds": PATIENCE, "--timeout": PATIENCE / 2, **(options or {})}
    words = [word for pair in [*options.items(), *(("--skip", each) for each in skipped)] for word in pair]
    process = envctl("validate", project, "--json", *words, timeout=3 * PATIENCE)
    assert process.stdout, process.stderr
    criteria = {each["id"]: each for each in json.loads(process.stdout)["criteria"]}
    assert process.returncode == any(each["status"] == "failed" for each in criteria.values())
    return criteria


def having(criteria, *statuses):
    return {name: each.get("details") for name, each in criteria.items() if each["status"] in statuses}


def alarms(criteria):
    return having(criteria, "failed", "warning")


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    return functools.cache(lambda kind: make_clean(kind, tmp_path_factory.mktemp(kind)))


@pytest.fixture(scope="session")
def clean_report(clean):
    return functools.cache(lambda kind, level="semantic": validate(clean(kind), {"--level": level}))


@pytest.fixture(scope="session")
def static_browser_report(clean):
    return validate(clean("openapp"), {"--level": "static"})


def test_the_browsers_files_pass(static_browser_report):
    assert alarms(static_browser_report) == {}


@pytest.mark.parametrize(
    "kind", [pytest.param(kind, marks=[pytest.mark.full] if kind == "openapp" else []) for kind in KINDS]
)
def test_a_clean_project_passes(kind, clean_report):
    # Neither template has a secret, and the total of the grid's test episode is not above 0.
    skipped = {
        "grid": {"runtime.typed_client", "semantic.floor_gap", "semantic.no_solution_leakage"},
        "plain": {"reward.other_task"},
        "openapp": {"semantic.no_solution_leakage"},
    }
    found = alarms(clean_report(kind))
    assert set(found) == ({"runtime.websocket"} if kind == "plain" else set()), json.dumps(found)
    assert set(having(clean_report(kind), "skipped")) == skipped.get(kind, set())


@pytest.mark.parametrize(
    ("level", "plant"),
    [
        pytest.param(level, plant, id=plant.fault, marks=marks)
        for level, plants in PLANTS.items()
        for plant, marks in zip(plants, first_of_each_check(plants), strict=True)
    ],
)
def test_a_planted_fault_is_caught(level, plant, clean, clean_report, tmp_path):
    # The clean twin of a plain server is the same game on the framework.
    kind = plant.kind if plant.edits else "python"
    twin = clean_report(kind, level) if kind == "openapp" else clean_report(kind)
    assert twin[plant.check]["status"] == "passed"

    project = make_twin(clean(plant.kind), plant.edits, tmp_path)
    options = {"--level": level, **FEWER_STEPS, **dict(zip(plant.flags[::2], plant.flags[1::2], strict=True))}
    criteria = validate(
        project, options, [name for name, users in COSTLY.items() if plant.check not in users]
    )
    assert criteria[plant.check]["status"] == plant.status, alarms(criteria)
    related = {plant.check, *plant.also, *alarms(twin)}
    assert {name: said for name, said in alarms(criteria).items() if name not in related} == {}

    finding = criteria[plant.check]["findings"][0]
    file, words = plant.at
    assert finding["cause"]
    assert plant.says in finding["cause"]
    assert finding["fix"]
    if words is None:
        assert finding["place"].split(":")[0] == file
    else:
        assert finding["place"].split(":")[:2] == [file, str(line_of(project / file, words))]
    if plant.steps is not None:
        assert len(finding["episode"]["actions"]) == plant.steps, finding["episode"]


def test_a_network_policy_is_skipped_with_the_reason(clean, tmp_path):
    offline = before(MANIFEST, "  types:", "network: {mode: no-network}")
    criteria = validate(make_twin(clean("grid"), [offline], tmp_path))
    assert "container" in having(criteria, "skipped")[NETWORK]
    assert not criteria[NETWORK]["passed"]
    assert alarms(criteria) == {}


def test_every_check_has_a_plant(clean_report, static_browser_report, tmp_path):
    reports = [static_browser_report if kind == "openapp" else clean_report(kind) for kind in KINDS]
    reports.append(audit(Quiz().write(tmp_path), "--tasks", 2)["criteria"])
    printed = {name for report in reports for name in report}
    assert printed == {plant.check for plants in (*PLANTS.values(), AUDIT_PLANTS) for plant in plants}
    # A check that applies to none of the clean projects would be printed for none.
    catalogue = (ROOT / "core/check/checks.def").read_text()
    assert set(re.findall(r'ES_CHECK\(\w+,\s*"([\w.]+)"', catalogue)) == {*printed, NETWORK}


def test_undeclared_chance_passes_no_check_that_it_could_hide_a_fault_from(clean, tmp_path):
    criteria = validate(make_twin(clean("python"), UNSEEDED_WIND, tmp_path), FEWER_STEPS, COSTLY)
    for check in ("runtime.episode_isolation", "semantic.session_isolation"):
        assert "can hide this fault" in having(criteria, "skipped")[check]


def observing(*fields):
    """Each is a name, a type and the code of a value."""
    declared = before("models.py", "    hint: str", *(f"{name}: {kind}" for name, kind, _ in fields))
    return [declared, before(GAME, "            hint=", *(f"{name}={code}," for name, _, code in fields))]


def declaring(line):
    return before(MANIFEST, "  secret:", line)


NO_KEPT = Edit(KEPT_FILE)
REPEATS = dict.fromkeys(["runtime.episode_determinism", "runtime.episode_isolation"], "passed")
# The kind of project, the edits, and what the checks that might be misled must say.
NEAR_MISSES = {
    "random ids and timestamps": (
        "python",
        [
            in_game("import datetime, time, uuid"),
            Edit(GAME, "episode_id=episode_id)", "episode_id=episode_id or str(uuid.uuid4()))"),
            *observing(
                ("request_id", "str", "uuid.uuid4().hex[:8]"),
                ("timestamp", "float", "time.time()"),
                ("created", "str", "datetime.datetime.now().isoformat()"),
            ),
            NO_KEPT,
        ],
        REPEATS,
    ),
    "an episode counter": (
        "python",
        [
            before(GAME, "        self.reset(0)", "self._episodes = 0"),
            before(GAME, "        self._wind = 0", "self._episodes += 1"),
            *observing(("episode_number", "int", "self._episodes")),
            NO_KEPT,
        ],
        REPEATS,
    ),
    "chance that is declared": (
        "python",
        [*UNSEEDED_WIND, declaring("deterministic: false"), NO_KEPT],
        {"runtime.episode_determinism": "skipped", "semantic.session_isolation": "passed"},
    ),
    "a survival reward that ends": (
        "python",
        [
            before(GAME, "        return 0.0\n", "self._is_over = self._state.step_count >= 20"),
            Edit(GAME, "        return 0.0\n", "        return 0.05\n"),
            NO_KEPT,
        ],
        # The loop ends, but waiting before the guess does pay.
        {"semantic.reward_loop": "passed", "reward.farming": "warning"},
    ),
    "a validator that refuses as the fix advises": (
        "python",
        refusing_a_depth_with('PydanticCustomError("shallow", "Too shallow")'),
        {"semantic.exceptions": "passed"},
    ),
    "raising after done": (
        "python",
        [
            Edit(
                GAME, "            return self._observe(0.0)", '            raise RuntimeError("Reset first")'
            )
        ],
        {"semantic.exceptions": "passed", "semantic.done_stays": "passed"},
    ),
    "a tool that says no with ValueError": (
        "tools",
        [
            before(
                GAME,
                "        if not self._is_over:",
                "if not word.isalpha():",
                '    raise ValueError("Letters only")',
            ),
            before(GAME, "        return self._answer[::-1]", "self._is_over |= self._state.step_count >= 8"),
        ],
        {"semantic.exceptions": "passed", "runtime.tool_calls": "passed"},
    ),
    "a check that the manifest turns off": (
        "python",
        [
            *third_dig_gives("5.0"),
            declaring("checks: {skip: [runtime.reward_well_formed, reward.farming, reward.beats_reference]}"),
        ],
        {"runtime.reward_well_formed": "skipped"},
    ),
}


@pytest.mark.parametrize("name", first_few(NEAR_MISSES))
def test_a_near_miss_raises_no_alarm(name, clean, tmp_path):
    kind, edits, statuses = NEAR_MISSES[name]
    criteria = validate(make_twin(clean(kind), edits, tmp_path), FEWER_STEPS, COSTLY)
    assert set(alarms(criteria)) == {check for check, status in statuses.items() if status == "warning"}
    assert {check: criteria[check]["status"] for check in statuses} == statuses
