#include "support/testing.h"

#include "data/samples.h"
#include "data/stream.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct stream *open_stream(const char *path, const char *column) {
    struct error error;
    struct stream *stream = stream_open(path, column, TOKENS_CHARS, &error);
    assert_ok(stream, error);
    return stream;
}

/* `rows` has 's' for each row with a sample, and '-' for each blank one. */
static void assert_next(struct stream *stream, const char *rows, const char *samples) {
    struct error error;
    const struct batch *batch = stream_next(stream, 4, &error);
    assert_ok(batch, error);
    assert_int_equal(batch->rows, strlen(rows));
    for (size_t i = 0; i < batch->rows; i++)
        assert_int_equal(batch->blank[i], rows[i] == '-');
    assert_string_equal(samples_as_text(&batch->samples), samples);
}

static void every_line_is_a_row(void **state) {
    (void)state;
    struct stream *stream = open_stream(scratch_write("lines", "\uFEFFa\r\n\r\n \nb\rc,d"), NULL);
    assert_next(stream, "s--s", "a|b|");
    assert_next(stream, "s", "c,d|");
    assert_next(stream, "", "");
    stream_close(stream);
}

static void every_row_of_a_table_is_a_row(void **state) {
    (void)state;
    struct stream *stream =
        open_stream(scratch_write("table", "Title\nid;Text\n1;\"a\nb\"\n2;\n\n3;c\n"), "text");
    assert_next(stream, "s--s", "a b|c|");
    stream_close(stream);
    stream = open_stream(scratch_write("table", "text\na, b; c\n\"d\"\n"), "text");
    assert_next(stream, "ss", "a, b; c|d|");
    stream_close(stream);
}

static void rows_before_a_fault_are_delivered(void **state) {
    (void)state;
    struct error error;
    struct stream *stream = open_stream(scratch_write("lines", "a\nb\n\xe9\nc\n"), NULL);
    assert_next(stream, "ss", "a|b|");
    assert_null(stream_next(stream, 4, &error));
    assert_contains(error.message, "lines, line 3: the text is not UTF-8");
    stream_close(stream);
}

static void put(int descriptor, const char *text) {
    assert_int_equal(write(descriptor, text, strlen(text)), strlen(text));
}

/* The writer is this same thread, so a reader that waited for more would never return. */
static void a_pipe_is_answered_at_once(void **state) {
    (void)state;
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    alarm(120);
    put(ends[1], "id,text\n1,a\r");
    struct stream *stream = open_stream(path, "text");
    assert_next(stream, "s", "a|");
    put(ends[1], "\n2,b\n3,\"c\nd");
    assert_next(stream, "s", "b|");
    put(ends[1], "\"");
    close(ends[1]);
    assert_next(stream, "s", "c d|");
    assert_next(stream, "", "");
    alarm(0);
    stream_close(stream);
    close(ends[0]);
}

static void long_rows_make_smaller_batches(void **state) {
    (void)state;
    shell_ok("awk 'BEGIN { for (s = \"a\"; length(s) < 500000; s = s s); "
             "for (i = 0; i < 20; i++) print s }' | gzip -1 >long");
    struct error error;
    struct stream *stream = open_stream(scratch_path("long"), NULL);
    size_t tokens = 0;
    for (bool more = true; more;) {
        const struct batch *batch = stream_next(stream, 1000, &error);
        assert_ok(batch, error);
        assert_true(batch->rows <= 4);
        tokens += corpus_token_count(&batch->samples);
        more = batch->rows > 0;
    }
    assert_int_equal(tokens, 20 << 19);
    stream_close(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_line_is_a_row),
        cmocka_unit_test(every_row_of_a_table_is_a_row),
        cmocka_unit_test(rows_before_a_fault_are_delivered),
        cmocka_unit_test(a_pipe_is_answered_at_once),
        cmocka_unit_test(long_rows_make_smaller_batches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
