"""A Space's visibility, hardware, variables and secrets, and what push refuses."""

import re

import pytest

from standins.hub import Status
from support.programs import succeeded
from support.projects import write_files
from support.shipping import ID, QUICK, TOKEN, at, changes, failed_with, on_hub, push, small_project


@pytest.fixture
def game(tmp_path):
    return small_project(tmp_path, {"model.npy": b"\0\1"})


def test_the_plan_of_a_public_space_names_the_files_with_answers(hub, tmp_path):
    telling = {
        "a.jsonl": '{"question": "1+1", "answer": "2"}\n',
        "b.CSV": "\ufeffGold SQL;Question\r\nselect 1;one\r\n".encode(),
        "c.tsv": "question\treference_solution\n".encode("utf-16"),
    }
    game = small_project(tmp_path, telling | {"d.json": '{"text": "answer"}', "e.csv": "id,text\n1,answer\n"})

    def named(*flags):
        plan = succeeded(push(hub, game, "--dry-run", *flags))
        return re.findall(r"(\S+) seems to hold reference answers", plan)

    assert named() == []
    assert named("--public") == list(telling)
    hub.add_space(ID)
    assert named() == list(telling)
    assert named("--private") == []


def test_settings_come_before_any_upload_and_in_order(hub, game):
    space = hub.add_space(ID)
    pushed = push(hub, game, "--private", "-H", "t4-small", "-e", "A=1", "--secret", "B=s3=cret-value")
    succeeded(pushed)
    assert changes(hub) == ["settings", "hardware", "variables", "secrets", "batch", "verify", "commit"]
    routes = [request.route for request in hub.requests]
    assert routes.index(f"/api/spaces/{ID}/settings") < routes.index(f"/api/spaces/{ID}/preupload/main")
    assert (space.private, space.hardware, space.secrets) == (True, "t4-small", {"B": "s3=cret-value"})
    assert "will be made private" in pushed.stderr
    assert "can read the variable API_KEY" in push(hub, game, "--dry-run", "-e", "API_KEY=0123456789").stdout
    assert "cret-value" not in pushed.stderr


def test_a_private_space_becomes_public_only_when_asked(hub, game):
    succeeded(push(hub, game, "--private", "--repo-id", "test-org/game"))
    space = hub.spaces["test-org/game"]
    succeeded(push(hub, game, "-r", "Test-Org/GAME"))
    assert (space.private, len(hub.spaces)) == (True, 1)
    succeeded(push(hub, game, "-r", space.page, "--public"))
    assert not space.private


def test_variables_go_as_written_and_only_when_they_differ(hub, game):
    written = {
        "FLAG": "true",
        "NOTHING": "null",
        "TILDE": "~",
        "BLANK": "",
        "VERSION": "1.10",
        "OCTAL": "010",
    }
    lines = "".join(f"  {name}: {value}\n" for name, value in written.items())
    write_files(game, {"openenv.yaml": f"name: game\nvariables:\n{lines}  LEVEL: easy\n"})
    flags = ["-e", "LEVEL=first", "--env-var", "LEVEL= a=b ", "-e", "LIST=[1,2]"]
    succeeded(push(hub, game, *flags))
    assert hub.spaces[ID].variables == written | {"LEVEL": " a=b ", "LIST": "[1,2]"}
    hub.requests.clear()
    succeeded(push(hub, game, *flags))
    assert not changes(hub)


def test_no_name_ends_up_as_both_a_variable_and_a_secret(hub, game):
    write_files(game, {"openenv.yaml": "name: game\nvariables: {KEY: placeholder}\n"})
    succeeded(push(hub, game))
    space = hub.spaces[ID]
    succeeded(push(hub, game, "--secret", "KEY", env={"KEY": "from a variable"}))
    succeeded(push(hub, game))
    assert (space.variables, space.secrets) == ({}, {"KEY": "from a variable"})
    failed_with(push(hub, game, "-e", "KEY=1"), "has a secret named KEY", code=2)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["-e", "A=1", "--secret", "A=hunter2"], "both a variable and a secret"),
        (["-e", "_A=1"], "begin with a letter"),
        (["-e", "hunter2"], "KEY=VALUE"),
        (["-e", f"A={TOKEN}"], "Make it a secret"),
        (["--secret", "hunter2"], "has no value"),
        (["--registry", "r.example", "-e", "A=1"], "-e is for a Space"),
        (["--registry", "r.example", "--secret", "A=hunter2"], "--secret is for a Space"),
        (["--registry", "r.example", "--private"], "--private is for a Space"),
        (["--registry", "r.example", "--count", "2"], "--count is for a Space"),
        (["--create-pr", "-e", "A=1"], "-e does not go with --create-pr"),
        (["--create-pr", "--secret", "A=hunter2"], "--secret does not go with --create-pr"),
        (["--create-pr", "-n", "2"], "--count does not go with --create-pr"),
        (["--interface", "--no-interface"], "excludes"),
        (["--private", "--public"], "excludes"),
        (["--build-arg", "A=hunter2"], "Use -e"),
        (["-r", "a/b/c"], "OWNER/NAME"),
        (["-r", "café"], "does not accept the name"),
        (["-r", ""], "it is empty"),
        (["--exclude", "*.log"], "takes a file"),
        (["--include", "../game/absent"], "has no file"),
    ],
)
def test_bad_usage_is_refused_before_the_hub_is_asked(hub, game, flags, said):
    refused = push(hub, game, *flags)
    failed_with(refused, said, code=2)
    assert "hunter2" not in refused.stderr
    assert TOKEN not in refused.stderr
    assert not hub.requests


def test_a_setting_that_the_hub_rejects_stops_before_the_commit(hub, game):
    space = hub.add_space(ID)
    hub.interceptor = lambda request: (
        b'"B"' in (request.body or b"") and Status(400, body='{"error": "Reserved"}')
    )
    failed_with(push(hub, game, "-e", "A=1", "-e", "B=2"), "set B", "Reserved", "Done: set the variable A.")
    assert "app.py" not in space.files


def test_each_refusal_says_what_to_do(hub, game):
    failed_with(push(hub, game, user=None), "not signed in", "HF_TOKEN", "/settings/tokens")
    assert "app.py" in succeeded(push(hub, game, "--dry-run", user=None))
    failed_with(push(hub, game, env={"HF_HUB_OFFLINE": "1"}), "HF_HUB_OFFLINE is set")
    assert not hub.requests
    failed_with(
        push(hub, game, env={"HF_TOKEN": TOKEN}), "status 401", "from HF_TOKEN is wrong or has expired"
    )
    assert len(hub.requests) == 1
    failed_with(push(hub, game, user="reader"), "may only read", "/settings/tokens")
    failed_with(push(hub, game, user="unpaid"), "status 402", "PRO", "was not created")
    failed_with(push(hub, game, "-r", "stranger/game"), "status 403", "may write there")
    write_files(game, {"README.md": "---\ntitle: Game\nemoji: none\n---\n"})
    failed_with(push(hub, game), "did not accept the README", "emoji", "top of README.md")
    assert not hub.spaces


def test_the_token_is_found_in_its_file(hub, game, tmp_path):
    write_files(tmp_path, {"hf/token": f"\ufeff{hub.tokens['tester']}\r\n"})
    succeeded(push(hub, game, user=None, env={"HF_HOME": "$PLACE/hf", "PLACE": str(tmp_path)}))
    assert ID in hub.spaces


def test_a_pull_request_changes_nothing_else(hub, game):
    space = hub.add_space("stranger/game")
    link = succeeded(on_hub(hub, "push", "stranger/game", "--create-pr", "--no-verify", cwd=game))
    assert link == f"{space.page}/discussions/1"
    assert space.pull_requests[0].files["model.npy"] == b"\0\1"
    assert "app.py" not in space.files
    assert changes(hub) == ["batch", "verify", "commit"]

    failed_with(push(hub, game, "--create-pr"), "no Space tester/game")
    succeeded(push(hub, game))
    failed_with(push(hub, game, "--create-pr"), "no pull request was opened")
    failed_with(on_hub(hub, "push", "stranger/game", *QUICK, cwd=game), "no such folder")


def test_count_numbers_the_spaces_and_stops_at_a_failure(hub, game):
    links = succeeded(push(hub, game, "-r", "many", "--count", "2", "--private")).split()
    assert links == [f"{hub.url}/spaces/tester/many-{number}" for number in (1, 2)]
    assert all(space.private and "app.py" in space.files for space in hub.spaces.values())

    hub.interceptor = at("more-2/commit/main", Status(403))
    refused = push(hub, game, "-r", "more", "-n", "3")
    failed_with(
        refused, "more-1 was fully updated", "files of tester/more-2 are as", "more-3 was not created"
    )
