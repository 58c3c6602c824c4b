import json
import secrets
import subprocess
from contextlib import ExitStack

import pytest

from support.programs import free_port, run, started, succeeded, wait_until


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The variables that reach a real API server on loopback. It has no nodes, so no pod ever runs."""
    folder, token = tmp_path_factory.mktemp("cluster"), secrets.token_hex()
    store, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    (folder / "users.csv").write_text(f"{token},tester,1,system:masters\n")
    succeeded(run("openssl", "genrsa", "-out", folder / "key.pem", 2048))
    server = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    config = {
        "clusters": [{"name": "here", "cluster": server}],
        "users": [{"name": "tester", "user": {"token": token}}],
        "contexts": [{"name": "here", "context": {"cluster": "here", "user": "tester"}}],
        "current-context": "here",
    }
    (folder / "config").write_text(json.dumps(config))
    variables = {"KUBECONFIG": str(folder / "config"), "KUBECACHEDIR": str(folder / "cache")}
    etcd = {
        "data-dir": folder / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peers,
    }
    api = {
        "etcd-servers": store,
        "bind-address": "127.0.0.1",
        "advertise-address": "127.0.0.1",
        "endpoint-reconciler-type": "none",
        "secure-port": port,
        "cert-dir": folder,
        "token-auth-file": folder / "users.csv",
        "service-account-key-file": folder / "key.pem",
        "service-account-signing-key-file": folder / "key.pem",
        "service-account-issuer": "test",
        "service-cluster-ip-range": "10.0.0.0/24",
        "disable-admission-plugins": "ServiceAccount",
    }
    with ExitStack() as running:
        log = running.enter_context((folder / "log").open("w"))
        for name, flags in (("etcd", etcd), ("kube-apiserver", api)):
            words = [f"--{flag}={value}" for flag, value in flags.items()]
            process = running.enter_context(started(name, *words, stdout=log, stderr=subprocess.STDOUT))

        def is_ready():
            assert process.poll() is None, (folder / "log").read_text()[-2000:]
            return run("kubectl", "get", "--raw", "/readyz", env=variables).returncode == 0

        wait_until(is_ready, "the API server")
        yield variables
