#!/bin/bash
# A Kubernetes cluster of one node, as the command of a privileged container that has the programs in /kube.
set -eu
export PATH=/kube:$PATH KUBECONFIG=/cluster/config
mkdir -p /cluster /etc/cni/net.d
cd /cluster
mount --make-rshared /
# The kubelet and the proxy would change settings of the kernel that the whole machine shares.
for setting in vm/{overcommit_memory,panic_on_oom} kernel/{panic,panic_on_oops,keys/root_max{keys,bytes}}; do
    cat "/proc/sys/$setting" >"${setting##*/}"
    mount --bind "${setting##*/}" "/proc/sys/$setting"
done

openssl genrsa -out key.pem 2048
echo "$TOKEN,tester,1,system:masters" >users.csv
kubectl config set-cluster here --server=https://127.0.0.1:6443 --insecure-skip-tls-verify
kubectl config set-credentials tester --token="$TOKEN"
kubectl config set-context here --cluster=here --user=tester
kubectl config use-context here

cat >containerd.toml <<'END'
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "docker.io/library/envstudio-test-pause:bookworm"
disable_apparmor = true
restrict_oom_score_adj = true
cni.bin_dir = "/usr/lib/cni"
END
cat >/etc/cni/net.d/pods.conflist <<'END'
{"cniVersion": "0.4.0", "name": "pods", "plugins": [{"type": "ptp",
 "ipam": {"type": "host-local", "subnet": "10.244.0.0/24", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
cat >kubelet.yaml <<'END'
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
authentication: {webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupDriver: cgroupfs
cgroupsPerQOS: false
enforceNodeAllocatable: []
failSwapOn: false
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 0%, nodefs.available: 0%, imagefs.available: 0%}
END

start() { "$@" >"$1.log" 2>&1 & }
start containerd --config containerd.toml
start etcd --unsafe-no-fsync
start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=. --token-auth-file=users.csv \
    --service-account-key-file=key.pem --service-account-signing-key-file=key.pem --service-account-issuer=test \
    --service-cluster-ip-range=10.96.0.0/24 --disable-admission-plugins=ServiceAccount
until kubectl get --raw /readyz; do sleep 1; done
start kube-controller-manager --kubeconfig=config --leader-elect=false
start kube-scheduler --kubeconfig=config --leader-elect=false
start kubelet --kubeconfig=config --config=kubelet.yaml
start kube-proxy --kubeconfig=config --conntrack-max-per-core=0 --conntrack-tcp-timeout-established=0 \
    --conntrack-tcp-timeout-close-wait=0
wait -n
tail -n 20 ./*.log
