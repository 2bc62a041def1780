#!/bin/sh
# Prints the folder of a data set of manifest.tsv, after fetching and preparing it if need be.
set -eu
export LC_ALL=C
unset CDPATH

here=$(cd "$(dirname "$0")" && pwd -P)
# shellcheck source=datasets/prepare.sh
. "$here/prepare.sh"

usage() {
    cat <<END
Usage: fetch.sh [--offline] NAME
       fetch.sh --list

Prints the full path of the folder that holds a data set, and prepares it first if need be.
It tries \$HDLAB_MIRROR (a folder or URL), then shared/datasets beside the checkout, then the
public URL. The folder is made in \$HDLAB_CACHE, if that is set.

  --offline  never use the network
  --list     print the names
END
}

say() { printf 'fetch.sh: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 2
}

names() { awk -F '\t' 'NR > 1 { print $1 }' "$here/manifest.tsv"; }

# Sets name, file, sha256 and url.
look_up() {
    entry=$(WANTED=$1 awk -F '\t' 'NR > 1 && tolower($1) == tolower(ENVIRON["WANTED"])' \
        "$here/manifest.tsv")
    [ -n "$entry" ] || die "there is no data set '$1'; the names are: $(names | xargs)"
    IFS=$(printf '\t') read -r name file sha256 url _ <<END
$entry
END
}

choose_cache() {
    if [ -n "${HDLAB_CACHE:-}" ]; then
        printf '%s\n' "$HDLAB_CACHE"
    elif [ -f "$here/../Makefile" ] && [ -w "$here" ]; then
        printf '%s\n' "$here/fetched"
    else
        printf '%s\n' "${XDG_CACHE_HOME:-${HOME:?set HDLAB_CACHE to a folder for the data}/.cache}/hdlab"
    fi
}

have() { command -v "$1" >/dev/null 2>&1; }

# The SHA-256 of standard input.
digest() {
    if have sha256sum; then sha256sum; else shasum -a 256; fi | cut -c 1-64
}

verify() {
    found=$(digest)
    [ "$found" = "$sha256" ] && return
    say "$origin is not the expected data: its SHA-256 is $found, not $sha256"
    return 1
}

# What a prepared folder was made from and holds. It is kept in the folder, as .prepared, so that a
# changed recipe or a changed file shows.
describe() (
    cd "$1" || exit
    echo "format 1: $sha256 $(recipe "$name")"
    find . -type f ! -name '.*' -exec cksum {} + | sort -k 3
)

is_prepared() {
    [ -f "$folder/.prepared" ] && describe "$folder" | cmp -s - "$folder/.prepared"
}

download() {
    say "downloading $1"
    if have curl; then
        curl --fail --silent --show-error --location --globoff --connect-timeout 20 \
            --speed-limit 1 --speed-time 60 --output "$2" --url "$1"
    elif have wget; then
        wget --no-verbose --timeout=60 --tries=1 --output-document="$2" -- "$1"
    else
        say "neither curl nor wget is installed"
        return 1
    fi
}

# Prepares $work/new/$name from a file or URL. Fails if that is not there, or is not the right data.
try_origin() {
    origin=$1
    rm -rf "$work/new" "$work/source" "$work/unpacked"
    case $origin in
    *://*) [ -z "$offline" ] && download "$origin" "$work/source" || return 1 ;;
    *) [ -f "$origin" ] && cat <"$origin" >"$work/source" || return 1 ;;
    esac
    mkdir -p "$work/new/$name" "$work/unpacked" &&
        prepare "$name" "$work/source" "$work/new/$name" "$work/unpacked"
}

try_origins() {
    mirror=${HDLAB_MIRROR:-}
    mirror=${mirror#file://}
    if [ -n "$mirror" ]; then
        try_origin "${mirror%/}/$file" && return
        [ -n "$offline" ] || say "HDLAB_MIRROR did not supply $file"
    fi
    try_origin "$here/../../shared/datasets/$file" || try_origin "$url"
}

# A folder that no longer matches its record may hold someone's work, so it is moved, not removed.
# The new place is named after its inode: of two runs that both try, the second finds it taken.
set_aside_if_changed() {
    # shellcheck disable=SC2012 # Only the number is read, and stat is not portable.
    inode=$(ls -di "$folder" 2>/dev/null | awk '{ print $1; exit }')
    if [ -z "$inode" ] || is_prepared; then return; fi
    mkdir -p "$cache/changed/$inode"
    if mv "$folder" "$cache/changed/$inode/" 2>/dev/null; then
        say "$folder was changed or out of date, and is now in $cache/changed/$inode"
    fi
}

# The folder appears by one rename. If another run got there first, its copy is as good.
install_folder() {
    describe "$work/new/$name" >"$work/new/$name/.prepared"
    set_aside_if_changed
    mv "$work/new/$name" "$cache/" 2>"$work/message" || is_prepared ||
        die "cannot make $folder: $(cat "$work/message")"
}

fetch() {
    [ ! -e "$folder" ] || [ -f "$folder/.prepared" ] ||
        die "$folder is in the way: move it, or set HDLAB_CACHE to another folder"
    work=$(mktemp -d "$cache/.$name.XXXXXX") ||
        die "cannot write in $cache; set HDLAB_CACHE to another folder"
    trap 'rm -rf "$work"' EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    try_origins || die "cannot get $name${offline:+ without the network}. To supply it, save
  $url
as $file in a folder, and set HDLAB_MIRROR to that folder."
    install_folder
}

offline='' wanted=''
for argument; do
    case $argument in
    --offline) offline=yes ;;
    --list) names && exit ;;
    -h | --help) usage && exit ;;
    -*) die "unknown option $argument; see --help" ;;
    *) if [ -z "$wanted" ]; then wanted=$argument; else die "give one name at a time"; fi ;;
    esac
done
if [ -z "$wanted" ]; then
    usage >&2
    exit 2
fi

look_up "$wanted"
cache=$(choose_cache)
mkdir -p -- "$cache" || die "cannot make $cache; set HDLAB_CACHE to another folder"
cache=$(cd -- "$cache" && pwd -P)
folder=$cache/$name
is_prepared || fetch
printf '%s\n' "$folder"
