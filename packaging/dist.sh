#!/bin/sh
# Writes the source archive, with a COMMIT file that tells builds from it where it came from.
# Usage: dist.sh FOLDER/NAME.tar.gz
set -eu

archive=$1
name=$(basename "$archive" .tar.gz)
mkdir -p "$(dirname "$archive")"
work=$(mktemp -d "$archive.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

mkdir "$work/$name"
packaging/sources.sh | tar -cf - -T - | tar -xf - -C "$work/$name"
sh scripts/build-facts.sh '' '' | tr -d '"' |
    awk '$2 == "BUILD_COMMIT" { commit = $3 } $2 == "BUILD_MODIFIED" { print commit, $3 }' \
        >"$work/$name/COMMIT"

# The archive names no user. GNU tar and BSD tar spell that differently.
case $(tar --version) in
*GNU*) set -- --owner=0 --group=0 --numeric-owner --sort=name ;;
*) set -- --uid 0 --gid 0 --numeric-owner ;;
esac
tar "$@" -czf "$work/archive" -C "$work" "$name"
mv "$work/archive" "$archive"
echo "$archive"
