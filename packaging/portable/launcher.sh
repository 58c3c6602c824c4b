#!/bin/sh
# Starts the program of this script's name in ../libexec. It exports nothing, so Python, Docker and the compiler
# never see our libraries. The system's C and C++ libraries are used wherever they are new enough, since the
# system's own plugins need those.

envstudio_script=$(readlink -f "$0")
envstudio_libexec=${envstudio_script%/bin/*}/libexec
set -- "$envstudio_libexec/${envstudio_script##*/}" "$@"

if "$envstudio_libexec/has-versions" libc.so.6 @GLIBC@ libstdc++.so.6 @GLIBCXX@ 2>/dev/null; then
    exec "$@"
fi

# The loader expands $ORIGIN.
envstudio_libraries=\$ORIGIN/../lib/glibc${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
"$envstudio_libexec/ld.so" --library-path "$envstudio_libraries" \
    "$envstudio_libexec/has-versions" libstdc++.so.6 @GLIBCXX@ 2>/dev/null ||
    envstudio_libraries=\$ORIGIN/../lib/gcc:$envstudio_libraries
exec "$envstudio_libexec/ld.so" --library-path "$envstudio_libraries" "$@"
