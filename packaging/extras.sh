#!/usr/bin/env bash
# Adds to the installation in $1 what takes more than CMake: man pages, sized icons, and others' licences.
set -euo pipefail

prefix=$1
version=$("$prefix/bin/envctl" --version | cut -d ' ' -f 2)

# manual_page PROGRAM [COMMAND...] also writes those of its subcommands.
manual_page() {
    local name help summary word see_also=()
    name=$(tr ' ' - <<<"$*")
    help=$("$prefix/bin/$1" "${@:2}" --help)
    summary=$(head -n 1 <<<"$help")
    while read -r word; do
        manual_page "$@" "$word"
        see_also+=("$name-$word(1),")
    done < <(sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
    # help2man wants a program to ask, and names the page after its --version.
    printf '#!/bin/sh\nexec cat "%s"\n' "$scratch/help" >"$scratch/$name"
    chmod +x "$scratch/$name"
    echo "${help/$'\n'Example: /$'\nExamples:\n  '}" >"$scratch/help"
    printf '[SEE ALSO]\n%s\n' "${see_also[*]} /usr/share/doc/envstudio/README.md" >"$scratch/more"
    help2man --no-info --locale C.UTF-8 --name "${summary%.}" --version-string "$version" --source "EnvStudio $version" \
        --include "$scratch/more" --output "$prefix/share/man/man1/$name.1" "$scratch/$name"
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$prefix/share/man/man1"
for program in envstudio envctl envhost; do manual_page "$program"; done

icons=$prefix/share/icons/hicolor
for size in 48 64 128 256; do
    mkdir -p "$icons/${size}x$size/apps"
    rsvg-convert --width "$size" --output "$icons/${size}x$size/apps/org.envstudio.EnvStudio.png" \
        "$icons/scalable/apps/org.envstudio.EnvStudio.svg"
done

while read -r package; do
    install -D --mode 644 "/usr/share/doc/$package/copyright" "$prefix/share/doc/envstudio/licenses/${package%-dev}"
done <"$(dirname "$0")/compiled-in.txt"
