"""Playing a run: in parallel, on a full server, after a crash; and the files that it leaves."""

import contextlib
import json
import shutil
import signal
import subprocess

import pytest
from openenv.core.evals import EvalConfig, EvalResult
from websockets.sync.client import connect

from support.evaluating import Run, evaluate, json_lines, program
from support.programs import BIN, ROOT, envctl, free_port, listening, started, succeeded, wait_until
from support.projects import new_project, plain_app, processes_marked, replace_in, write_files

STORED = ROOT / "tests" / "fixtures" / "run_1"


def evaluating(*arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return started(BIN / "envctl", "eval", *arguments, "--json", **pipes, **options)


def results(run):
    return [(outcome["seed"], outcome["return"], outcome["steps"]) for outcome in run.outcomes]


def test_episodes_are_the_same_on_any_server_and_however_many_run_at_once(server):
    same = ("--policy", "random", "--episodes", 12, "--max-steps", 40)
    alone = evaluate("grid_world", *same, "--parallel", 1)
    for target in ("grid_world", server("grid_world"), server("grid_world", reference=True)):
        run = evaluate(target, *same, "--parallel", 5)
        assert (results(run), run.scores) == (results(alone), alone.scores)
        assert run.column("visits") == alone.column("visits")
        assert [turn["result"] for turn in run.turns(7)] == [turn["result"] for turn in alone.turns(7)]


def test_no_episode_depends_on_those_before_it_unless_sessions_are_reused(zoo):
    same = (f"{zoo}/dice", "--policy", "random", "--episodes", 8)
    assert results(evaluate(*same, "--parallel", 1)) == results(evaluate(*same, "--parallel", 4))
    assert evaluate(*same, "--parallel", 1, "--reuse-sessions").outcomes[-1]["return"] > 2100


def test_a_full_server_is_waited_for(zoo):
    same = ("--policy", "random", "--episodes", 10, "--parallel", 6)
    with (
        connect(f"{zoo}/dice_single/ws".replace("http", "ws")) as holder,
        evaluating(f"{zoo}/dice_single", *same) as process,
    ):
        assert "The server is full" in process.stderr.readline()
        holder.close()
        printed, said = process.communicate()
    assert results(Run(json.loads(printed), said)) == results(evaluate(f"{zoo}/dice", *same))


def test_an_environment_that_ignores_its_seed_is_pointed_out(zoo):
    assert (
        "one seed differ in luck" in evaluate(f"{zoo}/unseeded", "--policy", "random", "--episodes", 2).said
    )
    assert "one and the same" in evaluate(f"{zoo}/habit", "--policy", "random", "--episodes", 2).said
    run = evaluate("number_guessing", "--policy", "random", "--reset", '{"max_valeu": 3}')
    assert 'no reset argument "max_valeu"' in run.said


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_was_stopped_goes_on_to_the_same_scores(tmp_path, ending):
    gate, folder = tmp_path / "gate", tmp_path / "my run"
    policy = program(
        tmp_path,
        f"""
        import os, time
        while turn["seed"] == 6 and not os.path.exists({str(gate)!r}):
            time.sleep(0.01)
        answer({{"guess": (turn["seed"] * 7 + turn["step"]) % 9 + 1}})
        """,
    )
    same = ("number_guessing", "--policy", policy, "--episodes", 20, "--reset", '{"max_value": 9}')
    lines = folder / "episodes.jsonl"
    with evaluating(*same, "--output", folder, env={"MARK": str(gate)}) as process:
        wait_until(lambda: lines.exists() and lines.read_text().count("\n") == 6, "six episodes")
        assert "Another program" in evaluate("--resume", folder, code=1).said
        process.send_signal(ending)
        printed, said = process.communicate()
    wait_until(lambda: not processes_marked(f"MARK={gate}"), "the program to end")
    if ending == signal.SIGINT:
        assert (process.returncode, json.loads(printed)["scores"]["complete"]) == (130, False)
        assert f"--resume '{folder}'" in said
    lines.write_text(lines.read_text() + '{"episode":6,"seed":6,"end":"do')
    assert "6 of 20" in succeeded(envctl("runs", "show", folder))

    gate.touch()
    assert "another seed" in evaluate("--resume", folder, "--seed", 1, code=2).said
    assert "holds a run already" in evaluate(*same, "--output", folder, code=2).said
    assert evaluate("--resume", folder).scores == evaluate(*same).scores
    assert lines.read_text().count("\n") == 21
    assert evaluate("--resume", folder, "--episodes", 25).scores["episodes"] == 25


def test_the_list_tells_a_run_that_is_being_played_from_one_that_was_killed(tmp_path):
    policy = program(tmp_path, "pass  # It never answers.")
    data = {"XDG_DATA_HOME": str(tmp_path / "data")}

    def listed():
        return succeeded(envctl("runs", env=data))

    with evaluating("number_guessing", "--policy", policy, env=data) as process:
        wait_until(lambda: listed().endswith("running"), "the run to be listed")
        process.kill()
        process.wait()
    assert listed().endswith("unfinished")


def test_a_run_does_not_go_on_in_a_changed_environment(project):
    run = evaluate(project, "--policy", "random", "--episodes", 2)
    (project / "level.yaml").write_text("map: [SG]")
    assert "environment has changed" in evaluate("--resume", run.folder, "--episodes", 4, code=1).said


def test_a_change_of_the_policy_is_told_from_one_of_the_project(tmp_path):
    project = write_files(tmp_path, {"openenv.yaml": "name: said\n", "app.py": plain_app()})
    same = (project, "--policy", program(project, 'answer({"run": "1"})'), "--episodes", 2, "--max-steps", 1)
    task = "from inspect_ai import task\n@task\ndef quiz(): ..."
    write_files(project, {"task.py": task, "grader.py": "from inspect_ai.scorer import exact"})
    first = evaluate(*same)
    program(project, 'answer({"run": "2"})')
    (project / "task.py").write_text(task.replace("quiz", "exam"))
    assert "my policy.py has changed" in evaluate("--resume", first.folder, "--episodes", 3, code=1).said
    paired = evaluate(*same, "--compare", first.folder).scores["comparison"]
    assert (paired["mean_difference"], "has changed" in str(paired["warnings"])) == (1, False)
    replace_in(project / "app.py", '"app"', '"new"')
    (project / "grader.py").write_text("from inspect_ai.scorer import match")
    assert (
        "The environment has changed: app.py, grader.py." in evaluate(*same, "--compare", first.folder).said
    )


def test_episodes_that_lost_their_server_are_played_again(tmp_path):
    port, folder = free_port(), tmp_path / "run"
    url, gate = f"http://127.0.0.1:{port}", tmp_path / "gate"
    policy = program(
        tmp_path,
        f"""
        import os, time
        while turn["seed"] == 2 and not os.path.exists({str(gate)!r}):
            open({str(tmp_path / "waiting")!r}, "w").close()
            time.sleep(0.01)
        answer({{"action": "DOWN"}})
        """,
    )
    serve = (port, BIN / "envhost", "grid_world", "--port", port)
    with contextlib.ExitStack() as running:
        with listening(*serve):
            process = running.enter_context(
                evaluating(url, "--policy", policy, "--episodes", 10, "--max-steps", 2, "--output", folder)
            )
            wait_until((tmp_path / "waiting").exists, "the third episode")
        gate.touch()
        printed, said = process.communicate()
    assert (process.returncode, json.loads(printed)["scores"]["errors"]) == (1, 5)
    assert "5 episodes in a row failed" in said
    with listening(*serve):
        scores = evaluate("--resume", folder).scores
    assert (scores["episodes"], scores["errors"], scores["complete"]) == (10, 0, True)


def test_a_python_project_is_started_for_the_run_and_its_secrets_stay_out_of_it(tmp_path):
    files = {"openenv.yaml": "name: said\n", "app.py": plain_app('import os\nSAID = os.environ["PASS"]')}
    project = write_files(tmp_path / "said", files)
    action = 'fixed:{"run": "0.25", "api_key": "sk-of-the-action"}'
    flags = ("--episodes", 2, "--max-steps", 2, "--secret", "PASS", "--reset", '{"password": "of-the-reset"}')
    run = evaluate(project, "--policy", action, *flags, env={"PASS": "of-the-variable"})
    assert run.scores["mean_return"] == 0.5
    stored = (
        "".join(path.read_text() for path in run.folder.rglob("*.json*")) + json.dumps(run.result) + run.said
    )
    assert ("<secret:" in stored, "of-the-" in stored) == (True, False)


def test_a_crash_is_the_error_of_only_the_episode_that_caused_it(tmp_path):
    project = new_project(tmp_path, "cpp")
    source = project / "src" / "environment.cpp"
    same = (project, "--policy", "random", "--episodes", 30, "--parallel", 4)
    healthy = evaluate(*same)
    # Rarely, and by a copy of the generator, so that the other episodes stay as they were.
    roll = "m_table.die = action.move"
    replace_in(source, roll, "if (Random(random).between(0, 99) == 0) __builtin_trap();\n" + roll)
    run = evaluate(*same)
    ends = run.column("end")
    assert 0 < ends.count("error") < 15
    assert ends == evaluate(*same[:-1], 1).column("end")
    assert set(results(healthy)) > {
        result for result, end in zip(results(run), ends, strict=True) if end != "error"
    }
    assert (run.scores["complete"], "environment.cpp" in run.said) == (True, True)


def test_a_config_is_run_and_comes_back_unchanged(tmp_path):
    config = EvalConfig(
        harness_name="envstudio",
        harness_version="1",
        library_versions={"torch": "2"},
        dataset="grid_world",
        eval_parameters={"policy": "optimal", "episodes": 3},
    )
    path = tmp_path / "config.json"
    path.write_bytes(config.model_dump_json(indent=2).replace("\n", "\r\n").encode("utf-8-sig"))
    result = EvalResult.model_validate(evaluate("--config", path).result)
    assert (result.config, result.scores["episodes"]) == (config, 3)
    assert evaluate("--config", path, "--episodes", 4).result["config"]["eval_parameters"]["episodes"] == 4

    first = evaluate("grid_world", "--policy", "random", "--seed", 8, "--max-steps", 60)
    path.write_text(json.dumps(first.result))
    assert evaluate("--config", path).result == first.result
    path.write_text(
        json.dumps({**config.model_dump(), "eval_parameters": {"policy": "random", "episode": 1}})
    )
    assert 'Did you mean "episodes"?' in evaluate("--config", path, code=2).said
    path.write_text(json.dumps({"dataset": "grid_world"}))
    assert 'needs "harness_name"' in evaluate("--config", path, code=1).said


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_run_of_format_1_opens_replays_and_goes_on(tmp_path, encoding):
    folder = shutil.copytree(STORED, tmp_path / "run")
    for path in folder.iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    stored = json.loads((STORED / "run.json").read_text())["scores"]
    assert json.loads(succeeded(envctl("runs", "show", folder, "--json")))["scores"].items() >= stored.items()
    succeeded(envctl("runs", "episode", folder, 2, tmp_path / "two.jsonl"))
    succeeded(envctl("replay", tmp_path / "two.jsonl"))
    assert evaluate("--resume", folder, "--episodes", 4).column("return")[:3] == [
        line["return"]
        for line in sorted(json_lines(STORED / "episodes.jsonl"), key=lambda line: line["seed"])
    ]


def test_a_newer_run_is_refused_and_left_alone(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    newer = (folder / "run.json").read_text().replace('"format_version": 1', '"format_version": 2')
    (folder / "run.json").write_text(newer)
    assert "format version 2" in evaluate("--resume", folder, code=1).said
    assert (folder / "run.json").read_text() == newer
