/* scripts/reproduce.sh, installed under a path with spaces, on the bundled sample. */
#include "support/testing.h"

#include "run/area.h"

#include <string.h>

#define SHARE "'my prefix/share/hdlab'"
#define REPRODUCE "HDLAB_NO_INSTALL=1 " SHARE "/scripts/reproduce.sh "
#define TINY "--sample --episodes 2 --epochs 3 "

static int install(void **state) {
    (void)state;
    shell_ok("mkdir -p 'my prefix/bin' " SHARE "/datasets " SHARE "/results &&"
             "cp \"$HDLAB_BUILD/hdlab\" 'my prefix/bin' && cp -R \"$ROOT/scripts\" " SHARE " &&"
             "for f in \"$ROOT\"/datasets/*; do"
             "    [ \"${f##*/}\" = fetched ] || cp -R \"$f\" " SHARE "/datasets; done");
    return 0;
}

static void the_sample_run_is_whole_and_replays(void **state) {
    (void)state;
    const char *installed = shell_ok("find 'my prefix' | sort");
    struct outcome run = shell(REPRODUCE TINY);
    assert_contains(run.err, "are in");
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "searches of 2 episodes; final training of 3 epochs");
    assert_contains(run.out, "sample-languages: final training");
    assert_string_equal(shell_ok("find 'my prefix' | sort"), installed);
    shell_ok(
        "cd hdlab-runs/sample; test -s tables.md && test -s tables.json && test -s report.html");

    json_t *search = shell_json("cat hdlab-runs/sample/sample-molecules/autohdc/search.json");
    json_t *last = shell_json("cat hdlab-runs/sample/sample-molecules/autohdc/20.json");
    assert_int_equal(json_array_size(json_object_get(search, "episodes")), 2);
    assert_string_equal(member_text(last, "settings"),
                        member_text(json_object_get(search, "best"), "arch"));
    assert_contains(shell_ok("'my prefix/bin/hdlab' replay hdlab-runs/sample/card.json"),
                    "Identical: all 14 results");
}

/* Does any job of the run name the test sentences? */
static bool reads_test_set(const char *run) {
    return shell("grep -q sample-languages-test %s/card.json", run).status == 0;
}

static void the_extended_study_scores_only_committed_choices(void **state) {
    (void)state;
    const char *extended = REPRODUCE TINY "--study extended --only sample-languages";
    assert_contains(shell("%s --stage score", extended).err, "gives no architecture");
    shell_ok("%s --stage choose -o choose", extended);
    assert_false(reads_test_set("choose"));

    shell_ok("sed 's/dim=[0-9]*/dim=777/' choose/winners.tsv >" SHARE "/results/winners.tsv");
    shell_ok("%s --stage score -o score", extended);
    assert_true(reads_test_set("score"));
    assert_contains(
        member_text(shell_json("cat score/sample-languages/extended/16.json"), "settings"),
        "dim=777,");
}

static void missing_data_ends_the_run_with_advice(void **state) {
    (void)state;
    /* Downloads fail at once, without touching the network. */
    shell_ok("mkdir offline; for name in curl wget; do"
             "    printf '#!/bin/sh\\nexit 7\\n' >offline/$name; chmod +x offline/$name; done");
    struct outcome run =
        shell("PATH=\"$PWD/offline:$PATH\" HDLAB_CACHE=\"$PWD/cache\" HDLAB_MIRROR= " REPRODUCE);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "HDLAB_MIRROR");
    assert_contains(run.err, "--sample");
    assert_string_equal(run.out, "");
}

static void bad_usage_is_refused(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"--study ../x", "takes a name"},  {"--study other", "no study"},
        {"--quick --sample", "not both"},  {"--episodes 0", "whole number"},
        {"--epochs", "lacks its value"},   {"--stage choose", "--study extended"},
        {"--memory much", "takes a size"}, {"--sample --only klingon", "sample-languages"},
        {"--sample --isa mmx", "mmx"},     {"--sample --sshloginfile none", "no file none"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome refusal = shell(REPRODUCE "-o refused %s", cases[i][0]);
        assert_contains(refusal.err, cases[i][1]);
        assert_int_equal(refusal.status, 2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_run_is_whole_and_replays),
        cmocka_unit_test(the_extended_study_scores_only_committed_choices),
        cmocka_unit_test(missing_data_ends_the_run_with_advice),
        cmocka_unit_test(bad_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, install, NULL);
}
