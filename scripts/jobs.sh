# shellcheck shell=bash disable=SC2034,SC2153 # the sourced files share their variables
# The job runner, on GNU Parallel. Studies and sweeps declare jobs with `job` and run them with
# `run_jobs`; docs/running.md has the rules. harness/run/ keys, measures and stores the jobs.
#
# Parallel's own --resume is not used: it goes by a job's number, not by what the job is.

# shellcheck source=scripts/lib/hosts.sh
. "$ROOT/scripts/lib/hosts.sh"

CODE=''
PARALLEL_PID=''
PUBLISHED=false

# job OUTPUT [OPTION...] -- COMMAND...
job() {
    local words=()
    while [ $# -gt 0 ] && [ "$1" != -- ]; do
        # An input from outside the run and its scripts is data, whose checksum the card gives.
        case $1:${2:-} in
        --in:*="$RUN"/* | --in:*="$ROOT"/scripts*) words+=(--in) ;;
        --in:*) words+=(--data) ;;
        *) words+=("$1") ;;
        esac
        shift
    done
    printf '%s\0' $((${#words[@]} + $#)) "${words[@]}" "$@" >>"$AREA/declared"
}

step() {
    (cd "$AREA" && exec "$HDLAB" job "$@")
}

# Prints the hosts that can take a job which is meant for host $1 (or any) and needs $2 MiB.
fit_hosts() {
    local host
    for host in $(live_hosts); do
        [ "$1" = "$host" ] || { [ "$1" = any ] && ${HOST_SHARED[host]}; } || continue
        [ "${HOST_LIMIT[host]}" -lt "$2" ] || echo "$host"
    done
}

# Gives a host its share, the group's jobs, and those of their inputs that it lacks.
supply_host() {
    local host=$1
    shift
    write_share "$host" "$AREA" "$@"
    [ "$host" -ne 0 ] || return 0
    awk '{ print "jobs/" $4 ".json"; for (i = 5; i <= NF; i++) print "inputs/" $i }' \
        "$SCRATCH/group" | sort -u | comm -23 - "$SCRATCH/sent-$host" >"$SCRATCH/lacking"
    echo share | cat - "$SCRATCH/lacking" | send "$host" "$AREA" true || return
    sort -o "$SCRATCH/sent-$host" "$SCRATCH/sent-$host" "$SCRATCH/lacking"
}

# Cuts each fit host into as many equal slots as its cores, its memory and the jobs allow, and
# lists the slots for Parallel.
divide_hosts() {
    local where=$1 wide=$2 needs=$3 count=$4 hosts host slots quiet=true
    # This machine comes last, so that its share is the one left in the work area.
    hosts=$(fit_hosts "$where" "$needs" | sort -rn)
    [ -n "$hosts" ] || fail "no host is left that can give a job $needs MiB." \
        "Finished jobs are kept: run the same command again to go on."
    count=$(((count - 1) / $(wc -l <<<"$hosts") + 1))
    [ "$wide" -eq 0 ] || count=1 quiet=$QUIET
    : >"$SCRATCH/slots"
    for host in $hosts; do
        slots=$(least "$count" "${HOST_CORES[host]}" $((HOST_BUDGET[host] < needs ? 1 : HOST_BUDGET[host] / needs)))
        # A third of a slot's memory is left for all but the store of encoded samples.
        if supply_host "$host" "threads=$((HOST_CORES[host] / slots))" "quiet=$quiet" \
            "memory=$((HOST_BUDGET[host] * 2 / 3 / slots))"; then
            printf '%s/%s\n' "$slots" "${HOST_LOGIN[host]}" >>"$SCRATCH/slots"
        else
            drop_host "$host"
        fi
    done
}

# Runs the pending jobs that are alike in where they run, their width and their memory.
# Returns 1 if one of them failed. Jobs lost with a host just stay pending.
run_group() {
    local count options=(--group) collector status=0
    grep "^$1 $2 $3 " "$SCRATCH/pending" >"$SCRATCH/group"
    count=$(($(wc -l <"$SCRATCH/group")))
    divide_hosts "$1" "$2" "$3" "$count"
    [ -s "$SCRATCH/slots" ] || return 0
    [ "$2" -eq 0 ] || options=(--line-buffer) # A wide job shows its own progress.
    # sshd refuses a burst of logins.
    if grep -qv '/:$' "$SCRATCH/slots"; then options+=(--sshdelay 0.05); fi
    cut -d ' ' -f 4 "$SCRATCH/group" >"$SCRATCH/keys"

    # Both run in the background, so that a signal to this script is handled at once.
    step collect "$count" ${QUIET:+--quiet} <"$SCRATCH/results" &
    collector=$!
    # shellcheck disable=SC2016
    parallel --plain --sshloginfile "$SCRATCH/slots" --jobs 100% "${options[@]}" \
        "$(in_area 'exec sh "$area/worker.sh" run "$1"')" <"$SCRATCH/keys" >"$SCRATCH/results" &
    PARALLEL_PID=$!
    wait "$PARALLEL_PID" || true
    PARALLEL_PID=''
    wait "$collector" || status=$?
    [ "$status" -le 1 ] || exit "$status"
    return "$status"
}

list_pending() {
    step pending >"$SCRATCH/pending" || exit
    [ -s "$SCRATCH/pending" ]
}

# An earlier run's outputs may come from other settings, so they go, but only once there is something
# to put in their place: a mistyped command leaves them whole. Their results stay in the work area.
publish() {
    if ! $PUBLISHED; then
        rm -f "$RUN"/{card.json,report.html,tables.md,tables.json,winners.tsv,sweep.tsv}
        step withdraw
        PUBLISHED=true
    fi
    step publish "$1"
}

# run_jobs STAGE: runs the jobs declared since the last call, and publishes their outputs.
run_jobs() {
    local round=0 failed=false groups group
    [ -s "$AREA/declared" ] || return 0
    step plan "isa=$ISA placement=$PLACEMENT $(cksum <"$AREA/worker.sh")"
    : >"$AREA/declared"
    while list_pending; do
        say "$1: $(($(wc -l <"$SCRATCH/pending"))) to run"
        # Jobs are left over only if a host was lost. Each round can lose another.
        [ "$round" -le "${#HOST_LOGIN[@]}" ] || fail "jobs keep getting lost. Finished ones are kept."
        [ "$round" -eq 0 ] || probe_hosts
        round=$((round + 1))
        groups=$(awk '{ kind = $1 "," $2 "," $3 } !seen[kind]++ { print kind }' "$SCRATCH/pending")
        for group in $groups; do
            # shellcheck disable=SC2086 # three words
            run_group ${group//,/ } || failed=true
        done
        if $failed; then
            warn "$1: not every job succeeded. The others are kept: run the same command again to go on."
            exit 2
        fi
    done
    [ "$round" -gt 0 ] || say "$1: done before"
    publish "$1"
}

start_jobs() {
    # Parallel's caches go into the scratch folder, and a silent host is given up after a minute.
    mkdir "$SCRATCH/parallel"
    export PARALLEL_HOME=$SCRATCH/parallel PARALLEL_SHELL=/bin/sh HDLAB_AREA=$AREA
    export PARALLEL_SSH=${PARALLEL_SSH:-ssh -o BatchMode=yes -o ConnectTimeout=15 -o ServerAliveInterval=20}
    RUN_ID=$(printf '%s %s' "$(uname -n)" "$RUN" | cksum | cut -d ' ' -f 1)
    mkfifo "$SCRATCH/results"
    rm -f "$AREA/worker.sh"
    cp "$ROOT/scripts/lib/worker.sh" "$AREA"
    : >"$AREA/declared"
    [ -z "$SSHLOGINFILE" ] || read_hosts "$SSHLOGINFILE"
    probe_hosts
}

stop_jobs() {
    [ -n "$PARALLEL_PID" ] || return 0
    kill "$PARALLEL_PID" 2>/dev/null || true
    wait
    warn "stopped. Finished jobs are kept: run the same command again to go on."
}
