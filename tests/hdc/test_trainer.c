/* Holds the fast trainer and the predictor to the plain statement of the method. */
#include "support/testing.h"

#include "base/random.h"
#include "hdc/plain.h"
#include "hdc/predictor.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_CLASSES = 30 };

struct recipe {
    size_t samples, classes, alphabet, shortest, longest;
    uint32_t noise; /* per cent of the tokens that say nothing of the class */
};

static uint32_t between(struct random *random, size_t low, size_t high) {
    return (uint32_t)low + random_below(random, (uint32_t)(high - low + 1));
}

/* One sample in twenty repeats the one before it, under any label, which makes ties and updates
 * that never end. Classes differ in size. */
static struct corpus make_corpus(struct random *random, struct recipe recipe) {
    struct error error;
    struct corpus corpus = {.mode = TOKENS_CHARS};
    char names[MOST_CLASSES][4], *classes[MOST_CLASSES];
    for (size_t c = 0; c < recipe.classes; c++)
        snprintf(classes[c] = names[c], sizeof names[c], "%02u", (unsigned)c % MOST_CLASSES);
    assert_ok(corpus_set_classes(&corpus, classes, recipe.classes, &error), error);
    uint32_t *tokens = calloc(recipe.longest, sizeof *tokens);
    for (size_t i = 0, length = 0; i < recipe.samples; i++) {
        uint32_t label =
            i < recipe.classes ? (uint32_t)i : between(random, 0, recipe.classes) % recipe.classes;
        if (i == 0 || random_below(random, 20)) {
            length = between(random, recipe.shortest, recipe.longest);
            for (size_t t = 0; t < length; t++) {
                bool noisy = random_below(random, 100) < recipe.noise;
                uint32_t letter = noisy ? between(random, 0, recipe.alphabet)
                                        : label * 2 + random_below(random, 3);
                tokens[t] = 'a' + letter % recipe.alphabet * 37;
            }
        }
        assert_ok(corpus_append(&corpus, tokens, length, label, &error), error);
    }
    free(tokens);
    return corpus;
}

static struct arch any_arch(struct random *random, size_t most_dim) {
    struct arch arch = arch_default;
    for (size_t k = 0; k < ARCH_KEYS; k++) {
        if (k < ARCH_PAPER_KEYS || random_below(random, 4) == 0)
            arch_set(&arch, &arch_keys[k], between(random, arch_keys[k].min, arch_keys[k].max));
    }
    arch.dim = between(random, 1, random_below(random, 8) ? most_dim : 4);
    arch.gram = between(random, 1, random_below(random, 10) ? 6 : MAX_GRAM);
    arch.shift %= random_below(random, 10) ? 8 : MAX_SHIFT;
    arch.lengths = 1 + (arch.lengths - 1) % 3;
    arch.margin %= 100;
    return arch;
}

static struct compute any_compute(struct random *random) {
    const struct kernels *usable[8];
    size_t count = 0;
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (!tier_missing_feature(tier))
            usable[count++] = tier->kernels;
    }
    return (struct compute){usable[between(random, 0, count - 1)], (int)between(random, 1, 3),
                            (size_t)1 << between(random, 14, 28)};
}

#define assert_same(fast, plain, what, training)                                                   \
    do {                                                                                           \
        if ((fast) != (plain))                                                                     \
            fail_test("%s: %.17g, but plainly %.17g, for %s", what, (double)(fast),                \
                      (double)(plain), arch_format(&(training)->arch).text);                       \
    } while (0)

static void compare_watched(struct trainer *trainer, struct plain *plain) {
    struct error error;
    const struct corpus *test = plain->training.watched[0];
    uint32_t *classes = calloc(test->count, sizeof *classes);
    double similarities[MOST_CLASSES];
    assert_ok(trainer_predict(trainer, 0, classes, NULL, &error), error);
    for (size_t i = 0; i < test->count; i++) {
        uint32_t expected = plain_predict(plain, test->tokens + test->starts[i],
                                          corpus_length(test, i), similarities);
        assert_same(classes[i], expected, "a watched class", &plain->training);
    }
    free(classes);
}

static struct model saved_and_loaded(struct trainer *trainer) {
    struct error error;
    struct model trained, loaded;
    size_t size;
    assert_ok(trainer_model(trainer, &trained, &error), error);
    uint8_t *bytes = model_serialise(&trained, &size, &error);
    assert_ok(bytes && model_deserialise(bytes, size, &loaded, &error), error);
    free(bytes);
    model_free(&trained);
    return loaded;
}

static void compare_model(struct trainer *trainer, struct plain *plain, struct compute compute) {
    struct error error;
    const struct training *training = &plain->training;
    const struct corpus *test = training->watched[0];
    struct model model = saved_and_loaded(trainer);
    size_t dim = model.arch.dim, classes = model.class_count;
    struct predictions out = {.classes = calloc(test->count, sizeof(uint32_t)),
                              .similarities = calloc(test->count * classes, sizeof(double))};
    int32_t *vectors = calloc(test->count * dim, sizeof *vectors);
    struct predictor *predictor = predictor_create(&model, &compute, &error);
    assert_ok(predictor && predictor_run(predictor, test, &out, &error) &&
                  predictor_encode(predictor, test, vectors, &error),
              error);
    for (size_t i = 0; i < test->count; i++) {
        double similarities[MOST_CLASSES];
        uint32_t expected = plain_predict(plain, test->tokens + test->starts[i],
                                          corpus_length(test, i), similarities);
        for (size_t d = 0; d < dim; d++)
            assert_same(vectors[i * dim + d], plain->query.elements[d], "x", training);
        for (size_t c = 0; c < classes; c++)
            assert_same(out.similarities[i * classes + c], similarities[c], "similarity", training);
        assert_same(out.classes[i], expected, "a class", training);
    }
    /* Asked for classes alone, a predictor turns to its sieve once it has seen enough samples. */
    uint32_t *sifted = calloc(test->count, sizeof *sifted);
    for (size_t seen = 0; seen < 300; seen += test->count) {
        assert_ok(predictor_run(predictor, test, &(struct predictions){.classes = sifted}, &error),
                  error);
        assert_memory_equal(sifted, out.classes, test->count * sizeof *sifted);
        if (test->starts[test->count] > 10000)
            break;
    }
    free(sifted);
    for (size_t c = 0; c < classes; c++) {
        for (size_t d = 0; d < dim; d++)
            assert_same(model.resultants[c * dim + d], plain->resultants[c].elements[d], "R",
                        training);
    }
    predictor_free(predictor);
    model_free(&model);
    free(out.classes);
    free(out.similarities);
    free(vectors);
}

/* Returns the number of updates. The trainer has had an earlier use, which must leave no trace. */
static size_t compare(struct random *random, struct arch arch, struct recipe recipe,
                      size_t epochs) {
    struct error error;
    struct corpus train = make_corpus(random, recipe);
    recipe.samples = min_size(recipe.samples, 24);
    recipe.alphabet++; /* Some tokens are unknown. */
    struct corpus test = make_corpus(random, recipe);
    struct training training = {arch, random_next(random), epochs, &train, {&test}};
    struct training earlier = {any_arch(random, 200), 1, 2, &train, {&test}};
    struct compute compute = any_compute(random);
    struct trainer *trainer = trainer_create(&compute, &error);
    struct plain plain;
    size_t updates, total = 0;
    assert_ok(trainer && trainer_start(trainer, &earlier, &error) &&
                  trainer_epoch(trainer, &updates, &error) &&
                  trainer_start(trainer, &training, &error) &&
                  plain_start(&plain, &training, &error),
              error);
    for (size_t epoch = 0; epoch < epochs; epoch++) {
        assert_ok(trainer_epoch(trainer, &updates, &error), error);
        size_t expected = plain_epoch(&plain);
        assert_same(updates, expected, "updates", &training);
        total += updates;
        if (epoch < 3 || epoch % 8 == 0)
            compare_watched(trainer, &plain);
    }
    compare_model(trainer, &plain, compute);
    plain_free(&plain);
    trainer_free(trainer);
    corpus_free(&train);
    corpus_free(&test);
    return total;
}

/* $HDLAB_TEST_EFFORT multiplies the number of random cases, for a longer hunt. */
static size_t cases(size_t usual) {
    const char *effort = getenv("HDLAB_TEST_EFFORT");
    return usual * (effort ? strtoul(effort, NULL, 10) : 1);
}

static void any_architecture_on_short_samples(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (size_t i = 0; i < cases(300); i++) {
        size_t classes = between(&random, 2, i % 10 ? 6 : MOST_CLASSES);
        struct recipe recipe = {between(&random, classes, 120),
                                classes,
                                between(&random, 1, i % 4 ? 8 : 100),
                                1,
                                between(&random, 1, 30),
                                between(&random, 0, 100)};
        compare(&random, any_arch(&random, i % 8 ? 150 : 1100), recipe, between(&random, 0, 6));
    }
}

static void samples_around_the_lengths_that_overflow_a_byte(void **state) {
    (void)state;
    struct random random = random_stream(2, 0);
    for (size_t i = 0; i < cases(80); i++) {
        struct recipe recipe = {40,
                                3,
                                between(&random, 1, 6),
                                i % 2 ? 120 : 245,
                                i % 4 == 3 ? 900 : 265,
                                between(&random, 50, 100)};
        compare(&random, any_arch(&random, 70), recipe, 3);
    }
}

static void samples_that_overflow_16_bits(void **state) {
    (void)state;
    struct random random = random_stream(3, 0);
    for (size_t i = 0; i < cases(24); i++) {
        struct arch arch = any_arch(&random, 9);
        arch.encoded = TYPE_INT16 + i % 2;
        arch.resultant = i / 2 % 6;
        arch.gram = 1 + i % 3;
        compare(&random, arch, (struct recipe){5, 2, 2, 30000, 70000, 100}, 2);
    }
}

/* Many easy samples and many epochs, so that most are skipped, snapshots are dropped, sums outgrow
 * their digits and slots change hands. */
static void long_retraining_with_few_updates(void **state) {
    (void)state;
    struct random random = random_stream(4, 0);
    size_t updates = 0;
    for (size_t i = 0; i < cases(24); i++) {
        struct arch arch = any_arch(&random, 40);
        arch.dim += 24;
        arch.gram = 1 + i % 2;
        arch.sparsity = between(&random, 20, 80);
        arch.resultant = i / 2 % 6;
        arch.margin /= 8;
        struct recipe recipe = {1500, between(&random, 3, 8), 24, 20, i % 3 ? 40 : 200, 30};
        updates += compare(&random, arch, recipe, 25);
    }
    assert_true(updates > 0);
}

/* A search runs only one of the architectures that share a canonical form. */
static void a_canonical_architecture_gives_the_same_similarities(void **state) {
    (void)state;
    struct random random = random_stream(5, 0);
    size_t changed = 0;
    for (size_t i = 0; i < cases(200); i++) {
        struct corpus train =
            make_corpus(&random, (struct recipe){12, 3, 5, 1, i % 2 ? 9 : 200, 60});
        struct arch arch = any_arch(&random, 40);
        struct arch forms[] = {arch, arch_canonical(&arch, i % 2 ? 9 : 200, train.count, 2)};
        double similarities[2][3];
        for (size_t f = 0; f < 2; f++) {
            struct plain plain;
            struct error error;
            assert_ok(
                plain_start(&plain, &(struct training){forms[f], i, 2, &train, {NULL}}, &error),
                error);
            plain_epoch(&plain);
            plain_epoch(&plain);
            plain_predict(&plain, train.tokens, corpus_length(&train, 0), similarities[f]);
            plain_free(&plain);
        }
        assert_memory_equal(similarities[0], similarities[1], sizeof similarities[0]);
        changed += memcmp(&forms[0], &forms[1], sizeof arch) != 0;
        corpus_free(&train);
    }
    assert_true(changed > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_architecture_on_short_samples),
        cmocka_unit_test(samples_around_the_lengths_that_overflow_a_byte),
        cmocka_unit_test(samples_that_overflow_16_bits),
        cmocka_unit_test(a_canonical_architecture_gives_the_same_similarities),
        cmocka_unit_test(long_retraining_with_few_updates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
