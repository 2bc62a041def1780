#!/bin/sh
# The work of `make install` and `make uninstall`, which set the variables that it reads. It keeps
# a list of what it installed, and removes nothing else.
# Usage: install.sh install|uninstall
set -eu
umask 022

: "${BUILD:?}" "${PREFIX:?}" "${LIBDIR:?}" "${INCLUDEDIR:?}" "${DESTDIR=}"
share=$PREFIX/share/hdlab
list=$DESTDIR$share/installed-files.txt

# Installs the file or link $1 as $2.
put() {
    mkdir -p "$DESTDIR${2%/*}"
    printf '%s\n' "$2" >>"$list"
    if [ -L "$1" ]; then
        ln -sf "$(readlink "$1")" "$DESTDIR$2"
    elif [ -x "$1" ]; then
        install -m 755 "$1" "$DESTDIR$2"
    else
        install -m 644 "$1" "$DESTDIR$2"
    fi
}

# Installs the project's files under $2... into the folder $1.
put_sources() {
    folder=$1
    shift
    packaging/sources.sh "$@" | while IFS= read -r file; do
        put "$file" "$folder/$file"
    done
}

put_all() {
    mkdir -p "$DESTDIR$share"
    put "$BUILD/hdlab" "$PREFIX/bin/hdlab"
    put packaging/hdlab-reproduce.sh "$PREFIX/bin/hdlab-reproduce"
    [ ! -f "$BUILD/hdlab-bench" ] || put "$BUILD/hdlab-bench" "$PREFIX/libexec/hdlab/hdlab-bench"
    # shellcheck disable=SC2086 # a list of files
    for library in ${LIBRARIES:?}; do
        put "$library" "$LIBDIR/${library##*/}"
    done
    put "$BUILD/hdlab.pc" "$LIBDIR/pkgconfig/hdlab.pc"
    put include/hdlab.h "$INCLUDEDIR/hdlab.h"
    put "$BUILD/hdlab.1" "$PREFIX/share/man/man1/hdlab.1"
    put_sources "$share" scripts datasets results
    put_sources "$PREFIX/share/doc/hdlab" README.md REPRODUCE.md CHANGELOG.md LICENSE docs examples
}

remove_all() {
    while IFS= read -r file; do
        rm -f "$DESTDIR$file"
    done <"$list"
    rm "$list"
    for folder in "$share" "$PREFIX/share/doc/hdlab" "$PREFIX/libexec/hdlab"; do
        [ ! -d "$DESTDIR$folder" ] || find "$DESTDIR$folder" -depth -type d -empty -delete
    done
}

case $PREFIX in
/*) ;;
*) echo "PREFIX must be a full path, not '$PREFIX'" >&2 && exit 2 ;;
esac

if [ "$1" = install ]; then
    [ ! -f "$list" ] || remove_all # An earlier version may have had other files.
    put_all
    echo "Installed hdlab in $DESTDIR$PREFIX"
elif [ -f "$list" ]; then
    remove_all
    echo "Removed hdlab from $DESTDIR$PREFIX"
else
    echo "hdlab is not installed in $DESTDIR$PREFIX. Give the PREFIX that it was installed with." >&2
    exit 1
fi

# The dynamic linker finds libraries in /usr/local/lib only through its cache.
case $DESTDIR:$LIBDIR in
:/usr/*) [ "$(uname -s)" != Linux ] || [ "$(id -u)" -ne 0 ] || /sbin/ldconfig || true ;;
esac
