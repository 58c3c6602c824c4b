"""What follows a save under `envctl serve --reload`, and what is said when the code fails."""

import os
import py_compile
import signal

import httpx
import pytest
from openenv.core.generic_client import GenericEnvClient

from support.programs import envctl, wait_until
from support.projects import (
    line_of,
    new_project,
    plain_app,
    processes_marked,
    replace_in,
    said_by,
    serving,
    snapshot,
    write_files,
)

MANIFEST = {"openenv.yaml": "name: theirs\n"}


def save(server, path, text):
    """In one step, as most editors do."""
    path.with_suffix(".new").write_text(text)
    path.with_suffix(".new").replace(path)
    server.wait_until_ready()


def test_quick_saves_of_one_length_never_run_old_code(tmp_path):
    project = write_files(
        tmp_path, {**MANIFEST, "app.py": plain_app("from words import SAID"), "words.py": "SAID = 9"}
    )
    words = project / "words.py"
    # Bytecode that Python would take for fresh whatever the source says.
    py_compile.compile(words, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    words.write_text("SAID = 0")
    before = snapshot(project)
    with serving(project, "--reload", env={"PYTHONDONTWRITEBYTECODE": ""}) as server:
        for number in [1, 2, 3, 4, 5, 0]:
            assert said_by(server) != 9
            save(server, words, f"SAID = {number}")
            assert said_by(server) == number
    assert snapshot(project) == before


def test_libraries_stay_loaded_unless_that_would_change_what_runs(tmp_path):
    head = """
        import sys, os
        {}
        SAID = ["fastapi" in sys.modules]
        import colorsys
        SAID.append(getattr(colorsys, "OURS", 0))
    """
    app = write_files(tmp_path, {**MANIFEST, "app.py": plain_app(head.format(""))}) / "app.py"
    with serving(tmp_path, "--reload") as server:
        assert said_by(server) == [False, 0]

        def becomes_warm(line):
            saves = iter(range(1000))
            wait_until(
                lambda: (
                    save(server, app, plain_app(head.format(f"{line} # {next(saves)}"))) or said_by(server)[0]
                ),
                "a warm start",
            )

        becomes_warm("")
        save(server, app, plain_app(head.format("os.environ['READ_ON_IMPORT'] = '1'")))
        assert said_by(server) == [False, 0]
        becomes_warm("os.environ['READ_ON_IMPORT'] = '1'")
        save(server, tmp_path / "colorsys.py", "OURS = 1\nrgb_to_hls = None")
        assert said_by(server) == [False, 1]


def test_broken_code_is_answered_for_and_no_other_app_takes_its_place(tmp_path):
    project = write_files(
        tmp_path, {**MANIFEST, "server/app.py": plain_app("SAID = 1"), "app.py": plain_app("SAID = 'other'")}
    )
    with serving(project, "--reload") as server:
        (project / "server/app.py").write_text("\nSAID = (")
        assert "server/app.py:2: SyntaxError" in server.wait_for("Waiting for a save")
        refused = httpx.post(server.url + "/reset")
        assert (refused.status_code, "SyntaxError" in refused.text) == (503, True)
        save(server, project / "server/app.py", plain_app("SAID = 2"))
        assert said_by(server) == 2


def test_files_that_it_reads_count_and_files_that_it_writes_do_not(tmp_path):
    head = """
        import sys, time
        sys.path.append("../common")
        from shared import WORD
        SAID = open("data/task.txt").read() + WORD
        open("solution.py", "w").write(f"# {time.time()}")
    """
    files = {
        "project/openenv.yaml": "",
        "project/app.py": plain_app(head),
        "project/data/task.txt": "a",
        "common/shared.py": "WORD = 'b'",
    }
    write_files(tmp_path, files)
    with serving(tmp_path / "project", "--reload") as server:
        save(server, tmp_path / "project/data/task.txt", "A")
        assert said_by(server) == "Ab"
        (tmp_path / "project/notes.txt").write_text("never read")
        save(server, tmp_path / "common/shared.py", "WORD = 'B'")
        assert said_by(server) == "AB"
    assert [line for line in server.said.splitlines() if "has changed" in line] == [
        "task.txt has changed.",
        "shared.py has changed.",
    ]


def test_a_restart_ends_what_the_old_code_started_and_lets_it_clean_up(tmp_path):
    head = """
        import atexit, os, subprocess
        SAID = subprocess.Popen(["sleep", "600"], env={"MARK": os.getcwd()}).pid
        atexit.register(print, "cleaned up")
    """
    app = write_files(tmp_path, {**MANIFEST, "app.py": plain_app(head)}) / "app.py"
    with serving(tmp_path, "--reload") as server:
        save(server, app, plain_app(head) + "#")
        assert processes_marked(f"MARK={tmp_path}") == {said_by(server)}
        assert "cleaned up" in server.said


def take_a_step(url):
    with GenericEnvClient(base_url=url).sync() as env:
        env.reset(seed=1)
        env.step({"take": 1})


def test_the_frameworks_bare_messages_get_their_tracebacks(tmp_path):
    project = new_project(tmp_path / "é", "python", "--no-lock")
    rules = project / "server/my_game_env_environment.py"
    sound = rules.read_text()
    with serving(project, "--reload") as server:
        for before, function in [
            ("self.reset()", "__init__"),
            ("self._random = Random(seed)", "reset"),
            ("state.step_count += 1", "step"),
        ]:
            fault = "{}['bonus'] if seed else 0" if function == "reset" else "{}['bonus']"
            save(server, rules, sound.replace(before, f"{fault}; {before}"))
            with pytest.raises(Exception, match=r"bonus|[Ff]actory|1000"):
                take_a_step(server.url)
            assert f'File "{rules}", line {line_of(rules, "bonus")}, in {function}' in server.wait_for(
                "KeyError: 'bonus'"
            )
    assert "envstudio_launcher" not in server.said


def test_a_hand_written_servers_500_gets_its_traceback(tmp_path):
    hides = """
import fastapi
def hidden():
    try:
        {}["bonus"]
    except KeyError:
        raise fastapi.HTTPException(400, "no")
"""
    app = write_files(tmp_path, {**MANIFEST, "app.py": plain_app() + hides}) / "app.py"
    for action, cause in [("hidden()", "KeyError: 'bonus'"), ("1 / 0", "ZeroDivisionError")]:
        failed = envctl("play", tmp_path, "--action", f'{{"run": "{action}"}}')
        assert (failed.returncode, failed.stderr.count(f"\n{cause}")) == (1, 1)
        assert f'File "{app}"' in failed.stderr


def test_a_plugins_compile_error_and_crashes_name_their_lines(tmp_path):
    project = new_project(tmp_path / "mes projets é", "cpp")
    rules = project / "src/environment.cpp"
    sound = rules.read_text()
    marker = "m_table.atStake = 0;"
    line = line_of(rules, marker)
    with serving(project, "--reload") as server:
        for fault, cause in [
            ("absent = 1;", "‘absent’ was not declared"),
            ("void absent(); absent();", "undefined reference"),
        ]:
            rules.write_text(sound.replace(marker, fault))
            assert f"error: {rules}:{line}: {cause}" in server.wait_for("Waiting for a save")
        for fault, cause in [
            ("*static_cast<volatile int *>(nullptr) = 1;", "Segmentation fault"),
            ("m_target = std::vector<int>(1)[m_target];", "Aborted. Assertion '__n < this->size()' failed"),
            (
                "const auto down = [](auto self, int depth) -> int { volatile int kept = depth; "
                "return self(self, depth + 1) + kept; }; down(down, 0);",
                "Segmentation fault",
            ),
        ]:
            save(server, rules, sound.replace(marker, fault))
            assert envctl("play", server.url, "--action", '{"move": "hold"}').returncode == 1
            assert f"error: {rules}:{line}: The environment crashed: {cause}" in server.wait_for(
                "Waiting for a save"
            )


def test_a_plugin_is_rebuilt_from_a_file_that_is_older_than_it(tmp_path):
    project = new_project(tmp_path, "cpp")
    older = tmp_path / "older.cpp"
    older.write_text((project / "src/environment.cpp").read_text())
    replace_in(older, "m_target = rules.target;", 'm_target = rules.target; __builtin_puts("the older one");')
    os.utime(older, (1e9, 1e9))
    mark = f"mark-{tmp_path}"
    with serving(project, "--reload", env={"MARK": mark}) as server:
        older.replace(project / "src/environment.cpp")
        httpx.post(server.wait_until_ready() + "/reset")
        server.wait_for("the older one")
        server.process.send_signal(signal.SIGKILL)
        wait_until(lambda: not processes_marked(mark), "envhost to end")
