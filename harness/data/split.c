#include "data/split.h"

#include "base/memory.h"
#include "base/random.h"
#include "data/classes.h"

#include <stdlib.h>

enum part { UNUSED, TRAIN, VALID, TEST };

/* The samples' numbers, class after class, each class in input order. */
static uint32_t *group_by_class(const struct corpus *corpus, const size_t *sizes,
                                struct error *error) {
    size_t *next = allocate(corpus->class_count, sizeof *next, error);
    uint32_t *members = next ? allocate(corpus->count, sizeof *members, error) : NULL;
    for (size_t c = 1; members && c < corpus->class_count; c++)
        next[c] = next[c - 1] + sizes[c - 1];
    for (size_t i = 0; members && i < corpus->count; i++)
        members[next[corpus->labels[i]]++] = (uint32_t)i;
    free(next);
    return members;
}

/* `members` are one class's samples, shuffled. */
static void assign_class(const uint32_t *members, size_t count, const struct split_rule *rule,
                         uint8_t *parts) {
    size_t kept = rule->per_class ? min_size(count, rule->per_class) : count, tested = 0;
    if (rule->test_percent > 0 && kept > 2)
        tested = min_size(max_size(kept * rule->test_percent / 100, 1), kept - 2);
    size_t trained = max_size((kept - tested) * 4 / 5, 1);
    for (size_t i = 0; i < kept; i++)
        parts[members[i]] = i < trained ? TRAIN : i < kept - tested ? VALID : TEST;
}

/* Each sample's enum part, to be released with free(). */
static uint8_t *assign(const struct corpus *whole, const struct split_rule *rule,
                       struct error *error) {
    size_t *sizes = corpus_class_sizes(whole, error);
    uint32_t *members = sizes ? group_by_class(whole, sizes, error) : NULL;
    uint8_t *parts = members ? allocate(whole->count, sizeof *parts, error) : NULL;
    for (size_t c = 0, first = 0; parts && c < whole->class_count; first += sizes[c++]) {
        struct random random = random_stream(rule->seed, STREAM_CLASS_SPLIT + c);
        random_shuffle(&random, members + first, sizes[c]);
        assign_class(members + first, sizes[c], rule, parts);
    }
    free(sizes);
    free(members);
    return parts;
}

static bool copy_part(const struct corpus *whole, const uint8_t *parts, enum part part,
                      struct corpus *corpus, struct error *error) {
    size_t tokens = 0;
    for (size_t i = 0; i < whole->count; i++)
        tokens += parts[i] == part ? corpus_length(whole, i) : 0;
    corpus->mode = whole->mode;
    corpus_expect(corpus, tokens);
    for (size_t i = 0; i < whole->count; i++) {
        if (parts[i] == part && !corpus_append(corpus, whole->tokens + whole->starts[i],
                                               corpus_length(whole, i), whole->labels[i], error))
            return false;
    }
    return corpus_set_classes(corpus, whole->classes, whole->class_count, error);
}

bool split_stratified(const struct corpus *whole, const struct split_rule *rule,
                      struct split *split, struct error *error) {
    *split = (struct split){0};
    uint8_t *parts = assign(whole, rule, error);
    bool ok = parts && copy_part(whole, parts, TRAIN, &split->train, error) &&
              copy_part(whole, parts, VALID, &split->valid, error) &&
              copy_part(whole, parts, TEST, &split->test, error);
    if (ok && split->valid.count == 0)
        ok = FAIL(error, "no sample is left for validation: no class has more than one");
    free(parts);
    if (!ok)
        split_free(split);
    return ok;
}

void split_free(struct split *split) {
    corpus_free(&split->train);
    corpus_free(&split->valid);
    corpus_free(&split->test);
}

static uint64_t fingerprint(const struct corpus *corpus, size_t sample) {
    uint64_t hash = 0;
    for (size_t at = corpus->starts[sample]; at < corpus->starts[sample + 1]; at++)
        hash = random_mix(hash + corpus->tokens[at]);
    return hash;
}

static int ascending(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The count only informs the user, so 64-bit fingerprints stand for the samples. */
bool split_count_repeats(const struct corpus *train, const struct corpus *held_out, size_t *repeats,
                         struct error *error) {
    *repeats = 0;
    if (held_out->count == 0)
        return true;
    uint64_t *known = allocate(train->count, sizeof *known, error);
    if (!known)
        return false;
    for (size_t i = 0; i < train->count; i++)
        known[i] = fingerprint(train, i);
    qsort(known, train->count, sizeof *known, ascending);
    for (size_t i = 0; i < held_out->count; i++) {
        uint64_t sought = fingerprint(held_out, i);
        *repeats += bsearch(&sought, known, train->count, sizeof *known, ascending) != NULL;
    }
    free(known);
    return true;
}
