# shellcheck shell=bash
# Kriege's walk kernels and two baselines, by nested cross-validation on TUDataset's graphs.

KERNELS=(wl rw ncw ncwwl)

# For each data set: the MiB that a job needs; the minutes of one core that a repeat of all four
# kernels takes, roughly; and what --cut leaves of the protocol for wl and rw, and for the other two.
# A cut is REPEATS:INNER_FOLDS:INNER_SIZE. The cuts follow from the time that a fit takes.
graph_sets() {
    cat <<'END'
MUTAG        256     1  -         -
PTC_FM       256     1  -         -
ENZYMES      512     5  1:5:0     1:3:0
IMDB-BINARY  512     6  1:5:0     1:2:0
PROTEINS     1024    9  1:2:0     1:1:0
NCI1         5120  200  1:1:1500  1:1:1000
NCI109       5120  200  1:1:1500  1:1:1000
COLLAB       8192  400  1:1:1500  1:1:1000
END
}

# declare_cell SET FOLDER NEEDS KERNEL CUT: declares the jobs of one cell of the table. Each job computes
# the Gram matrices anew, so it takes a whole repeat, unless a single fold outlasts them by far.
declare_cell() {
    local set=$1 folder=$2 needs=$3 kernel=$4 repeats=10 inner=5 size=0 repeat fold folds=('')
    if $CUT && [ "$5" != - ]; then
        IFS=: read -r repeats inner size <<<"$5"
    elif [ "$needs" -gt 1024 ]; then
        folds=(1 2 3 4 5 6 7 8 9 10)
    fi
    [ "$MODE" = full ] || repeats=1
    repeats=${REPEATS:-$repeats}
    local plan=(--kernel "$kernel" --seed "$SEED" --repeats "$repeats" --inner-folds "${INNER_FOLDS:-$inner}")
    [ "$size" -eq 0 ] || plan+=(--inner-size "$size")
    for ((repeat = 1; repeat <= repeats; repeat++)); do
        for fold in "${folds[@]}"; do
            job "folds/$set/$kernel/$repeat${fold:+-$fold}.json" --in "$set=$folder" --needs "$needs" -- \
                hdlab graph cv "$set" "${plan[@]}" --repeat "$repeat" ${fold:+--fold "$fold"} --json
        done
    done
}

# run_set SET FOLDER NEEDS BASELINE_CUT GRID_CUT
run_set() {
    local kernel cut
    for kernel in "${KERNELS[@]}"; do
        cut=$4
        [[ $kernel != ncw* ]] || cut=$5
        declare_cell "$1" "$2" "$3" "$kernel" "$cut"
    done
    run_jobs "$1: folds"
    for kernel in "${KERNELS[@]}"; do
        job "walks/$1/$kernel.json" --here --in "folds=$RUN/folds/$1/$kernel" -- hdlab graph merge folds --json
    done
    run_jobs "$1: joining the folds"
}

estimate_time() {
    local host cores=0
    for host in $(live_hosts); do
        cores=$((cores + HOST_CORES[host]))
    done
    say "This takes roughly $(($1 * ${REPEATS:-10} / 60 / cores + 1)) hours on $cores cores." \
        "It can be stopped and run again; --cut takes about an hour of one core."
}

study() {
    local name needs minutes cuts rows=() row total=0
    describe method "docs/walks.md, after Kriege, Weisfeiler and Leman Go Walking: Random Walk Kernels Revisited (NeurIPS 2022)"
    describe splits "stratified 10-fold nested cross-validation; each cell of the table says what it cut"
    describe settings "lengths 0 to 5, the paper's alphas and betas, C from 0.001 to 1000, folds seeded by $SEED"
    if [ "$MODE" = sample ]; then
        if wanted RINGS; then run_set RINGS "$ROOT/datasets/sample/graphs" 256 - -; fi
        return
    fi
    while read -r name needs minutes cuts; do
        wanted "$name" || continue
        [ "$cuts" != "${cuts#-}" ] || $ALL || $CUT || [ -n "$ONLY" ] || continue
        rows+=("$name $needs $cuts") total=$((total + minutes))
    done < <(graph_sets)
    check_only
    for row in "${rows[@]}"; do
        dataset "${row%% *}" >/dev/null
    done
    [ "$MODE" != full ] || $CUT || [ "$total" -lt 10 ] || estimate_time "$total"
    for row in "${rows[@]}"; do
        read -r name needs cuts <<<"$row"
        # shellcheck disable=SC2086 # two words
        run_set "$name" "$(dataset "$name")" "$needs" $cuts
    done
}
