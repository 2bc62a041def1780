#!/bin/sh
# Prints the project's own files under the given folders (default: all), one a line. In a git
# checkout those are the tracked ones, so that no stray file of the user's is shipped.
set -eu

if [ -e .git ] && git rev-parse --git-dir >/dev/null 2>&1; then
    git -c core.quotePath=false ls-files -- "$@"
else
    [ $# -gt 0 ] || set -- .
    find "$@" \( -path ./build -o -path './build-*' -o -path '*datasets/fetched' -o -name .git \
        -o -name hdlab-runs -o -name .tools -o -name .peers -o -name __pycache__ \
        -o -name '.*_cache' -o -path ./COMMIT \) -prune -o -type f -print 2>/dev/null |
        sed 's|^\./||' | LC_ALL=C sort
fi | while IFS= read -r file; do
    [ ! -f "$file" ] || printf '%s\n' "$file"
done
