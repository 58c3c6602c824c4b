"""The Hub's own library, pointed at the stand-in."""

import itertools
import socket

import pytest
from huggingface_hub import HfApi, close_session, constants


@pytest.fixture
def api(hub, monkeypatch):
    """The library read its settings on import, so they are changed in place."""
    moved = {constants.ENDPOINT: hub.url, constants.HF_HOME: hub.variables()["HF_HOME"]}
    for (name, value), (old, new) in itertools.product(vars(constants).items(), moved.items()):
        if name.isupper() and name[0] != "_" and isinstance(value, str) and value.startswith(old):
            monkeypatch.setattr(constants, name, value.replace(old, new))
    for name, value in hub.variables().items():
        monkeypatch.setenv(name, value)
        if name.startswith("HF_HUB_"):
            monkeypatch.setattr(constants, name, value == "1", raising=False)
    resolve = socket.getaddrinfo

    def loopback_only(host, *rest, **options):
        assert host in ("127.0.0.1", "127.0.0.2")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield HfApi(endpoint=hub.url, token=hub.tokens["tester"])
    close_session()
