/* The job runner on another host: a real sshd on loopback. */
#include "run/runner.h"

static void start_server(void) {
    skip_unless("test -x /usr/sbin/sshd && command -v ssh");
    shell_ok("\"$ROOT/tests/run/sshd.sh\" >login");
}

static int stop_server(void **state) {
    (void)state;
    shell("test -s sshd/pid && kill $(cat sshd/pid)");
    return 0;
}

static void jobs_and_their_data_go_to_the_host_and_leave_nothing(void **state) {
    (void)state;
    start_server();
    shell_ok(
        "mkdir -p 'my texts'; echo é >'my texts/a b.txt';"
        "printf '\\357\\273\\277# a comment\\r\\n\\r\\n 1/%%s \\r\\n' \"$(cat login)\" >hosts");
    declare("counted a 'cat in/*; echo $HOST_MARK' --in in=\"$PWD/my texts\"\n"
            "job info -- hdlab info --json\n"
            "counted here 'echo ${HOST_MARK:-local}' --here\n"
            "run_jobs first\n"
            "counted b 'cat in; echo $HOST_MARK' --in in=\"$RUN/a\" --wide");
    assert_string_equal(drive_ok("--sshloginfile hosts --isa scalar"), "a b here ");
    assert_string_equal(shell_ok("cd 'my run'; cat b here"), "é\nremote\nremote\nlocal\n");
    json_t *info = shell_json("cat 'my run/info'");
    assert_string_equal(json_string_value(json_object_get(info, "isa")), "scalar");
    assert_string_equal(shell_ok("ls -A 'sshd/its cache/hdlab/jobs'"), "");
    assert_int_equal(shell("grep -e 127.0.0.1 -e \"$PWD/sshd\" 'my run/card.json'").status, 1);
    assert_string_equal(drive_ok("--isa scalar"), "");
}

/* On the other host, a job stops the server and its own worker before it can finish. */
#define FATAL                                                                                      \
    "'test -z \"$HOST_MARK\" || kill $(cat \"$1/sshd/pid\") $PPID; echo ${HOST_MARK:-local}'"

static void a_lost_hosts_jobs_move_to_the_others(void **state) {
    (void)state;
    start_server();
    shell_ok("echo \"1/$(cat login),1/:\" >hosts");
    /* This machine's jobs wait for that, lest they take all the work first. */
    declare("for name in a b c; do counted $name " FATAL
            "'; " AWAIT("test ! -e \"$1/sshd/pid\"") "'; done");
    struct outcome run = drive("--sshloginfile hosts");
    assert_contains(run.err, "going on without it");
    assert_int_equal(run.status, 0);
    assert_string_equal(shell_ok("cd 'my run'; cat a b c"), "local\nlocal\nlocal\n");
}

static void losing_the_last_host_keeps_what_it_finished(void **state) {
    (void)state;
    start_server();
    shell_ok("echo \"1/$(cat login)\" >hosts");
    declare("counted a 'echo $HOST_MARK'; counted b " FATAL);
    struct outcome run = drive("--sshloginfile hosts");
    assert_contains(run.err, "no host is left");
    assert_int_equal(run.status, 2);
    jobs_that_ran();
    assert_string_equal(drive_ok(""), "b ");
    assert_string_equal(shell_ok("cd 'my run'; cat a b"), "remote\nlocal\n");
}

#define WITH_SERVER(test) cmocka_unit_test_setup_teardown(test, start_afresh, stop_server)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SERVER(jobs_and_their_data_go_to_the_host_and_leave_nothing),
        WITH_SERVER(a_lost_hosts_jobs_move_to_the_others),
        WITH_SERVER(losing_the_last_host_keeps_what_it_finished),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
