#!/bin/sh
# Says which packages of the given groups are missing, and on Debian or Ubuntu installs them,
# unless HDLAB_NO_INSTALL is set. Silent if nothing is missing. Fails if something still is.
set -eu

list=$(dirname "$0")/packages.txt
compiler=${CC:-cc}
pkg_config=${PKG_CONFIG:-pkg-config}
python=${HDLAB_PYTHON:-/usr/bin/python3}

usage() {
    echo "Usage: setup.sh [--names | --formulae] GROUP...   (groups: build, reproduce, bench, test, deb, ci)"
    echo "With --names or --formulae it only prints the groups' Debian or Homebrew packages."
}

exists() {
    command -v "$1" >/dev/null 2>&1
}

# shellcheck disable=SC2086 # CC, CPPFLAGS and PKG_CONFIG may each hold several words.
probe() {
    name=${1#*:}
    case $1 in
    run:CC) $compiler --version ;;
    run:PKG_CONFIG) $pkg_config --version ;;
    run:*) exists "$name" ;;
    pc:*) $pkg_config --exists "$name" ;;
    h:*) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$name" | $compiler ${CPPFLAGS:-} -E - ;;
    py:*) "$python" -c "import importlib.util as u, sys; sys.exit(not u.find_spec('$name'))" ;;
    file:*) test -e "$name" ;;
    deb:*) ! exists dpkg-query || dpkg-query -W -f '${Status}' "$name" | grep 'ok installed' ;;
    esac
}

present() {
    for alternative in $(echo "$1" | tr '|' ' '); do
        if probe "$alternative" </dev/null >/dev/null 2>&1; then
            return 0
        fi
    done
    return 1
}

# Prints the list's rows for the groups $1, with its placeholders filled in.
rows() {
    case $(uname -m) in
    x86_64) other=aarch64 ;;
    *) other=x86_64 ;;
    esac
    case $compiler in
    *clang*) compiler_package=clang openmp_package=libomp-dev ;;
    *) compiler_package=gcc openmp_package=gcc ;;
    esac
    sed -e "s/gcc-OTHER/gcc-$(echo $other | tr _ -)/; s/OTHER/$other/" \
        -e "s/COMPILER/$compiler_package/; s/OPENMP/$openmp_package/" "$list" |
        awk -v groups=" $1 " 'NF && index(groups, " " $1 " ")'
}

# Prints "DEBIAN_NAME HOMEBREW_NAME" for each row that is not satisfied.
find_missing() {
    rows "$1" | while read -r _ probes debian homebrew; do
        if [ "$system" = Darwin ] && [ "$homebrew" = - ]; then
            continue
        fi
        present "$probes" || echo "$debian $homebrew"
    done
}

# Prints on one line the distinct names in $missing's column $1 that match $2.
names() {
    echo "$missing" | awk -v n="$1" -v pattern="$2" '$n ~ pattern && !seen[$n]++ { print $n }' |
        sed 's/^pip://' | paste -sd ' ' -
}
debian_names() { names 1 '^[a-z]'; }
formulae() { names 2 '^[a-z][^:]*$'; }
modules() { names 2 '^pip:'; }

advise() {
    echo "  Debian, Ubuntu:  sudo apt-get install $(debian_names)"
    [ -z "$(formulae)" ] || echo "  Homebrew:        brew install $(formulae)"
    [ -z "$(modules)" ] || echo "  Without Debian:  pip install $(modules)"
    case $missing in
    *python3-*) echo "Python modules are looked for in $python. HDLAB_PYTHON names another." ;;
    esac
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    [ "$(id -u)" -eq 0 ] || set -- sudo "$@"
    "$@" </dev/null
}

can_install() {
    [ -z "${HDLAB_NO_INSTALL:-}" ] && exists apt-get && exists dpkg-query &&
        { [ "$(id -u)" -eq 0 ] || exists sudo; }
}

listing=
case ${1:-} in
--names | --formulae) listing=$1 && shift ;;
esac
[ $# -gt 0 ] || set -- ''
for group; do
    case $group in
    build | reproduce | bench | test | deb | ci) ;;
    -h | --help) usage && exit 0 ;;
    *) usage >&2 && exit 2 ;;
    esac
done

if [ -n "$listing" ]; then
    missing=$(rows "$*" | awk '{ print $3, $4 }')
    if [ "$listing" = --names ]; then debian_names; else formulae; fi
    exit
fi

# Callers keep standard output for their results.
exec >&2
system=$(uname -s)
if [ "$system" = Darwin ] && exists brew; then
    prefix=$(brew --prefix)
    export CPATH="$prefix/include:$prefix/opt/libomp/include${CPATH:+:$CPATH}"
fi

missing=$(find_missing "$*")
[ -n "$missing" ] || exit 0

if can_install; then
    echo "Installing missing packages (HDLAB_NO_INSTALL=1 forbids this): $(debian_names)"
    # One unreachable source fails the update, though the others may hold all that is needed.
    apt_get update || true
    # shellcheck disable=SC2046 # a list of names
    apt_get install -y --no-install-recommends $(debian_names) >/dev/null || true
    missing=$(find_missing "$*")
    [ -n "$missing" ] || exit 0
fi
echo "hdlab lacks packages (groups: $*). To install them:"
advise
exit 1
