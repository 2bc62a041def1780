/* What the built libraries show to a program, and what they take from the system. */
#include "support/testing.h"

#define NAMES "awk 'NF == 3 { sub(/^_hdlab/, \"hdlab\", $3); print $3 }' | sort"

static const char *declared(void) {
    const char *names = shell_ok("sed -n 's/^HDLAB_API[^(]*[ *]\\(hdlab_[a-z0-9_]*\\)(.*/\\1/p' "
                                 "\"$ROOT/include/hdlab.h\" | sort");
    assert_contains(names, "hdlab_hamming\n");
    return names;
}

static void both_libraries_export_exactly_the_header(void **state) {
    (void)state;
    assert_string_equal(shell_ok("nm -g \"$HDLAB_BUILD/libhdlab.a\" | " NAMES), declared());
    assert_string_equal(shell_ok("cd \"$HDLAB_BUILD\" && if [ -e libhdlab.so ]; then nm -D "
                                 "libhdlab.so; else nm -g libhdlab.dylib; fi | " NAMES),
                        declared());
}

static void the_library_has_no_means_to_print_or_exit(void **state) {
    (void)state;
    assert_contains(shell_ok("nm -u \"$HDLAB_BUILD/libhdlab.a\" | tee needs"), "calloc");
    struct outcome found =
        shell("grep -E '(^|[ _])(exit|stdout|stderr|stdoutp|stderrp|puts|putchar|perror|printf|"
              "printf_chk|signal|sigaction|Z[a-zA-Z0-9_]*)$' needs");
    assert_string_equal(found.out, "");
}

static void the_header_stands_alone_in_c_and_cpp(void **state) {
    (void)state;
    const char *flags = "-Wall -Wextra -pedantic -Werror -fsyntax-only -I\"$ROOT/include\"";
    scratch_write("uses.c", "#include <hdlab.h>\nint main(void) { return !hdlab_version(); }\n");
    shell_ok("cc -std=c99 %s uses.c", flags);
    skip_unless("command -v c++");
    shell_ok("c++ -x c++ -std=c++11 %s uses.c", flags);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_libraries_export_exactly_the_header),
        cmocka_unit_test(the_library_has_no_means_to_print_or_exit),
        cmocka_unit_test(the_header_stands_alone_in_c_and_cpp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
