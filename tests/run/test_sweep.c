/* Sweeps, and with them the card and replay, through the real scripts. */
#include "support/testing.h"

#include "run/area.h"

#include <stdlib.h>
#include <string.h>

#define SWEEP "HDLAB=hdlab \"$ROOT/scripts/sweep.sh\" "
#define DATA "'my $data.csv' --label-column 'is \"it\"; $(x)' "
#define POINTS "--arch dim=256 --epochs 2 --seed 3 --choices gram=2/3"

static const char *table;

static int sweep_once(void **state) {
    (void)state;
    shell_ok("sed '1s/label/\"is \"\"it\"\"; $(x)\"/' \"$ROOT/datasets/sample/molecules.csv\" "
             ">'my $data.csv'");
    table = shell_ok(SWEEP DATA POINTS " --affiliation 'Université <X>'");
    return 0;
}

static void the_table_holds_a_grid_searchs_rewards_best_first(void **state) {
    (void)state;
    json_t *search = shell_json("hdlab search " DATA POINTS " --strategy grid --json"), *episode;
    size_t i;
    struct error error;
    assert_int_equal(json_array_size(json_object_get(search, "episodes")), 2);
    json_array_foreach(json_object_get(search, "episodes"), i, episode) {
        char *line = format_string(&error, "\n%.17g\troc_auc\t%s\n",
                                   member_number(episode, "reward"), member_text(episode, "arch"));
        assert_contains(table, line);
        free(line);
    }
    assert_near(strtod(strchr(table, '\n'), NULL),
                member_number(json_object_get(search, "best"), "reward"), 0);
}

static void the_card_tells_what_happened_and_not_where(void **state) {
    (void)state;
    json_t *card = shell_json("hdlab card hdlab-runs/sweep --json");
    const json_t *points = json_object_get(card, "points");
    assert_int_equal(json_array_size(points), 9);
    for (size_t i = 0; i < 9; i++)
        assert_string_not_equal(member_text(json_array_get(points, i), "value"), "not given");
    assert_string_equal(member_text(json_array_get(points, 1), "value"), "Université <X>");
    const char *data = shell_ok("cat 'my $data.csv'");
    assert_contains(member_text(json_array_get(points, 4), "value"),
                    digest_of(data, strlen(data)).hex);
    assert_contains(member_text(json_array_get(points, 7), "value"), "GNU Parallel 20");
    assert_contains(member_text(json_array_get(points, 8), "value"), "--seed=3");
    const json_t *stage = json_array_get(json_object_get(card, "stages"), 0);
    assert_true(member_number(stage, "peak_bytes") > 1 << 20);
    assert_int_equal(shell("grep -F -e \"$PWD\" -e \"$ROOT\" -e 'my $data' -e \"\\\"$(uname -n)\" "
                           "hdlab-runs/sweep/card.json")
                         .status,
                     1);
}

static void a_replay_is_identical_on_another_tier(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok("hdlab replay hdlab-runs/sweep --isa scalar --threads 1 -o again/"),
        "Identical: all 2 results, with the same code.\n");
    assert_contains(shell_ok("hdlab card again --stages"), "scalar");
    assert_contains(shell("hdlab replay hdlab-runs/sweep -o again").err, "new folder");
}

static void a_replay_names_what_differs(void **state) {
    (void)state;
    shell_ok("perl -0pe 's/(\"result\": \")./$1x/' hdlab-runs/sweep/card.json >card.json;"
             "sed '$d' 'my $data.csv' >shorter.csv");
    assert_contains(shell("hdlab replay card.json").err, "--data");
    struct outcome forged = shell("hdlab replay card.json --data 'my $data.csv'");
    assert_int_equal(forged.status, 1);
    assert_contains(forged.out, "points/1.json: the result differs\nNot identical: 1 of 2");
    assert_contains(shell("hdlab replay card.json --data shorter.csv").out, "the data differ");
}

static void a_card_gives_only_recorded_options(void **state) {
    (void)state;
    const char *const cases[][2] = {{"s/\"--epochs=2\"/\"--output=x\"/", "no run records"},
                                    {"s/\"sweep.sh\"/\"setup.sh\"/", "does not replay"},
                                    {"s/\"version\": 1,/\"version\": 2,/", "version 2"},
                                    {"s/hdlab-card/other/", "not the card"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome refusal =
            shell("sed '%s' hdlab-runs/sweep/card.json >c.json; hdlab replay c.json", cases[i][0]);
        assert_int_equal(refusal.status, 2);
        assert_contains(refusal.err, cases[i][1]);
    }
}

static void a_wider_sweep_runs_only_the_new_point(void **state) {
    (void)state;
    struct outcome wider = shell("cp -R hdlab-runs/sweep wider; " SWEEP DATA POINTS "/4 -o wider");
    assert_contains(wider.err, "first point: done before\nother points: 1 to run\n");
    assert_contains(wider.out, "gram=4");
}

static void bad_sweeps_are_refused_at_once(void **state) {
    (void)state;
    assert_contains(shell(SWEEP DATA).err, "a sweep takes 20000");
    assert_contains(shell(SWEEP "absent.csv").err, "no file or folder");
    assert_contains(shell(SWEEP ". " POINTS " -o inner").err, "inside the data");
    struct outcome mistyped = shell(SWEEP "'my $data.csv' " POINTS " --label-column typo");
    assert_string_equal(shell_ok("cat hdlab-runs/sweep/sweep.tsv"), table);
    assert_int_equal(mistyped.status, 2);
    assert_contains(mistyped.err, "typo");
    assert_null(strstr(mistyped.err, "points/2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_holds_a_grid_searchs_rewards_best_first),
        cmocka_unit_test(the_card_tells_what_happened_and_not_where),
        cmocka_unit_test(a_replay_is_identical_on_another_tier),
        cmocka_unit_test(a_replay_names_what_differs),
        cmocka_unit_test(a_card_gives_only_recorded_options),
        cmocka_unit_test(a_wider_sweep_runs_only_the_new_point),
        cmocka_unit_test(bad_sweeps_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, sweep_once, NULL);
}
