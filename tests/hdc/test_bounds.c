/* The bounds behind skipping must hold, and must be of use. In a few dimensions they are nearly
 * tight, so a missing term shows. */
#include "support/testing.h"

#include "base/compute.h"
#include "base/random.h"
#include "hdc/ledger.h"

enum { CLASSES = 4, SAMPLES = 60, ROW = 64 };

struct world {
    struct associative_memory memory;
    struct drift drift;
    struct ledger ledger;
    struct encoded samples[SAMPLES];
    int8_t rows[SAMPLES][ROW];
};

/* Sample i is of class i % CLASSES, and high in that class's own elements. */
static void build(struct world *world, struct random *random, uint32_t dim, int mean) {
    struct arch arch = arch_default;
    struct error error;
    arch.dim = dim;
    assert_ok(associative_memory_reset(&world->memory, &arch, CLASSES, kernels_best(), &error),
              error);
    for (size_t i = 0; i < SAMPLES; i++) {
        struct encoded *x = &world->samples[i];
        *x = (struct encoded){world->rows[i], .width = 60, .planes = 1, .scale = 1};
        for (size_t d = 0; d < dim; d++) {
            int value =
                mean + (int)random_below(random, 41) + (d % CLASSES == i % CLASSES ? 20 : 0);
            x->row[d] = (int8_t)value;
            x->sum += value;
            x->square += (wide)value * value;
            world->memory.classes[i % CLASSES].sums[d] += (int64_t)10 * value;
        }
    }
    for (size_t c = 0; c < CLASSES; c++)
        associative_memory_derive(&world->memory, c);
    assert_ok(drift_restart(&world->drift, &world->memory, SAMPLES, &error) &&
                  ledger_restart(&world->ledger, &world->drift, SAMPLES, 0, &error),
              error);
    world->drift.records_per_snapshot = 20;
}

/* Returns whether the sample was skipped. */
static bool visit(struct world *world, size_t i, enum evidence evidence) {
    const struct encoded *x = &world->samples[i];
    uint32_t label = i % CLASSES, doubts[CLASSES];
    double ranks[CLASSES];
    size_t count = ledger_is_sure(&world->ledger, i) ? 0 : ledger_doubts(&world->ledger, i, doubts);
    rank_classes(&world->memory, &x, 1, NULL, CLASSES, ranks);
    for (size_t c = 0, next = 0; c < CLASSES; c++) {
        if (next < count && doubts[next] == c)
            next++;
        else
            assert_true(c == label || ranks[c] < ranks[label]);
    }
    if (count && evidence == COARSE_PRODUCTS)
        coarse_products(&world->memory, world->drift.newest, &x, 1, doubts, count, ranks);
    if (count)
        ledger_record(&world->ledger, i, label, x, doubts, count, ranks, evidence);
    return count == 0;
}

static void what_is_skipped_is_right_and_most_is_skipped(void **state) {
    (void)state;
    static struct world world;
    struct random random = random_stream(1, 0);
    size_t skipped = 0, visits = 0, stamps = 0;
    for (int round = 0; round < 40; round++) {
        world = (struct world){0};
        build(&world, &random, 3 + (uint32_t)round % 8, round % 2 ? -25 : 40);
        for (size_t step = 0; step < 400; step++) {
            size_t c = random_below(&random, CLASSES);
            associative_memory_update(&world.memory, c,
                                      &world.samples[random_below(&random, SAMPLES)],
                                      step % 3 ? 1 : -1);
            drift_follow(&world.drift, c);
            for (size_t i = 0; i < SAMPLES; i++, visits++)
                skipped += visit(&world, i, (enum evidence)random_below(&random, 2));
        }
        assert_true(world.drift.valid);
        stamps += world.drift.classes[0].stamp;
        ledger_free(&world.ledger);
        drift_free(&world.drift);
        associative_memory_free(&world.memory);
    }
    assert_true(skipped > visits / 2);
    assert_true(stamps > (size_t)40 * LIVE_SNAPSHOTS); /* so that some were dropped */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_skipped_is_right_and_most_is_skipped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
