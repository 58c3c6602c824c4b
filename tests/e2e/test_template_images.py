"""The templates, built and played in their containers. The grid's is in test_shipping.py."""

import json
import shutil
import sys
from pathlib import Path

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient

from support.engine import BUILD_PATIENCE, docker
from support.hosting import metrics
from support.openapp import session
from support.programs import answers, envctl, replies, run, succeeded, wait_until
from support.projects import new_project, replace_in, write_files
from support.solvers import TASKS, solve


@pytest.mark.full
@pytest.mark.parametrize("template", ["python", "mcp", "cpp"])
def test_the_image_replays_the_test_episode_and_passes_the_projects_tests(
    template, request, tmp_path, unique
):
    base = request.getfixturevalue("base_image" if template == "cpp" else "python_image")
    # One name for both Python templates, so that they share the layer with the packages.
    project = new_project(tmp_path / "mes projets é", template, "--no-lock")
    built = envctl(
        "build", project, "--base-image", base, "--tag", f"{template}_{unique}", timeout=BUILD_PATIENCE
    )
    image = succeeded(built)
    assert "“a win” gave the same results" in built.stderr

    container = docker("run", "--detach", "--publish", "127.0.0.1::8000", image)
    try:
        variables = {
            "ENV_URL": "http://" + docker("port", container, "8000"),
            "PYTHONPATH": str(project.parent),
        }
        succeeded(run(sys.executable, "-m", "pytest", cwd=project, env=variables))
        assert docker("exec", container, "id", "-u") == "1000"
    finally:
        docker("rm", "--force", container)


@pytest.mark.full
def test_a_python_image_with_envhost_has_a_token_and_stops_gently(base_image, python_image, tmp_path, unique):
    project = new_project(tmp_path, "python", "--no-lock")
    flags = ["--envhost", "--base-image", python_image, "--builder-image", base_image]
    built = envctl("build", project, *flags, "--tag", f"hosted_{unique}", timeout=BUILD_PATIENCE)
    image = succeeded(built)
    assert "“a win” gave the same results" in built.stderr
    assert "envhost" not in (project / "server" / "Dockerfile").read_text()

    variables = ["--env", "ENVSTUDIO_SERVER_TOKEN=sesame", "--env", "LARGEST_PILE=400"]
    container = docker("run", "--detach", "--read-only", *variables, "--publish", "127.0.0.1::8000", image)
    try:
        url, signed = "http://" + docker("port", container, "8000"), {"Authorization": "Bearer sesame"}
        wait_until(lambda: answers(url + "/ready"), url)
        assert [httpx.get(url + path).status_code for path in ("/ready", "/schema")] == [200, 401]
        with GenericEnvClient(base_url=url, headers=signed).sync() as env:
            assert max(env.reset(seed=seed).observation["stones"] for seed in range(5)) > 21
            docker("kill", "--signal", "TERM", container)
            wait_until(lambda: httpx.get(url + "/ready").status_code == 503, "it to be not ready")
            env.step({"take": 1})
            assert metrics(url, headers=signed)["envstudio_steps_total"] == 1
        assert docker("wait", container) == "0"
    finally:
        docker("rm", "--force", container)


@pytest.mark.full
def test_the_browsers_image_is_small_and_passes_the_task_scripts(base_image, tmp_path, unique):
    project = new_project(tmp_path, "openapp")
    built = envctl(
        "build", project, "--base-image", base_image, "--tag", f"openapp_{unique}", timeout=BUILD_PATIENCE
    )
    image = succeeded(built)
    assert "“a win” gave the same results" in built.stderr

    container = docker("run", "--detach", "--publish", "127.0.0.1::8000", image)
    try:
        # Unpacked, which is not what every engine reports as an image's size.
        assert int(docker("exec", "--user", "0", container, "du", "-sxb", "/").split()[0]) < 1.2e9
        assert docker("exec", container, "id", "-u") == "1000"
        url = "http://" + docker("port", container, "8000")
        wait_until(lambda: answers(url + "/health"), url)
        with session(url) as env:
            assert {task: solve(env, task, seed=1).reward for task in TASKS} == dict.fromkeys(TASKS, 1)
        variables = {"ENV_URL": url, "PYTHONPATH": str(project.parent)}
        succeeded(run(sys.executable, "-m", "pytest", cwd=project, env=variables))
    finally:
        docker("rm", "--force", container)


@pytest.mark.full
def test_the_image_of_a_gymnasium_project_plays(python_image, tmp_path, unique):
    project = new_project(tmp_path, "gymnasium", "--no-lock")
    succeeded(envctl("play", project, "--seed", 1, "--action", '{"action": 1}', "--keep", "a push"))
    flags = ["--base-image", python_image, "--tag", f"gymnasium_{unique}"]
    built = envctl("build", project, *flags, timeout=BUILD_PATIENCE)
    succeeded(built)
    assert "“a push” gave the same results" in built.stderr


@pytest.mark.full
def test_the_image_of_a_set_of_levels_has_its_tasks(base_image, tmp_path, unique):
    project = new_project(tmp_path, "grid")
    shutil.rmtree(project / "tests" / "episodes")
    levels = {"levels/train/a.yaml": "map: S.G\n", "levels/test/b.xsb": "#####\n#@$.#\n#####\n"}
    write_files(project, {"level.yaml": "levels: levels\n", **levels})
    flags = ["--base-image", base_image, "--tag", f"levels_{unique}"]
    image = succeeded(envctl("build", project, *flags, timeout=BUILD_PATIENCE))
    assert [task["id"] for task in replies(envctl("tasks", f"docker:{image}", "--json"))] == ["a", "b"]


@pytest.mark.full
def test_the_container_gets_the_manifests_variables(python_image, tmp_path, unique):
    project = new_project(tmp_path, "python", "--no-lock")
    replace_in(project / "openenv.yaml", "LARGEST_PILE: 21", "LARGEST_PILE: 400")
    built = envctl(
        "build",
        project,
        "--base-image",
        python_image,
        "--tag",
        f"variables_{unique}",
        "--allow-failures",
        timeout=BUILD_PATIENCE,
    )
    assert (built.returncode, "step 0: observation.stones 13 → " in built.stderr) == (1, True)


@pytest.mark.full
@pytest.mark.parametrize("template", ["tasks", "python", "mcp"])
def test_openenv_validate_builds_and_plays_the_template(template, python_image, tmp_path):
    project = new_project(tmp_path, template, "--no-lock")
    replace_in(project / "server" / "Dockerfile", "python:3.12-slim", python_image)
    report = run(
        Path(sys.executable).with_name("openenv"),
        "validate",
        project,
        "--level",
        "runtime",
        "--json",
        timeout=BUILD_PATIENCE,
    )
    statuses = {each["check_id"]: each["status"] for each in json.loads(succeeded(report))["results"]}
    played = ["startup", "reward_well_formed", "observation_schema", "state_contract"]
    assert [statuses[f"runtime.{name}"] for name in played] == ["pass"] * 4
