#!/usr/bin/env bash
# bundle.sh FOLDER BUILD PROGRAM...: makes FOLDER a tree in which these programs run on any Linux.
# The libraries that are already below FOLDER/lib, such as Qt's plugins, get theirs too.
set -euo pipefail

folder=$1 build=$2
shift 2
here=$(cd "$(dirname "$0")" && pwd)

# newest PREFIX LIBRARY prints the highest symbol version that the library has.
newest() {
    grep --text --only-matching "$1_[0-9][0-9.]*" "$folder/lib/$2" | sort --version-sort | tail -n 1
}

programs=("${@/#/$folder/libexec/}")
install -D --strip -t "$folder/libexec" "${@/#/$build/bin/}" "$build/libexec/has-versions"
mkdir -p "$folder"/{bin,lib/glibc,lib/gcc}
mapfile -t loaded < <(find "$folder/lib" -type f)
sh "$here/../runtime/copy-libraries.sh" "$folder" "${programs[@]}" "${loaded[@]}"

mv "$folder"/lib/{libstdc++.so.6,libgcc_s.so.1} "$folder/lib/gcc/"
# All of glibc, since a system's older parts do not work with our newer ones.
dpkg-query --listfiles libc6 | grep -E '/lib[^/]*\.so\.[0-9]+$' | xargs cp -L -t "$folder/lib/glibc"
cp -L "$(patchelf --print-interpreter "${programs[0]}")" "$folder/libexec/ld.so"
cp /usr/share/doc/libc6/copyright "$folder/licenses/libc6"
cp -rL /usr/share/common-licenses "$folder/licenses/"
cp "$here/../../LICENSE" "$folder/licenses/envstudio"

# The old kind of run path also applies to the libraries' own libraries, and goes before LD_LIBRARY_PATH.
# shellcheck disable=SC2016 # $ORIGIN is for the loader
patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "${programs[@]}"
# A library with a run path of its own would not follow the program's.
find "$folder/lib" -type f -not -path '*/glibc/*' | while read -r library; do
    [[ -z $(patchelf --print-rpath "$library") ]] || patchelf --remove-rpath "$library"
done

for program; do
    sed "s/@GLIBC@/$(newest GLIBC glibc/libc.so.6)/; s/@GLIBCXX@/$(newest GLIBCXX gcc/libstdc++.so.6)/" \
        "$here/launcher.sh" >"$folder/bin/$program"
    chmod +x "$folder/bin/$program"
done

for package in "$folder"/licenses/*; do
    dpkg-query --show --showformat='${source:Package}=${source:Version}\n' "${package##*/}" 2>/dev/null || true
done | grep -v '^envstudio=' | sort --unique >"$folder/licenses/debian-sources.txt"
