"""A project gets none of the user's keys unless they are passed, and no key shows in what is stored."""

import json
import os
import shutil
from pathlib import Path

import pytest

from support.evaluating import evaluate, program
from support.programs import ROOT, at_terminal, envctl, replies, succeeded, with_programs
from support.projects import acting_app, write_files
from support.shipping import ID, failed_with, on_hub

KEY = "made-up-key-4f9a1c77"
SHELL = {
    "OPENAI_API_KEY": KEY,
    "AWS_SECRET_ACCESS_KEY": "wJalr/K7MDENG+bPxRfiCY",
    "PGPASSWORD": "postgres",
    "DATABASE_URL": "postgres://app:s3cr3t%2Fpw-91@db.internal/app",
    "PIP_EXTRA_INDEX_URL": "https://me:ind3x-pw-5520@127.0.0.1:9/simple",
    "ODD_NAME": "ghp_" + "a1B2" * 9,
    "ENVSTUDIO_SECRET_WORD": "for-the-episode-1",
}
SETTINGS = {
    "TOKENIZERS_PARALLELISM": "false",
    "MAX_TOKENS": "100",
    "KEYBOARD": "de",
    "AUTH_URL": "http://a/b",
}
PRINTS_VARIABLES = "said = dict(os.environ)\nprint(said)"
GRADES = 'reward = float("OPENAI_API_KEY" in os.environ)'
ONCE = ("--policy", "fixed:{}", "-n", 1)


@pytest.fixture(autouse=True)
def _own_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def game(tmp_path, body="", files=None, head=""):
    usual = {"openenv.yaml": "name: game\n", "app.py": acting_app(body, head), "Dockerfile": "FROM scratch\n"}
    return write_files(tmp_path / "game", usual | (files or {}))


def score(project, *flags):
    return evaluate(project, *ONCE, *flags, env=SHELL).scores["mean_return"]


def everything_in(folder):
    return "".join(path.read_text() for path in folder.rglob("*.json*"))


def test_credentials_are_withheld_and_settings_are_not(tmp_path):
    project = game(tmp_path, PRINTS_VARIABLES)
    seen = replies(envctl("play", project, "--action", "{}", env=SHELL | SETTINGS))[-1]["observation"]["said"]
    assert not SHELL.keys() & seen.keys()
    assert SETTINGS.items() <= seen.items()

    named = envctl("play", project, "--action", "{}", "--secret", "OPENAI_API_KEY", env=SHELL)
    assert replies(named)[-1]["observation"]["said"]["OPENAI_API_KEY"] == KEY
    assert KEY not in named.stderr


def test_a_key_is_masked_however_it_is_escaped(tmp_path):
    body = """
    import json, urllib.parse
    key = open("key").read()
    said = " ".join([repr(key), json.dumps(key), json.dumps(repr(key))])
    said += urllib.parse.quote(key) + urllib.parse.quote_plus(key)
    """
    key = 'Tr0ub"ad\\ôr 9/9x'
    run = evaluate(game(tmp_path, body, {"key": key}), *ONCE, env={"DB_PASSWORD": key})
    assert run.turns(0)[-1]["result"]["observation"]["said"].count("<secret:DB_PASSWORD>") == 5


def test_keys_that_an_agent_finds_anyway_are_masked_everywhere(tmp_path):
    found = tmp_path / "found"
    values = [KEY, SHELL["DATABASE_URL"], "s3cr3t/pw-91", "from-d0tenv-file", "hub-t0ken-in-a-file"]
    found.write_text("\n".join([*values, "postgres"]))
    (tmp_path / "token").write_text(values[-1])
    body = f"said = open({str(found)!r}).read()\nprint(said)"
    project = game(tmp_path, body, {".env": 'export JUDGE_TOKEN="from-d0tenv-file" # mine\r\n'})
    env = SHELL | {"HF_TOKEN_PATH": str(tmp_path / "token")}

    run = evaluate(project, *ONCE, env=env)
    collected = envctl("collect", project, *ONCE, "-o", tmp_path / "rollouts", env=env)
    played = envctl(
        "play", project, "--action", "{}", "--record", tmp_path / "rollouts/played.jsonl", env=env
    )
    succeeded(collected)
    succeeded(played)
    stored = everything_in(run.folder) + everything_in(tmp_path / "rollouts")
    said = run.said + collected.stderr + played.stderr + played.stdout
    assert [value for value in values if value in stored + said] == []
    # A plain word is left alone, or observations that hold it would be changed.
    assert run.turns(0)[-1]["result"]["observation"]["said"].split() == [
        "<secret:OPENAI_API_KEY>",
        "<secret:DATABASE_URL>",
        "<secret:DATABASE_URL_PASSWORD>",
        "<secret:JUDGE_TOKEN>",
        "<secret:HF_TOKEN>",
        "postgres",
    ]


def test_a_placeholder_does_not_fetch_a_withheld_key(tmp_path):
    project = game(tmp_path, 'said = action["text"][::-1]')

    def received(text):
        played = envctl("play", project, "--action", json.dumps({"text": text}), env=SHELL)
        return replies(played)[-1]["observation"]["said"][::-1]

    assert received("<secret:OPENAI_API_KEY>") == "<secret:OPENAI_API_KEY>"
    assert received(f"typed {KEY}") == f"typed {KEY}"


def test_a_program_policy_keeps_the_users_variables(tmp_path):
    policy = program(
        tmp_path,
        'import os\nprint(os.environ, file=sys.stderr)\nanswer({"n": len(os.environ["OPENAI_API_KEY"])})',
    )
    run = evaluate(game(tmp_path, 'reward = action["n"]'), "--policy", policy, "-n", 1, env=SHELL)
    assert run.scores["mean_return"] == len(KEY)
    assert KEY not in run.said


def test_the_installer_gets_the_credentials_of_indexes_and_no_others(tmp_path):
    project = game(tmp_path, files={"requirements.txt": "mine @ git+https://${ODD_NAME}@127.0.0.1:9/mine\n"})
    uv = with_programs(tmp_path / "bin", uv=f'env > "{tmp_path}/seen"; env; exit 1')
    env = (
        SHELL
        | uv
        | {"ENVSTUDIO_PYTHON": "", "UV_INDEX_CORP_PASSWORD": "c0rp-index-pw", "UV_PUBLISH_TOKEN": "t"}
    )
    failed_with(envctl("eval", project, *ONCE, env=env), "ODD_NAME, since requirements.txt names it", code=2)
    failed = envctl("eval", project, *ONCE, "--secret", "ODD_NAME", "--secret", "OPENAI_API_KEY", env=env)
    seen = {line.partition("=")[0] for line in (tmp_path / "seen").read_text().splitlines()}
    assert seen & {*SHELL, "UV_INDEX_CORP_PASSWORD", "UV_PUBLISH_TOKEN"} == {
        "PIP_EXTRA_INDEX_URL",
        "UV_INDEX_CORP_PASSWORD",
        "ODD_NAME",
    }
    assert "UV_INDEX_CORP_PASSWORD=<secret:" in failed.stderr
    assert "ind3x-pw" not in failed.stderr


@pytest.mark.parametrize(
    ("head", "files", "reason"),
    [
        ("KEY = os.getenv('OPENAI_API_KEY')", {}, "app.py names it"),
        (
            "def late():\n    from grading import judge",
            {"grading/judge.py": "import json, openai as o"},
            "grading/judge.py imports openai",
        ),
        (
            "from pkg import (\n  a,  # first\n  b,\n)",
            {
                "pkg/__init__.py": "",
                "pkg/a.py": "",
                "pkg/b.py": "from .c import *",
                "pkg/c.py": "from litellm import completion",
            },
            "pkg/c.py imports litellm",
        ),
        (
            "COMMAND = 'python grade.py'",
            {"tools/grade.py": "from openai import OpenAI"},
            "tools/grade.py imports openai",
        ),
        ("CONFIG = 'judge.yaml'", {"judge.yaml": "key_from: OPENAI_API_KEY"}, "judge.yaml names it"),
        (
            "import importlib\nload = lambda name: importlib.import_module(name)",
            {"tasks/one.py": "import openai"},
            "tasks/one.py imports openai",
        ),
        ("class Settings(BaseSettings):\n    openai_api_key: str", {}, "app.py names it"),
        ("name = f'{provider}_API_KEY'", {}, "app.py names it"),
        (
            "",
            {"openenv.yaml": "validation: {capabilities: {llm_judged: true}}"},
            "the manifest says llm_judged",
        ),
        ("", {"openenv.yaml": "variables: {OPENAI_API_KEY: ''}"}, "the manifest lists it"),
    ],
)
def test_the_need_for_a_key_is_inferred(tmp_path, head, files, reason):
    refused = envctl("eval", game(tmp_path, files=files, head=head), *ONCE, env={"OPENAI_API_KEY": KEY})
    failed_with(
        refused,
        f"OPENAI_API_KEY, since {reason}.",
        "--secret OPENAI_API_KEY",
        "--no-secret OPENAI_API_KEY",
        code=2,
    )


def test_the_hubs_library_needs_its_token(tmp_path):
    project = game(tmp_path, head="def late():\n    import huggingface_hub")
    failed_with(
        envctl("eval", project, *ONCE, env=SHELL | {"HF_TOKEN": KEY}),
        "HF_TOKEN, since app.py imports",
        code=2,
    )
    assert score(project) == 0


def test_what_the_server_never_runs_asks_nothing(tmp_path):
    files = {
        "inference.py": "import openai",
        "README.md": "Set OPENAI_API_KEY.",
        "tests/test_it.py": "import openai",
    }
    assert score(game(tmp_path, files=files, head="# import openai, with 'OPENAI_API_KEY'")) == 0


@pytest.mark.parametrize(
    "command",
    [
        ("validate",),
        ("eval", *ONCE),
        ("collect", "-o", "out"),
        ("bench",),
        ("serve",),
        ("test",),
        ("play", "--keep", "a"),
    ],
    ids=lambda command: command[0],
)
def test_nothing_is_scored_before_the_answer(tmp_path, command):
    project = game(tmp_path, GRADES, head=f"open({str(tmp_path / 'ran')!r}, 'w')")
    write_files(project, {"tests/episodes/one.jsonl": (ROOT / "tests/fixtures/episode_1.jsonl").read_bytes()})
    failed_with(envctl(command[0], project, *command[1:], env=SHELL, cwd=tmp_path), "--no-secret", code=2)
    assert not (tmp_path / "ran").exists()
    assert "--no-secret" not in envctl("validate", project, "--level", "static", env=SHELL).stderr


def test_playing_by_hand_goes_on_without_the_key_and_says_so(tmp_path):
    played = envctl("play", game(tmp_path, GRADES), "--action", "{}", env=SHELL)
    assert replies(played)[-1]["reward"] == 0
    assert "warning: The project may need your OPENAI_API_KEY" in played.stderr


def test_the_answer_is_remembered_for_that_very_folder(tmp_path):
    project = game(tmp_path, GRADES)
    assert [score(project, "--secret", "OPENAI_API_KEY"), score(project)] == [1, 1]
    failed_with(
        envctl("eval", project, *ONCE), "to pass OPENAI_API_KEY to the project, but it is not set", code=2
    )
    assert "OPENAI_API_KEY is withheld" not in evaluate(project, *ONCE, "--no-secret", "OPENAI_API_KEY").said
    assert score(project) == 0
    assert [score(project, "--no-secret", "OPENAI_API_KEY"), score(project)] == [0, 0]
    assert "OPENAI_API_KEY is withheld" in evaluate(project, *ONCE, env=SHELL).said
    assert score(project, "--secret", "OPENAI_API_KEY") == 1
    assert KEY not in everything_in(tmp_path / "data")

    shutil.rmtree(project)
    failed_with(
        envctl("eval", game(tmp_path, GRADES), *ONCE, env=SHELL), "may need your OPENAI_API_KEY", code=2
    )


def test_a_run_resumes_with_the_remembered_key(tmp_path):
    first = evaluate(game(tmp_path, GRADES), *ONCE, "--secret", "OPENAI_API_KEY", env=SHELL)
    assert evaluate("--resume", first.folder, "-n", 2, env=SHELL).column("return") == [1, 1]


@pytest.mark.parametrize(("typed", "reward"), [("y\n", 1), ("No\n", 0)])
def test_a_terminal_is_asked(tmp_path, typed, reward):
    project = game(tmp_path, GRADES)
    failed_with(at_terminal("\n", "eval", project, *ONCE, env=SHELL), "--no-secret", code=2)
    asked = at_terminal(typed, "eval", project, *ONCE, "--json", env=SHELL)
    assert "Pass it to the project?" in asked.stderr
    assert json.loads(succeeded(asked))["scores"]["mean_return"] == score(project) == reward


def test_stored_answers_of_format_1_are_read_and_newer_ones_refused(tmp_path):
    project = game(tmp_path, GRADES)
    score(project, "--no-secret", "OPENAI_API_KEY")
    (stored,) = Path(os.environ["XDG_DATA_HOME"], "envstudio/answers").iterdir()
    # The identity is that of a folder on this very disk.
    identity = {"identity": json.loads(stored.read_text())["identity"]}
    sample = json.loads((ROOT / "tests/fixtures/answers_1.json").read_text()) | identity
    stored.write_text("\ufeff" + json.dumps(sample, indent=2), newline="\r\n")
    assert score(project) == 1
    stored.write_text(json.dumps(sample | {"format_version": 2}))
    failed_with(envctl("eval", project, *ONCE, env=SHELL), "format version 2")


def test_shipping_asks_too_and_a_local_secret_stays_here(tmp_path, hub):
    project = game(tmp_path, GRADES + '\nassert reward, "no key"')
    env = SHELL | with_programs(tmp_path / "bin", docker="exit 1")
    push = ("push", project, "--no-wait", "--allow-failures")
    failed_with(on_hub(hub, *push, env=env), "--local-secret OPENAI_API_KEY", code=2)
    assert hub.spaces == {}
    pushed = on_hub(hub, *push, "--local-secret", "OPENAI_API_KEY", env=env)
    succeeded(pushed)
    assert "no key" not in pushed.stderr
    assert hub.spaces[ID].secrets == {}


def test_a_secret_field_works_in_any_letter_case_in_every_command(tmp_path):
    project = game(tmp_path, 'said = action.get("apiKey")\nreward = float(said == "open-sesame-42")')
    succeeded(envctl("play", project, "--action", '{"apiKey": "open-sesame-42"}', "--keep", "door"))
    env = {"ENVSTUDIO_SECRET_APIKEY": "open-sesame-42"}
    succeeded(envctl("test", project, env=env))
    report = json.loads(envctl("validate", project, "--level", "runtime", "--json", env=env).stdout)
    assert next(each for each in report["criteria"] if each["id"] == "runtime.kept_episodes")["passed"]
    run = evaluate(project, "--policy", f"recorded:{project}/tests/episodes/door.jsonl", "-n", 1, env=env)
    assert run.turns(run.result["config"]["eval_parameters"]["seed"])[-1]["result"] == {
        "observation": {"said": "<secret:apiKey>"},
        "reward": 1,
        "done": True,
    }
