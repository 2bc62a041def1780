/* Naive Bayes, the notation rule and the random forest. */
#include "support/testing.h"

#include "base/json.h"
#include "base/random.h"
#include "search/bayes.h"
#include "search/notation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SAMPLE "\"$ROOT\"/datasets/sample"
#define PYTHON "\"${HDLAB_PYTHON:-/usr/bin/python3}\""
#define FOREST PYTHON " \"$ROOT\"/scripts/forest.py --trees 5 "

enum { LETTERS = 5, LONGEST = 5, GRAMS = 7776 /* 6 to the 5th */, MOST_CLASSES = 4 };

static void fill(struct corpus *corpus, size_t classes, size_t count, size_t most_tokens,
                 struct random *random) {
    static char *const names[MOST_CLASSES] = {"a", "b", "c", "d"};
    static uint32_t tokens[4000];
    struct error error;
    assert_ok(corpus_set_classes(corpus, names, classes, &error), error);
    for (size_t i = 0; i < count; i++) {
        uint32_t label = i < classes ? (uint32_t)i : random_below(random, (uint32_t)classes);
        size_t length = 1 + random_below(random, (uint32_t)most_tokens);
        for (size_t k = 0; k < length; k++) {
            bool follows = k && random_below(random, 6) == 0;
            tokens[k] =
                1 + (follows ? tokens[k - 1] + label : random_below(random, LETTERS)) % LETTERS;
        }
        assert_ok(corpus_append(corpus, tokens, length, label, &error), error);
    }
}

static void count_grams(const struct corpus *corpus, size_t sample, size_t gram, double *counts) {
    size_t length = corpus_length(corpus, sample), n = min_size(gram, length);
    for (size_t i = 0; i + n <= length; i++) {
        size_t number = 0;
        for (size_t k = 0; k < n; k++)
            number = number * (LETTERS + 1) + corpus->tokens[corpus->starts[sample] + i + k];
        counts[number]++;
    }
}

/* The textbook's formula, on a dense table. Sets each test sample's log-probabilities. */
static void plain_bayes(const struct split *split, size_t gram, double smoothing,
                        double (*sums)[MOST_CLASSES]) {
    static double counts[MOST_CLASSES][GRAMS], anywhere[GRAMS], own[GRAMS];
    double sizes[MOST_CLASSES] = {0}, totals[MOST_CLASSES] = {0}, distinct = 0;
    memset(counts, 0, sizeof counts);
    memset(anywhere, 0, sizeof anywhere);
    for (size_t i = 0; i < split->train.count; i++) {
        count_grams(&split->train, i, gram, counts[split->train.labels[i]]);
        count_grams(&split->train, i, gram, anywhere);
        sizes[split->train.labels[i]]++;
    }
    for (size_t g = 0; g < GRAMS; g++) {
        distinct += anywhere[g] > 0;
        for (size_t c = 0; c < MOST_CLASSES; c++)
            totals[c] += counts[c][g];
    }
    for (size_t i = 0; i < split->test.count; i++) {
        memset(own, 0, sizeof own);
        count_grams(&split->test, i, gram, own);
        for (size_t c = 0; c < split->train.class_count; c++) {
            sums[i][c] = log(sizes[c] / (double)split->train.count);
            for (size_t g = 0; g < GRAMS; g++) {
                if (own[g] > 0 && anywhere[g] > 0)
                    sums[i][c] += own[g] * log((counts[c][g] + smoothing) /
                                               (totals[c] + smoothing * distinct));
            }
        }
    }
}

static const json_t *first_best(const json_t *tried) {
    const json_t *best = json_array_get(tried, 0);
    for (size_t i = 0; i < json_array_size(tried); i++) {
        if (real_at(json_array_get(tried, i), "valid") > real_at(best, "valid"))
            best = json_array_get(tried, i);
    }
    return best;
}

static void bayes_agrees_with_the_plain_formula(void **state) {
    (void)state;
    enum { TESTED = 30 };
    for (uint64_t seed = 0; seed < 30; seed++) {
        struct random random = random_stream(seed, 0);
        /* The long samples reach counts beyond the table of logarithms. */
        size_t classes = 2 + seed % 3, most_tokens = seed % 10 ? 3 + 4 * seed : 4000;
        struct split split = {0};
        fill(&split.train, classes, 200, most_tokens, &random);
        fill(&split.valid, classes, 20, most_tokens, &random);
        fill(&split.test, classes, TESTED, most_tokens, &random);
        struct bayes_plan plan = {1 + seed % LONGEST, 1, &split.train};
        struct compute compute = {.threads = 1 + (int)(seed % 2)};
        struct error error;
        json_t *result = bayes_run(&plan, &split, &compute, &error);
        assert_ok(result, error);

        const json_t *best = first_best(value_at(result, "tried"));
        assert_near(real_at(result, "held_out.valid"), real_at(best, "valid"), 0);
        double sums[TESTED][MOST_CLASSES] = {{0}};
        plain_bayes(&split, (size_t)real_at(best, "gram"), real_at(best, "smoothing"), sums);
        for (size_t i = 0; i < TESTED; i++) {
            json_int_t predicted =
                json_integer_value(json_array_get(value_at(result, "held_out.predicted"), i));
            for (size_t c = 0; c < classes; c++)
                assert_true(sums[i][predicted] > sums[i][c] - 1e-7);
            if (classes == 2)
                assert_near(
                    json_number_value(json_array_get(value_at(result, "held_out.scores"), i)),
                    sums[i][1] - sums[i][0], 1e-7);
        }
        json_decref(result);
        split_free(&split);
    }
}

static void bayes_tunes_without_the_test_samples(void **state) {
    (void)state;
    const json_t *blind = shell_json("hdlab bayes " SAMPLE "/languages/train --json --threads 1");
    const json_t *tested = shell_json("hdlab bayes " SAMPLE "/languages/train --test " SAMPLE
                                      "/languages/test --json --threads 3");
    assert_true(json_equal(value_at(blind, "tried"), value_at(tested, "tried")));
    assert_true(json_equal(value_at(blind, "settings"), value_at(tested, "settings")));
    assert_true(real_at(tested, "held_out.test") > 0.8);
}

static void the_notation_rule_reads_spelling(void **state) {
    (void)state;
    static const struct {
        const char *smiles;
        double score;
    } cases[] = {{"c1ccccc1", 0}, {"C1=CC=CC=C1", 1}, {"CCO", 0.5},      {"[Co]Cl", 0.5},
                 {"Cn", 0},       {"[nH]", 0},        {"C=Cc1ccco1", 0}, {"[Zn].C=C", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t tokens[16];
        size_t length = strlen(cases[i].smiles);
        for (size_t k = 0; k < length; k++)
            tokens[k] = (uint32_t)cases[i].smiles[k];
        assert_near(notation_score(tokens, length), cases[i].score, 0);
    }
    scratch_write("leaky.csv", "smiles,label,split\nC,0,train\nN,1,train\nC,0,valid\nN,1,valid\n"
                               "c1ccccc1,0,test\nCC,0,test\nCN,1,test\nC1=CC=CC=C1,1,test\n");
    const json_t *result = shell_json("hdlab notation leaky.csv --json");
    assert_near(real_at(result, "held_out.valid"), 0.5, 0);
    assert_near(real_at(result, "held_out.test"), 3.5 / 4, 0);
    assert_contains(shell("hdlab notation " SAMPLE "/languages/train").err, "two classes");
}

static void the_forest_writes_what_tables_read(void **state) {
    (void)state;
    skip_unless(PYTHON " -c 'import rdkit, sklearn'");
    const json_t *forest = shell_json("mkdir -p run/sample-molecules/forest && " FOREST SAMPLE
                                      "/molecules.csv | tee run/sample-molecules/forest/1.json");
    assert_near(real_at(forest, "held_out.valid"),
                real_at(first_best(value_at(forest, "tried")), "valid"), 0);
    const json_t *bayes = shell_json("hdlab bayes " SAMPLE "/molecules.csv --json");
    assert_true(json_equal(value_at(forest, "truth"), value_at(bayes, "truth")));
    assert_true(json_equal(value_at(forest, "samples"), value_at(bayes, "samples")));
    assert_near(real_at(shell_json("hdlab tables run --json"),
                        "scores.sample-molecules.forest.held_out.mean"),
                real_at(forest, "held_out.test"), 1e-6);

    scratch_write("bad.csv", "smiles,label,split\nC,0,train\nC1C,1,train\n");
    struct outcome outcome = shell(FOREST "bad.csv");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "bad.csv: line 3: RDKit rejects 'C1C'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bayes_agrees_with_the_plain_formula),
        cmocka_unit_test(bayes_tunes_without_the_test_samples),
        cmocka_unit_test(the_notation_rule_reads_spelling),
        cmocka_unit_test(the_forest_writes_what_tables_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
