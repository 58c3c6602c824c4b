"""The Hub's stand-in builds and runs a Space with Docker."""

import json

from standins.hub import docker_runner
from support.engine import docker
from support.programs import direct, wait_until

# Perl is the one language that the base image has.
APP = r"""
use IO::Socket::INET;
my $server = IO::Socket::INET->new(LocalPort => 7860, Listen => 5);
while (my $client = $server->accept) {
    while (<$client>) { last if /^\r$/ }
    print $client "HTTP/1.0 200 OK\r\n\r\n$< $ENV{BUILT_WITH} $ENV{KEY} $ENV{SPACE_ID}";
}
"""
README = "---\nsdk: docker\n---\n"


def settled(hub, space):
    def stage():
        with direct.open(f"{hub.url}/api/spaces/{space.id}/runtime") as reply:
            found = json.load(reply)["stage"]
        return found in ("RUNNING", "BUILD_ERROR", "RUNTIME_ERROR") and found

    space.life.rebuild()
    return wait_until(stage, "the build")


def test_a_space_is_built_and_run_as_on_the_hub(hub, base_image, unique):
    hub.runner = docker_runner
    dockerfile = f"FROM {base_image}\nARG MODE\nENV BUILT_WITH=$MODE\nCOPY app.pl /\nCMD perl /app.pl\n"
    files = {"README.md": README, "Dockerfile": dockerfile, "app.pl": APP}
    space = hub.add_space(f"tester/{unique}", files, variables={"MODE": "easy"}, secrets={"KEY": "k"})
    assert settled(hub, space) == "RUNNING"
    assert direct.open(space.url).read().decode() == f"1000 easy k {space.id}"
    assert docker("images", "--quiet", f"registry.hf.space/tester-{unique}:latest")
    space.stage = "PAUSED"
    wait_until(lambda: not docker("images", "--quiet", f"registry.hf.space/tester-{unique}"), "the tag to go")


def test_a_script_is_not_executable_there(hub, base_image, unique):
    hub.runner = docker_runner
    dockerfile = f"FROM {base_image}\nCOPY make.sh /\nRUN /make.sh\n"
    files = {"README.md": README, "Dockerfile": dockerfile, "make.sh": "#!/bin/sh\n"}
    space = hub.add_space(f"tester/{unique}-script", files)
    assert settled(hub, space) == "BUILD_ERROR"
    assert any("Permission denied" in event["data"] for event in space.life.latest.log.events["build"])
