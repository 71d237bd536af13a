#!/bin/bash
# Usage: deb.sh BUILD. Packs a build whose prefix is /usr: klynge, and klynge-mpi if it was built.
# The libraries that are loaded at run time are named by hand in debian/*.control.
set -euo pipefail
umask 022
build=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
version=$("$build/klynge" --version | cut -d ' ' -f 2)
maintainer="The klynge authors <maintainers@klynge.example>"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

add_documents() {
    local name=$1 folder=$2/usr/share/doc/$1
    install -D -m 644 "$here/../LICENSE" "$folder/copyright"
    printf '%s (%s) stable; urgency=medium\n\n  * %s\n\n -- %s  %s\n' "$name" "$version" \
        "See NEWS.gz in /usr/share/doc/klynge." "$maintainer" \
        "$(date -R -r "$here/../CHANGELOG.md")" | gzip -9n >"$folder/changelog.gz"
    gzip -9n "$2"/usr/share/man/man1/*
}

# What Debian wants of the main package beyond `make install`.
complete_klynge() {
    local root=$1
    gzip -9n <"$here/../CHANGELOG.md" >"$root/usr/share/doc/klynge/NEWS.gz"
    mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
    install -D -m 644 "$here/debian/klynge.lintian" "$root/usr/share/lintian/overrides/klynge"
    local soname
    soname=$(readlink "$build/libklynge.so")
    echo "libklynge ${soname##*.} klynge (>= $version)" >"$root/DEBIAN/shlibs"
    echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
}

# dpkg-gencontrol would want a source package; this is the little of it that matters.
write_control() {
    local name=$1 root=$2 libraries
    shift 2
    libraries=$(dpkg-shlibdeps --warnings=0 -O "$@" | cut -d = -f 2-)
    cat <<END
Package: $name
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f 1)
Priority: optional
END
    sed "s/\${shlibs:Depends}/$libraries/; s/\${Version}/$version/" "$here/debian/$name.control"
}

pack() {
    local name=$1 root=$work/debian/$1 binaries
    DESTDIR=$root cmake --install "$build" --component "$name" >/dev/null
    mkdir "$root/DEBIAN"
    add_documents "$name" "$root"
    if [ "$name" = klynge ]; then complete_klynge "$root"; fi
    mapfile -t binaries < <(find "$root" -type f \( -path '*/usr/bin/*' -o -name '*.so.*' \))
    strip --strip-unneeded --remove-section=.comment "${binaries[@]}"
    write_control "$name" "$root" "${binaries[@]}" >"$root/DEBIAN/control"
    (cd "$root" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
    dpkg-deb --root-owner-group --build "$root" "$build"
}

cd "$work"
mkdir debian
touch debian/control # dpkg-shlibdeps insists on one
pack klynge
if [ -e "$build/klynge-mpi" ]; then pack klynge-mpi; fi
