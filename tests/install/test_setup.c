/* scripts/setup.sh, on a made-up package list and with a stand-in for apt-get. */
#include "support/testing.h"

#include <string.h>

/* The stand-in notes its arguments, and "installs" a program for each package named tool-*. */
static int prepare(void **state) {
    (void)state;
    shell_ok("rm -rf bin calls && mkdir bin && cp \"$ROOT/scripts/setup.sh\" .");
    scratch_write("packages.txt", "# a comment\n"
                                  "build  run:sh               dash       -\n"
                                  "build  h:absent.h|h:stdio.h libc6-dev  -\n"
                                  "bench  run:tool-one         tool-one   one\n"
                                  "test   pc:hdlab-absent      libtwo-dev two\n"
                                  "test   h:hdlab-absent.h     libthree   three\n"
                                  "test   py:hdlab_absent      python3-x  pip:x\n");
    scratch_write("bin/apt-get", "#!/bin/sh\necho \"$@\" >>calls\nfor word; do case $word in\n"
                                 "tool-*) cp bin/sudo bin/$word ;; esac; done\n");
    scratch_write("bin/sudo", "#!/bin/sh\nexec \"$@\"\n");
    shell_ok("cp bin/sudo bin/dpkg-query && chmod +x bin/*");
    return 0;
}

static struct outcome setup(const char *environment, const char *groups) {
    return shell("unset HDLAB_NO_INSTALL; PATH=\"$PWD/bin:$PATH\" %s ./setup.sh %s", environment,
                 groups);
}

static void nothing_missing_means_nothing_said_or_done(void **state) {
    (void)state;
    struct outcome outcome = setup("", "build");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.err, "");
    shell_ok("test ! -e calls");
}

static void only_what_is_missing_is_installed(void **state) {
    (void)state;
    struct outcome outcome = setup("", "build bench");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "tool-one");
    assert_contains(shell_ok("cat calls"), "--no-install-recommends tool-one\n");
}

static void when_forbidden_it_only_names_the_packages(void **state) {
    (void)state;
    struct outcome outcome = setup("HDLAB_NO_INSTALL=1", "build bench test");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "apt-get install tool-one libtwo-dev libthree python3-x\n");
    assert_contains(outcome.err, "brew install one two three\n");
    assert_contains(outcome.err, "pip install x\n");
    shell_ok("test ! -e calls");
}

static void an_installation_that_does_not_help_fails(void **state) {
    (void)state;
    struct outcome outcome = setup("", "bench test");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "apt-get install libtwo-dev libthree python3-x\n");
}

static void an_unknown_group_is_refused(void **state) {
    (void)state;
    assert_int_equal(setup("", "biuld").status, 2);
    assert_int_equal(setup("", "").status, 2);
}

static void make_names_a_missing_library_before_compiling(void **state) {
    (void)state;
    struct outcome outcome =
        shell("mkdir -p bare && cd \"$ROOT\" && cp -R Makefile mk scripts kernels harness "
              "\"$SCRATCH/bare\" && cd \"$SCRATCH/bare\" && make PKG_CONFIG=false");
    assert_int_not_equal(outcome.status, 0);
    assert_contains(outcome.err, "libjansson-dev");
    assert_null(strstr(outcome.out, "CC "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(nothing_missing_means_nothing_said_or_done, prepare),
        cmocka_unit_test_setup(only_what_is_missing_is_installed, prepare),
        cmocka_unit_test_setup(when_forbidden_it_only_names_the_packages, prepare),
        cmocka_unit_test_setup(an_installation_that_does_not_help_fails, prepare),
        cmocka_unit_test_setup(an_unknown_group_is_refused, prepare),
        cmocka_unit_test(make_names_a_missing_library_before_compiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
