import pytest

from support.hubapi import api  # noqa: F401
from support.hubcalls import DOCKERFILE, ID


@pytest.fixture
def space(hub):
    return hub.add_space(ID, DOCKERFILE)
