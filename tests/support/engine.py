"""The container engine, as the tests see it."""

from support.programs import run, succeeded

# The first build installs a compiler and compiles envhost.
BUILD_PATIENCE = 25 * 60


def docker(*arguments):
    return succeeded(run("docker", *arguments))


def containers(*filters):
    return set(docker("ps", "--all", "--quiet", *(f"--filter={item}" for item in filters)).split())
