#!/bin/sh
# Puts envhost into the folder $1 with its libraries, so that an image's last stage installs nothing. It is compiled
# only if Ship has brought none for this architecture.
# Dockerfiles in users' projects call this script, so its path and its argument must stay.
set -eu

prefix=$1
source=$(cd "$(dirname "$0")/../.." && pwd)

portable=$source/packaging/runtime/envhost-$(uname -m).tar.gz
if [ -f "$portable" ]; then
    mkdir -p "$prefix"
    exec tar -xzf "$portable" -C "$prefix"
fi

build=$(mktemp -d)

# A compiler needs about 1 GB for a batch of our sources.
jobs=$(awk -v cores="$(nproc)" '/^MemAvailable/ { n = int($2 / 1000000); print (n < 1 ? 1 : (n < cores ? n : cores)) }' /proc/meminfo)

# The old kind of run path also applies to the libraries' own libraries.
# shellcheck disable=SC2016 # $ORIGIN is for the loader
cmake -S "$source" -B "$build" -G Ninja -Wno-dev --log-level=WARNING -DENVSTUDIO_HOST_ONLY=ON \
    -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH='$ORIGIN/../lib' \
    -DCMAKE_EXE_LINKER_FLAGS='-s -Wl,--disable-new-dtags'
cmake --build "$build" --parallel "$jobs"

mkdir -p "$prefix/bin" "$prefix/licenses"
cp "$build/bin/envhost" "$prefix/bin/"
cp "$source/LICENSE" "$prefix/licenses/envhost"
sh "$source/packaging/runtime/copy-libraries.sh" "$prefix" "$build/bin/envhost"
rm -rf "$build"
