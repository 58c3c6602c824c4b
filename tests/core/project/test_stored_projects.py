"""Projects as a release wrote them. A C++ one has that release's SDK, so it holds the plugin ABI too."""

import json
import shutil

import pytest

from support.programs import ROOT, envctl, succeeded


@pytest.mark.parametrize("name", ["python_1", "mcp_1", "cpp_1", "tasks_2", "cpp_2", "grid_2"])
def test_it_still_replays_its_episode_and_stages(name, tmp_path):
    project = shutil.copytree(ROOT / "tests/fixtures" / name, tmp_path / name)
    assert succeeded(envctl("test", project)).startswith("passed")
    succeeded(envctl("build", project, "--stage", tmp_path / "staged"))
    assert (tmp_path / "staged/Dockerfile").read_text()


def test_a_run_with_tasks_opens_and_is_regraded(tmp_path):
    project, run = (
        shutil.copytree(ROOT / "tests/fixtures" / name, tmp_path / name) for name in ("tasks_2", "run_2")
    )
    stored = json.loads((run / "run.json").read_text())["scores"]
    assert json.loads(succeeded(envctl("runs", "show", run, "--json")))["scores"].items() >= stored.items()
    regraded = json.loads(succeeded(envctl("regrade", run, project, "--json")))
    assert (regraded["episodes"], regraded["changed"], regraded["diverged"]) == (4, 0, 0)


def test_a_project_in_latin_1_is_converted_by_one_fix(project):
    texts = {}
    for name in ("openenv.yaml", "level.yaml"):
        texts[name] = ("#\n# Café\n" + (project / name).read_text()).replace("\n", "\r\n")
        (project / name).write_bytes(texts[name].encode("latin-1"))
    refused = envctl("play", project, "--action", '{"action": "UP"}')
    assert (refused.returncode, "openenv.yaml:2" in refused.stderr, "validate --fix" in refused.stderr) == (
        1,
        True,
        True,
    )

    succeeded(envctl("validate", project, "--fix", "--level", "static"))
    assert {name: (project / name).read_bytes().decode() for name in texts} == texts
    succeeded(envctl("test", project))


def test_the_conversion_keeps_lines_that_are_utf_8_already(project):
    level = (project / "level.yaml").read_bytes()
    (project / "level.yaml").write_bytes("# 迷路\n".encode() + "# Café, 5 €\n".encode("cp1252") + level)
    fixed = envctl("validate", project, "--fix", "--level", "static")
    assert "  # 迷路\n- # Caf\ufffd, 5 \ufffd\n+ # Café, 5 €\n" in succeeded(fixed) + fixed.stderr
    assert (project / "level.yaml").read_bytes() == "# 迷路\n# Café, 5 €\n".encode() + level
