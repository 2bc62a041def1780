/* Runs the examples in the docs. A page's blocks fenced as `sh` run in order, in one shell, in a
 * folder that looks like the checkout. The lines of its blocks fenced as `text` must be in their
 * output, and a block fenced as `c` is saved as program.c for the commands after it. */
#include "support/testing.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

struct page {
    FILE *script, *expected;
    FILE *target; /* of the present block's lines, or NULL */
    bool in_c;
};

static void read_line(struct page *page, const char *line) {
    if (strncmp(line, "```", 3) != 0) {
        if (page->target)
            fprintf(page->target, "%s\n", line);
        return;
    }
    const char *language = line + 3;
    if (page->in_c)
        fputs("END_OF_C\n", page->script);
    page->in_c = strcmp(language, "c") == 0;
    if (page->in_c)
        fputs("cat >program.c <<'END_OF_C'\n", page->script);
    page->target = strcmp(language, "text") == 0 ? page->expected : NULL;
    if (page->in_c || strcmp(language, "sh") == 0)
        page->target = page->script;
}

static void extract_examples(const char *name) {
    struct error error;
    char *path = format_string(&error, "docs/%s.md", name);
    char *text = file_read(path, NULL, &error);
    assert_ok(text, error);
    struct page page = {.script = fopen(scratch_path("script"), "w"),
                        .expected = fopen(scratch_path("expected"), "w")};
    assert_true(page.script && page.expected);
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        read_line(&page, line);
    fclose(page.script);
    fclose(page.expected);
    free(text);
    free(path);
}

/* The pkg-config file is pointed at the build folder, in place of an installation. */
static void run_examples(const char *name) {
    extract_examples(name);
    struct outcome outcome =
        shell("set -e; grep -q hdlab script; mkdir %s; cd %s\n"
              "ln -s \"$ROOT/datasets\" \"$ROOT/scripts\" \"$ROOT/examples\" \"$ROOT/include\" .\n"
              "ln -s \"$HDLAB_BUILD\" lib\n"
              "sed -e 's|^libdir=.*|libdir=lib|' -e 's|^includedir=.*|includedir=include|' "
              "lib/hdlab.pc >hdlab.pc\n"
              "export PKG_CONFIG_PATH=\".:$PKG_CONFIG_PATH\"\n"
              "export LD_LIBRARY_PATH=lib DYLD_LIBRARY_PATH=lib\n"
              "if nm -u lib/libhdlab.a | grep -q __asan_init; then\n"
              "  cc() { command cc -fsanitize=address,undefined \"$@\"; }\n"
              "fi\n"
              ". ../script >../output 2>&1",
              name, name);
    if (outcome.status != 0)
        fail_test("an example in %s failed:\n%s%s", name, outcome.err, shell("cat output").out);
    assert_string_equal(shell("grep -vxF -f output expected | grep .").out, "");
}

static void the_tutorial_runs(void **state) {
    (void)state;
    dataset_or_skip("bbbp");
    skip_unless("${HDLAB_PYTHON:-/usr/bin/python3} -c 'import rdkit'");
    run_examples("tutorial");
}

static void the_references_run(void **state) {
    (void)state;
    run_examples("commands");
    run_examples("formats");
    run_examples("limits");
    run_examples("walks");
}

static void the_api_page_runs(void **state) {
    (void)state;
    run_examples("api");
}

static void every_command_and_function_is_documented(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok("hdlab --help | sed -n 's/^  \\([a-z][a-z]*\\) .*/\\1/p' >names && test -s names\n"
                 "while read -r name; do\n"
                 "  grep -q \"\\`hdlab $name[ \\`]\" \"$ROOT/docs/commands.md\" || echo $name\n"
                 "done <names\n"
                 "grep -o 'hdlab_[a-z0-9_]*(' \"$ROOT/include/hdlab.h\" | tr -d '(' |\n"
                 "while read -r name; do grep -qw $name \"$ROOT/docs/api.md\" || echo $name; done"),
        "");
}

static void the_man_page_has_every_command_and_sets_cleanly(void **state) {
    (void)state;
    skip_unless("command -v groff");
    shell_ok("sh \"$ROOT/scripts/man-page.sh\" hdlab >hdlab.1");
    struct outcome page = shell("groff -man -ww -Wbreak -Tascii -P-cbou hdlab.1");
    assert_string_equal(page.err, "");
    assert_contains(page.out, "hdlab predict MODEL [FILE]");
    assert_contains(page.out, "hdlab graph cv FOLDER");
    assert_contains(page.out, "-o, --output MODEL");
    assert_string_equal(shell_ok("grep -c '^.SS hdlab [a-z]*$' hdlab.1"),
                        shell_ok("ls \"$ROOT\"/harness/cli/cmd_*.c | grep -c ."));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tutorial_runs),
        cmocka_unit_test(the_references_run),
        cmocka_unit_test(the_api_page_runs),
        cmocka_unit_test(every_command_and_function_is_documented),
        cmocka_unit_test(the_man_page_has_every_command_and_sets_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
