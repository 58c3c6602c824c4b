"""huggingface_hub commits files to the Hub's stand-in, and reads them back."""

import hashlib
import random
from pathlib import Path

import pytest
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, errors

from support.hubcalls import (
    API,
    HEADER,
    ID,
    SPACE,
    inline,
    ndjson,
    post,
    status_of,
    upload,
)
from support.projects import write_files

# huggingface_hub's own use of httpx.
pytestmark = pytest.mark.filterwarnings("ignore:Use 'content=:DeprecationWarning")


def test_files_come_back_byte_for_byte(hub, api, space, tmp_path):
    hub.multipart_threshold, hub.chunk_size = 6 << 20, 600_000
    noise = random.Random(1).randbytes
    files = {
        "plain.txt": b"one\r\ntwo\n",
        "empty": b"",
        "empty.bin": b"",
        "dir é/a b+c#d%20?&[x].txt": "☃".encode(),
        "art/odd [name].png": b"\0" + noise(999),
        "spooled.bin": noise(5 << 20),
        "deep/er/parts.dat": noise(7 << 20),
    }
    folder = write_files(tmp_path / "up", files)
    made = api.upload_folder(folder_path=folder, commit_message="Add", commit_description="Why", **SPACE)
    last = space.commits[-1]
    assert (last.oid, last.summary, last.description, set(last.added)) == (made.oid, "Add", "Why", set(files))
    assert sum(request.method == "PUT" for request in hub.requests) == 2 + 13
    for path, content in files.items():
        assert space.files[path] == content
        assert space.sha256(path) == hashlib.sha256(content).hexdigest()
        assert Path(api.hf_hub_download(filename=path, cache_dir=tmp_path, **SPACE)).read_bytes() == content
    assert b"art/odd[[:space:]]\\[name].png filter=lfs" in space.files[".gitattributes"]

    listed = {entry.path: entry for entry in api.list_repo_tree(recursive=True, **SPACE)}
    assert set(listed) == {*space.files, "dir é", "art", "deep", "deep/er"}
    assert listed["spooled.bin"].lfs.sha256 == space.sha256("spooled.bin")
    assert listed["empty"].blob_id == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
    assert any("cursor=" in request.path for request in hub.requests)
    assert [entry.path for entry in api.list_repo_tree(path_in_repo="deep", **SPACE)] == ["deep/er"]

    assert api.upload_folder(folder_path=folder, **SPACE).oid == made.oid
    hub.requests.clear()
    upload(api, {"copy.bin": files["spooled.bin"]})
    assert all(request.server == "hub" for request in hub.requests)
    assert [commit.commit_id for commit in api.list_repo_commits(**SPACE)] == [
        commit.oid for commit in reversed(space.commits)
    ]


def test_deleting_is_all_or_nothing(api, space):
    first = upload(api, {"a": b"1", "d/b": b"2", "d/c": b"3"})
    operations = [CommitOperationAdd("new", b"4"), CommitOperationDelete("missing")]
    with pytest.raises(errors.RemoteEntryNotFoundError):
        api.create_commit(operations=operations, commit_message="Change", **SPACE)
    assert "new" not in space.files
    api.delete_file("a", parent_commit=first.oid, **SPACE)
    assert status_of(api.delete_folder, "d", parent_commit=first.oid, **SPACE) == 412
    api.delete_folder("d", **SPACE)
    assert space.commits[-1].deleted == ["d/b", "d/c"]
    assert "a" in api.list_repo_files(revision=first.oid, **SPACE)
    with pytest.raises(errors.RevisionNotFoundError):
        api.space_info(ID, revision="other")


def test_a_stranger_can_only_propose(hub, api, space):
    files = {"picture": b"\0\1"}
    for user in ("stranger", "reader"):
        assert status_of(upload, api, files, token=hub.tokens[user]) == 403
    proposed = upload(api, files, token=hub.tokens["stranger"], create_pr=True)
    assert space.pull_requests[0].files["picture"] == b"\0\1"
    assert "picture" not in space.files
    (listed,) = api.get_repo_discussions(**SPACE, discussion_type="pull_request", discussion_status="open")
    assert (listed.num, listed.title) == (1, space.pull_requests[0].summary)
    assert "picture" in api.list_repo_files(revision=proposed.pr_revision, **SPACE)


def test_ignored_files_stay_out(api, space):
    names = ["a.log", "keep.log", "x/out/b", "out", "top", "x/top"]
    upload(api, {".gitignore": b"*.log\n!keep.log\nout/\n/top\n"} | dict.fromkeys(names, b"1"))
    assert space.commits[-1].added == [".gitignore", "keep.log", "out", "x/top"]
    upload(api, {"later.log": b"1", "later": b"1"})
    assert space.commits[-1].added == ["later"]


@pytest.mark.parametrize(
    "line", ["colorFrom: '#00C9FF'", "emoji: x", "sdk: rust", "short_description: " + "x" * 61, "a: [", "- a"]
)
def test_a_bad_readme_is_refused_twice(hub, api, space, line):
    readme = f"---\n{line}\n---\n".encode()
    with pytest.raises(ValueError, match="Invalid metadata"):
        upload(api, {"README.md": readme})
    body = ndjson(HEADER, inline("README.md", readme))
    assert post(hub, API + "/commit/main", body, "application/x-ndjson").status == 400
