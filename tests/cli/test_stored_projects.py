"""Projects as a release wrote them. The C++ one has that release's SDK, so it holds the plugin ABI too."""

import shutil

import pytest

from support.programs import ROOT, envctl, succeeded


@pytest.mark.parametrize("name", ["python_1", "mcp_1", "cpp_1"])
def test_it_still_replays_its_episode_and_stages(name, tmp_path):
    project = shutil.copytree(ROOT / "tests/fixtures" / name, tmp_path / name)
    assert succeeded(envctl("test", project)).startswith("passed")
    succeeded(envctl("build", project, "--stage", tmp_path / "staged"))
    assert (tmp_path / "staged/Dockerfile").read_text()
