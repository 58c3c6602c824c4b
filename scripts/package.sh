# shellcheck shell=bash
# Makes the .deb of a finished build, checks it, and makes the wheel and the archive.
# Sourced by ./dev, which sets $root and $build.

# make_portable VERSION
make_portable() {
    local folder=${build:?}/package
    "${root:?}/packaging/portable/tree.sh" "$folder/envstudio" "$build"
    tar -czf "$folder/envstudio-cli-$1.tar.gz" --owner 0 --group 0 -C "$folder" envstudio &
    "$root/packaging/portable/wheel.sh" "$folder/envstudio" "$1" "$folder"
    wait $!
}

make_package() {
    local folder=${build:?}/package version
    version=$("$build/bin/envctl" --version | cut -d ' ' -f 2)
    rm -rf "$folder"
    mkdir -p "$folder/source"
    cp -r "${root:?}/packaging/debian" "$folder/source/"
    cat "$root/envs/sdk/LICENSE" >>"$folder/source/debian/copyright"
    printf 'envstudio (%s) stable; urgency=medium\n\n  * Release %s.\n\n -- %s  %s\n' "$version" "$version" \
        "$(sed -n 's/^Maintainer: //p' "$root/packaging/debian/control")" \
        "$(date --rfc-email --date "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >"$folder/source/debian/changelog"
    (cd "$folder/source" && BUILD=$build SOURCE=$root dpkg-buildpackage --build=binary --no-sign) >"$folder/log" 2>&1 ||
        { cat "$folder/log" >&2 && return 1; }

    desktop-file-validate "$root"/packaging/desktop/*.desktop >&2
    appstreamcli validate --no-net "$root"/packaging/desktop/*.metainfo.xml >&2
    lintian --allow-root --fail-on error "$folder"/*.deb >&2
    make_portable "$version"
    ls "$folder"/*.{deb,whl,tar.gz}
}
