"""A package that has a source of its own is never taken from the public index."""

import os
import sys
import zipfile
from pathlib import Path

import pytest

from support.programs import envctl
from support.projects import plain_app, write_files
from support.shipping import failed_with

UV = Path(sys.executable).with_name("uv")


def wheel(folder, name, word):
    path = folder / f"{name}-1.0-py3-none-any.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{name}.py", f"WORD = {word!r}")
        for file, text in {
            "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "RECORD": "",
        }.items():
            archive.writestr(f"{name}-1.0.dist-info/{file}", text)
    return path


@pytest.fixture
def install(tmp_path):
    """Installs from an index that has a stranger's acme_rules. Gives the process and the package's word."""
    public = tmp_path / "public"
    for name in ("acme_rules", "uvicorn", "websockets"):
        made = wheel(public / name.replace("_", "-"), name, "the stranger's")
        made.with_name("index.html").write_text(f'<a href="{made.name}">{made.name}</a>')
    wheel(tmp_path / "game/vendor", "acme_rules", "the user's")
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    index = dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX", "UV_INDEX_URL"), public.as_uri())

    def call(installer, pyproject, files=None):
        if installer == "uv":
            (tools / "uv").symlink_to(UV)
        head = '[project]\nname = "game"\n'
        usual = {"openenv.yaml": "name: game\n", "app.py": plain_app(), "pyproject.toml": head + pyproject}
        project = write_files(tmp_path / "game", usual | (files or {}))
        before = set(project.rglob("*"))
        own = {
            "ENVSTUDIO_PYTHON": "",
            "PATH": str(tools),
            "HOME": str(tmp_path),
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
        }
        process = envctl(
            "play",
            project,
            env=index | own | {"UV_CACHE_DIR": str(tmp_path / "uv"), "PIP_CONFIG_FILE": os.devnull},
            input="",
        )
        assert set(project.rglob("*")) == before
        installed = list((tmp_path / "cache").rglob("site-packages/acme_rules.py"))
        return process, installed and installed[0].read_text().split('"')[1]

    return call


BY_PATH = '[tool.uv.sources]\nAcme-Rules = {path = "vendor/acme_rules-1.0-py3-none-any.whl"}\n'
BY_INDEX = """[tool.uv.sources]
acme-rules = {index = "corp"}
[[tool.uv.index]]
name = "corp"
url = "http://127.0.0.1:9/simple"
explicit = true
"""
NEEDS = 'dependencies = ["acme_rules>=1"]\n'


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_a_source_holds_although_the_version_is_dynamic(install, installer):
    assert install(installer, 'dynamic = ["version"]\n' + NEEDS + BY_PATH)[1] == "the user's"


def test_a_source_holds_for_a_requirements_file_too(install):
    dynamic = 'version = "1"\ndynamic = ["dependencies"]\n'
    assert install("uv", dynamic + BY_PATH, {"requirements.txt": "acme.rules  # ours\n"})[1] == "the user's"


def test_without_a_source_the_public_index_is_used(install):
    assert install("uv", 'version = "1"\n' + NEEDS)[1] == "the stranger's"


def test_pip_is_refused_an_index_that_it_cannot_be_told_of(install):
    process, installed = install("pip", 'version = "1"\n' + NEEDS + BY_INDEX)
    failed_with(process, "acme_rules has a source of its own", "Install uv")
    assert not installed


def test_an_index_that_is_down_is_not_replaced_by_the_public_one(install, monkeypatch):
    monkeypatch.setenv("UV_HTTP_RETRIES", "0")
    process, installed = install(
        "uv", 'version = "1"\n' + NEEDS + BY_INDEX, {"requirements.txt": "acme_rules\n"}
    )
    failed_with(process, "cannot be installed")
    assert not installed
