#!/bin/sh
# Installs what building envhost needs, in an image's first stage.
# Dockerfiles in users' projects call this script, so its path must stay.
set -eu

here=$(dirname "$0")
if [ ! -f "$here/envhost-$(uname -m).tar.gz" ]; then
    wanted=$(awk '$1 == "apt" && $2 == "host" { print $3 }' "$here/../dependencies.txt")
elif [ -f "$here/needs-compiler" ]; then
    # A C++ project's own Dockerfile goes on to build its plugin.
    wanted="g++ cmake ninja-build"
else
    exit 0
fi

missing=""
for package in $wanted; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

export DEBIAN_FRONTEND=noninteractive
apt-get -qq update
echo "Installing$missing"
# shellcheck disable=SC2086 # split on purpose
apt-get -qq install --no-install-recommends -o Dpkg::Use-Pty=0 -o Dpkg::Options::=--force-unsafe-io $missing >/dev/null
rm -rf /var/lib/apt/lists/*
