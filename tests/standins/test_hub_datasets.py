"""The real clients push datasets to the Hub's stand-in, and read them back."""

import json
from pathlib import Path

import pytest
from huggingface_hub import errors
from openenv.core.harness.collect import push_to_hf_hub

from support.hubcalls import caught, post, status_of
from support.projects import write_files

ID = "tester/runs"
DATASET = {"repo_id": ID, "repo_type": "dataset"}
EPISODE = json.dumps({"episode_id": "ep-000000", "reward": 1.0, "messages": []}).encode() + b"\n"

pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")


@pytest.fixture
def rollouts(tmp_path):
    return write_files(tmp_path / "runs", {"results.jsonl": EPISODE, "metadata.json": '{"model": "é"}'})


def test_openenv_pushes_rollouts_and_then_only_what_changed(hub, api, rollouts):
    push_to_hf_hub(rollouts, ID, private=True)
    dataset = hub.datasets[ID]
    assert (dataset.private, dataset.commits[-1].summary) == (True, "Add 1 collected episode(s)")
    assert list(dataset.files) == [".gitattributes", "README.md", "metadata.json", "results.jsonl"]
    assert api.dataset_info(ID).card_data["configs"][0]["data_files"][0]["path"] == "results.jsonl"
    assert status_of(api.dataset_info, ID, token=False) == 401
    assert status_of(api.dataset_info, ID, token=hub.tokens["stranger"]) == 404

    push_to_hf_hub(rollouts, ID)
    assert (len(dataset.commits), dataset.private) == (2, True)
    (rollouts / "results.jsonl").write_bytes(EPISODE * 2)
    push_to_hf_hub(rollouts, ID)
    assert sorted(dataset.commits[-1].added) == ["README.md", "results.jsonl"]


def test_openenv_leaves_a_public_dataset_public(hub, api, rollouts):
    dataset = hub.add_dataset(ID, {"notes.txt": "mine"})
    push_to_hf_hub(rollouts, ID, private=True)
    assert (dataset.private, dataset.files["results.jsonl"], dataset.files["notes.txt"]) == (
        False,
        EPISODE,
        b"mine",
    )
    api.update_repo_settings(private=True, **DATASET)
    assert dataset.private


def test_a_large_file_goes_through_lfs_and_all_come_back(hub, api, rollouts, tmp_path):
    (rollouts / "results.jsonl").write_bytes(EPISODE * (hub.lfs_threshold // len(EPISODE) + 1))
    push_to_hf_hub(rollouts, ID)
    assert [entry.path for entry in api.list_repo_tree(**DATASET) if entry.lfs] == ["results.jsonl"]
    copy = Path(api.snapshot_download(cache_dir=tmp_path / "cache", **DATASET))
    for name in ("README.md", "metadata.json", "results.jsonl"):
        assert (copy / name).read_bytes() == (rollouts / name).read_bytes()


def test_who_may_create_and_write(hub, api, rollouts):
    assert api.create_repo("runs", repo_type="dataset", token=hub.tokens["unpaid"]).repo_id == "unpaid/runs"
    for user in ("reader", "stranger"):
        assert status_of(push_to_hf_hub, rollouts, ID, token=hub.tokens[user]) == 403
    assert status_of(push_to_hf_hub, rollouts, "unpaid/runs") == 403
    api.create_repo(**DATASET)
    assert status_of(api.create_repo, **DATASET) == 409


def test_a_dataset_is_not_a_space(hub, api):
    hub.add_space(ID)
    with pytest.raises(errors.RepositoryNotFoundError):
        api.dataset_info(ID)
    api.create_repo(**DATASET)
    assert post(hub, f"/api/datasets/{ID}/restart", {}).status == 404
    caught(hub, "unknown route")
    assert post(hub, "/api/repos/create", {"name": "a", "type": "dataset", "sdk": "docker"}).status == 400
    caught(hub, "unknown field 'sdk'")
    api.upload_file(path_or_fileobj=b"---\nemoji: x\n---\n", path_in_repo="README.md", **DATASET)
    with pytest.raises(ValueError, match="configs"):
        api.upload_file(path_or_fileobj=b"---\nconfigs: 3\n---\n", path_in_repo="README.md", **DATASET)
