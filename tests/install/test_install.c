/* Installing the present build. test_slow_packages.c builds afresh, and uses what it installs. */
#include "support/testing.h"

#include <string.h>

/* Other tests are using the build, so make must not touch it. */
static struct outcome make(const char *arguments) {
    return shell("ln -sfn \"$HDLAB_BUILD\" built && make -C \"$ROOT\" -o all -o man "
                 "BUILD=\"$SCRATCH/built\" DESTDIR=\"$SCRATCH/a stage\" PREFIX=/opt/x %s",
                 arguments);
}

static void must_make(const char *arguments) {
    struct outcome outcome = make(arguments);
    if (outcome.status != 0)
        fail_test("make %s:\n%s", arguments, outcome.err);
}

static void everything_is_installed_for_every_user(void **state) {
    (void)state;
    must_make("install");
    shell_ok("cd 'a stage/opt/x' && bin/hdlab info && test -x share/hdlab/scripts/setup.sh && "
             "ls include/hdlab.h lib/libhdlab.a lib/pkgconfig/hdlab.pc share/man/man1/hdlab.1 "
             "share/hdlab/datasets/manifest.tsv share/doc/hdlab/LICENSE && "
             "test ! -e share/hdlab/datasets/fetched");
    assert_string_equal(shell_ok("find 'a stage' ! -perm -004"), "");
}

static void uninstalling_removes_only_what_was_installed(void **state) {
    (void)state;
    must_make("install");
    shell_ok("cd 'a stage/opt/x' && touch bin/other share/hdlab/notes");
    must_make("uninstall");
    assert_string_equal(shell_ok("cd 'a stage/opt/x' && find . ! -type d | sort"),
                        "./bin/other\n./share/hdlab/notes\n");
    shell_ok("test ! -e 'a stage/opt/x/share/hdlab/scripts'");
    assert_contains(make("uninstall").err, "is not installed");
}

static void a_relative_prefix_is_refused(void **state) {
    (void)state;
    struct outcome outcome = make("install PREFIX=here");
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "full path");
}

static void the_archive_holds_the_sources_and_nothing_else(void **state) {
    (void)state;
    shell_ok("make -C \"$ROOT\" dist BUILD=\"$SCRATCH/first\" && tar -xzf first/*.tar.gz");
    const char *files = shell_ok("tar -tzf first/*.tar.gz | sort");
    assert_contains(files, "/COMMIT\n");
    assert_contains(files, "/kernels/tier.c\n");

    /* Used and without git, the unpacked archive still gives the same one. */
    shell_ok("cd hdlab-*/ && mkdir -p datasets/fetched hdlab-runs build && "
             "touch datasets/fetched/data hdlab-runs/run build/object.o && make dist");
    assert_string_equal(shell_ok("tar -tzf hdlab-*/build/*.tar.gz | sort"), files);
    assert_null(strstr(files, "fetched"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(everything_is_installed_for_every_user),
        cmocka_unit_test(uninstalling_removes_only_what_was_installed),
        cmocka_unit_test(a_relative_prefix_is_refused),
        cmocka_unit_test(the_archive_holds_the_sources_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
