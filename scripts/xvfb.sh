#!/usr/bin/env bash
# Runs a command on a display of its own, so that it never types into the user's windows or another test's.
set -euo pipefail

# Xvfb picks the number itself. xvfb-run would guess one, which fails when several start at once.
exec 3< <(exec Xvfb -displayfd 1 -screen 0 1440x900x24 -noreset 2>/dev/null)
screen=$!
trap 'kill "$screen"' EXIT
read -r number <&3
env -u WAYLAND_DISPLAY -u DBUS_SESSION_BUS_ADDRESS DISPLAY=":$number" QT_QPA_PLATFORM=xcb "$@" 3<&-
