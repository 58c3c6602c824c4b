"""The Kubernetes files on a real node, which runs in a container."""

import json
import secrets
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.engine import build_image, docker
from support.programs import ROOT, envctl, run, started, succeeded, wait_until

pytestmark = pytest.mark.full

PROGRAMS = "etcd kube-apiserver kube-controller-manager kube-scheduler kube-proxy kubelet kubectl"
PACKAGES = "containerd runc containernetworking-plugins iptables conntrack openssl mount"
NODE_PORT = 30080


class Node:
    def __init__(self, container, token, folder):
        self.container = container
        server = {"server": "https://" + docker("port", container, "6443"), "insecure-skip-tls-verify": True}
        config = {
            "clusters": [{"name": "here", "cluster": server}],
            "users": [{"name": "tester", "user": {"token": token}}],
            "contexts": [{"name": "here", "context": {"cluster": "here", "user": "tester"}}],
            "current-context": "here",
        }
        (folder / "config").write_text(json.dumps(config))
        self.variables = {"KUBECONFIG": str(folder / "config"), "KUBECACHEDIR": str(folder / "cache")}
        self.service_url = "http://" + docker("port", container, str(NODE_PORT))

    def kubectl(self, *arguments):
        return run("kubectl", *arguments, env=self.variables)

    def is_ready(self):
        assert docker("inspect", "--format={{.State.Running}}", self.container) == "true", docker(
            "logs", self.container
        )
        return " Ready " in self.kubectl("get", "nodes").stdout

    def load(self, image):
        with started("docker", "save", image, stdout=subprocess.PIPE) as saved:
            importing = ("ctr", "--namespace", "k8s.io", "images", "import", "-")
            succeeded(run("docker", "exec", "--interactive", self.container, *importing, stdin=saved.stdout))

    def ready_pods(self):
        pods = json.loads(succeeded(self.kubectl("get", "pods", "-o", "json")))["items"]
        return {
            pod["metadata"]["name"]
            for pod in pods
            if [each["ready"] for each in pod["status"].get("containerStatuses", [])] == [True]
        }


@pytest.fixture
def node(base_image, tmp_path):
    if (trial := run("docker", "run", "--rm", "--privileged", base_image, "true")).returncode != 0:
        pytest.skip("A node needs a privileged container, which this engine refuses: " + trial.stderr)
    install = f"RUN apt-get -qq update && apt-get -qq install --no-install-recommends {PACKAGES} >/dev/null"
    image = build_image("envstudio-test-node:bookworm", base_image, install, tmp_path / "node")
    pause = build_image(
        "envstudio-test-pause:bookworm", base_image, 'CMD ["sleep", "infinity"]', tmp_path / "pause"
    )
    token = secrets.token_hex()
    mounts = [f"--volume={Path(shutil.which(name)).resolve()}:/kube/{name}:ro" for name in PROGRAMS.split()]
    container = docker(
        *("run", "--detach", "--privileged", "--cgroupns=private", "--init", "--env", f"TOKEN={token}"),
        *("--volume=/var/lib", f"--volume={ROOT}/tests/support/kubenode.sh:/kubenode.sh:ro", *mounts),
        *(
            "--publish",
            "127.0.0.1::6443",
            "--publish",
            f"127.0.0.1::{NODE_PORT}",
            image,
            "bash",
            "/kubenode.sh",
        ),
    )
    try:
        made = Node(container, token, tmp_path)
        wait_until(made.is_ready, "the node")
        made.load(pause)
        yield made
    finally:
        docker("rm", "--force", "--volumes", container)


def test_an_evaluation_through_the_service_survives_a_rollout(node, endless_image, tmp_path):
    node.load(endless_image)

    def deploy(version):
        flags = (
            "--to",
            "kubernetes",
            "--apply",
            "--name",
            "maze",
            "--replicas",
            2,
            "--cpus",
            0.25,
            "--memory",
            200,
        )
        flags += ("--env", f"VERSION={version}", "--token", "sesame", "-o", tmp_path / "files")
        succeeded(envctl("deploy", endless_image, *flags, env=node.variables))

    deploy(1)
    first = node.ready_pods()
    assert len(first) == 2
    # The Service is otherwise reached only from inside the cluster.
    opening = {"spec": {"type": "NodePort", "ports": [{"port": 8000, "nodePort": NODE_PORT}]}}
    succeeded(node.kubectl("patch", "service", "maze", "--patch", json.dumps(opening)))
    wait_until(
        lambda: envctl("play", node.service_url, "--token", "sesame", input="").returncode == 0, "the Service"
    )
    assert "status 401" in envctl("play", node.service_url, input="").stderr

    def roll_out():
        deploy(2)
        wait_until(
            lambda: not any(pod in node.kubectl("get", "pods").stdout for pod in first), "the old pods to go"
        )

    evaluation = (
        "eval",
        node.service_url,
        "--token",
        "sesame",
        "--policy",
        'fixed:{"action": "UP"}',
        "--json",
    )
    with ThreadPoolExecutor() as beside:
        rollout, scores = beside.submit(roll_out), []
        while not rollout.done():
            scores.append(json.loads(succeeded(envctl(*evaluation, "-n", 200, "--max-steps", 50)))["scores"])
        rollout.result()
    assert len(node.ready_pods() - first) == 2
    assert {(each["episodes"], each["errors"]) for each in scores} == {(200, 0)}
    print(f"{200 * len(scores)} episodes were played during the rollout.")
