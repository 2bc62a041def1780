#include "search/searching.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define OPTIONS SMALL " --episodes 25 --json"
#define SEARCH "hdlab search " MOLECULES OPTIONS

static void a_log_cut_anywhere_resumes_to_the_same_result(void **state) {
    (void)state;
    json_t *whole = shell_json(SEARCH " --log whole");
    assert_same_search(whole, shell_json(SEARCH));
    const char *lines = shell_ok("sed 's/\"seconds\".*//' whole");
    static const struct {
        int lines, bytes, resumed;
    } cuts[] = {{0, 0, 0},  {0, 7, 0},   {0, 90, 0},    {1, 0, 0},
                {8, 40, 7}, {11, 0, 10}, {24, 150, 23}, {26, 0, 25}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        shell_ok(
            "{ awk 'NR <= %d' whole; awk 'NR == %d { printf \"%%s\", substr($0, 1, %d) }' whole;"
            " } >cut",
            cuts[i].lines, cuts[i].lines + 1, cuts[i].bytes);
        json_t *resumed = shell_json(SEARCH " --log cut --threads 3");
        assert_same_search(whole, resumed);
        assert_int_equal(number_at(resumed, "timing.resumed"), cuts[i].resumed);
        assert_string_equal(shell_ok("sed 's/\"seconds\".*//' cut"), lines);
    }
}

static void a_killed_search_resumes(void **state) {
    (void)state;
    shell_ok(SEARCH
             " --episodes 1000000 --strategy random --log killed >/dev/null & "
             "until grep -qs '\"episode\":11,' killed; do kill -0 $! || exit; sleep 0.01; done;"
             "kill -9 $!; wait $!; test $? = 137");
    json_t *resumed = shell_json(SEARCH " --strategy random --log killed");
    assert_true(number_at(resumed, "timing.resumed") >= 10);
    assert_same_search(resumed, shell_json(SEARCH " --strategy random"));
}

static void logged_scores_are_used_and_a_search_can_grow(void **state) {
    (void)state;
    shell_ok(SEARCH " --log grown --episodes 13");
    assert_same_search(shell_json(SEARCH " --log grown"), shell_json(SEARCH));
    shell_ok("sed -n '1p; 2s/\"reward\".*]/\"reward\":2,\"scores\":[2,2,2,2,2]/p' grown >forged");
    assert_true(number_at(shell_json(SEARCH " --log forged"), "best.reward") == 2);
}

static void another_search_reuses_nothing_and_loses_nothing(void **state) {
    (void)state;
    shell_ok("sed 's/,CCO,/,CCN,/' " MOLECULES " >edited.csv && "
             "cp \"$HDLAB_BUILD/hdlab\" rebuilt && echo >>rebuilt");
    json_t *first = shell_json(SEARCH " --episodes 4 --log shared");
    const char *const others[] = {
        SEARCH " --seed 2",
        SEARCH " --epochs 1",
        SEARCH " --strategy random",
        SEARCH " --space extended",
        SEARCH " --tokens text",
        "hdlab search edited.csv" OPTIONS,
#ifndef __APPLE__ /* which does not run a signed program that was changed */
        "./rebuilt search " MOLECULES OPTIONS,
#endif
    };
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        json_t *other = shell_json("%s --episodes 4 --log shared", others[i]);
        assert_int_equal(number_at(other, "timing.resumed"), 0);
    }
    json_t *again = shell_json(SEARCH " --episodes 4 --log shared");
    assert_int_equal(number_at(again, "timing.resumed"), 4);
    assert_same_search(first, again);
    shell_ok(SEARCH " --episodes 6 --log shared");
    assert_int_equal(number_at(shell_json(SEARCH " --log shared"), "timing.resumed"), 6);
}

static void what_is_not_a_sound_log_is_refused_and_kept(void **state) {
    (void)state;
    scratch_write("notes", "my notes");
    assert_refused(SEARCH " --log notes", "not a search's log");
    assert_string_equal(shell_ok("cat notes"), "my notes");
    assert_refused(SEARCH " --log .", "not a regular file");
    shell_ok(SEARCH " --log good --episodes 5");
    assert_refused("sed 3d good >bad && " SEARCH " --log bad", "bad, line 3");
    assert_refused("sed '4s/}//' good >bad && " SEARCH " --log bad", "bad, line 4");
    assert_refused("sed '2s/\"reward\":/&-/' good >bad && " SEARCH " --log bad", "not the mean");
    assert_refused("sed '3s/dim=/&9/' good >bad && " SEARCH " --log bad", "episode 2 is not");
    assert_refused("ulimit -f 2 && " SEARCH " --log full", "cannot write full");

    int held = open(scratch_path("good"), O_RDONLY);
    assert_true(held >= 0 && flock(held, LOCK_EX) == 0);
    assert_refused(SEARCH " --log good", "another search is writing");
    close(held);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_cut_anywhere_resumes_to_the_same_result),
        cmocka_unit_test(a_killed_search_resumes),
        cmocka_unit_test(logged_scores_are_used_and_a_search_can_grow),
        cmocka_unit_test(another_search_reuses_nothing_and_loses_nothing),
        cmocka_unit_test(what_is_not_a_sound_log_is_refused_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
