#include "run/code.h"
#include "run/runner.h"

static void only_what_changed_runs_again(void **state) {
    (void)state;
    shell_ok("mkdir -p texts; echo one >texts/a.txt; echo two >file");
    const char *jobs = "counted a 'cat in/*' --in in=\"$PWD/texts\"\n"
                       "counted deep/b 'cat in' --in in=\"$PWD/file\"\n"
                       "counted c \"echo $SEED\"\n"
                       "[ $SEED != 1 ] || counted gone/d 'echo d'";
    declare(jobs);
    assert_string_equal(drive_ok(""), "a c deep/b gone/d ");

    /* Neither a file's date, a hidden file, the threads nor a spoilt output is a reason. */
    shell_ok("touch file texts/.DS_Store; echo spoilt >'my run/a'");
    assert_string_equal(drive_ok("--threads 1"), "");
    assert_string_equal(shell_ok("cd 'my run'; cat a deep/b c"), "one\ntwo\n1\n");

    shell_ok("mv texts/a.txt texts/b.txt; echo TWO >file");
    assert_string_equal(drive_ok("--seed 2"), "a c deep/b ");
    assert_string_equal(shell_ok("cd 'my run'; cat deep/b c; ls"),
                        "TWO\n2\na\nc\ncard.json\ndeep\n");
}

static void other_code_or_tier_or_a_damaged_result_runs_again(void **state) {
    (void)state;
    declare("counted a 'echo right'");
    assert_string_equal(drive_ok(""), "a ");
    shell_ok("perl -pi -e s/right/wrong/ 'my run'/.work/results/*");
    assert_string_equal(drive_ok(""), "a ");
    assert_string_equal(drive_ok("--isa scalar"), "a ");
    shell_ok("perl -pe 's/%s/0 x 64/e' \"$HDLAB_BUILD/hdlab\" >other; chmod +x other;"
             "! command -v codesign || codesign -f -s - other",
             source_digest);
    shell_ok("HDLAB=./other " DRIVER);
    assert_string_equal(jobs_that_ran(), "a ");
}

static void a_failed_job_leaves_the_others_done(void **state) {
    (void)state;
    declare("counted a 'echo half; test -e \"$1/mended\" || exit 7'; counted b 'echo b'");
    struct outcome failed = drive("--threads 1");
    assert_int_equal(failed.status, 2);
    assert_contains(failed.err, "the job for a failed: exit status 7");
    assert_string_equal(jobs_that_ran(), "a b ");
    shell_ok("test ! -e 'my run/a' && test ! -e 'my run/card.json' && touch mended");
    assert_string_equal(drive_ok(""), "a ");
}

static void a_killed_run_goes_on_where_it_was(void **state) {
    (void)state;
    declare("counted a 'echo a'\n"
            "counted b 'test -e log && exec cat log; echo kept >log; echo $$ >\"$1/b.pid\"; exec "
            "sleep 60'");
    struct outcome killed = shell(DRIVER " --threads 1 & run=$!; " AWAIT("test -s b.pid") DRIVER
                                  "; kill $run; wait $run");
    assert_contains(killed.err, "is already running");
    assert_int_equal(killed.status, 143);
    shell_ok(AWAIT("! kill -0 $(cat b.pid)") "! kill -0 $(cat b.pid)");
    assert_string_equal(jobs_that_ran(), "a b ");
    assert_string_equal(drive_ok(""), "b ");
    assert_string_equal(shell_ok("cat 'my run/b'"), "kept\n");
    assert_contains(shell_ok("hdlab card 'my run'"), "resumed");
}

static void an_input_that_changes_under_a_job_spoils_it(void **state) {
    (void)state;
    shell_ok("echo one >file");
    declare("counted a 'echo two >\"$1/file\"; cat in' --in in=\"$PWD/file\"");
    assert_contains(drive("").err, "its input in changed");
    assert_string_equal(
        shell_ok("ls 'my run/.work/results' 'my run'/.work/private/* | wc -w | tr -d ' '"), "0\n");
}

static void text_stays_text(void **state) {
    (void)state;
    shell_ok("name='$(touch pwned) {} `x` \"é'; echo data >\"$name\"");
    declare("text='$(touch pwned); {} {.} {= 1 =} ::: \"a\n* é'\n"
            "job 'a b/{}' --in \"in put=$(echo \"$PWD\"/\\$*)\" -- sh -c 'printf %s \"$0|$1|\"; "
            "cat in*' "
            "\"$text\" ''");
    shell_ok(DRIVER " -o \"it's {} \\$HOME\"");
    assert_string_equal(shell_ok("cat it*/'a b/{}'; find . -name pwned"),
                        "$(touch pwned); {} {.} {= 1 =} ::: \"a\n* é||data\n");
}

/* Each job fails if another is inside at the same time. */
#define ALONE                                                                                      \
    "'mkdir \"$1/inside\" && sleep 0.2 && rmdir \"$1/inside\" && echo $OMP_NUM_THREADS $2'"

static void cores_and_memory_are_shared_out(void **state) {
    (void)state;
    skip_unless("[ $(hdlab job host | cut -d ' ' -f 3) -ge 2 ]");
    declare("for n in 1 2; do counted wide$n " ALONE " --wide --store; done\n"
            "for n in 1 2; do counted big$n " ALONE " --needs 400 --store; done\n"
            "for n in 1 2; do counted small$n 'touch \"$1/$0\"; " AWAIT(
                "test -e \"$1/small1\" -a -e \"$1/small2\"") "ls \"$1\"/small[12] | grep -c ."
                                                             "; echo $OMP_NUM_THREADS $2' --store; "
                                                             "done");
    drive_ok("--threads 2 --memory 600M");
    assert_string_equal(shell_ok("cd 'my run'; cat wide1 big2 small1"),
                        "2 --memory=419430400\n2 --memory=419430400\n2\n1 --memory=209715200\n");
    declare("counted a true --needs 700");
    assert_contains(drive("--memory 600M").err, "can give a job 700 MiB");
}

static void bad_declarations_and_folders_are_refused(void **state) {
    (void)state;
    declare("job ../escape -- true");
    assert_contains(drive("").err, "inside the run");
    declare("job a -- true; job a -- false");
    assert_contains(drive("").err, "two jobs write a");
    shell_ok("mkdir mine; echo precious >mine/card.json");
    assert_contains(drive("-o mine").err, "not a run's");
    assert_string_equal(shell_ok("cat mine/card.json"), "precious\n");
    assert_contains(drive("--placement moon").err, "core");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_what_changed_runs_again, start_afresh),
        cmocka_unit_test_setup(other_code_or_tier_or_a_damaged_result_runs_again, start_afresh),
        cmocka_unit_test_setup(a_failed_job_leaves_the_others_done, start_afresh),
        cmocka_unit_test_setup(a_killed_run_goes_on_where_it_was, start_afresh),
        cmocka_unit_test_setup(an_input_that_changes_under_a_job_spoils_it, start_afresh),
        cmocka_unit_test_setup(text_stays_text, start_afresh),
        cmocka_unit_test_setup(cores_and_memory_are_shared_out, start_afresh),
        cmocka_unit_test_setup(bad_declarations_and_folders_are_refused, start_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
