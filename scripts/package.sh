# shellcheck shell=bash
# Makes the .deb of a finished build, checks it, and makes the archive for clusters.
# Sourced by ./dev, which sets $root and $build.

make_archive() {
    local folder=${build:?}/package/envstudio openssl
    openssl=$(qmake6 -query QT_INSTALL_LIBS)/libssl.so.3
    install -D --strip -t "$folder/bin" "$build/bin/envctl" "$build/bin/envhost"
    # Qt looks for plugins beside the program, and loads OpenSSL only when it is needed.
    install -D -t "$folder/bin/tls" "$(qmake6 -query QT_INSTALL_PLUGINS)/tls/libqopensslbackend.so"
    "${root:?}/packaging/runtime/copy-libraries.sh" "$folder" "$folder"/bin/env* "$folder"/bin/tls/* "$openssl"
    cp -L "$openssl" "$folder/lib/"
    cp "$root/LICENSE" "$folder/licenses/envstudio"
    # shellcheck disable=SC2016 # $ORIGIN is for the loader
    patchelf --force-rpath --set-rpath '$ORIGIN/../lib' "$folder"/bin/env*
    tar -czf "$folder-cli-$1.tar.gz" --owner 0 --group 0 -C "$build/package" envstudio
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
    make_archive "$version"
    ls "$folder"/*.deb "$folder"/*.tar.gz
}
