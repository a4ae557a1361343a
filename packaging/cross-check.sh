#!/usr/bin/env bash
# Type-checks Texelscope for Windows and macOS, from Linux. Nothing is linked or run.
# Usage: packaging/cross-check.sh [TARGET]...
set -euo pipefail
cd "$(dirname "$0")/.."
(($#)) || set -- x86_64-pc-windows-msvc aarch64-apple-darwin

has_targets() {
    local target
    for target; do [[ -d $(rustc --print target-libdir --target "$target") ]] || return 1; done
}

# The targets' standard libraries come from conda-forge where micromamba is installed, and else from rustup.
if ! has_targets "$@" && command -v micromamba >/dev/null; then
    toolchain=$PWD/target/cross-toolchain
    export PATH=$toolchain/bin:$PATH
    has_targets "$@" || micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge rust "${@/#/rust-std-}"
fi
has_targets "$@" || rustup target add "$@"

for target; do
    env "CC_${target//-/_}=$PWD/packaging/skip-c.sh" "AR_${target//-/_}=$PWD/packaging/skip-c.sh" \
        cargo check --locked --target "$target" --target-dir target/cross
done
