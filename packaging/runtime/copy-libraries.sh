#!/bin/sh
# Copies into the folder $1 every library that the other arguments need, apart from the C library, with its licence.
set -eu

prefix=$1
shift
mkdir -p "$prefix/lib" "$prefix/licenses"
ldd "$@" | awk '$2 == "=>" { print $3 }' | sort -u | while read -r library; do
    package=$(dpkg-query --search "*/$(basename "$(readlink -f "$library")")" | head -n 1 | cut -d: -f1)
    [ "$package" != libc6 ] || continue
    cp -L "$library" "$prefix/lib/"
    [ ! -f "/usr/share/doc/$package/copyright" ] || cp "/usr/share/doc/$package/copyright" "$prefix/licenses/$package"
done
