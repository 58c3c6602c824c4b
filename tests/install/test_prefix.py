"""cmake --install into a folder that is then moved, and outside CMake projects that build a plugin."""

import re

import pytest

from support.programs import ROOT, replies, run, succeeded
from support.projects import write_files

pytestmark = pytest.mark.no_docker

PLUGIN = ROOT / "tests/fixtures/plugin_1/coin.cpp"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    succeeded(run("cmake", "--install", ROOT / "build", "--prefix", folder / "first"))
    return (folder / "first").rename(folder / "moved é")


def assert_builds_and_plays(prefix, folder, way_in, *options):
    recipe = f"""
        cmake_minimum_required(VERSION 3.22)
        project(coin LANGUAGES CXX)
        {way_in}
        add_library(coin MODULE coin.cpp)
        target_link_libraries(coin PRIVATE EnvStudio::Sdk)
    """
    write_files(folder, {"CMakeLists.txt": recipe, "coin.cpp": PLUGIN.read_bytes()})
    succeeded(run("cmake", "-S", folder, "-B", folder / "out", "-G", "Ninja", *options))
    succeeded(run("cmake", "--build", folder / "out"))
    played = run(
        prefix / "bin/envctl", "play", folder / "out/libcoin.so", "--action", '{"call": "heads", "stake": 3}'
    )
    assert abs(replies(played)[1]["reward"]) == 3


def test_find_package(prefix, tmp_path):
    assert_builds_and_plays(
        prefix, tmp_path, "find_package(EnvStudio 0.1 REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}"
    )


def test_fetch_content_needs_no_qt(prefix, tmp_path):
    commit = succeeded(run("git", "-C", ROOT, "rev-parse", "HEAD"))
    way_in = f"""
        include(FetchContent)
        FetchContent_Declare(EnvStudio GIT_REPOSITORY "{ROOT.as_uri()}" GIT_TAG {commit})
        FetchContent_MakeAvailable(EnvStudio)
    """
    assert_builds_and_plays(prefix, tmp_path, way_in, "-DCMAKE_DISABLE_FIND_PACKAGE_Qt6=ON")


def test_a_moved_installation_finds_its_envhost(prefix, tmp_path):
    project = succeeded(run(prefix / "bin/envctl", "init", "game", "--template", "cpp", "-o", tmp_path))
    succeeded(run(prefix / "bin/envctl", "test", project))


def test_the_installed_manual_links_only_to_what_is_installed(prefix):
    pages = list((prefix / "share/doc/envstudio").rglob("*.md"))
    links = [page.parent / to for page in pages for to in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text())]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_no_installed_file_names_the_checkout_or_the_prefix(prefix):
    pattern = re.compile(b"|".join(re.escape(bytes(path)) for path in [ROOT / "build", prefix.parent]))
    assert [path for path in prefix.rglob("*") if path.is_file() and pattern.search(path.read_bytes())] == []
