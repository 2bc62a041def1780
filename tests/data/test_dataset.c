#include "support/testing.h"

#include "base/random.h"
#include "data/classes.h"
#include "data/dataset.h"
#include "data/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct dataset read_path(const char *path) {
    struct error error;
    struct dataset dataset;
    struct data_source source = {.path = path, .tokens = "chars"};
    assert_ok(dataset_read(&source, &dataset, &error), error);
    return dataset;
}

static struct omissions assert_table_gives(const char *table, const char *samples) {
    struct dataset dataset = read_path(scratch_write("table", table));
    assert_string_equal(samples_as_text(&dataset.parts.train), samples);
    dataset_free(&dataset);
    return dataset.left_out;
}

static void assert_refused(const char *path, const char *message) {
    struct error error;
    struct dataset dataset;
    assert_false(dataset_read(&(struct data_source){.path = path}, &dataset, &error));
    assert_contains(error.message, message);
}

static void quotes(void **state) {
    (void)state;
    assert_table_gives("text,label\n\"a, \"\"b\"\"\r\n\r\nc\",x\n 5\" disk , \"y\" \n",
                       "x:a, \"b\" c|y:5\" disk|");
    assert_table_gives("text\tlabel\n\"Hi,\" he said\tx\n\"a\nb\tc\"\ty\n",
                       "x:\"Hi,\" he said|y:a b c|");
    assert_table_gives("\"a\nnote\",text,label\n,a,x\n", "x:a|");
    assert_table_gives("\"A title\" of sorts\nsep=;\nid,a;text;label\n1;a,b;x\n", "x:a,b|");
}

static void labels_that_are_numbers(void **state) {
    (void)state;
    assert_table_gives("text;label\na;1\nb;1.0\nc;1,00\nd;-2.\ne;1.000e+00\nf;0.5\n",
                       "1:a|1:b|1:c|-2:d|1:e|0.5:f|");
    assert_table_gives("text;label\na;01\nb;1.10\nc;1.1\nd;1,000\ne;1.0e+01\n",
                       "01:a|1.10:b|1.1:c|1,000:d|1.0e+01:e|");
    assert_table_gives("text,label\na,1.0\nb,NA\nc,EU\n", "1.0:a|NA:b|EU:c|");
    assert_int_equal(
        assert_table_gives("text,label\naa,NA\nb,1\nccc,nan\nd,\nee,0.0\n", "1:b|0:ee|").no_label,
        3);
}

static void rows_left_out_are_counted(void **state) {
    (void)state;
    struct omissions left_out = assert_table_gives("Title\n\ntext,label,Split\n"
                                                   "a,x, TRAIN \n"
                                                   ",,\n"
                                                   "b,\u00a0,train\n"
                                                   ",unused,train\n"
                                                   "c,unused,holdout\n"
                                                   "d,x\n"
                                                   "\xEF\xBB\xBFtext,label,Split\n"
                                                   "e,y,test\n",
                                                   "x:a|");
    const struct omissions expected = {.no_label = 1,
                                       .no_text = 1,
                                       .other_split = 2,
                                       .first_other_split = 8,
                                       .repeated_headers = 1,
                                       .title_lines = 1};
    assert_memory_equal(&left_out, &expected, sizeof expected);
}

static void faults_name_the_line_and_cause(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", "bad: there is no header: the file is empty"},
        {"text,label\n", "bad: there are no samples"},
        {"text,label\na,\n", "1 have no label"},
        {"Title\nid;Sentence;label\n1;a;b\n",
         "line 2: there is no column 'smiles' or 'text'; the columns are 'id', 'Sentence', "
         "'label' (choose with --text-column)"},
        {"a\tb\nc, d, e\tf\n", "the columns are 'a', 'b'"},
        {"text,label,label\na,b,c\n", "more than one column 'label'"},
        {"text,smiles,label\na,b,c\n", "more than one column 'smiles' or 'text'"},
        {"text,label\n\"a\nb\",x\nc, d,y\n", "line 4: the row has 3 cells, but the header has 2"},
        {"text,label\na,x\n\"b,y\nc,x\n", "line 3: a quote opens here and is never closed"},
        {"text,label\n\"a,x\nb,y\n\"c\",x\n", "line 2: a quoted cell goes on after its closing"},
        {"text\tlabel\n\"a\tx\nb\ty\nc\"\tx\n", "line 2: a quote opens here and closes in line 4"},
        {"text,label,note\ra,x\rb,y,caf\xe9\r", "line 3: the text is not UTF-8 (byte 8 is 0xE9)"},
        {"\xff\xfet", "line 1: the text is not UTF-8 (it may be UTF-16)"},
        {"PK\3\4", "workbook"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(scratch_write("bad", cases[i][0]), cases[i][1]);
    assert_refused(scratch_write_bytes("bad", "t\0e\0x\0t\0", 8), "UTF-16");
    assert_refused(scratch_path("absent"), "absent: No such file");
}

static void gzip_must_be_whole(void **state) {
    (void)state;
    shell_ok("{ printf 'text,label\\na,' | gzip; echo x | gzip; } >two && "
             "head -c $(($(wc -c <two) - 3)) two >cut && { cat cut; echo junk; } >damaged");
    struct dataset dataset = read_path(scratch_path("two"));
    assert_string_equal(samples_as_text(&dataset.parts.train), "x:a|");
    dataset_free(&dataset);
    assert_refused(scratch_path("cut"), "cut: the gzip data is truncated");
    assert_refused(scratch_path("damaged"), "damaged: the gzip data is damaged");
}

static void limits_are_refused(void **state) {
    (void)state;
    shell_ok("awk 'BEGIN { print \"text,label\"; for (i = 0; i < 65536; i++) print \"a,\" i }' "
             ">many && { cat many; echo a,more; } >more");
    struct dataset dataset = read_path(scratch_path("many"));
    assert_int_equal(dataset.parts.train.class_count, MAX_CLASSES);
    dataset_free(&dataset);
    assert_refused(scratch_path("more"), "more classes than the limit of 65536");
    assert_refused("/dev/zero", "line 1: the line is longer than the limit");
}

/* Rows of random cells, written in a random dialect, across many of the reader's buffers. */
static void write_random_table(struct random *random, FILE *table, FILE *expected) {
    static const char alphabet[] = "ab,;|\"\t\n";
    char separator = ",;|\t"[random_below(random, 4)];
    const char *ending = (const char *[]){"\n", "\r\n", "\r"}[random_below(random, 3)];
    fprintf(table, "label%ctext%s", separator, ending);
    for (size_t row = 0; row < 8000; row++) {
        uint32_t label = random_below(random, 5), length = random_below(random, 30);
        bool quoted = random_below(random, 2);
        fprintf(table, "c%u%c%sa", label, separator, quoted ? "\"" : "");
        fprintf(expected, "c%u:a", label);
        for (uint32_t i = 0; i < length; i++) {
            char next = alphabet[random_below(random, quoted ? sizeof alphabet - 1 : 2)];
            /* A line break before a tab could be a file without quoting, which is refused. */
            next = (char)(next == '\t' && separator == '\t' ? 'b' : next);
            fprintf(table, next == '"' ? "\"%cz" : "%cz", next);
            fprintf(expected, "%cz", next < ' ' ? ' ' : next);
        }
        fprintf(table, "%s%s", quoted ? "\"" : "", ending);
        fputc('|', expected);
    }
}

static void random_tables_read_back(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 16; seed++) {
        struct random random = random_stream(seed, 0);
        char *table, *expected;
        size_t sizes[2];
        FILE *streams[] = {open_memstream(&table, sizes), open_memstream(&expected, sizes + 1)};
        write_random_table(&random, streams[0], streams[1]);
        fclose(streams[0]);
        fclose(streams[1]);
        assert_table_gives(table, expected);
        free(table);
        free(expected);
    }
}

static void a_folder_is_read_by_label_then_line(void **state) {
    (void)state;
    shell_ok("mkdir f f/inner && cd f && printf '1\\r\\n\\r\\n2' >a-b.txt && echo 3 >a.TXT && "
             "echo 4 | gzip >'e\u0301.txt.gz' && echo 5 >z.txt && touch empty.txt notes.md && "
             "printf '\\377' | tee .DS_Store >._a.txt");
    struct dataset dataset = read_path(scratch_path("f"));
    assert_string_equal(samples_as_text(&dataset.parts.train), "a:3|a-b:1|a-b:2|z:5|\u00e9:4|");
    assert_int_equal(dataset.parts.train.class_count, 4);
    assert_int_equal(dataset.left_out.other_files, 2);
    assert_int_equal(dataset.left_out.empty_files, 1);
    dataset_free(&dataset);
    assert_refused(scratch_path("f/inner"), "there is no file LABEL.txt");
    scratch_write("f/z.txt", "fine\ncaf\xe9\n");
    assert_refused(scratch_path("f"), "f/z.txt, line 2: the text is not UTF-8");
    scratch_write("f/a.txt.gz", "");
    assert_refused(scratch_path("f"), "are files of the same class");
}

static void parts_take_the_classes_of_training(void **state) {
    (void)state;
    struct error error;
    struct corpus test;
    struct dataset dataset = read_path(scratch_write(
        "parts", "text,label,split\na,0,train\nb,2,test\nc,1.0,test\nd,2,test\ne,1,train\n"));
    assert_false(dataset_take(&dataset, "valid", &test, &error));
    assert_contains(error.message, "2 train, 0 valid and 3 test rows");
    assert_ok(dataset_take(&dataset, "test", &test, &error), error);
    assert_int_equal(test.class_count, 2);
    assert_false(corpus_align(&test, (char *[]){"0", "1"}, 2, &error));
    assert_contains(error.message, "'2' (2 samples) is missing from training, which has '0', '1'");
    assert_ok(corpus_align(&test, (char *[]){"0", "1.0", "2", "other"}, 4, &error), error);
    assert_string_equal(samples_as_text(&test), "2:b|1.0:c|2:d|");
    corpus_free(&test);
    dataset_free(&dataset);
}

static void a_search_never_validates_on_test_rows(void **state) {
    (void)state;
    struct error error;
    struct split split;
    const struct split_rule rule = {.seed = 1, .test_percent = 50};
    struct dataset dataset = read_path(scratch_write(
        "parts", "text,label,split\na,x,train\na,x,train\na,x,train\nb,y,train\nc,y,test\n"));
    assert_ok(dataset_split(&dataset, &rule, &split, &error), error);
    assert_string_equal(samples_as_text(&split.valid), "x:a|");
    assert_string_equal(samples_as_text(&split.test), "y:c|");
    assert_int_equal(split.train.count, 3);
    split_free(&split);
    dataset_free(&dataset);

    dataset = read_path(scratch_write("parts", "text,label,split\na,x,train\nb,y,valid\n"));
    assert_false(dataset_split(&dataset, &rule, &split, &error));
    assert_contains(error.message, "in the valid rows: the class 'y' (1 sample) is missing");
    dataset_free(&dataset);
}

static void the_column_decides_the_tokens(void **state) {
    (void)state;
    struct error error;
    struct dataset dataset;
    struct data_source source = {.path = scratch_write("t", "Smiles,Name,name,label\nCc,A,B,x\n")};
    const char *const cases[][2] = {{NULL, "x:Cc|"}, {"SMILES", "x:Cc|"}, {"name", "x: b |"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        source.text_column = cases[i][0];
        assert_ok(dataset_read(&source, &dataset, &error), error);
        assert_string_equal(samples_as_text(&dataset.parts.train), cases[i][1]);
        dataset_free(&dataset);
    }
    source.text_column = "label";
    assert_false(dataset_read(&source, &dataset, &error));
    assert_contains(error.message, "both the text and the label");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes),
        cmocka_unit_test(labels_that_are_numbers),
        cmocka_unit_test(rows_left_out_are_counted),
        cmocka_unit_test(faults_name_the_line_and_cause),
        cmocka_unit_test(gzip_must_be_whole),
        cmocka_unit_test(limits_are_refused),
        cmocka_unit_test(random_tables_read_back),
        cmocka_unit_test(a_folder_is_read_by_label_then_line),
        cmocka_unit_test(parts_take_the_classes_of_training),
        cmocka_unit_test(a_search_never_validates_on_test_rows),
        cmocka_unit_test(the_column_decides_the_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
