"""A push replaces only what the same project has shipped, and publishes only when asked."""

import json
import shutil

import pytest

from support.programs import at_terminal, commit_all, git, succeeded
from support.projects import new_project, plain_app, write_files
from support.shipping import ID, QUICK, RECORD, changes, failed_with, noise, on_hub, push, small_project


def edited(project, word):
    return write_files(project, {"app.py": plain_app(f"SAID = {word!r}")})


def ships(hub, project, word):
    """From a machine that has never seen the project."""
    succeeded(push(hub, edited(project, word), env={"XDG_DATA_HOME": str(project.parent / "new")}))
    return word in hub.spaces[ID].files.text("app.py")


def test_a_space_that_was_never_shipped_is_replaced_only_when_asked(hub, tmp_path):
    space = hub.add_space(ID, {"app.py": "theirs"})
    project = small_project(tmp_path)
    failed_with(push(hub, project), "was not shipped from this project", "app.py", "--overwrite")
    assert "was not shipped from this project" in succeeded(push(hub, project, "--dry-run"))
    assert at_terminal("n\n", "push", project, *QUICK, env=hub.variables()).returncode == 130
    assert (changes(hub), space.files["app.py"]) == ([], b"theirs")

    asked = at_terminal("y\n", "push", project, *QUICK, env=hub.variables())
    succeeded(asked)
    assert asked.stderr.count("Go on? [y/n]") == 1
    assert ships(hub, project, "again")


def test_another_project_of_the_same_name_takes_nothing_away(hub, tmp_path):
    first = small_project(tmp_path / "first", {"tasks.json": "[]"})
    second = small_project(tmp_path / "second")
    succeeded(push(hub, first))
    failed_with(push(hub, second), "was shipped from another project", "tasks.json")
    assert "tasks.json" in hub.spaces[ID].files

    succeeded(push(hub, edited(second, "second"), "--overwrite"))
    assert "tasks.json" not in hub.spaces[ID].files
    failed_with(push(hub, first), "was shipped from another project")


def test_a_new_project_in_the_same_place_is_another(hub, tmp_path):
    project = small_project(tmp_path)
    succeeded(push(hub, project))
    shutil.rmtree(project)
    failed_with(push(hub, edited(small_project(tmp_path), "new")), "another project")


def test_two_projects_of_one_repository_are_told_apart(hub, tmp_path):
    first, second = (edited(small_project(tmp_path / name), name) for name in "ab")
    commit_all(tmp_path)
    git(tmp_path, "config", "core.fsmonitor", "touch hook-ran; false")
    succeeded(push(hub, first))
    failed_with(push(hub, second), "another project")
    assert not list(tmp_path.rglob("hook-ran"))


def test_the_project_is_known_after_a_move(hub, tmp_path):
    project = small_project(tmp_path)
    succeeded(push(hub, project))
    assert ships(hub, project.rename(tmp_path / "moved"), "moved")


def test_a_scaffolded_project_is_known_by_its_id_wherever_its_files_go(hub, tmp_path):
    project, other = (new_project(tmp_path / name, "python", "--no-lock", name="game") for name in "ab")
    succeeded(push(hub, edited(project, "first")))
    copy = write_files(
        tmp_path / "copy",
        {path.relative_to(project): path.read_bytes() for path in project.rglob("*") if path.is_file()},
    )
    assert ships(hub, copy, "copied")
    failed_with(push(hub, other), "another project")


@pytest.mark.parametrize("depth", [(), ("--depth", "1")], ids=["whole", "shallow"])
def test_a_fresh_clone_is_the_same_project(hub, tmp_path, depth):
    project = small_project(tmp_path)
    commit_all(project)
    git(project, "remote", "add", "origin", "git@git.corp.test:Team/game.git")
    succeeded(push(hub, edited(project, "never committed")))
    for word in ("one", "two", "three"):
        commit_all(edited(project, word))
    git(tmp_path, "clone", "--quiet", *depth, project.as_uri(), "ci")
    if depth:
        git(tmp_path / "ci", "remote", "set-url", "origin", "https://git.corp.test/team/game")
    assert ships(hub, tmp_path / "ci", "from CI")
    assert ships(hub, project, "from home")
    assert "corp" not in hub.spaces[ID].files.text(RECORD)

    commits = len(hub.spaces[ID].commits)
    commit_all(project)
    succeeded(push(hub, project))
    assert len(hub.spaces[ID].commits) == commits


def test_a_repository_that_was_begun_after_the_first_push_is_known_by_its_history(hub, tmp_path):
    project = small_project(tmp_path)
    succeeded(push(hub, project))
    commit_all(project)
    git(tmp_path, "clone", "--quiet", project, "clone")
    assert ships(hub, tmp_path / "clone", "cloned")


def test_a_record_that_names_no_project_is_the_users_own(hub, tmp_path):
    record = json.dumps({"format": 1, "files": ["README.md", "app.py", "gone.py"]})
    space = hub.add_space(ID, {"app.py": "old", "gone.py": "old", RECORD: record})
    assert ships(hub, small_project(tmp_path / "first"), "first")
    assert "gone.py" not in space.files
    failed_with(push(hub, small_project(tmp_path / "second")), "another project")


def test_a_file_that_someone_added_to_the_projects_space_is_not_replaced(hub, tmp_path):
    record = json.dumps({"format": 1, "files": ["README.md"]})
    hub.add_space(ID, {"notes.md": "theirs", RECORD: record})
    failed_with(push(hub, small_project(tmp_path, {"notes.md": "mine"})), "(notes.md) that did not come from")


def test_a_file_that_was_edited_on_the_hub_is_neither_replaced_nor_removed(hub, tmp_path, api):
    project = small_project(tmp_path, {"notes.md": "mine", "weights.bin": noise(100)})
    succeeded(push(hub, project))
    for name in ("app.py", "notes.md"):
        api.upload_file(path_or_fileobj=b"hotfix", path_in_repo=name, repo_id=ID, repo_type="space")
    (project / "notes.md").unlink()
    write_files(project, {"weights.bin": noise(200)})
    failed_with(push(hub, project), "2 files (app.py, notes.md) that did not come from this checkout")
    assert hub.spaces[ID].files["app.py"] == b"hotfix"
    succeeded(push(hub, project, "--overwrite"))
    assert ships(hub, project, "again")


def test_a_checkout_that_is_behind_undoes_no_colleagues_work(hub, tmp_path):
    project = new_project(tmp_path, "python", "--no-lock", name="game")
    commit_all(project)
    succeeded(push(hub, project))
    git(tmp_path, "clone", "--quiet", project, "clone")
    commit_all(write_files(tmp_path / "clone", {"fix.py": "theirs"}))
    succeeded(push(hub, tmp_path / "clone"))
    failed_with(push(hub, project), "(fix.py)", "a commit that you have not pulled")
    git(project, "pull", "--quiet", tmp_path / "clone")
    assert ships(hub, project, "pulled")
    git(project, "commit", "--quiet", "--amend", "--message", "Reworded")
    assert ships(hub, project, "amended")


def test_a_copy_beside_the_project_in_its_repository_is_another(hub, tmp_path):
    project = new_project(tmp_path / "envs", "python", "--no-lock", name="game")
    commit_all(tmp_path / "envs")
    succeeded(push(hub, project))
    copy = shutil.copytree(project, project.with_name("hard"))
    commit_all(tmp_path / "envs")
    failed_with(push(hub, write_files(copy, {"models.py": "hard"})), "another project")
    shutil.rmtree(project)
    assert ships(hub, copy, "moved")


def test_a_space_that_appears_while_the_image_is_built_is_left_alone(hub, tmp_path):
    hub.interceptor = lambda request: (
        request.route.endswith("/create") and hub.add_space(ID, {"app.py": "theirs"}) and None
    )
    failed_with(push(hub, small_project(tmp_path)), "has changed since the plan was made")
    assert hub.spaces[ID].files["app.py"] == b"theirs"


def test_a_project_without_a_readme_keeps_the_spaces(hub, tmp_path):
    space = hub.add_space(ID, {"README.md": "---\ntitle: Mine\nlicense: mit\n---\n\nWritten on the Hub.\n"})
    project = small_project(tmp_path)
    succeeded(push(hub, project))
    kept = space.files.text("README.md")
    for line in ("title: Mine", "license: mit", "app_port: 7860", "Written on the Hub."):
        assert line in kept.splitlines()
    assert ships(hub, project, "again")
    assert space.files.text("README.md") == kept


def test_a_new_space_is_private_until_it_is_published(hub, tmp_path):
    project = small_project(tmp_path)
    assert "The Space is private. To publish it, push again with --public." in push(hub, project).stderr
    assert hub.spaces[ID].visibility == "private"
    assert "The Space is public." in push(hub, project, "--public").stderr
    succeeded(push(hub, project))
    assert hub.spaces[ID].visibility == "public"


def test_a_protected_space_is_not_taken_for_private(hub, tmp_path):
    space, project = hub.add_space(ID), small_project(tmp_path)
    space.visibility = "protected"
    assert "visibility: protected" in succeeded(on_hub(hub, "space", "status", ID))
    assert "The Space is protected. Anyone can use its app." in push(hub, project).stderr
    assert "The Space is private." in push(hub, project, "--private").stderr
    assert space.visibility == "private"


def test_a_fork_is_private_and_has_the_variables(hub):
    hub.add_space("stranger/game", {"weights.bin": noise(100)}, variables={"LEVEL": "3"})
    forked = on_hub(hub, "fork", "stranger/game")
    succeeded(forked)
    assert (hub.spaces[ID].visibility, hub.spaces[ID].variables) == ("private", {"LEVEL": "3"})
    assert "The copy is private" in forked.stderr
    assert "still copying its large files" in forked.stderr


def test_a_repository_with_sha_256_is_compared_and_downloaded(hub, tmp_path, api):
    hub.hash_algorithm = "sha256"
    project = small_project(tmp_path)
    succeeded(push(hub, project))
    space = hub.spaces[ID]
    # The library sends nothing if it agrees with the stand-in's id of the file.
    api.upload_file(path_or_fileobj=project / "app.py", path_in_repo="app.py", repo_id=ID, repo_type="space")
    succeeded(push(hub, project))
    assert len(space.commits) == 2
    succeeded(on_hub(hub, "space", "download", ID, "-o", tmp_path))
    assert (tmp_path / "game/app.py").read_bytes() == space.files["app.py"]


@pytest.fixture
def collect(hub, tmp_path):
    def arguments(count, *flags, folder="out"):
        return (
            "collect",
            "grid_world",
            "--policy",
            "optimal",
            "-n",
            count,
            "-o",
            tmp_path / folder,
            "-H",
            "runs",
            *flags,
        )

    def call(*flags, typed=None, **options):
        words = arguments(*flags, **options)
        return at_terminal(typed, *words, env=hub.variables()) if typed else on_hub(hub, *words)

    call.lines = lambda: hub.datasets["tester/runs"].files["results.jsonl"].count(b"\n")
    return call


def test_a_datasets_other_rollouts_are_replaced_only_when_asked(hub, collect):
    dataset = hub.add_dataset("tester/runs", {"results.jsonl": "{}\n" * 5000, "README.md": "Theirs."})
    failed_with(collect(2), "holds other data", "results.jsonl (15", "--overwrite")
    failed_with(collect(2, typed="n\n"), "holds other data")
    assert collect.lines() == 5000
    succeeded(collect(2, typed="y\n"))
    assert (collect.lines(), dataset.files["README.md"]) == (2, b"Theirs.")
    failed_with(collect(1, folder="other"), "holds other data")
    succeeded(collect(1, "--overwrite", folder="other"))
    assert collect.lines() == 1


def test_a_resumed_collection_is_pushed_again_and_is_private_until_it_is_published(hub, tmp_path, collect):
    assert "The dataset is private. To publish it, run this again with --public." in collect(2).stderr
    assert hub.datasets["tester/runs"].private
    (tmp_path / "out").rename(tmp_path / "moved")
    assert "The dataset is public." in collect(5, "--public", folder="moved").stderr
    assert (collect.lines(), hub.datasets["tester/runs"].private) == (5, False)


def test_a_card_or_metadata_that_was_edited_on_the_hub_is_not_replaced(hub, tmp_path, collect, api):
    write_files(tmp_path / "out", {"README.md": "First."})
    succeeded(collect(1))
    write_files(tmp_path / "out", {"README.md": "Second."})
    succeeded(collect(2))
    for name in ("README.md", "metadata.json"):
        api.upload_file(path_or_fileobj=b"{}", path_in_repo=name, repo_id="tester/runs", repo_type="dataset")
    failed_with(collect(3), "was edited on the Hub", "README.md", "metadata.json")
    assert collect.lines() == 2


def test_a_dataset_with_other_data_gets_no_card_that_would_hide_it(hub, collect):
    dataset = hub.add_dataset("tester/runs", {"train.jsonl": "{}\n"})
    succeeded(collect(1))
    assert "README.md" not in dataset.files


def test_the_users_own_metadata_stays(tmp_path, collect):
    metadata = write_files(tmp_path / "out", {"metadata.json": '{"licence": "cc-by"}'}) / "metadata.json"
    failed_with(collect(1), "does not describe rollouts", code=2)
    assert metadata.read_text() == '{"licence": "cc-by"}'
    metadata.unlink()
    succeeded(collect(1))
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | {"licence": "cc-by"}))
    succeeded(collect(2))
    assert json.loads(metadata.read_text())["licence"] == "cc-by"


def test_the_note_of_format_1_is_read_and_a_newer_one_refused(tmp_path, collect, request):
    succeeded(collect(1))
    note = tmp_path / "out/.envstudio-pushed.json"
    shutil.copy(request.config.rootpath / "tests/fixtures/pushed_1.json", note)
    failed_with(collect(2), "was edited on the Hub", "metadata.json")
    note.write_text('{"format": 2}')
    failed_with(collect(2), "format version 2", "Update EnvStudio")
