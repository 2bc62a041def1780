#!/usr/bin/env bash
# Reruns a study from its data to its tables and report. The studies are in scripts/studies/.
# shellcheck disable=SC2034 # the study reads the options
set -euo pipefail
unset CDPATH
ROOT=$(cd "$(dirname "$(realpath "$0" 2>/dev/null || echo "$0")")/.." && pwd)
# shellcheck source=scripts/lib/run.sh
. "$ROOT/scripts/lib/run.sh"

STUDY=paper MODE=full ALL=false CUT=false AUDIT=true BENCH=true STAGE=''
EPISODES='' EPOCHS='' REPEATS='' INNER_FOLDS='' ONLY=''
OFFERED=, # the names that `wanted` was asked about

usage() {
    cat <<'END'
Usage: reproduce.sh [options]

Sets up, builds, fetches the data, and reruns the AutoHDC paper and its audit. Prints the tables,
and writes them with a report and a reproducibility card into the run's folder.

  --quick               retrain the committed winners briefly: no search, no audit
  --sample              use the bundled sample: seconds, and no download
  --all                 add the parts that take long
  --cut                 of the walks study: all eight sets, the six larger with a cut protocol
  --study NAME          paper (default), extended or walks
  --stage NAME          of the extended study: choose, or score with the committed choices
  --only NAME,...       these tasks or data sets only, such as clintox or MUTAG
  --no-audit            stop after the paper's two tables
  --no-bench            leave out the table of stages by tier and placement
  --episodes N, --epochs N, --repeats N, --inner-folds N
                        override a budget; the output then says so
END
}

flag() {
    case $1 in
    --quick | --sample)
        [ "$MODE" = full ] || [ "--$MODE" = "$1" ] || fail "give --quick or --sample, not both"
        MODE=${1#--}
        ;;
    --all) ALL=true ;;
    --cut) CUT=true ;;
    --no-audit) AUDIT=false ;;
    --no-bench) BENCH=false && return ;;
    *) return 1 ;;
    esac
    RECORDED+=("$1")
}

option() {
    case $1 in
    --study) plain_name "$1" "$2" && STUDY=$2 ;;
    --stage) plain_name "$1" "$2" && STAGE=$2 ;;
    --only) plain_name "$1" "$2" && ONLY=$2 ;;
    --episodes) whole_number "$1" "$2" 1 && EPISODES=$2 ;;
    --epochs) whole_number "$1" "$2" 0 && EPOCHS=$2 ;;
    --repeats) whole_number "$1" "$2" 1 && REPEATS=$2 ;;
    --inner-folds) whole_number "$1" "$2" 2 && INNER_FOLDS=$2 ;;
    *) shared_option "$@" && return ;;
    esac
    RECORDED+=("$1=$2")
}

operand() {
    fail "unexpected argument '$1'. Add --help to see the options."
}

# An option that a study would ignore must not end up on its card.
check_options() {
    [ -f "$ROOT/scripts/studies/$STUDY.sh" ] ||
        fail "there is no study '$STUDY'. There are paper, extended and walks."
    case $STUDY:$STAGE in
    *: | extended:choose | extended:score) ;;
    *) fail "--stage takes choose or score, with --study extended" ;;
    esac
    [ "$STUDY:$MODE" != extended:quick ] || fail "the extended study has no --quick; try --stage score"
    if [ "$STUDY" = walks ]; then
        [ -z "$EPISODES$EPOCHS" ] || fail "the walks study has no episodes or epochs"
        ! $ALL || ! $CUT || fail "give --all or --cut, not both"
    else
        ! $CUT || fail "--cut belongs to --study walks"
        [ -z "$REPEATS$INNER_FOLDS" ] || fail "--repeats and --inner-folds belong to --study walks"
        [ "$MODE" != quick ] || [ -z "$EPISODES" ] || fail "--quick does not search, so it has no episodes"
    fi
    [ "$MODE" = full ] || [ $ALL$CUT = falsefalse ] || fail "--$MODE goes with neither --all nor --cut"
}

# Prints the folder of a data set, or ends the run.
dataset() {
    "$ROOT/datasets/fetch.sh" "$1" ||
        fail "cannot go on without the data set $1. To try hdlab with no download, run: $0 --sample"
}

# Does --only let this task or data set run?
wanted() {
    [[ $OFFERED == *,"$1",* ]] || OFFERED=$OFFERED$1,
    [ -z "$ONLY" ] || [[ ,$ONLY, == *,"$1",* ]]
}

check_only() {
    local name offered=${OFFERED#,}
    for name in ${ONLY//,/ }; do
        [[ $OFFERED == *,"$name",* ]] || fail "--only: this run has no '$name'. It has: ${offered%,}"
    done
}

note_overrides() {
    [ -z "$EPISODES" ] || describe override "searches of $EPISODES episodes"
    [ -z "$EPOCHS" ] || describe override "final training of $EPOCHS epochs"
    [ -z "$REPEATS" ] || describe override "$REPEATS repeats of the cross-validation"
    [ -z "$INNER_FOLDS" ] || describe override "$INNER_FOLDS inner folds"
}

# print_tables [OPTION...]: what there is so far.
print_tables() {
    "$HDLAB" card "$RUN" --write
    "$HDLAB" tables "$RUN" "$@"
}

finish() {
    local record records=()
    check_only
    close_run
    "$HDLAB" tables "$RUN" -o "$RUN"
    echo
    "$HDLAB" card "$RUN" --stages
    for record in "$RUN"/stages/*.json; do
        [ -f "$record" ] || continue
        records+=("$record")
        printf '\nStages at the winning architecture: %s\n' "$(basename "$record" .json)"
        "$HDLAB" show "$record" --table stages
    done
    "$HDLAB" report "$RUN" ${records[@]+"${records[@]}"} -o "$RUN/report.html" --quiet
    say "The tables, report.html and card.json are in $RUN"
}

parse_arguments "$@"
check_options
prepare_program reproduce bench
case $STUDY-$MODE in
*-full) open_run "$STUDY" ;;
paper-*) open_run "$MODE" ;;
*) open_run "$STUDY-$MODE" ;;
esac
describe research "Experimental"
note_overrides
# shellcheck source=/dev/null
. "$ROOT/scripts/studies/$STUDY.sh"
study
finish
