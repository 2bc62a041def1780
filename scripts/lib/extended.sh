# shellcheck shell=bash disable=SC2034,SC2153 # the sourced files share their variables
# The extended space. Choosing reads validation data only; scoring follows the choices.

CHOICES=$COMMITTED
AUDITED='' # the task on which the audit has already run the paper's space
SENTENCES=languages
MOLECULES=(canonical bbbp)
[ "$MODE" != sample ] || SENTENCES=sample-languages MOLECULES=(sample-molecules)

# ablate EPOCHS: trains the extended winner as it is, with each new key set back to the paper's value,
# and with all of them.
ablate() {
    local setting paper=lengths=1,margin=0,balance=0,average=0
    finals without-none extended valid --epochs "$1"
    for setting in ${paper//,/ }; do
        finals "without-${setting%=*}" extended valid --arch "$setting" --epochs "$1"
    done
    finals without-all extended valid --arch $paper --epochs "$1"
}

# No job here is given the test set.
choose_for_languages() {
    local row epochs=${EPOCHS:-60}
    use_task "$SENTENCES"
    describe splits "$TASK: the extended space's epochs and ablation use a seeded fifth of the training set"
    search extended/search.json "$SEED" --episodes "$SEARCH_EPISODES" --space extended
    search extended-small/search.json "$SEED" --episodes "$SEARCH_EPISODES" --space extended \
        --choices dim=1000..5000
    run_jobs "$TASK: extended searches"
    for row in extended extended-small; do
        finals $row-valid $row valid --epochs "$epochs"
    done
    ablate "${EPOCHS:-10}"
    run_jobs "$TASK: epochs and ablation, on validation data"
    read_search extended
    search sizes/search.json "$SEED" --space extended --strategy grid --arch "$WINNER" \
        --choices dim=1000/2000/3000/5000/10000/20000
    run_jobs "$TASK: score against dimension"
}

score_languages() {
    local row
    use_task "$SENTENCES"
    for row in extended extended-small; do
        read_winner "$CHOICES" "$TASK/$row"
        finals $row - test --arch "$WINNER" --epochs "${EPOCHS:-$WINNER_EPOCHS}"
    done
    run_jobs "$TASK: extended space, on the test set"
}

score_molecules() {
    local task=$1 compared=false
    [ "$task" != "$AUDITED" ] || compared=true
    $compared || canonical_smiles "$task"
    run_jobs "$task: canonical SMILES"
    use_task "$task"
    search extended/search.json "$SEED" --episodes "$SEARCH_EPISODES" --space extended
    $compared || search autohdc/search.json "$SEED" --episodes "$SEARCH_EPISODES"
    run_jobs "$task: searches"
    finals extended extended test --epochs "$FINAL_EPOCHS"
    ablate "$FINAL_EPOCHS"
    $compared || finals autohdc autohdc test --epochs "$FINAL_EPOCHS"
    $compared || baseline bayes
    [ "$MODE" = sample ] || forest
    run_jobs "$task: final training, ablation and baselines"
}

# Fails now, not after the searches, if scoring would lack something.
prepare_scoring() {
    local task
    for task in "$SENTENCES" "${MOLECULES[@]}"; do
        wanted "$task" || continue
        fetch_tasks "$task"
        [ "$task" = "$SENTENCES" ] || [ "$MODE" = sample ] || require_python
    done
    if wanted "$SENTENCES" && [ "$CHOICES" = "$COMMITTED" ]; then
        read_winner "$CHOICES" "$SENTENCES/extended"
    fi
}

score_all() {
    local task
    if wanted "$SENTENCES"; then score_languages; fi
    for task in "${MOLECULES[@]}"; do
        if wanted "$task"; then score_molecules "$task"; fi
    done
}
