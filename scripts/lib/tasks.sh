# shellcheck shell=bash disable=SC2034,SC2153 # the sourced files share their variables
# The HDC tasks, and the kinds of job that the paper's study and the extended one run on them.
# A row of a table is the folder TASK/ROW of the run.

SAMPLE=$ROOT/datasets/sample
COMMITTED=$ROOT/results/winners.tsv
CLINTOX='' LANGUAGES='' BBBP='' PYTHON_VERSIONS=''

# Fetches what the tasks need, so that missing data ends the run before any work is done.
fetch_tasks() {
    local task
    for task; do
        case $task in
        clintox | canonical) CLINTOX=${CLINTOX:-$(dataset clintox)} ;;
        languages) LANGUAGES=${LANGUAGES:-$(dataset languages)} ;;
        bbbp) BBBP=${BBBP:-$(dataset bbbp)} ;;
        esac
    done
}

use_table() {
    INPUT=(--data "$1=$2") DATA=("$1" --text-column smiles --label-column "$3")
    TEST_INPUT=() TEST=() SEARCH=() NEEDS=256
    describe splits "$TASK: $4"
}

use_folders() {
    INPUT=(--data "$TASK-train=$1/train") DATA=("$TASK-train")
    TEST_INPUT=(--data "$TASK-test=$1/test") TEST=(--test "$TASK-test")
    SEARCH=(--per-class 1000) NEEDS=$2
    describe splits "$TASK: $3; a search splits at most 1,000 training sentences a class 80/20"
}

# Makes TASK the one that the functions below declare jobs for.
use_task() {
    TASK=$1
    case $TASK in
    clintox) use_table clintox.csv "$CLINTOX/clintox.csv" CT_TOX "the pinned scaffold split, 80/10/10" ;;
    canonical) use_table clintox-canonical.csv "$RUN/canonical/data.csv" CT_TOX "ClinTox's split" ;;
    bbbp) use_table bbbp-canonical.csv "$RUN/bbbp/data.csv" p_np "a scaffold split, 80/10/10" ;;
    sample-molecules) use_table molecules.csv "$SAMPLE/molecules.csv" label "the file's split column" ;;
    languages) use_folders "$LANGUAGES" 1024 "trained on Wortschatz, tested on Europarl" ;;
    sample-languages) use_folders "$SAMPLE/languages" 256 "the folders train and test" ;;
    esac
}

# The paper's budgets, unless the user overrode them or the run is a short one.
set_budgets() {
    SEARCH_EPISODES=500 FINAL_EPOCHS=1000
    [ "$MODE" != sample ] || SEARCH_EPISODES=30 FINAL_EPOCHS=100
    SEARCH_EPISODES=${EPISODES:-$SEARCH_EPISODES} FINAL_EPOCHS=${EPOCHS:-$FINAL_EPOCHS}
    describe method "docs/method.md and REPRODUCE.md, after the paper Automated Architecture Search for Brain-inspired Hyperdimensional Computing"
}

# search [--narrow] FILE SEED [ARGUMENT...]: one of many searches is narrow: it shares its host.
# The log lets a search that was cut short go on.
search() {
    local width=--wide
    [ "$1" != --narrow ] || { width='' && shift; }
    job "$TASK/$1" "${INPUT[@]}" $width --store --needs "$NEEDS" -- hdlab search "${DATA[@]}" \
        ${SEARCH[@]+"${SEARCH[@]}"} --seed "$2" "${@:3}" --log episodes.jsonl --json
}

# finals ROW WINNER PART ARGUMENT...: a training with each of the five final seeds. WINNER is the row
# whose search gives the architecture, or "-". PART is "test", or "valid" to keep the test set out.
finals() {
    local row=$1 winner=$2 part=$3 seed inputs=("${INPUT[@]}") arguments=("${DATA[@]}")
    shift 3
    if [ "$winner" != - ]; then
        inputs+=(--in "search.json=$RUN/$TASK/$winner/search.json") arguments+=(--winner search.json)
    fi
    if [ ${#TEST[@]} -eq 0 ]; then
        [ "$part" = test ] || arguments+=(--no-test)
    elif [ "$part" = test ]; then
        inputs+=("${TEST_INPUT[@]}") arguments+=("${TEST[@]}")
    else
        arguments+=(--validate)
    fi
    for ((seed = 10 * SEED + 6; seed <= 10 * SEED + 10; seed++)); do
        job "$TASK/$row/$seed.json" "${inputs[@]}" --store --needs "$NEEDS" -- \
            hdlab final "${arguments[@]}" "$@" --seed "$seed" --json
    done
}

# baseline COMMAND: bayes or notation.
baseline() {
    job "$TASK/$1/1.json" "${INPUT[@]}" ${TEST_INPUT[@]+"${TEST_INPUT[@]}"} --needs "$NEEDS" -- \
        hdlab "$1" "${DATA[@]}" ${TEST[@]+"${TEST[@]}"} --json
}

require_python() {
    [ -z "$PYTHON_VERSIONS" ] || return 0
    PYTHON_VERSIONS=$("$PYTHON" -c 'import platform, rdkit, sklearn, numpy
print(f"Python {platform.python_version()}; RDKit {rdkit.__version__};",
      f"scikit-learn {sklearn.__version__}; NumPy {numpy.__version__}")' 2>/dev/null) ||
        fail "this needs RDKit and scikit-learn in $PYTHON (HDLAB_PYTHON names another Python)." \
            "The paper's tables alone do not: add --no-audit."
    describe dependency "$PYTHON_VERSIONS"
}

# python_job OUTPUT NAME=DATA SCRIPT ARGUMENT...: runs here, since the libraries' versions matter.
python_job() {
    job "$1" --here --needs 512 --key "$PYTHON_VERSIONS" --data "$2" --in "$3=$ROOT/scripts/$3" \
        --in "tables.py=$ROOT/scripts/tables.py" -- python "$3" "${2%%=*}" "${@:4}"
}

forest() {
    python_job "$TASK/forest/1.json" "${INPUT[1]}" forest.py "${DATA[@]:1}"
}

# Declares the job that writes a task's SMILES in canonical form.
canonical_smiles() {
    case $1 in
    canonical) python_job canonical/data.csv "clintox.csv=$CLINTOX/clintox.csv" molecules.py --keep-split --quiet ;;
    bbbp) python_job bbbp/data.csv "BBBP.csv=$BBBP/BBBP.csv" molecules.py --quiet ;;
    esac
}

# read_winner FILE ROW: sets WINNER and WINNER_EPOCHS from a winners.tsv.
read_winner() {
    local line
    line=$(grep "^$2"$'\t' "$1" 2>/dev/null) || fail "$1 gives no architecture for $2"
    IFS=$'\t\r' read -r _ WINNER WINNER_EPOCHS _ <<<"$line"
}

# Sets WINNER to the best architecture of a row's search in this run.
read_search() {
    WINNER=$(echo "../$TASK/$1/search.json" | step best | cut -f 3)
}

# Ends a stage. With several hosts, the tasks' stages run together to keep them all busy.
end_task_stage() {
    [ -n "$SSHLOGINFILE" ] || run_jobs "$TASK: $1"
}
