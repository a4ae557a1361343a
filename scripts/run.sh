#!/usr/bin/env bash
# Opens the window on $FILE, or without a display compares the two sides on the command line.
set -euo pipefail
texelscope=${CARGO_TARGET_DIR:-target}/release/texelscope

if [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    exec "$texelscope" ${FILE:+"$FILE"}
fi
echo "There is no display, so here is the comparison without the window." >&2
mkdir -p dist
"$texelscope" compare ${FILE:+"$FILE"} -o dist/comparison.png
echo "The picture is dist/comparison.png." >&2
