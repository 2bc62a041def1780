#include "search/notation.h"

#include "data/metrics.h"
#include "search/result.h"
#include "search/score.h"

#include <math.h>
#include <string.h>

static bool is_one_of(uint32_t token, const char *set) {
    return token && token < 128 && strchr(set, (int)token);
}

double notation_score(const uint32_t *smiles, size_t length) {
    bool bracketed = false, double_bond = false;
    for (size_t i = 0; i < length; i++) {
        /* In brackets a symbol's second letter is in lower case too, as in [Co]. */
        bool second_letter = bracketed && smiles[i - 1] >= 'A' && smiles[i - 1] <= 'Z';
        if (is_one_of(smiles[i], "bcnops") && !second_letter)
            return 0;
        if (is_one_of(smiles[i], "[]"))
            bracketed = smiles[i] == '[';
        if (i >= 2 && smiles[i - 2] == 'C' && smiles[i - 1] == '=' && smiles[i] == 'C')
            double_bond = true;
    }
    return double_bond ? 1 : 0.5;
}

/* Call scorer_free() even if this fails. */
static bool apply(const struct corpus *set, struct scorer *scorer, double *auc,
                  struct error *error) {
    if (!set->count)
        return true;
    if (!scorer_init(scorer, set, 0, error))
        return false;
    for (size_t i = 0; i < set->count; i++) {
        scorer->scores[i] = notation_score(set->tokens + set->starts[i], corpus_length(set, i));
        scorer->classes[i] = scorer->scores[i] > 0.5;
    }
    return metric_roc_auc(set->labels, scorer->scores, set->count, auc, error);
}

json_t *notation_run(const struct split *split, struct error *error) {
    if (split->train.class_count != 2 || split->train.mode != TOKENS_CHARS) {
        error_set(error, "the notation rule needs two classes, and SMILES read as --tokens chars");
        return NULL;
    }
    struct scorer valid = {0}, test = {0};
    struct outcome_scores outcome = {NAN, NAN, NULL, NULL};
    json_t *result = NULL;
    if (apply(&split->valid, &valid, &outcome.valid, error) &&
        apply(&split->test, &test, &outcome.test, error)) {
        outcome.classes = test.set ? test.classes : valid.classes;
        outcome.scores = test.set ? test.scores : valid.scores;
        result = result_create("notation", "lower-case atom: 0; else C=C: 1; else 0.5", 1, split);
        result_add_outcome(result, "held_out", &outcome, split);
        if (!result)
            error_set(error, "out of memory");
    }
    scorer_free(&valid);
    scorer_free(&test);
    return result;
}
