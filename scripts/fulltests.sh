# shellcheck shell=bash
# The parts of ./dev test --full. Sourced by ./dev, which sets $root and $venv.

full_analyze() {
    install_system_packages lint
    tidy --analyze
}

full_sanitize() {
    compile sanitize "${root:?}/build-sanitize" all tests
    LSAN_OPTIONS="suppressions='$root/tests/support/leaks.supp'" \
        run_cpp_tests "$root/build-sanitize"
}

full_threads() {
    # GCC 12's ThreadSanitizer cannot cope with the address randomisation of newer kernels.
    local class tests=(env QT_NO_GLIB=1 TSAN_OPTIONS="suppressions='$root/tests/support/threads.supp'"
        setarch --addr-no-randomize "$root/build-threads/bin/network_tests")
    compile threads "$root/build-threads" network_tests
    if [[ $(PLANT_A_RACE=1 "${tests[@]}" 2>&1) != *"data race"*unguarded* ]]; then
        echo "ThreadSanitizer misses a planted race, so its silence would prove nothing." >&2 && return 1
    fi
    while read -r class; do
        "${tests[@]}" "$class"
    done < <(sed -n 's/^REGISTER_TEST(\(.*\));/\1/p' "$root"/tests/core/{server,apphost}/*.cpp)
}

# FUZZ_SECONDS for each target, or for those in FUZZ_TARGETS. The corpus grows from run to run.
full_fuzz() {
    local folder=$root/build-fuzz targets
    install_system_packages full
    compile fuzz "$folder" fuzzer
    targets=${FUZZ_TARGETS:-$(ls "$root/tests/fuzz/inputs")}
    # shellcheck disable=SC2016 # the inner shell expands them
    xargs --max-args 1 --max-procs "$(nproc)" sh -c '
        mkdir -p "$1/corpus/$4" "$1/found"
        if FUZZ_TARGET=$4 "$1/bin/fuzzer" -max_total_time="$3" -timeout=20 -max_len=8192 \
            -artifact_prefix="$1/found/$4-" "$1/corpus/$4" "$2/$4" >"$1/$4.log" 2>&1; then
            echo "$4: $(tail -n 1 "$1/$4.log")"
        else
            echo "$4 FAILED: see $1/$4.log. Fix it, and keep the input in $2/$4." >&2 && exit 1
        fi' fuzz "$folder" "$root/tests/fuzz/inputs" "${FUZZ_SECONDS:-180}" <<<"$targets"
}

# The soak, killing the desktop many times, a Kubernetes API server, Compose, and the images of the templates.
full_long() {
    install_conda_packages
    "${venv:?}/bin/python" -m pytest -m full -raP "$root/tests" --ignore "$root/tests/install" \
        --numprocesses 2 --dist loadgroup --no-loadscope-reorder
}

# The wheel and the archive, in containers of Debian 11, 12 and 13.
full_portable() {
    dev_package
    install_system_packages portable
    "$venv/bin/python" -m pytest -m full "$root/tests/install/test_portable.py"
}

# In clean containers: the package, the README's first command, and Debian 13.
full_install() {
    dev_package
    "$venv/bin/python" -m pytest -m full "$root/tests/install/test_containers.py"
}
