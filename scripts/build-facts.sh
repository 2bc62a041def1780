#!/bin/sh
# Prints the header that tells the binary how it was built. Usage: build-facts.sh VERSION FLAGS
set -eu

commit=unknown
modified=false
if [ -e .git ] && head=$(git rev-parse --verify --quiet HEAD 2>/dev/null); then
    commit=$head
    [ -z "$(git status --porcelain)" ] || modified=true
elif [ -f COMMIT ]; then
    read -r commit modified <COMMIT # Source archives carry this file.
fi

# Flags that hold a path would put a user's name into every record.
flags=$(printf '%s\n' "$2" | tr ' ' '\n' | grep -v '[/"\\]' | paste -sd ' ' -)

printf '#define BUILD_VERSION "%s"\n' "$1"
printf '#define BUILD_COMMIT "%s"\n' "$commit"
printf '#define BUILD_MODIFIED %s\n' "$modified"
printf '#define BUILD_FLAGS "%s"\n' "$flags"
