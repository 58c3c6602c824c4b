"""huggingface_hub signs in to the Hub's stand-in, and creates, sets and finds Spaces."""

import pytest
from huggingface_hub import errors

from support.hubcalls import (
    API,
    ID,
    SPACE,
    bearer,
    post,
    send,
    status_of,
)


def test_accounts(hub, api):
    assert [org["name"] for org in api.whoami()["orgs"]] == ["test-org"]
    assert api.whoami(hub.tokens["reader"])["auth"]["accessToken"]["role"] == "read"
    assert status_of(api.whoami, "wrong") == 401


def test_creating(hub, api):
    def create(repo_id, user="tester", **options):
        return api.create_repo(
            repo_id, repo_type="space", space_sdk="docker", token=hub.tokens[user], **options
        )

    assert create("game", private=True, space_secrets=[{"key": "K", "value": "v"}]).repo_id == ID
    made = hub.spaces[ID]
    assert (list(made.files), made.private, made.secrets) == (
        [".gitattributes", "README.md"],
        True,
        {"K": "v"},
    )
    assert create(ID, exist_ok=True).repo_id == ID
    assert create("test-org/game").repo_id == "test-org/game"
    assert status_of(create, "tester/GAME") == 409
    assert status_of(create, "game", "unpaid") == 402
    assert status_of(create, "other", "reader") == status_of(create, "test-org/other", "stranger") == 403
    for name in ["a--b", "a..b", "-a", "a.", "a.git", "é", "a" * 97, ""]:
        assert post(hub, "/api/repos/create", {"name": name, "type": "space", "sdk": "docker"}).status == 400
    assert status_of(api.space_info, ID, token=False) == 401
    with pytest.raises(errors.RepositoryNotFoundError):
        api.space_info(ID, token=hub.tokens["stranger"])
    assert api.space_info("tester/GAME").id == ID


def test_settings(hub, api, space):
    assert api.add_space_variable(ID, "MODE", "é", description="How")["MODE"].description == "How"
    api.add_space_secret(ID, "KEY", "hidden")
    assert (space.variables, space.secrets) == ({"MODE": "é"}, {"KEY": "hidden"})
    assert api.get_space_variables(ID)["MODE"].value == "é"
    assert list(api.get_space_secrets(ID)) == ["KEY"]
    assert b"hidden" not in send(hub.url + API + "/secrets", headers=bearer(hub)).body
    assert api.delete_space_variable(ID, "MODE") == {}
    api.delete_space_secret(ID, "KEY")
    assert space.secrets == {}
    assert status_of(api.add_space_variable, ID, "9 lives", "x") == 400
    assert api.request_space_hardware(ID, "t4-small").requested_hardware == space.hardware == "t4-small"
    assert api.set_space_sleep_time(ID, 600).sleep_time == 600
    assert status_of(api.request_space_hardware, ID, "abacus") == 400
    hub.add_space("unpaid/game")
    assert status_of(api.request_space_hardware, "unpaid/game", "t4-small", token=hub.tokens["unpaid"]) == 402
    api.update_repo_settings(private=True, **SPACE)
    info = api.space_info(ID)
    assert (info.private, info.host, info.subdomain) == (True, space.url, "tester-game")


def test_searching(hub, api):
    for likes in range(7):
        hub.add_space(f"stranger/maze{likes}", likes=likes)
    hub.add_space("stranger/untagged", {"README.md": b"Bare"})
    hub.add_space(ID, private=True, likes=99, stage="SLEEPING")

    def found(**options):
        return [space.id for space in api.list_spaces(filter="openenv", sort="likes", **options)]

    mazes = [f"stranger/maze{likes}" for likes in reversed(range(7))]
    assert found() == [ID, *mazes]
    assert found(token=False) == found(author="stranger") == found(search="MAZE") == mazes
    assert found(limit=2) == [ID, mazes[0]]
    (own,) = api.list_spaces(author="tester", expand=["runtime", "subdomain"])
    assert (own.runtime.stage, own.subdomain, own.likes) == ("SLEEPING", "tester-game", None)
