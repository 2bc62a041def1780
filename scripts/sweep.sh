#!/usr/bin/env bash
# Scores every architecture in a part of the search space on a user's data, one job each.
set -euo pipefail
unset CDPATH
ROOT=$(cd "$(dirname "$(realpath "$0" 2>/dev/null || echo "$0")")/.." && pwd)
# shellcheck source=scripts/lib/run.sh
. "$ROOT/scripts/lib/run.sh"

MAX_POINTS=20000
DATA='' SPACE=paper NEEDS=1024
PART=()  # which points
TRIAL=() # how each is scored

usage() {
    cat <<'END'
Usage: sweep.sh DATA [--arch SPEC] [--choices CHOICES] [options]

Gives each chosen architecture the search's reward: the validation metric, averaged over five seeds.
Prints them best first, and writes that table to sweep.tsv in the run's folder.

  --arch SPEC           fix every key at SPEC's value, or its default
  --choices CHOICES     the keys to vary, such as dim=1000..5000,op=mult/xor (see hdlab points)
  --space NAME          paper (default) or extended
  --epochs N            retraining epochs (default 10)
  --per-class N, --text-column NAME, --label-column NAME, --tokens MODE     as for hdlab search
  --needs MIB           the least memory for one job (default 1024); raise it for very large data
END
}

flag() {
    false
}

option() {
    case $1 in
    --arch | --choices) PART+=("$1=$2") ;;
    --space) SPACE=$2 ;;
    --epochs | --per-class | --text-column | --label-column | --tokens) TRIAL+=("$1=$2") ;;
    --needs) whole_number "$1" "$2" 1 && NEEDS=$2 && return ;;
    *) shared_option "$@" && return ;;
    esac
    RECORDED+=("$1=$2")
}

operand() {
    [ -z "$DATA" ] || fail "unexpected argument '$1'"
    DATA=$(full_path "$1")
}

points() {
    "$HDLAB" points --space="$SPACE" ${PART[@]+"${PART[@]}"} "$@"
}

declare_point() {
    job "points/$1.json" --data "data=$DATA" --store --needs "$NEEDS" -- hdlab search data \
        --space "$SPACE" --arch "$2" --seed "$SEED" ${TRIAL[@]+"${TRIAL[@]}"} --json
}

write_table() {
    printf 'reward\tmetric\tarch\n'
    seq -f '../points/%.0f.json' "$1" | step best | LC_ALL=C sort -s -g -r -k 1,1
}

parse_arguments "$@"
[ -n "$DATA" ] || fail "name the data to sweep over. Add --help to see the options."
[ -e "$DATA" ] || fail "there is no file or folder $DATA"
prepare_program reproduce
count=$(points --count)
[ "$count" -le $MAX_POINTS ] || fail "that is $count architectures, and a sweep takes $MAX_POINTS." \
    "Narrow it with --arch and --choices, or let hdlab search explore it."

open_run sweep
case $(cd "$RUN" && pwd -P)/ in
"$(cd "$DATA" 2>/dev/null && pwd -P || echo none)"/*)
    fail "the run's folder lies inside the data. Give --output a folder elsewhere."
    ;;
esac
describe research "Experimental: a sweep over $count HDC architectures"
describe method "docs/method.md and docs/search.md"
describe splits "the data's own split column, else a stratified split from the seed; no test row is scored"

number=0
while IFS= read -r arch; do
    number=$((number + 1))
    declare_point $number "$arch"
    # Data that cannot be read should fail one job, not thousands.
    [ $number -ne 1 ] || run_jobs "first point"
done < <(points)
run_jobs "other points"

write_table "$count" >"$AREA/sweep.tsv"
mv "$AREA/sweep.tsv" "$RUN"
ln -sfn "$DATA" "$AREA/data" # for hdlab replay: the card holds no path
close_run
cat "$RUN/sweep.tsv"
say "The table and the card are in $RUN"
