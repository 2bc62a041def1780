#!/usr/bin/env bash
# Runs the jobs that the shell text $JOBS declares, in the folder "my run". Options are the runner's.
set -euo pipefail
# shellcheck source=scripts/lib/run.sh
. "$ROOT/scripts/lib/run.sh"

flag() {
    false
}

option() {
    shared_option "$@"
}

# counted OUTPUT TEXT [OPTION...]: a job that runs shell text, and adds its name to the file `ran`.
counted() {
    # shellcheck disable=SC2016 # for the job's shell
    job "$1" "${@:3}" -- sh -c 'echo "$0" >>"$1/ran"; '"$2" "$1" "$PWD"
}

parse_arguments --output 'my run' "$@"
HDLAB=${HDLAB:-$HDLAB_BUILD/hdlab}
prepare_program reproduce
open_run test
eval "$JOBS"
run_jobs test
close_run
