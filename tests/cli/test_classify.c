/* hdlab train, predict and eval on input that is in order. */
#include "support/testing.h"

#include <string.h>

#define LANGUAGES "\"$ROOT/datasets/sample/languages\""

static int train_models(void **state) {
    (void)state;
    scratch_write("pets.csv", "text,label\nmeow meow,cat\npurr meow,cat\nwoof woof,dog\ngrr,dog\n");
    shell_ok("hdlab train pets.csv -o pets && hdlab train " LANGUAGES "/train -o languages "
             "--arch dim=1000");
    return 0;
}

static void assert_field(json_t *object, const char *key, const char *expected) {
    json_t *value = json_loads(expected, JSON_DECODE_ANY, NULL);
    bool equal = json_equal(json_object_get(object, key), value);
    json_decref(value);
    if (!equal)
        fail_test("%s is not %s in %s", key, expected, json_dumps(object, 0));
}

static void train_reports_what_it_did(void **state) {
    (void)state;
    json_t *result = shell_json("hdlab train pets.csv -o m --seed 18446744073709551615 --json");
    assert_field(result, "samples", "4");
    assert_field(result, "classes", "[\"cat\", \"dog\"]");
    assert_field(result, "updates", "[0]");
    assert_field(result, "seed", "\"18446744073709551615\"");
    assert_field(shell_json("hdlab train pets.csv -o m --epochs 0 --json"), "updates", "[]");
    assert_contains(shell_ok("hdlab train pets.csv -o m --arch gram=2"), ",gram=2,");
}

static void a_memory_limit_changes_no_result(void **state) {
    (void)state;
    shell_ok("hdlab train " LANGUAGES "/train -o small --arch dim=1000 --memory 20K && "
             "cmp small languages");
    assert_string_equal(shell_ok("hdlab eval languages " LANGUAGES "/test --json --memory 20K"),
                        shell_ok("hdlab eval languages " LANGUAGES "/test --json"));
}

static void the_model_remembers_its_tokens(void **state) {
    (void)state;
    scratch_write("case.csv", "SMILES,label\nCCCC,aliphatic\ncccc,aromatic\n");
    assert_string_equal(shell_ok("hdlab train case.csv -o m >log && "
                                 "printf 'cccc\\nCCCC\\n' | hdlab predict m"),
                        "aromatic\naliphatic\n");
}

static void predict_answers_every_line(void **state) {
    (void)state;
    assert_string_equal(shell_ok("printf '\\nmeow\\r\\n \\n\\nWOOF' | hdlab predict pets"),
                        "\ncat\n\n\ndog\n");
    assert_string_equal(shell_ok("hdlab predict pets"), "");
    assert_string_equal(shell_ok("printf 'meow\\n\\n' | hdlab predict pets --scores | "
                                 "sed 's/-*0\\.[0-9e-]*/N/g'"),
                        "label\tcat\tdog\ncat\tN\tN\n\n");
}

static void predict_takes_a_column(void **state) {
    (void)state;
    scratch_write("new.csv", "id,Sound\n1,\"woof,\nwoof\"\n2,\n3,meow\n");
    assert_string_equal(shell_ok("hdlab predict pets new.csv --text-column sound"), "dog\n\ncat\n");
    assert_contains(shell("hdlab predict pets new.csv").err, "without --text-column");
    assert_string_equal(shell_ok("gzip <new.csv | hdlab predict pets --text-column sound"),
                        "dog\n\ncat\n");
}

static void many_batches_stay_in_order_on_any_threads(void **state) {
    (void)state;
    shell_ok("{ cat " LANGUAGES "/test/*.txt; echo; } >once && "
             "hdlab predict languages once --scores | sed 1d >answers && "
             "awk '{ kept[NR] = $0 } END { for (i = 0; i < 20000; i++) print kept[i %% NR + 1] }' "
             "once >many && "
             "awk '{ kept[NR] = $0 } END { for (i = 0; i < 20000; i++) print kept[i %% NR + 1] }' "
             "answers >expected");
    const char *settings[] = {"--threads 1", "--threads 2", "--threads 9",
                              "--threads 2 --memory 1K"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        shell_ok("cat many | hdlab predict languages --scores %s | sed 1d | cmp - expected",
                 settings[i]);
}

/* If predict waited for more input, the read would never end, and the alarm would. */
static void predict_answers_a_pipe_line_by_line(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok("mkfifo questions replies\n"
                 "perl -e 'alarm 60; exec @ARGV' hdlab predict pets <questions >replies &\n"
                 "exec 3>questions 4<replies\n"
                 "for sound in meow woof '' meow; do\n"
                 "  echo $sound >&3; read -r reply <&4; echo \"[$reply]\"\n"
                 "done; exec 3>&-; wait $!"),
        "[cat]\n[dog]\n[]\n[cat]\n");
}

static void predict_streams_in_constant_memory(void **state) {
    (void)state;
    const char *limit = "ulimit -d 50000";
    if (shell("%s && hdlab --version", limit).status != 0)
        skip_unless("nm \"$HDLAB_BUILD/hdlab\" | grep -q __asan_init");
    else
        assert_string_equal(shell_ok("hdlab train pets.csv -o m --arch dim=64 >log && %s && "
                                     "yes 'meow meow meow meow meow meow meow meow meow meow' | "
                                     "head -n 1200000 | hdlab predict m --threads 2 | grep -c cat",
                                     limit),
                            "1200000\n");
}

static void unknown_tokens_get_a_warning(void **state) {
    (void)state;
    struct outcome foreign = shell("echo 'γάβ γάβ' | hdlab predict pets");
    assert_int_equal(foreign.status, 0);
    assert_contains(foreign.err, "67% of the input's characters are unknown");
    assert_string_equal(shell("echo 'γάβ' | hdlab predict pets --quiet").err, "");
    assert_string_equal(shell("echo 'meow meow meow!' | hdlab predict pets").err, "");
    scratch_write("greek.csv", "text,label\nγάβ,dog\n");
    assert_contains(shell("hdlab eval pets greek.csv").err, "unknown");
}

static void eval_shows_each_class_and_the_confusion(void **state) {
    (void)state;
    scratch_write("mixed.csv", "text,label\nmeow,cat\nmeow meow,cat\nmeow meow,dog\nwoof,dog\n"
                               "woof woof,dog\n");
    json_t *result = shell_json("hdlab eval pets mixed.csv --json");
    assert_field(result, "accuracy", "0.8");
    assert_field(result, "confusion", "[[2, 0], [1, 2]]");
    assert_field(result, "mistakes",
                 "[{\"label\": \"dog\", \"predicted\": \"cat\", \"count\": 1}]");
    assert_contains(shell_ok("hdlab eval pets mixed.csv"),
                    "class  samples  precision  recall      F1\n"
                    "cat          2     0.6667  1.0000  0.8000\n"
                    "dog          3     1.0000  0.6667  0.8000\n\n"
                    "confusion matrix: a row for each true class, a column for each predicted one\n"
                    "     cat  dog\n"
                    "cat    2    0\n"
                    "dog    1    2\n");
}

static void roc_auc_needs_exactly_two_classes(void **state) {
    (void)state;
    scratch_write("dogs.csv", "text,label\nwoof,dog\n");
    json_t *result = shell_json("hdlab eval pets dogs.csv --json");
    assert_field(result, "roc_auc", "null");
    assert_field(result, "accuracy", "1.0");
    assert_field(shell_json("hdlab eval pets pets.csv --json"), "roc_auc", "1.0");
    result = shell_json("hdlab eval languages " LANGUAGES "/test --json");
    assert_null(json_object_get(result, "roc_auc"));
}

static void many_classes_get_a_list_of_mistakes(void **state) {
    (void)state;
    shell_ok("awk 'BEGIN { print \"text,label\"; for (i = 0; i < 1001; i++) print i \",c\" i }' "
             ">wide.csv && hdlab train wide.csv -o m --arch dim=500 --epochs 0 && "
             "printf '7,c8\\n7,c8\\n5,c6\\n' >>wide.csv");
    assert_contains(shell_ok("hdlab eval m wide.csv"),
                    "taken for  samples\nc8     c7               2\n");
    assert_field(shell_json("hdlab eval m wide.csv --json"), "confusion", "null");
}

static void long_labels_are_numbered_in_the_matrix(void **state) {
    (void)state;
    shell_ok("printf 'text,label\\nmeow,a%%060d\\nwoof,b%%060d\\n' 0 0 >long.csv && "
             "hdlab train long.csv -o m");
    assert_contains(shell_ok("hdlab eval m long.csv"), " #1  #2\n#1 a000");
}

static void labels_stay_text(void **state) {
    (void)state;
    scratch_write("odd.csv", "text,label\nmeow,\"a\tb\nc\033[2J %s\"\nwoof,\"犬 \"\"d\\\"\"\"\n");
    assert_field(shell_json("hdlab train odd.csv -o m --json"), "classes",
                 "[\"a b c [2J %s\", \"犬 \\\"d\\\\\\\"\"]");
    assert_string_equal(shell_ok("hdlab predict m --scores"), "label\ta b c [2J %s\t犬 \"d\\\"\n");
    const char *report = shell_ok("hdlab eval m odd.csv");
    assert_null(strpbrk(report, "\033\t"));
    assert_contains(report, "\na b c [2J %s  ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(train_reports_what_it_did),
        cmocka_unit_test(a_memory_limit_changes_no_result),
        cmocka_unit_test(the_model_remembers_its_tokens),
        cmocka_unit_test(predict_answers_every_line),
        cmocka_unit_test(predict_takes_a_column),
        cmocka_unit_test(many_batches_stay_in_order_on_any_threads),
        cmocka_unit_test(predict_answers_a_pipe_line_by_line),
        cmocka_unit_test(predict_streams_in_constant_memory),
        cmocka_unit_test(unknown_tokens_get_a_warning),
        cmocka_unit_test(eval_shows_each_class_and_the_confusion),
        cmocka_unit_test(roc_auc_needs_exactly_two_classes),
        cmocka_unit_test(many_classes_get_a_list_of_mistakes),
        cmocka_unit_test(long_labels_are_numbered_in_the_matrix),
        cmocka_unit_test(labels_stay_text),
    };
    return cmocka_run_group_tests(tests, train_models, NULL);
}
