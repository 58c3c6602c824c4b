# shellcheck shell=bash
# Installs what packaging/dependencies.txt lists. Sourced by ./dev, which sets $root and $build.

dependency_list=${root:?}/packaging/dependencies.txt
venv=${build:?}/venv

# install_system_packages GROUP...
install_system_packages() {
    local installer group package command missing=() as_root=()
    while read -r installer group package command; do
        [[ $installer == apt && " $* " == *" $group "* ]] || continue
        if [[ -n $command ]] && command -v "$command" >/dev/null; then
            continue
        fi
        dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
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

# Programs that Debian lacks. They go into build/tools/bin, unless they are on PATH already.
install_conda_packages() {
    local installer group package command
    while read -r installer group package command; do
        [[ $installer == conda && ! -x $build/tools/bin/$command ]] || continue
        ! command -v "$command" >/dev/null || continue
        if ! command -v micromamba >/dev/null; then
            echo "The tests need $command. Put it on PATH, or install micromamba to have it fetched." >&2
            return 1
        fi
        echo "Installing into $build/tools: $package" >&2
        micromamba create --quiet --yes --prefix "$build/tools" --channel conda-forge "$package" >&2
    done <"$dependency_list"
}

install_python_packages() {
    local wanted
    mapfile -t wanted < <(awk '$1 == "pip" { print $3 }' "$dependency_list")
    if [[ -x $venv/bin/python && $(cat "$venv/installed" 2>/dev/null) == "${wanted[*]}" ]]; then
        return 0
    fi
    echo "Installing into $venv: ${wanted[*]}" >&2
    python3 -m venv --clear "$venv"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "${wanted[@]}" >&2
    echo "${wanted[*]}" >"$venv/installed"
}
