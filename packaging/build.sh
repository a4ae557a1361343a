#!/usr/bin/env bash
# Packs a built Linux binary into a .deb and a portable tarball.
# Usage: packaging/build.sh BINARY [FOLDER], where FOLDER is dist/ unless given.
set -euo pipefail
umask 022
binary=$(realpath "${1:?usage: packaging/build.sh BINARY [FOLDER]}")
dist=$(realpath --canonicalize-missing "${2:-$(dirname "$0")/../dist}")
cd "$(dirname "$0")/.."
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
version=$("$binary" --version | cut -d' ' -f2)

# Lays out bin/ and share/ under the prefix $1.
stage() {
    local share=$1/share
    local docs=$share/doc/texelscope
    install -D --strip "$binary" "$1/bin/texelscope"
    install -Dm644 -t "$share/applications" packaging/linux/texelscope.desktop
    install -Dm644 -t "$share/mime/packages" packaging/linux/texelscope.xml
    install -Dm644 assets/icon.svg "$share/icons/hicolor/scalable/apps/texelscope.svg"
    install -Dm644 assets/icon.png "$share/icons/hicolor/256x256/apps/texelscope.png"
    "$binary" man --output "$share/man/man1"
    gzip -9n "$share"/man/man1/*.1
    "$binary" completions bash | save "$share/bash-completion/completions/texelscope"
    "$binary" completions fish | save "$share/fish/vendor_completions.d/texelscope.fish"
    "$binary" completions zsh | save "$share/zsh/vendor-completions/_texelscope"
    packaging/licences.sh | save "$docs/THIRD-PARTY-LICENSES"
    { printf 'Texelscope is under either of these two licences, at your choice.\n\n' && cat LICENSE-MIT LICENSE-APACHE; } |
        save "$docs/copyright"
    cp -R --no-preserve=mode ./*.md docs "$docs"
}

# Writes standard input to the file $1.
save() {
    mkdir -p "$(dirname "$1")"
    cat >"$1"
}

make_tarball() {
    local name
    name=texelscope-$version-linux-$(uname -m)
    tar --create --gzip --file "$work/$name.tar.gz" --directory "$work/root" \
        --owner=0 --group=0 --numeric-owner --sort=name --transform "s|^usr|$name|" usr
}

make_deb() {
    local linked maintainer=${DEB_MAINTAINER:-The Texelscope contributors}
    # dpkg-shlibdeps runs only beside a debian/control.
    save "$work/debian/control" </dev/null
    linked=$(cd "$work" && dpkg-shlibdeps -O root/usr/bin/texelscope)
    local control
    control=$(<packaging/linux/control)
    control=${control/@VERSION@/"$version"}
    control=${control/@ARCHITECTURE@/"$(dpkg --print-architecture)"}
    control=${control/@MAINTAINER@/"$maintainer"}
    control=${control/@KIBIBYTES@/"$(du -sk "$work/root" | cut -f1)"}
    control=${control/@LINKED@/"${linked#*Depends=}"}
    save "$work/root/DEBIAN/control" <<<"$control"
    dpkg-deb --root-owner-group -Zgzip --build "$work/root" "$work" >/dev/null
}

mkdir -p "$work/root/DEBIAN" "$dist"
stage "$work/root/usr"
make_tarball
make_deb
for package in "$work"/*.deb "$work"/*.tar.gz; do
    mv "$package" "$dist"
    echo "$dist/$(basename "$package")"
done
