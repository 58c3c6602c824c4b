#!/usr/bin/env bash
# wheel.sh TREE VERSION FOLDER: packs the portable tree as a wheel. It has no Python code, only commands.
set -euo pipefail

tree=$1 version=$2 output=$3
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
data=$folder/envstudio-$version.data
information=$folder/envstudio-$version.dist-info

mkdir -p "$data"/{scripts,data/lib} "$information"
cp -r "$tree" "$data/data/lib/envstudio"
for program in envstudio envctl envhost; do
    # shellcheck disable=SC2016 # the script expands them
    printf '#!/bin/sh\nexec "$(dirname "$(readlink -f "$0")")/../lib/envstudio/bin/%s" "$@"\n' "$program" \
        >"$data/scripts/$program"
    chmod +x "$data/scripts/$program"
done

cat >"$information/METADATA" <<END
Metadata-Version: 2.4
Name: envstudio
Version: $version
Summary: A desktop studio for OpenEnv environments
License-Expression: GPL-3.0-only
License-File: LICENSE
Description-Content-Type: text/markdown

$(<"$tree/share/doc/envstudio/README.md")
END
install -D --mode 644 "$tree/licenses/envstudio" "$information/licenses/LICENSE"
# It brings its own C library, so any glibc will do.
printf 'Wheel-Version: 1.0\nGenerator: envstudio\nRoot-Is-Purelib: false\nTag: py3-none-manylinux_2_17_%s\n' \
    "$(uname -m)" >"$information/WHEEL"
/usr/bin/python3 -m wheel pack --dest-dir "$output" "$folder" >/dev/null
