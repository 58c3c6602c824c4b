# shellcheck shell=bash
# Installs what packaging/dependencies.txt lists. Sourced by ./dev, which sets $root and $build.

dependency_list=${root:?}/packaging/dependencies.txt
venv=${build:?}/venv

is_installed() {
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# install_system_packages GROUP...
install_system_packages() {
    local installer group package command missing=() as_root=()
    while read -r installer group package command; do
        [[ $installer == apt && " $* " == *" $group "* ]] || continue
        if [[ -n $command ]] && command -v "$command" >/dev/null; then
            continue
        fi
        is_installed "$package" || missing+=("$package")
    done <"$dependency_list"
    [[ ${#missing[@]} -gt 0 ]] || return 0

    if ! command -v apt-get >/dev/null; then
        echo "This is not a Debian system. Going on as if it had its own versions of: ${missing[*]}" >&2
        return 0
    fi
    if [[ $EUID -ne 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing, and there is no sudo. Run this as root, then try again:" >&2
            echo "  apt-get update && apt-get install --no-install-recommends ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}" >&2
    # One unreachable source must not stop an install that the others can serve.
    "${as_root[@]}" apt-get -qq update >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends \
        -o Dpkg::Use-Pty=0 "${missing[@]}" </dev/null >/dev/null
}

# missing_tools INSTALLER GROUP prints "PACKAGE COMMAND" for each that is neither on PATH nor installed in build/.
missing_tools() {
    local installer group package command
    while read -r installer group package command; do
        [[ $installer == "$1" && $group == "$2" ]] || continue
        PATH=$PATH:$build/tools/bin:$build/conda/bin command -v "$command" >/dev/null || echo "$package $command"
    done <"$dependency_list"
}

# Programs that Debian lacks. They go into build/conda/bin.
install_conda_packages() {
    local packages verb=create
    mapfile -t packages < <(missing_tools conda full | cut -d ' ' -f 1)
    [[ ${#packages[@]} -gt 0 ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "The full tests need ${packages[*]}. Put them on PATH, or install micromamba to have them fetched." >&2
        return 1
    fi
    echo "Installing into $build/conda: ${packages[*]}" >&2
    [[ ! -d $build/conda/conda-meta ]] || verb=install
    micromamba "$verb" --quiet --yes --prefix "$build/conda" --channel conda-forge "${packages[@]}" >&2
}

unpack_system_packages() {
    local package command folder
    while read -r package command; do
        echo "Unpacking into $build/tools: $command" >&2
        folder=$(mktemp -d)
        (cd "$folder" && apt-get -qq download "$package" 2>/dev/null && dpkg-deb --extract ./*.deb .) ||
            { echo "$package cannot be downloaded. Run apt-get update, or put $command on PATH." >&2 && return 1; }
        install -D "$folder/usr/bin/$command" "$build/tools/bin/$command"
        rm -rf "$folder"
    done < <(missing_tools apt unpack)
}

install_python_packages() {
    local wanted python=python3
    mapfile -t wanted < <(awk '$1 == "pip" { print $3 }' "$dependency_list")
    if [[ -x $venv/bin/python && $(cat "$venv/installed" 2>/dev/null) == "${wanted[*]}" ]]; then
        return 0
    fi
    echo "Installing into $venv: ${wanted[*]}" >&2
    # The one on PATH may be a self-built Python, which imports a fifth more slowly.
    ! is_installed python3-venv || python=/usr/bin/python3
    "$python" -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "${wanted[@]}" >&2
    echo "${wanted[*]}" >"$venv/installed"
}
