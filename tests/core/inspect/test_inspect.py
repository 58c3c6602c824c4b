"""`envctl eval --harness inspect`, with the real Inspect and a scripted model."""

import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from openenv.core.evals import EvalResult

from standins.models import Call, Refuse, Say
from standins.models.behaviours import echo
from support.programs import (
    BIN,
    PATIENCE,
    envctl,
    free_port,
    reference_server,
    run,
    started,
    succeeded,
    wait_until,
)
from support.projects import framework_app, project_of

KEY = "sk-test-0123456789abcdef"

OWN_TASK = """
import os

import httpx
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, includes, match, mean, scorer


@scorer(metrics=[mean()])
def never():
    async def score(state, target):
        return Score(value=float("nan"))

    return score


@task
def words(extra="", env_url=None):
    if env_url:
        assert env_url == os.environ["ENVSTUDIO_URL"]
        extra += httpx.get(env_url + "/metadata").json()["name"]
    pairs = [("a cat", "cat"), ("a dog barks", "dog"), (extra, "a, b: echo"), ("left out", "x")]
    return Task([Sample(q, target=a) for q, a in pairs], scorer=[includes(), match(), never()])


@task
def broken():
    return 1 / 0
"""


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENVSTUDIO_INSPECT_PYTHON", sys.executable)


def inspect(*arguments, **options):
    return envctl("eval", "--harness", "inspect", "-o", "logs", *arguments, **options)


def at(models, name="echo"):
    return ["--model", f"openai-api/local/{name}", "--model-base-url", models.url + "/v1"]


def only_log(suffix="json"):
    (path,) = Path("logs").glob(f"*.{suffix}")
    return path


def two_wrong(asked):
    """Of the five phrases, it shouts one and adds to another."""
    said = echo(asked).text
    return Say(said.upper() if "fox" in said else "Sure! " + said if "Practice" in said else said)


@pytest.mark.full
def test_the_echo_example_installs_inspect_once_and_counts_the_wrong_answers(models, monkeypatch):
    monkeypatch.delenv("ENVSTUDIO_INSPECT_PYTHON")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    models.script = two_wrong
    first = inspect("echo", *at(models), "--json", "--min-return", 0.6, timeout=600)
    result = EvalResult.model_validate_json(succeeded(first))
    assert result.scores == {"accuracy": 0.6, "stderr": pytest.approx(0.06**0.5)}
    assert result.config.harness_version == "0.3.298"
    assert list(result.config.library_versions) == ["openai"]
    for progress in ("Installing Inspect", "Installing openai", "5 of 5 samples done"):
        assert progress in first.stderr
    installed = Path(os.environ["XDG_CACHE_HOME"]).glob("**/inspect-*/venv/lib/*/site-packages/*")
    assert {path.name for path in installed} & {"openai", "anthropic", "torch"} == {"openai"}

    shown = succeeded(inspect("--log", only_log(), "--transcripts"))
    assert '"observation": "Sure! Practice makes perfect."' in shown
    assert shown.count("incorrect") == 2

    Path("result.json").write_text(first.stdout)
    again = envctl("eval", "--config", "result.json", "--json", "--min-return", 0.61)
    assert "Installing" not in again.stderr
    assert json.loads(again.stdout) == json.loads(first.stdout)
    assert again.returncode == 1
    assert "The accuracy of echo is 0.6, and --min-return asks for 0.61." in again.stderr


@pytest.mark.full
def test_openenv_gives_the_written_task_the_same_score(models, server):
    models.script = two_wrong
    succeeded(inspect("echo", "--write-task", "echo_task.py"))
    config = {
        "harness_name": "InspectAIHarness",
        "harness_version": "0.3.298",
        "library_versions": {},
        "dataset": "echo_task.py@play",
        "eval_parameters": {
            "model": "openai-api/local/echo",
            "model_base_url": models.url + "/v1",
            "task_args": {"env_url": server("echo")},
            "temperature": 0.25,
            "max_tokens": 33,
            "max_samples": 2,
            "max_connections": 2,
            "epochs": 2,
            "solver": None,
        },
    }
    Path("config.json").write_text(json.dumps(config))
    ours = json.loads(succeeded(envctl("eval", "--config", "config.json", "--json")))
    assert [(one.body["temperature"], one.body["max_tokens"]) for one in models.asked] == [(0.25, 33)] * 10
    script = """
from openenv.core.evals import EvalConfig, InspectAIHarness
config = EvalConfig.model_validate_json(open("config.json").read())
print(InspectAIHarness(log_dir="logs").run_from_config(config).model_dump_json())
"""
    variables = {"LOCAL_API_KEY": "none", "INSPECT_DISPLAY": "none"}
    theirs = json.loads(succeeded(run(sys.executable, "-c", script, env=variables)).splitlines()[-1])
    assert ours["scores"] == theirs["scores"]
    assert ours["scores"]["accuracy"] == 0.6
    # Their log is in Inspect's own format.
    assert json.loads(succeeded(inspect("--log", only_log("eval"), "--json")))["scores"] == ours["scores"]


def test_seeds_are_played_by_function_calls_with_a_key_that_is_never_written(models):
    models.key = KEY
    flags = ["--model", "anthropic/bisect", "--model-base-url", models.url, "-M", "streaming=false"]
    flags += ["--max-tokens", 100]
    played = inspect(
        "number_guessing", *flags, "-n", 3, "--seed", 7, "--json", env={"ANTHROPIC_API_KEY": KEY}
    )
    samples = json.loads(only_log().read_text())["samples"]
    assert [sample["id"] for sample in samples] == ["seed 7", "seed 8", "seed 9"], played.stderr
    returns = []
    for seed, sample in enumerate(samples, 7):
        calls = [call for message in sample["messages"] for call in message.get("tool_calls") or []]
        actions = "\n".join(json.dumps(call["arguments"]) for call in calls)
        steps = succeeded(envctl("play", "number_guessing", "--seed", seed, input=actions)).splitlines()[1:]
        assert json.loads(steps[-1])["done"]
        returns.append(sum(json.loads(step)["reward"] for step in steps))
    assert json.loads(succeeded(played))["scores"]["mean"] == pytest.approx(sum(returns) / 3)
    assert KEY not in only_log().read_text() + played.stdout + played.stderr


@pytest.mark.full
def test_samples_take_turns_on_a_python_server_with_one_session(models):
    Path("rows.csv").write_text("Input;Target\r\nRepeat: a, {b};a, {b}\r\nRepeat: é;é\r\nRepeat: 1;2\r\n")
    with reference_server("echo", sessions=1) as url:
        played = inspect(url, *at(models), "--dataset", "rows.csv", "--scorer", "exact,reward", "--json")
    scores = json.loads(succeeded(played))["scores"]
    assert scores == pytest.approx({"accuracy": 2 / 3, "exact/stderr": 1 / 3, "mean": 0, "reward/stderr": 0})
    assert set(models.asked[0].tools) == {"echo_message", "echo_with_length"}


@pytest.mark.full
def test_a_model_without_functions_plays_by_text_and_no_answer_is_replaced(models):
    answers = iter(
        [Say("Hmm."), Say('{"action": "SIDEWAYS"}'), Say("down."), Call("jump", {}), Say('{"action": "UP"}')]
    )
    models.script = lambda asked: Refuse(400, "m does not support tools") if asked.tools else next(answers)
    played = inspect("grid_world", *at(models), "-n", 1, "--max-steps", 2, "--transcripts")
    shown = succeeded(played)
    assert "warning: 3 answers could not be played" in played.stderr
    for told in ("That is no action.", "The environment refused that", 'There is no function "jump"'):
        assert told in shown
    assert "-0.2  Steps: 2. Invalid answers: 3. The episode had not ended." in shown


def test_neither_failing_to_act_nor_a_crash_earns_a_score(models, zoo):
    mute = itertools.chain([Say("<think>" + '{"action": "UP"}?')] * 3, itertools.repeat(Say("UP")))
    models.script = lambda asked: next(mute)
    flags = [
        "--model",
        "m",
        "--model-base-url",
        models.url + "/v1",
        "--parallel",
        1,
        "--max-steps",
        2,
        "--json",
    ]
    played = inspect("grid_world", *flags, "-n", 2, "--min-return", -1)
    assert (json.loads(played.stdout)["scores"]["mean"], played.returncode) == (-0.2, 1)
    assert "1 of 2 had an error or no score" in played.stderr
    assert "Walk across a grid" in models.asked[0].system

    models.script = lambda asked: Say('{"dice": 2}')
    played = inspect(f"{zoo}/dice", *flags, "-n", 1, "--seed", 2, "--reset", '{"trouble": "step"}')
    assert (played.returncode, "dropped the dice" in played.stderr) == (1, True)


@pytest.mark.parametrize("flags", [("-n", 3), pytest.param(("-n", 1, "--epochs", 3), marks=pytest.mark.full)])
def test_a_model_gains_nothing_by_failing_where_it_would_lose(models, tmp_path, flags):
    project = project_of(
        tmp_path / "game", framework_app(step="seen.update(reward=action.pick - 2, done=True)")
    )
    answers = iter([Say("Pass.")] * 3 + [Say('{"pick": 3}'), Say('{"pick": 0}')])
    models.script = lambda asked: next(answers)
    played = inspect(project, *at(models), "--parallel", 1, "--json", *flags)
    assert json.loads(succeeded(played))["scores"]["mean"] == pytest.approx((-2 + 1 - 2) / 3)


@pytest.mark.full
def test_an_own_task_keeps_equal_metrics_apart_and_has_no_bare_nan(models):
    Path("my tasks é.py").write_text(OWN_TASK)
    task = ["--task", "my tasks é.py@words", "-T", "extra=a, b: "]
    played = inspect(
        "echo", *task, *at(models), "--limit", "1-3", "--json", "--min-return", 0, "--metric", "mean"
    )
    scores = json.loads(played.stdout, parse_constant=pytest.fail)["scores"]
    assert "NaN" in only_log().read_text()
    assert (scores["includes/accuracy"], scores["match/accuracy"], scores["mean"]) == (1, 2 / 3, None)
    assert played.returncode == 1
    assert "is not a number" in played.stderr


@pytest.mark.full
def test_a_registered_task_takes_a_solver_and_leaves_its_own_format(models):
    Path("site/pack-1.dist-info").mkdir(parents=True)
    Path("site/pack-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: pack\nVersion: 1\n")
    Path("site/pack-1.dist-info/entry_points.txt").write_text("[inspect_ai]\npack = pack\n")
    Path("site/pack.py").write_text(OWN_TASK)
    solver = [{"solver": "system_message", "args": {"template": "Be brief."}}, "generate"]
    parameters = {"solver": solver, "top_p": 0.5, "log_format": "eval", "episodes": 2, "seed": 4}
    config = {"harness_name": "inspect", "harness_version": "", "library_versions": {}, "dataset": "words"}
    Path("config.json").write_text(json.dumps({**config, "eval_parameters": parameters}))
    played = inspect(
        "--config", "config.json", *at(models), "--json", env={"PYTHONPATH": str(Path("site").resolve())}
    )
    assert json.loads(succeeded(played))["scores"]["match/accuracy"] == 0.5
    assert [(one.system, one.body["top_p"], one.body["seed"]) for one in models.asked] == [
        ("Be brief.", 0.5, 4)
    ] * 2
    assert only_log("eval").name in played.stderr


def test_a_task_that_fails_is_a_failure_and_the_key_stays_out_of_it(models):
    models.script = lambda asked: Refuse(401, f"Incorrect API key provided: {KEY}")
    played = inspect("echo", *at(models), "--json", env={"LOCAL_API_KEY": KEY})
    assert (played.returncode, played.stdout) == (1, "")
    assert "Incorrect API key provided" in played.stderr
    assert KEY not in played.stderr + only_log().read_text()


@pytest.mark.full
def test_a_dead_address_is_not_tried_for_ever():
    url = f"http://127.0.0.1:{free_port()}/v1"
    played = inspect("echo", "--policy", url, "--model", "m", "--max-retries", 1)
    assert played.returncode == 1
    assert "Trying again" in played.stderr
    assert "the retries ran out" in played.stderr


def test_ctrl_c_ends_inspect_and_leaves_a_log(models):
    command = [BIN / "envctl", "eval", "echo", "--harness", "inspect", "-o", "logs", *at(models, "hang")]
    with started(*command, stderr=subprocess.PIPE) as process:
        wait_until(lambda: models.asked or process.poll() is not None, "a request")
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 130
    wait_until(lambda: all(asked.abandoned for asked in models.asked), "Inspect to hang up")
    assert "was cancelled" in inspect("--log", only_log()).stderr


def test_a_mistake_in_a_task_is_named_with_its_line(models):
    Path("mine.py").write_text(OWN_TASK)
    played = inspect("--task", "mine.py@broken", *at(models))
    assert played.returncode == 1
    assert f"mine.py:{len(OWN_TASK.splitlines())}: ZeroDivisionError" in played.stderr


def test_an_unknown_parameter_is_refused(models):
    config = {"harness_name": "inspect", "harness_version": "", "library_versions": {}, "dataset": "echo"}
    Path("config.json").write_text(json.dumps({**config, "eval_parameters": {"temprature": 0}}))
    played = inspect("--config", "config.json", *at(models))
    assert (played.returncode, models.asked) == (2, [])
    assert 'has no "temprature".\nhint: Did you mean "temperature"?' in played.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "cause"),
    [
        (["echo"], 2, "Inspect needs a model"),
        (["echo", "--policy", "random"], 2, "with no other policy"),
        (["--model", "a/b"], 2, "an environment to play, or a task"),
        (["--model", "a/b", "--task", "gone.py@x"], 1, "gone.py: There is no such task file"),
        (["echo", "--model", "a/b", "--dataset", "gone.csv"], 1, "gone.csv: There is no such dataset"),
        (["echo", "--model", "a/b", "-n", 0], 2, '"episodes" must be a whole number above 0'),
        (["echo", "--model", "a/b", "-T", "seed"], 2, "KEY=VALUE"),
        (["echo", "--model", "a/b", "-M", f"api_key={KEY}"], 2, "Put it in a variable"),
        (["echo", "--model", "a/b", "--inspect-python", "/no/python"], 1, "It was run with /no/python"),
        (["--log", __file__], 1, "test_inspect.py"),
    ],
)
def test_bad_input_is_named(arguments, code, cause):
    refused = inspect(*arguments)
    assert (refused.returncode, refused.stdout) == (code, "")
    assert cause in refused.stderr
    assert KEY not in refused.stderr


def test_an_edited_task_is_never_overwritten():
    writing = ["grid_world", "--write-task", "task.py", "--reset", json.dumps({"api_key": KEY})]
    succeeded(inspect(*writing))
    succeeded(inspect(*writing))
    edited = Path("task.py").read_text() + "# mine\n"
    assert KEY not in edited
    Path("task.py").write_text(edited)
    assert "left as it is" in inspect(*writing).stderr
    assert Path("task.py").read_text() == edited
