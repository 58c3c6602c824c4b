#!/usr/bin/env bash
# Tests the tag in GITHUB_REF_NAME, and gathers its files in build/release. It is for root in a Debian 12 container.
set -euo pipefail
cd "$(dirname "$0")/.."

version=${GITHUB_REF_NAME#v}
if ! grep -q "^project(EnvStudio VERSION $version " CMakeLists.txt; then
    echo "The tag $GITHUB_REF_NAME is not the version in CMakeLists.txt." >&2 && exit 1
fi

./dev setup
git config --global --add safe.directory "$PWD"
.ci/run
./dev test --full portable

mkdir -p build/release build/sources
cp build/package/*.{deb,whl,tar.gz} build/release/
sed -i 's/^Types: deb$/Types: deb deb-src/' /etc/apt/sources.list.d/debian.sources
apt-get -qq update
(cd build/sources && xargs apt-get -qq source --download-only <../package/envstudio/licenses/debian-sources.txt)
tar -cf "build/release/envstudio-sources-$version.tar" -C build sources
(cd build/release && sha256sum -- * >../SHA256SUMS && mv ../SHA256SUMS .)
