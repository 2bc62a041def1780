/* Records, their comparison and their page. Verdicts are tested on made-up times only. */
#include "support/testing.h"

#include "base/json.h"
#include "base/random.h"
#include "report/ranks.h"

#include <math.h>
#include <string.h>

static void record_this_machine(void) {
    skip_unless("test -x \"$HDLAB_BUILD/hdlab-bench\"");
    shell_ok("test -f real.json || hdlab bench -q -o real.json --repetitions 2 --min-time 0.0001 "
             "--filter '^hamming/[a-z0-9]+/10000(/L1|/L2)?$'");
}

static void a_record_names_its_machine_and_no_person(void **state) {
    (void)state;
    record_this_machine();
    const char *record = shell_ok("cat real.json");
    static const char *const parts[] = {"\"context\"", "hamming/scalar/10000", "\"real_time\"",
                                        "placements",  "-ffp-contract=off",    "\"commit\""};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(record, parts[i]);
    assert_null(strstr(record, "host_name"));
    assert_int_equal(shell("grep -F -e \"\\\"$(uname -n)\\\"\" -e \"$ROOT\" real.json").status, 1);
}

static void google_benchmarks_own_tool_reads_a_record(void **state) {
    (void)state;
    record_this_machine();
    skip_unless("test -f /usr/share/benchmark/compare.py && /usr/bin/python3 -c 'import scipy'");
    assert_contains(shell_ok("/usr/bin/python3 -B /usr/share/benchmark/compare.py --no-color "
                             "benchmarks real.json real.json"),
                    "hamming/scalar/10000");
}

static void the_page_has_plots_and_stands_alone(void **state) {
    (void)state;
    record_this_machine();
    skip_unless("command -v gnuplot");
    const char *page = shell_ok(
        "sed 's|\"model\": *\"|&<script>`touch ran`|' real.json >odd.json && ! cmp -s real.json "
        "odd.json "
        "&& hdlab report -q real.json odd.json -o page.html && test ! -e ran && cat page.html");
    assert_contains(page, "<svg");
    assert_contains(page, "&lt;script&gt;");
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, " src="));
}

/* Twenty benchmarks of ten repetitions, with up to `noise` of jitter. The first takes `factor`
 * times as long. */
static void make_up(const char *name, uint64_t seed, double noise, double factor) {
    struct random random = random_stream(seed, 0);
    json_t *rows = json_array();
    for (int i = 0; i < 200; i++) {
        double time = 100 * (1 + noise * random_unit(&random)) * (i < 10 ? factor : 1);
        json_t *title = json_sprintf("kernel%d/scalar/1000", i / 10);
        json_array_append_new(rows, json_pack("{sosssfss}", "name", title, "run_type", "iteration",
                                              "real_time", time, "time_unit", "ns"));
    }
    json_t *record = json_pack("{s{}so}", "context", "benchmarks", rows);
    assert_int_equal(json_dump_file(record, scratch_path(name), 0), 0);
    json_decref(record);
}

static const json_t *first_difference(void) {
    return json_array_get(value_at(shell_json("hdlab compare a.json b.json --json"), "benchmarks"),
                          0);
}

static void the_gate_passes_noise_and_fails_a_slowdown(void **state) {
    (void)state;
    make_up("a.json", 1, 0.1, 1);
    for (uint64_t seed = 2; seed < 12; seed++) {
        make_up("b.json", seed, 0.1, 1);
        shell_ok("hdlab compare a.json b.json --fail-above 5");
    }
    make_up("b.json", 2, 0.1, 1.25);
    struct outcome outcome = shell("hdlab compare a.json b.json --fail-above 5");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "kernel0/scalar/1000 is slower");
    shell_ok("hdlab compare a.json b.json --fail-above 40 && hdlab compare b.json a.json "
             "--fail-above 5");
    const json_t *difference = first_difference();
    assert_true(real_at(difference, "low") < 1.25 && real_at(difference, "high") > 1.25);
}

static void verdicts_follow_the_evidence(void **state) {
    (void)state;
    static const struct {
        double noise, factor;
        const char *verdict;
    } cases[] = {
        {0.01, 1, "same"}, {0.01, 0.9, "faster"}, {0.01, 1.1, "slower"}, {2, 1.1, "inconclusive"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        make_up("a.json", 1, cases[i].noise, 1);
        make_up("b.json", 2, cases[i].noise, cases[i].factor);
        assert_string_equal(string_at(first_difference(), "verdict"), cases[i].verdict);
    }
    assert_int_equal(shell("echo '{' >b.json && hdlab compare a.json b.json").status, 2);
}

/* Samples that do not overlap have the least p: 2 / C(10, 5) unpaired, and 2 / 2^5 paired. */
static void rank_tests_give_exact_probabilities(void **state) {
    (void)state;
    const double a[] = {1, 2, 3, 4, 5}, b[] = {11, 12, 13, 14, 15};
    struct ratio ratio;
    struct error error;
    assert_ok(ratio_unpaired(a, 5, b, 5, &ratio, &error), error);
    assert_near(ratio.p, 2.0 / 252, 1e-12);
    assert_ok(ratio_paired(a, b, 5, &ratio, &error), error);
    assert_near(ratio.p, 2.0 / 32, 1e-12);
    double p[] = {0.04, 0.01, 0.03};
    assert_ok(holm_correct(p, 3, &error), error);
    assert_near(p[0], 0.06, 1e-12);
    assert_near(p[1], 0.03, 1e-12);
    assert_near(p[2], 0.06, 1e-12);
}

static void intervals_cover_the_true_ratio_95_times_in_100(void **state) {
    (void)state;
    struct random random = random_stream(1, 0);
    double covered[2] = {0};
    for (int round = 0; round < 1000; round++) {
        double a[12], b[12];
        for (size_t i = 0; i < 12; i++) {
            a[i] = 1 - log(1 - random_unit(&random));
            b[i] = 1.5 * (1 - log(1 - random_unit(&random)));
        }
        struct ratio ratios[2];
        struct error error;
        assert_ok(ratio_unpaired(a, 12, b, 12, &ratios[0], &error) &&
                      ratio_paired(a, b, 12, &ratios[1], &error),
                  error);
        for (size_t k = 0; k < 2; k++)
            covered[k] += ratios[k].low <= 1.5 && 1.5 <= ratios[k].high;
    }
    assert_near(covered[0], 955, 20);
    assert_near(covered[1], 955, 20);
}

static void two_builds_are_timed_in_turns(void **state) {
    (void)state;
    record_this_machine();
    json_t *result =
        shell_json("hdlab compare --builds \"$HDLAB_BUILD/hdlab\" \"$HDLAB_BUILD/hdlab\" "
                   "--rounds 2 --filter '^hamming/api/10000$' --json");
    assert_string_equal(string_at(json_array_get(value_at(result, "benchmarks"), 0), "name"),
                        "hamming/api/10000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_names_its_machine_and_no_person),
        cmocka_unit_test(google_benchmarks_own_tool_reads_a_record),
        cmocka_unit_test(the_page_has_plots_and_stands_alone),
        cmocka_unit_test(the_gate_passes_noise_and_fails_a_slowdown),
        cmocka_unit_test(verdicts_follow_the_evidence),
        cmocka_unit_test(rank_tests_give_exact_probabilities),
        cmocka_unit_test(intervals_cover_the_true_ratio_95_times_in_100),
        cmocka_unit_test(two_builds_are_timed_in_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
