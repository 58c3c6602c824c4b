"""The Kubernetes files, against a real API server."""

import base64
import json

import pytest

from support.programs import envctl, run, succeeded
from support.shipping import failed_with

pytestmark = pytest.mark.full

IMAGE = "registry.test:5000/team/lava_maze:2"
KINDS = "deployment,service,hpa,pdb,secret"
ODD = 'a "b" $(HOME) $$ ${X} {{y}} \\ #c: é😀\n\x7f- on'


@pytest.fixture
def kubectl(cluster, request):
    """In a new namespace, which admits only pods that meet the strictest of the security standards."""
    name = request.node.name.replace("_", "-")[:40].strip("-")

    def call(*arguments, **options):
        return run("kubectl", "--namespace", name, "--warnings-as-errors", *arguments, env=cluster, **options)

    succeeded(call("create", "namespace", name))
    succeeded(
        call(
            "label",
            "namespace",
            name,
            *(f"pod-security.kubernetes.io/{how}=restricted" for how in ("warn", "enforce")),
        )
    )
    call.namespace = name
    call.objects = lambda: {
        each["kind"]: each for each in json.loads(succeeded(call("get", KINDS, "-o", "json")))["items"]
    }
    return call


@pytest.fixture
def deploy(cluster, kubectl, tmp_path):
    common = ["--to", "kubernetes", "--namespace", kubectl.namespace, "-o", tmp_path]
    return lambda *flags, env=None: envctl("deploy", IMAGE, *common, *flags, env=cluster | (env or {}))


def pod_of(objects):
    return objects["Deployment"]["spec"]["template"]


def test_the_files_pass_strict_validation(deploy, kubectl):
    file = succeeded(
        deploy("--replicas", 2, "--cpus", 0.5, "--memory", 300, "--max-sessions", 9, "-e", f"yes={ODD}")
    )
    assert kubectl.objects() == {}
    succeeded(kubectl("apply", "--validate=strict", "--filename", file))

    objects = kubectl.objects()
    pod, scaler = pod_of(objects), objects["HorizontalPodAutoscaler"]["spec"]
    (container,) = pod["spec"]["containers"]
    assert pod["metadata"]["labels"] == objects["Service"]["spec"]["selector"]
    assert pod["metadata"]["labels"] == objects["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"]
    assert (scaler["scaleTargetRef"]["name"], scaler["minReplicas"], scaler["maxReplicas"]) == (
        "lava-maze",
        2,
        8,
    )
    assert (container["image"], container["resources"]["limits"]) == (
        IMAGE,
        {"cpu": "500m", "memory": "300Mi"},
    )
    assert {"startupProbe", "readinessProbe", "livenessProbe"} <= container.keys()
    assert pod["spec"]["terminationGracePeriodSeconds"] > int(
        container["lifecycle"]["preStop"]["exec"]["command"][1]
    )
    variables = {each["name"]: each["value"] for each in container["env"]}
    # The kubelet makes one $ of two.
    assert (variables["yes"], variables["MAX_CONCURRENT_ENVS"]) == (ODD.replace("$", "$$"), "9")

    def admission(spec):
        made = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "one"}, "spec": spec}
        return kubectl("create", "--dry-run=server", "--filename=-", input=json.dumps(made))

    succeeded(admission(pod["spec"]))
    assert "violates PodSecurity" in admission({**pod["spec"], "securityContext": {}}).stderr


def test_applying_updating_and_taking_down(deploy, kubectl, tmp_path):
    def apply(token):
        applied = deploy(
            "--apply", "--no-wait", "--secret", "KEY", env={"ENVSTUDIO_SERVER_TOKEN": token, "KEY": ODD}
        )
        assert succeeded(applied) == f"http://lava-maze.{kubectl.namespace}.svc:8000"
        assert token not in applied.stderr + (tmp_path / "kubernetes.yaml").read_text()
        return kubectl.objects()

    first, again, changed = apply("first-token"), apply("first-token"), apply("second-token")
    assert pod_of(first) == pod_of(again) != pod_of(changed)
    stored = {name: base64.b64decode(value).decode() for name, value in changed["Secret"]["data"].items()}
    assert stored == {"ENVSTUDIO_SERVER_TOKEN": "second-token", "KEY": ODD}
    used = [
        each["valueFrom"]["secretKeyRef"]
        for each in pod_of(changed)["spec"]["containers"][0]["env"]
        if "valueFrom" in each
    ]
    assert used == [{"name": "lava-maze", "key": name} for name in stored]

    failed_with(deploy("--apply", "--no-wait"), "lava-maze runs with a token", "--overwrite", code=2)
    assert pod_of(kubectl.objects()) == pod_of(changed)
    assert "ENVSTUDIO_SERVER_TOKEN" in (tmp_path / "kubernetes.yaml").read_text()

    succeeded(kubectl("create", "secret", "generic", "theirs"))
    succeeded(deploy("--down"))
    assert [each["metadata"]["name"] for each in kubectl.objects().values()] == ["theirs"]
    failed_with(deploy("--down"), "Nothing named lava-maze")


def test_running_pods_are_replaced_unless_the_image_is_named_by_its_digest(
    deploy, kubectl, cluster, tmp_path
):
    def is_rolled_out_by(apply):
        succeeded(apply())
        running = ("--subresource=status", "--type=merge", '--patch={"status": {"replicas": 3}}')
        succeeded(kubectl("patch", "deployment", "lava-maze", *running))
        before = pod_of(kubectl.objects())
        succeeded(apply())
        return pod_of(kubectl.objects()) != before

    assert is_rolled_out_by(lambda: deploy("--apply", "--no-wait"))
    assert pod_of(kubectl.objects())["spec"]["containers"][0]["imagePullPolicy"] == "Always"
    pinned = (
        f"{IMAGE}@sha256:{'0' * 64}",
        "--to",
        "kubernetes",
        "--namespace",
        kubectl.namespace,
        "-o",
        tmp_path,
    )
    assert not is_rolled_out_by(lambda: envctl("deploy", *pinned, "--apply", "--no-wait", env=cluster))


def test_an_object_of_the_same_name_is_replaced_only_when_asked(deploy, kubectl):
    succeeded(kubectl("create", "service", "clusterip", "lava-maze", "--tcp=80"))
    theirs = kubectl.objects()
    failed_with(deploy("--apply", "--no-wait"), "a Service named lava-maze that envctl did not make")
    assert kubectl.objects() == theirs
    succeeded(kubectl("delete", "service", "lava-maze"))
    succeeded(kubectl("create", "secret", "generic", "lava-maze"))
    with_secret = ("--apply", "--no-wait", "--secret", "KEY")
    failed_with(deploy(*with_secret, env={"KEY": "hunter2"}), "a Secret named lava-maze")
    succeeded(deploy(*with_secret, "--overwrite", env={"KEY": "hunter2"}))


def test_what_goes_wrong_is_named(deploy, cluster):
    failed_with(deploy("--apply", "--start-timeout", 1), "not ready in time", "kubectl describe pods")
    failed_with(deploy("--apply", "--context", "elsewhere"), "elsewhere")
    failed_with(deploy("--apply", env={"PATH": "/absent"}), "kubectl is not installed")
    absent = envctl("deploy", IMAGE, "--to", "kubernetes", "--apply", "--namespace", "absent", env=cluster)
    failed_with(absent, "Create the namespace")
    failed_with(envctl("deploy", IMAGE, "--to", "kubernetes", "--apply"), "cannot be reached")
