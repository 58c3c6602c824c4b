#!/usr/bin/env bash
# envhost.sh BUILD ARCHIVE: packs the envhost that Ship puts into images, so that they need not compile it.
set -euo pipefail

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$(dirname "$0")/bundle.sh" "$folder" "$1" envhost
mkdir -p "$(dirname "$2")"
# The same program gives the same bytes, so a Space is not sent them twice.
tar --create --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a+rX -C "$folder" . |
    gzip --no-name >"$2.partial"
mv "$2.partial" "$2"
