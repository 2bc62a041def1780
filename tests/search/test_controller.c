#include "support/testing.h"

#include "base/digest.h"
#include "base/elementary.h"
#include "search/landscape.h"

#include <math.h>
#include <stdlib.h>

static struct space make_space(const char *name, const char *choices) {
    struct error error;
    struct space space;
    assert_ok(space_make(&(struct space_request){name, NULL, choices}, &space, &error), error);
    return space;
}

static void elementary_functions_match_the_c_library(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    for (int i = 0; i < 20000; i++) {
        double x = (2 * random_unit(&random) - 1) * (i % 2 ? 660 : 3);
        assert_near(portable_exp(x) / exp(x), 1, 1e-15);
        assert_near(portable_log(exp(x)), log(exp(x)), 1e-15 * fabs(x));
        assert_near(portable_tanh(x), tanh(x), 1e-15);
    }
    assert_true(portable_exp(0) == 1 && portable_log(1) == 0);
    assert_true(portable_tanh(1e300) == 1 && portable_tanh(-1e300) == -1);
    assert_true(isnormal(portable_exp(-1e300)) && isnormal(portable_exp(1e300)));
}

static void the_gradient_matches_finite_differences(void **state) {
    (void)state;
    struct error error;
    struct space space = make_space(NULL, "dim=1000..6000,sparsity=50,gram=1/2,encoded=int8,"
                                          "resultant=int8,shift=1,op=mult/xor/or");
    struct random random = random_stream(2, 0);
    struct policy policy;
    assert_ok(policy_init(&policy, &space, &random, &error), error);
    for (size_t i = 0; i < policy.weight_count; i++)
        policy.weights[i] = random_unit(&random) - 0.5;
    const struct objective objective = {policy_sample(&policy, &random), -0.7, 0.3};
    double *gradient = allocate(2 * policy.weight_count, sizeof(double), &error);
    assert_ok(gradient, error);
    double *unused = gradient + policy.weight_count;
    policy_gradient(&policy, &objective, gradient);

    size_t telling = 0;
    for (size_t i = 0; i < policy.weight_count; i++) {
        double weight = policy.weights[i], step = 1e-5;
        policy.weights[i] = weight + step;
        double above = policy_gradient(&policy, &objective, unused);
        policy.weights[i] = weight - step;
        double below = policy_gradient(&policy, &objective, unused);
        policy.weights[i] = weight;
        assert_near(gradient[i], (above - below) / (2 * step), 1e-8);
        telling += fabs(gradient[i]) > 1e-5;
    }
    assert_true(telling > policy.weight_count / 2);
    free(gradient);
    policy_free(&policy);
}

/* None of these landscapes was used to choose the settings. */
static void it_beats_random_search_and_settles(void **state) {
    (void)state;
    enum { FIRST = 1000, COUNT = 20 };
    const char *const names[] = {"paper", "extended"};
    for (size_t n = 0; n < COUNT_OF(names); n++) {
        struct space space = make_space(names[n], NULL);
        size_t wins = 0, distinct = 0, new_late = 0;
        double log_ratio = 0;
        for (uint64_t landscape = FIRST; landscape < FIRST + COUNT; landscape++) {
            struct landscape_run run =
                landscape_search(landscape, &space, STRATEGY_CONTROLLER, NULL);
            double random = landscape_search(landscape, &space, STRATEGY_RANDOM, NULL).best;
            wins += run.best > random;
            log_ratio += log((1 - run.best) / (1 - random)) / COUNT;
            distinct += run.distinct;
            new_late += run.new_late;
        }
        print_message("%s: wins %zu of %d, error %.2f of random's, %.0f distinct, %.1f new late\n",
                      names[n], wins, COUNT, exp(log_ratio), (double)distinct / COUNT,
                      (double)new_late / COUNT);
        assert_true(wins >= 17 && exp(log_ratio) < 0.87);
        assert_true(distinct < 350 * COUNT && new_late < 10 * COUNT);
    }
}

/* No choice is better than another on average: only pairs are. */
static void it_learns_a_pair_of_choices(void **state) {
    (void)state;
    struct error error;
    struct space space = make_space(NULL, NULL);
    struct controller *controller = controller_create(&space, STRATEGY_CONTROLLER, 1, &error);
    assert_ok(controller, error);
    double early = 0, late = 0;
    for (size_t update = 0; update < 50; update++) {
        struct point points[CONTROLLER_BATCH];
        double rewards[CONTROLLER_BATCH];
        for (size_t e = 0; e < CONTROLLER_BATCH; e++) {
            points[e] = controller_propose(controller);
            struct arch arch = space_arch(&space, &points[e]);
            rewards[e] = arch.encoded == arch.resultant;
            early += update < 3 ? rewards[e] / 30 : 0;
            late += update >= 47 ? rewards[e] / 30 : 0;
        }
        controller_learn(controller, points, rewards);
    }
    assert_true(early < 0.4 && late > 0.9);
    controller_free(controller);
}

static double stretch_the_top(double reward) {
    return -1000 * log(1 - reward);
}

static void only_the_order_of_rewards_counts(void **state) {
    (void)state;
    struct space space = make_space(NULL, NULL);
    struct landscape_run plain = landscape_search(1, &space, STRATEGY_CONTROLLER, NULL);
    struct landscape_run other = landscape_search(1, &space, STRATEGY_CONTROLLER, stretch_the_top);
    assert_memory_equal(plain.points, other.points, sizeof plain.points);
}

static void every_machine_gives_these_episodes(void **state) {
    (void)state;
    struct space space = make_space("extended", NULL);
    struct landscape_run run = landscape_search(1, &space, STRATEGY_CONTROLLER, NULL);
    assert_string_equal(digest_of(run.points, sizeof run.points).hex,
                        "50d78c238afaf5bd88cc4b1e60174e6dbe4e0d79379813bea314ac97ec480928");
}

static void random_search_is_uniform(void **state) {
    (void)state;
    struct space space = make_space(NULL, NULL);
    struct landscape_run run = landscape_search(1, &space, STRATEGY_RANDOM, NULL);
    for (size_t k = 0; k < ARCH_PAPER_KEYS; k++) {
        double counts[MAX_CHOICES] = {0}, choices = (double)space.keys[k].count;
        for (size_t e = 0; e < LANDSCAPE_EPISODES; e++)
            counts[run.points[e].picks[k]]++;
        double expected = LANDSCAPE_EPISODES / choices;
        for (size_t c = 0; c < space.keys[k].count; c++)
            assert_near(counts[c], expected, 4 * sqrt(expected));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_match_the_c_library),
        cmocka_unit_test(the_gradient_matches_finite_differences),
        cmocka_unit_test(it_beats_random_search_and_settles),
        cmocka_unit_test(it_learns_a_pair_of_choices),
        cmocka_unit_test(only_the_order_of_rewards_counts),
        cmocka_unit_test(every_machine_gives_these_episodes),
        cmocka_unit_test(random_search_is_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
