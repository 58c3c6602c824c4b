"""What envctl deploy writes and refuses, with no engine."""

from pathlib import Path

import pytest
import yaml

from support.programs import envctl, succeeded
from support.shipping import failed_with


def write(*flags, image="maze"):
    return envctl("deploy", image, "--no-apply", *flags, env={"PATH": "/absent"})


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--replicas", 0], "from 1 to 1000"),
        (["--name", "My Maze"], "lower-case letters"),
        (["--name", "../up"], "cannot be the deployment's name"),
        (["--host", "example.test"], "not an IP address"),
        (["--namespace", "a"], "--namespace needs --to kubernetes"),
        (["--to", "kubernetes", "--host", "::1"], "--host needs --to compose"),
        (["--to", "kubernetes", "--max-replicas", 2], "at least the initial 3"),
        (["--env", "ENVSTUDIO_SERVER_TOKEN=a"], "is the token"),
        (["--env", "A B=c"], "KEY=VALUE"),
        (["--proxy-image", "a\nb"], "proxy's image"),
    ],
)
def test_bad_choices_write_nothing(tmp_path, flags, words):
    failed_with(write("-o", tmp_path, *flags), words, code=2)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("image", "name"),
    [
        ("docker:openenv-maze", "openenv-maze"),
        ("r.test:5000/a/2d_maze.v2:latest", "d-maze-v2"),
        ("1234", "environment"),
    ],
)
def test_the_name_comes_from_the_image(image, name):
    assert {Path(line).parent.name for line in succeeded(write(image=image)).splitlines()} == {name}


def test_a_file_that_is_not_as_we_left_it_is_kept(tmp_path):
    compose, proxy = map(Path, succeeded(write("-o", tmp_path)).splitlines())
    proxy.write_bytes(b"\xef\xbb\xbf" + proxy.read_bytes().replace(b"\n", b"\r\n"))
    succeeded(write("-o", tmp_path, "--replicas", 5))

    proxy.write_text(proxy.read_text() + "# mine\n")
    failed_with(write("-o", tmp_path), "haproxy.cfg", "changed by hand", "--force", code=2)
    assert ("replicas: 5" in compose.read_text(), "# mine" in proxy.read_text()) == (True, True)
    compose.write_text("services: {}\n")
    failed_with(write("-o", tmp_path), "Another file of this name", code=2)
    succeeded(write("-o", tmp_path, "--force"))
    assert "replicas: 3" in compose.read_text()


def test_both_files_are_written_or_neither(tmp_path):
    (tmp_path / "haproxy.cfg").mkdir()
    failed_with(write("-o", tmp_path, "--force"), "haproxy.cfg", "cannot be written")
    assert not (tmp_path / "compose.yaml").exists()
    (tmp_path / "compose.yaml").write_text("# mine")
    failed_with(write("-o", tmp_path, "--force"), "haproxy.cfg", "cannot be written")
    assert (tmp_path / "compose.yaml").read_text() == "# mine"


def test_a_public_address_without_a_token_warns(tmp_path):
    assert "There is no token" in write("-o", tmp_path, "--host", "0.0.0.0").stderr
    guarded = write("-o", tmp_path, "--host", "0.0.0.0", "--token", "open-sesame")
    assert "There is no token" not in guarded.stderr
    assert not any("open-sesame" in path.read_text() for path in tmp_path.iterdir())


def test_the_kubernetes_objects_select_each_other_and_are_what_is_applied(tmp_path):
    """test_kubernetes.py does this against a real API server."""
    kubectl = tmp_path / "kubectl"
    kubectl.write_text(
        f'#!/bin/sh\ncd {tmp_path}\nprintf "%s\\n" "$*" >>calls\n[ $1 != apply ] || /bin/cat >applied\n'
    )
    kubectl.chmod(0o755)
    flags = ["--to", "kubernetes", "--replicas", 2, "--namespace", "team", "-o", tmp_path, "--apply"]
    succeeded(envctl("deploy", "registry.test/maze:2", *flags, env={"PATH": str(tmp_path)}))

    assert (tmp_path / "applied").read_text() in (tmp_path / "kubernetes.yaml").read_text()
    objects = {each["kind"]: each["spec"] for each in yaml.safe_load_all((tmp_path / "applied").read_text())}
    pod = objects["Deployment"]["template"]
    assert pod["metadata"]["labels"] == objects["Service"]["selector"]
    assert pod["spec"]["containers"][0]["image"] == "registry.test/maze:2"
    assert objects["HorizontalPodAutoscaler"]["minReplicas"] == 2
    calls = (tmp_path / "calls").read_text().splitlines()
    assert all(call.endswith("--namespace=team") for call in calls)
    assert calls[-1].startswith("rollout status deployment/maze")
