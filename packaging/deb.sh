#!/bin/sh
# Makes a Debian package of the tree that `make install` has put in FOLDER/debian/hdlab.
# Usage: deb.sh VERSION FOLDER OUTPUT_FOLDER
set -eu
umask 022

version=$1
work=$(cd "$2" && pwd)
tree=$work/debian/hdlab
architecture=$(dpkg --print-architecture)
package=$3/hdlab_${version}_$architecture.deb

packages_of() {
    scripts/setup.sh --names "$1" | sed 's/ /, /g'
}

rm "$tree/usr/share/hdlab/installed-files.txt" # dpkg keeps its own.
mv "$tree/usr/share/doc/hdlab/LICENSE" "$tree/usr/share/doc/hdlab/copyright"
gzip -9n "$tree"/usr/share/man/man1/*.1
mkdir "$tree/DEBIAN"
echo 'activate-noawait ldconfig' >"$tree/DEBIAN/triggers"

set -- "$tree/usr/bin/hdlab" "$tree/usr/libexec/hdlab/hdlab-bench" "$tree"/usr/lib/*/libhdlab.so.*
strip --strip-unneeded "$@"
chmod 644 "$tree"/usr/lib/*/libhdlab.so.*
echo 'Source: hdlab' >"$work/debian/control" # dpkg-shlibdeps insists on one.
libraries=$(cd "$work" && dpkg-shlibdeps --warnings=0 -O "$@")

cat >"$tree/DEBIAN/control" <<END
Package: hdlab
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-hdlab developers} <${DEBEMAIL:-hdlab@example.invalid}>
Installed-Size: $(du -sk "$tree" | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, $(packages_of reproduce)
Suggests: $(packages_of build)
Section: science
Priority: optional
Description: SIMD kernels and benchmarks for hyperdimensional computing
 A command line and a C library that train, search and evaluate hyperdimensional
 classifiers, a benchmark suite for their kernels, and scripts that reproduce
 the AutoHDC paper's tables.
END
dpkg-deb --root-owner-group --build "$tree" "$work/package" >/dev/null
mv "$work/package" "$package"
echo "$package"
