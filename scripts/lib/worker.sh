#!/bin/sh
# The job runner's hand on a host. It lies in a work area, beside the file `share`, which says what
# a job may use there. Usage: worker.sh host | worker.sh run KEY
set -eu
cd "$(dirname "$0")"

isa='' placement='' threads='' memory='' quiet='' code='' sent=''
# shellcheck source=/dev/null
. ./share

# The binary that was sent serves wherever it runs. A host of another kind needs its own build.
if [ -n "$sent" ]; then
    for HDLAB in "$PWD/bin/hdlab" "$(command -v hdlab || true)" "$HOME/.local/bin/hdlab" ''; do
        case $("$HDLAB" job host 2>/dev/null) in "hdlab-host $code "*) break ;; esac
    done
    if [ -z "$HDLAB" ]; then
        echo "The hdlab that was sent does not run there, and none of the same code is installed." >&2
        exit 2
    fi
    export HDLAB
fi

set -- "$HDLAB" job "$@" ${isa:+"--isa=$isa"} ${threads:+"--threads=$threads"} \
    ${memory:+"--memory=${memory}M"} ${quiet:+--quiet}
[ -z "$placement" ] || set -- "$HDLAB" pin "$placement" -- "$@" "--placement=$placement"
exec "$@"
