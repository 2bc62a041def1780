# shellcheck shell=bash
# The AutoHDC paper's Tables 4 and 5, then the audit.

# shellcheck source=scripts/lib/tasks.sh
. "$ROOT/scripts/lib/tasks.sh"
# shellcheck source=scripts/lib/extended.sh
. "$ROOT/scripts/lib/extended.sh"

TASKS=()

search_and_train() {
    local task
    describe settings "searches of $SEARCH_EPISODES episodes, final training of at most $FINAL_EPOCHS epochs"
    for task in "${TASKS[@]}"; do
        use_task "$task"
        search autohdc/search.json "$SEED" --episodes "$SEARCH_EPISODES"
        end_task_stage search
    done
    run_jobs searches
    for task in "${TASKS[@]}"; do
        use_task "$task"
        finals autohdc autohdc test --epochs "$FINAL_EPOCHS"
        [ "$MODE" != sample ] || baseline bayes
        end_task_stage "final training"
    done
    run_jobs "final training"
}

retrain_winners() {
    local task epochs
    for task in "${TASKS[@]}"; do
        use_task "$task"
        read_winner "$COMMITTED" "$TASK/autohdc"
        epochs=100
        [ "$TASK" != languages ] || epochs=10
        describe settings "$TASK: the committed winner, retrained for ${EPOCHS:-$epochs} epochs with no search"
        finals autohdc - test --arch "$WINNER" --epochs "${EPOCHS:-$epochs}"
        end_task_stage "final training"
    done
    run_jobs "final training"
}

# Does the controller beat random search? The first controller's search is the paper's.
compare_strategies() {
    local seed
    for ((seed = SEED; seed < SEED + 5; seed++)); do
        search --narrow "strategies/random-$seed.json" "$seed" --episodes "$SEARCH_EPISODES" --strategy random
        [ "$seed" -eq "$SEED" ] ||
            search --narrow "strategies/controller-$seed.json" "$seed" --episodes "$SEARCH_EPISODES"
    done
}

walk_kernels_on_clintox() {
    "$PYTHON" "$ROOT/scripts/molecules.py" "$CLINTOX/clintox.csv" --keep-split --label-column CT_TOX \
        --graphs "$AREA/graphs/ClinTox" --quiet
    job clintox/walks/1.json --in "ClinTox=$AREA/graphs/ClinTox" --wide --needs 1024 -- \
        hdlab graph final ClinTox --kernel ncw --json
}

audit_clintox() {
    use_task clintox
    canonical_smiles canonical
    forest
    run_jobs "audit: canonical SMILES and random forest"
    compare_strategies
    search --narrow figure1/search.json "$SEED" --strategy grid --arch dim=10000 \
        --choices base=binary/bipolar,dim=1000..20000,sparsity=10..90
    use_task canonical
    search --narrow autohdc/search.json "$SEED" --episodes "$SEARCH_EPISODES"
    run_jobs "audit: molecule searches"

    finals autohdc autohdc test --epochs "$FINAL_EPOCHS"
    local task
    for task in canonical clintox; do
        use_task $task
        finals molehd - test --arch molehd --epochs "$FINAL_EPOCHS"
        baseline bayes
        baseline notation
    done
    walk_kernels_on_clintox
    run_jobs "audit: other molecule rows"
    AUDITED=canonical
}

audit_languages() {
    use_task languages
    baseline bayes
    finals random-indexing - test --arch random-indexing --epochs 0
    finals reec - test --arch reec --epochs 0
    run_jobs "audit: other language rows"
    if $ALL; then
        search "strategies/random-$SEED.json" "$SEED" --episodes "$SEARCH_EPISODES" --strategy random
        run_jobs "audit: random search for languages"
    fi
}

# Each host times the stages under its own topology, so the runner does not steer these jobs.
time_stages() {
    local task host name repetitions=3
    if [ -z "$HDLAB_BENCH" ]; then
        warn "the stages are not timed by tier: hdlab was built without Google Benchmark"
        return
    fi
    for task in "${TASKS[@]}"; do
        use_task "$task"
        if [ "$MODE" = quick ]; then read_winner "$COMMITTED" "$TASK/autohdc"; else read_search autohdc; fi
        for host in $(live_hosts); do
            name=$TASK
            [ "$host" -eq 0 ] || name=$TASK-host$host
            job "stages/$name.json" "${INPUT[@]}" --wide --bare --on "$host" \
                --key "$(uname -n) ${HOST_LOGIN[host]} ${HOST_CORES[host]}" -- \
                hdlab bench "${DATA[@]}" --arch "$WINNER" --stages --repetitions "$repetitions" --json
        done
    done
    run_jobs "stages by tier and placement"
}

study() {
    local task offered=(clintox languages)
    [ "$MODE" != sample ] || offered=(sample-molecules sample-languages)
    [ "$MODE" = full ] || AUDIT=false
    for task in "${offered[@]}"; do
        if wanted "$task"; then TASKS+=("$task"); fi
    done
    if $ALL; then prepare_scoring; fi
    check_only
    [ ${#TASKS[@]} -gt 0 ] || fail "--only leaves none of the paper's tasks: ${offered[*]}"
    fetch_tasks "${TASKS[@]}"
    set_budgets
    if $AUDIT && wanted clintox; then require_python; fi

    if [ "$MODE" = quick ]; then retrain_winners; else search_and_train; fi
    if $AUDIT; then
        print_tables --only table4,table5
        for task in "${TASKS[@]}"; do
            "audit_$task"
        done
    fi
    if $ALL; then score_all; fi
    if $BENCH; then time_stages; fi
}
