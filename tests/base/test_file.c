#include "support/testing.h"

#include "base/file.h"

static void a_discarded_output_leaves_the_earlier_file(void **state) {
    (void)state;
    struct error error;
    struct output output;
    assert_ok(output_open(&output, scratch_write("kept", "earlier"), &error), error);
    fputs("later", output.stream);
    output_discard(&output);
    assert_string_equal(shell_ok("cat kept*"), "earlier");
}

static void replacing_keeps_links_and_permissions(void **state) {
    (void)state;
    shell_ok("echo old >target && chmod 600 target && ln -s target link");
    scratch_write("link", "new");
    assert_string_equal(shell_ok("test -L link && cat target"), "new");
    assert_contains(shell_ok("ls -l target"), "-rw-------");
}

static void failures_name_the_file_and_cause(void **state) {
    (void)state;
    struct error error;
    assert_false(file_check_writable(scratch_path("absent/model"), &error));
    assert_contains(error.message, "absent/model: No such file");
    assert_null(file_read(scratch_path(""), NULL, &error));
    assert_contains(error.message, "Is a directory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_discarded_output_leaves_the_earlier_file),
        cmocka_unit_test(replacing_keeps_links_and_permissions),
        cmocka_unit_test(failures_name_the_file_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
