# shellcheck shell=bash disable=SC2034,SC2153 # the sourced files share their variables
# What reproduce.sh and sweep.sh share: options, set-up, and the opening and closing of a run.

RUN='' ISA='' PLACEMENT='' THREADS='' MEMORY='' SSHLOGINFILE='' QUIET='' SEED=1
AFFILIATION=${HDLAB_AFFILIATION:-}
SCRATCH='' LOCK=''
RECORDED=() # the options that decide the results, from which a run is replayed
PYTHON=${HDLAB_PYTHON:-/usr/bin/python3}
export PYTHONDONTWRITEBYTECODE=1

# shellcheck source=scripts/jobs.sh
. "$ROOT/scripts/jobs.sh"

shared_usage() {
    cat <<'END'
  --seed N              the search's seed (default 1)
  -o, --output FOLDER   the run's folder (default: under ./hdlab-runs)
  --isa TIER            the instruction set (default: each host's best; see hdlab info)
  --placement NAME      pin the jobs: core, smt, l3, numa, package, machine, ... (see hdlab info)
  --threads N           use at most N cores of each host
  --memory LIMIT        for all the jobs of a host, such as 6G (default: 3G a core, at most 3/4 of all)
  --sshloginfile FILE   run on the hosts in FILE, in GNU Parallel's format (":" is this machine)
  --affiliation TEXT    for the reproducibility card
  -q, --quiet           no progress
  -h, --help

Finished jobs are kept. After a kill, a failure or a lost host, run the same command again.
END
}

say() {
    [ -n "$QUIET" ] || printf '%s\n' "$*" >&2
}

warn() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
}

fail() {
    warn "$@"
    exit 2
}

# whole_number OPTION VALUE LEAST
whole_number() {
    if ! [[ $2 =~ ^(0|[1-9][0-9]{0,8})$ ]] || [ "$2" -lt "$3" ]; then
        fail "$1 takes a whole number from $3 to 999999999, not '$2'"
    fi
}

plain_name() {
    [[ $2 =~ ^[A-Za-z0-9_,-]+$ ]] || fail "$1 takes a name, not '$2'"
}

set_memory() {
    [[ $1 =~ ^([1-9][0-9]{0,6})(([Mm])|[Gg])(i?B)?$ ]] ||
        fail "--memory takes a size such as 1500M or 6G, not '$1'"
    MEMORY=${BASH_REMATCH[1]}
    [ -n "${BASH_REMATCH[3]}" ] || MEMORY=$((MEMORY * 1024))
}

shared_option() {
    case $1 in
    --seed) whole_number "$1" "$2" 0 && SEED=$2 && RECORDED+=("$1=$2") ;;
    -o | --output) RUN=$2 ;;
    --isa) plain_name "$1" "$2" && ISA=$2 ;;
    --placement) plain_name "$1" "$2" && PLACEMENT=$2 ;;
    --threads) whole_number "$1" "$2" 1 && THREADS=$2 ;;
    --memory) set_memory "$2" ;;
    --sshloginfile) SSHLOGINFILE=$2 ;;
    --affiliation) AFFILIATION=$2 ;;
    *) fail "unknown option $1. Add --help to see the options." ;;
    esac
}

# Hands each argument to the script's own `flag` (which fails if it is none), `option` or `operand`.
parse_arguments() {
    while [ $# -gt 0 ]; do
        case $1 in
        -h | --help) usage && shared_usage && exit 0 ;;
        -q | --quiet) QUIET=true ;;
        --*=*) option "${1%%=*}" "${1#*=}" ;;
        -*)
            if ! flag "$1"; then
                [ $# -gt 1 ] || fail "$1 is unknown or lacks its value. Add --help to see the options."
                option "$1" "$2"
                shift
            fi
            ;;
        *) operand "$1" ;;
        esac
        shift
    done
}

full_path() {
    case $1 in
    /*) printf '%s' "$1" ;;
    *) printf '%s/%s' "$PWD" "$1" ;;
    esac
}

# Sets HDLAB: as given, else built in this checkout, else installed with these scripts.
# The arguments are the groups of packages to ask for. What a run cannot do without is checked
# where it is needed.
prepare_program() {
    if [ -n "${HDLAB:-}" ]; then
        HDLAB=$(full_path "$(command -v "$HDLAB")")
    elif [ -f "$ROOT/Makefile" ]; then
        "$ROOT/scripts/setup.sh" build || exit 2
        "$ROOT/scripts/setup.sh" "$@" || warn "going on without them, as far as that is possible"
        say "Building hdlab"
        MAKEFLAGS='' make -s -C "$ROOT" -j "$(getconf _NPROCESSORS_ONLN)" BUILD=build >/dev/null ||
            fail "the build failed"
        HDLAB=$ROOT/build/hdlab
    else
        "$ROOT/scripts/setup.sh" reproduce || warn "going on without them, as far as that is possible"
        HDLAB=${ROOT%/share/hdlab}/bin/hdlab
    fi
    if [ ! -f "$HDLAB" ] || [ ! -x "$HDLAB" ]; then fail "cannot find the program hdlab"; fi
    export HDLAB
    for HDLAB_BENCH in "${HDLAB%/*}"/{.,../libexec/hdlab}/hdlab-bench ''; do
        [ ! -x "$HDLAB_BENCH" ] || break
    done
}

# describe TOPIC TEXT: a note for the card.
describe() {
    printf '%s\0' "$1" "$2" >>"$AREA/notes"
}

leave_run() {
    stop_jobs
    [ -z "$LOCK" ] || rm -f "$LOCK"
    rm -rf "$SCRATCH"
}

lock_run() {
    local holder
    if holder=$(readlink "$AREA/lock"); then
        if kill -0 "$holder" 2>/dev/null && [[ $(ps -o args= -p "$holder") == *.sh* ]]; then
            fail "process $holder is already running in $RUN. Wait for it, or give another --output."
        fi
        rm -f "$AREA/lock"
    fi
    ln -s $$ "$AREA/lock" || fail "cannot lock $RUN"
    LOCK=$AREA/lock
}

# open_run NAME: NAME is the folder under ./hdlab-runs, unless the user chose one.
open_run() {
    local version argument
    RUN=$(full_path "${RUN:-hdlab-runs/$1}")
    if [ ! -d "$RUN/.work" ] && [ -n "$(ls -A "$RUN" 2>/dev/null)" ]; then
        fail "$RUN holds files that are not a run's. Give --output a new or empty folder."
    fi
    mkdir -p "$RUN/.work" || fail "cannot write to $RUN. Give --output another folder."
    RUN=$(cd "$RUN" && pwd)
    AREA=$RUN/.work
    SCRATCH=$(mktemp -d "${TMPDIR:-/tmp}/hdlab.XXXXXX")
    trap leave_run EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    lock_run
    start_jobs
    version=$(parallel --plain --minversion 20161222) ||
        fail "this needs GNU Parallel 20161222 or later (the package 'parallel')"

    : >"$AREA/notes"
    describe script "${0##*/}"
    for argument in ${RECORDED[@]+"${RECORDED[@]}"}; do
        describe argument "$argument"
    done
    describe affiliation "$AFFILIATION"
    describe dependency "GNU Parallel $version"
}

close_run() {
    $PUBLISHED || fail "these options leave nothing to run"
    "$HDLAB" card "$RUN" --write
    clear_hosts
}
