#!/bin/sh
# Stands in for the C compiler and archiver in cross-check.sh, and leaves an empty file for each output.
# tree-sitter's build scripts compile C, which needs the target's SDK; `cargo check` never reads the result.
for argument; do
    case $argument in
    -out:*) : >"${argument#-out:}" ;;
    -Fo*) : >"${argument#-Fo}" ;;
    *.o | *.a) touch "$argument" ;;
    esac
done
