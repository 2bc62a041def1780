/* Through the real binary: files as people save them give the clean file's model, byte for byte. */
#include "support/testing.h"

#define TRAIN "hdlab train --arch dim=256 --threads 1 "

static int train_on_the_clean_files(void **state) {
    (void)state;
    scratch_write("clean.csv", "id,text,label\n"
                               "1,caf\u00e9 au lait,1\n"
                               "2,a cup of tea,0\n"
                               "3,cr\u00e8me br\u00fbl\u00e9e,1\n"
                               "4,bread and butter,0\n");
    shell_ok("mkdir clean && printf 'one line\\nand more\\n' >clean/eng.txt && "
             "printf 'd\u00e9j\u00e0 vu\\n' >'clean/fran\u00e7ais.txt' && " TRAIN
             "clean.csv -o table.model && " TRAIN "clean -o folder.model");
    return 0;
}

static void tables_give_the_clean_model(void **state) {
    (void)state;
    const char *const savers[] = {
        "printf '\uFEFF'; cut -d , -f 2,3",
        "awk '{ printf \"%s\\r\\n\", $0 }'",
        "tr '\\n' '\\r'",
        "tr , ';'",
        "tr , '\\t'",
        "printf %s \"$(cat)\"",
        "gzip",
        "sed 's/[^,][^,]*/\"&\"/g'",
        "sed '2,$s/^./\"x,;\"\"y\"/'",
        "sed '2,$s/,\\(.*\\),/,\"\\1\",/' | tr ' ' '\\n'",
        "sed '1s/.*/ID, Text ,LABEL /'",
        "printf 'Exported on Monday, by the lab\\n,,\\n'; cat",
        "awk '{ print; print \"\"; print \",,\" }'",
        "sed 's/,\\([01]\\)$/, \\1 /'",
        "sed '2,3s/$/.0/'",
        "sed 's/$/,/'",
        "sed 's/\u00e9/e\u0301/g'",
        "cat; printf '5,not measured,\\n6,nor this,NaN\\n7,,1\\n'",
    };
    for (size_t i = 0; i < COUNT_OF(savers); i++)
        shell_ok("{ %s; } <clean.csv >saved && ! cmp -s saved clean.csv && " TRAIN
                 "saved -o saved.model && cmp saved.model table.model",
                 savers[i]);
}

static void a_folder_gives_the_clean_model(void **state) {
    (void)state;
    shell_ok("mkdir mac && printf '\uFEFFone line\\r\\n\\r\\nand more' >mac/eng.txt && "
             "printf 'de\u0301ja\u0300 vu\\r' >'mac/franc\u0327ais.txt' && "
             "printf '\\0\\0\\0\\1Bud1\\377' | tee mac/.DS_Store >mac/._eng.txt && " TRAIN
             "mac/ -o saved.model && cmp saved.model folder.model");
}

static void what_looks_wrong_gets_a_warning(void **state) {
    (void)state;
    scratch_write("odd.csv", "text,label,split\na,yes,train\nb,Yes,train\nc,,train\nd,,train\n"
                             "e,yes,val\na,yes,test\nf,rare,valid\n");
    struct outcome outcome = shell(TRAIN "odd.csv -o odd.model");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "left out 2 rows with no label");
    assert_contains(outcome.err, "1 row whose split is not train, valid or test (first: line 6)");
    assert_contains(outcome.err, "'Yes' and 'yes' differ only in letter case");
    assert_contains(outcome.err, "from the model's classes: 'rare'");
    assert_string_equal(shell(TRAIN "odd.csv -o odd.model --quiet").err, "");
    assert_contains(shell("hdlab eval odd.model odd.csv").err,
                    "1 of the 1 test samples also occur in training");
    outcome = shell("hdlab eval odd.model odd.csv --split valid");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "the class 'rare' (1 sample) is missing from training");
}

static void a_refusal_leaves_the_earlier_model(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {TRAIN "clean.csv --label-column lable", "the columns are 'id', 'text', 'label'"},
        {TRAIN "clean.csv --tokens words", "'text' or 'chars'"},
        {"iconv -f UTF-8 -t ISO-8859-1 clean.csv | " TRAIN "-", "line 2: the text is not UTF-8"},
        {"iconv -f UTF-8 -t UTF-16 clean.csv | " TRAIN "-", "line 1: the text is not UTF-8"},
        {": >empty.csv; " TRAIN "empty.csv", "the file is empty"},
        {"grep -v ',0$' clean.csv | " TRAIN "-", "class"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = shell("cp table.model kept; %s -o kept", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
        shell_ok("cmp kept table.model");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_give_the_clean_model),
        cmocka_unit_test(a_folder_gives_the_clean_model),
        cmocka_unit_test(what_looks_wrong_gets_a_warning),
        cmocka_unit_test(a_refusal_leaves_the_earlier_model),
    };
    return cmocka_run_group_tests(tests, train_on_the_clean_files, NULL);
}
