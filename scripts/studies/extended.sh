# shellcheck shell=bash
# The extended space against the paper's. `--stage choose` makes the choices for languages, which
# are committed as results/winners.tsv; `--stage score` then scores them. By default both run, and
# the choices are this run's own.

# shellcheck source=scripts/lib/tasks.sh
. "$ROOT/scripts/lib/tasks.sh"
# shellcheck source=scripts/lib/extended.sh
. "$ROOT/scripts/lib/extended.sh"

study() {
    set_budgets
    case $STAGE in
    '') CHOICES=$RUN/winners.tsv && prepare_scoring ;;
    score) prepare_scoring ;;
    choose) if wanted "$SENTENCES"; then fetch_tasks "$SENTENCES"; fi ;;
    esac
    check_only
    describe settings "searches of $SEARCH_EPISODES episodes"
    if [ "$STAGE" != score ] && wanted "$SENTENCES"; then
        choose_for_languages
        print_tables -o "$RUN" >/dev/null
    fi
    [ "$STAGE" = choose ] || score_all
}
