"""The project's own scripts, and what keeps the other tests honest."""

import re
import shutil
import socket
import sys

import pytest

from support.programs import BIN, ROOT, envctl, free_port, replies, run, succeeded


@pytest.mark.parametrize(
    ("file", "line", "allowed"),
    [
        ("core/ship/a.cpp", '#include "core/base/json.h"', True),
        ("core/base/a.cpp", '#include "core/schema/schema.h"', False),
        ("core/base/a.cpp", '#include "../schema/schema.h"', False),
        ("core/base/a.cpp", "#include <core/schema/schema.h>", False),
        ("core/studio/a.h", '#include "widgets/theme/theme.h"', False),
        ("envs/echo/a.cpp", "#include <QString>", False),
        ("envs/sdk/a.h", "#include <nlohmann/json.hpp>", False),
        ("core/unknown/a.cpp", "", False),
    ],
)
def test_the_layer_check_follows_the_arrows(tmp_path, file, line, allowed):
    for path, text in [("core/schema/schema.h", ""), (file, line)]:
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text)
    check = run(sys.executable, ROOT / "scripts" / "check_layers.py", tmp_path)
    assert (check.returncode, file in check.stderr) == ((0, False) if allowed else (1, True))


@pytest.mark.parametrize(
    ("other", "allowed"),
    [
        ("namespace es {\nclass Page : public QObject\n{};\n} // namespace es\n", False),
        ("namespace es {\nnamespace {\n} // namespace\nstruct Page\n{};\n} // namespace es\n", False),
        ("namespace es {\nnamespace {\nstruct Page\n{};\n} // namespace\n} // namespace es\n", True),
        ("namespace es::mcp {\nstruct Page\n{};\n} // namespace es::mcp\n", True),
        ("namespace es {\nclass Page;\n} // namespace es\n", True),
    ],
)
def test_two_classes_may_not_share_a_name(tmp_path, other, allowed):
    (tmp_path / "core").mkdir()
    (tmp_path / "core" / "a.h").write_text("namespace es {\nstruct Page\n{};\n} // namespace es\n")
    (tmp_path / "core" / "b.cpp").write_text(other)
    check = run(sys.executable, ROOT / "scripts" / "check_type_names.py", tmp_path)
    assert (check.returncode, "es::Page" in check.stderr) == ((0, False) if allowed else (1, True))


def test_every_cpp_test_function_is_in_a_program():
    programs = sorted(BIN.glob("*_tests"))
    for source in (ROOT / "tests").rglob("*test.cpp"):
        text = source.read_text()
        name = re.search(r"REGISTER_TEST\((\w+)\)", text)[1]
        listed = next(filter(None, (run(program, name, "-functions").stdout for program in programs)), "")
        slots = re.findall(r"^    void (\w+\(\))", text.split("private slots:")[1], re.MULTILINE)
        tests = [
            slot for slot in slots if not re.fullmatch(r"((init|cleanup)(TestCase)?|\w+_data)\(\)", slot)
        ]
        assert listed.split() == tests != [], source


def test_the_manuals_plugin_builds_with_the_sdk_alone_and_plays(tmp_path):
    (tmp_path / "coin.cpp").write_text(
        re.search(r"```cpp\n(.*?)```", (ROOT / "docs" / "sdk.md").read_text(), re.DOTALL)[1]
    )
    flags = [
        "-std=c++20",
        "-Wall",
        "-Wextra",
        "-Werror",
        "-shared",
        "-fPIC",
        "-MD",
        "-I",
        ROOT / "envs/sdk/include",
    ]
    succeeded(run("g++", *flags, "coin.cpp", "-o", "coin.so", cwd=tmp_path))
    assert not re.search("json|/qt", (tmp_path / "coin.d").read_text(), re.IGNORECASE)
    last = replies(
        envctl("play", tmp_path / "coin.so", "--seed", 1, "--action", '{"call": "heads", "stake": 2}')
    )[1]
    assert (last["reward"], last["done"]) == (2 if last["observation"]["shown"] == "heads" else -2, True)


def test_the_manuals_level_plays(tmp_path):
    (tmp_path / "level.yaml").write_text(
        re.search(r"```yaml\n(.*?)```", (ROOT / "docs" / "levels.md").read_text(), re.DOTALL)[1]
    )
    assert len(replies(envctl("play", tmp_path / "level.yaml", "--action", '{"action": "UP"}'))) == 2


def test_every_link_of_the_manual_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    broken = []
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


@pytest.mark.full
def test_dev_run_without_a_display_points_to_envctl():
    process = run(
        ROOT / "dev", "run", env={"DISPLAY": "", "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}, timeout=900
    )
    assert (process.returncode, "no display" in process.stderr, "envctl --help" in process.stderr) == (
        1,
        True,
        True,
    )


@pytest.mark.full
def test_the_programs_configure_without_the_tests_packages(tmp_path):
    succeeded(
        run("cmake", "-S", ROOT, "-B", tmp_path, "-G", "Ninja", "-DCMAKE_DISABLE_FIND_PACKAGE_rapidcheck=ON")
    )


def test_dev_names_and_installs_only_what_is_missing(tmp_path):
    shutil.copy(ROOT / "dev", tmp_path)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "packaging").mkdir()
    listed = "apt host g++\napt host absent-one\napt desktop absent-two sh\napt lint absent-three\n"
    (tmp_path / "packaging" / "dependencies.txt").write_text(listed)
    # Stand-ins, because a test must not change the machine.
    for name, script in [("apt-get", 'echo "apt-get $*" >&2'), ("sudo", 'exec "$@"'), ("cmake", "")]:
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)
    process = run(tmp_path / "dev", "build", env={"PATH": f"{tmp_path}:/usr/bin:/bin"})
    assert process.returncode == 0, process.stderr
    assert re.search(r"^Installing( with sudo)?: absent-one$", process.stderr, re.MULTILINE)
    assert re.search(r"^apt-get .*install .*=0 absent-one$", process.stderr, re.MULTILINE)


@pytest.mark.parametrize(
    ("changed", "tests"),
    [
        ("core/eval/scores.cpp", "tests/core/eval"),
        ("widgets/play/stage.cpp\ntests/core/hub/datasettest.cpp", "tests/core/hub\ntests/widgets"),
        ("tests/app/test_commands.py", "tests/app/test_commands.py"),
        ("core/eval/scores.cpp\ncore/base/text.h", "tests"),
        ("envs/sdk/include/envstudio/sdk.h", "tests"),
        ("core/untested/new.cpp", "tests"),
    ],
)
def test_a_change_selects_the_tests_that_mirror_it(changed, tests):
    assert succeeded(run(sys.executable, ROOT / "scripts/changed_tests.py", input=changed)) == tests


def test_a_free_port_is_kept_for_the_server_that_is_told_it():
    port = free_port()
    with socket.socket() as stranger, pytest.raises(OSError, match="in use"):
        stranger.bind(("127.0.0.1", port))
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))
    with socket.create_server(("127.0.0.1", port)), socket.create_connection(("127.0.0.1", port)) as client:
        assert client.getpeername()[1] == port
