/* hdlab graph, and the walks study, through the real binary. */
#include "support/testing.h"

#include "base/json.h"

static void copy_sample(void) {
    shell_ok("rm -rf set && cp -R \"$ROOT/datasets/sample/graphs\" set");
}

static void a_malformed_folder_is_refused_with_file_and_line(void **state) {
    (void)state;
    static const char *const faults[][3] = {
        {"A", "3s/.*/1, x/", "RINGS_A.txt, line 3: expected two whole numbers"},
        {"A", "4s/.*/1, 9999/", "RINGS_A.txt, line 4: there is no vertex 9999"},
        {"A", "5s/.*/1, 554/", "RINGS_A.txt, line 5: the edge joins graph 1 to graph 60"},
        {"graph_indicator", "2s/.*/61/", "RINGS_graph_indicator.txt, line 2: there is no graph 61"},
        {"graph_labels", "7s/.*/0.5/", "RINGS_graph_labels.txt, line 7: expected one whole number"},
        {"graph_labels", "$p", "no line names graph 61"},
        {"graph_labels", "d", "RINGS_graph_labels.txt: the file is empty"},
        {"node_labels", "$d", "RINGS_node_labels.txt: ends after 553 lines"},
        {"node_labels", "$p", "RINGS_node_labels.txt, line 555: too many lines"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        copy_sample();
        struct outcome outcome = shell(
            "file=set/RINGS_%s.txt && sed '%s' $file >new && mv new $file && hdlab graph gram set",
            faults[i][0], faults[i][1]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, faults[i][2]);
        assert_string_equal(outcome.out, "");
    }
    assert_contains(shell("hdlab graph gram .").err, "not a TUDataset folder");
}

static void files_as_a_spreadsheet_saves_them_give_the_same_matrix(void **state) {
    (void)state;
    copy_sample();
    const char *clean = shell_ok("hdlab graph gram set");
    shell_ok(
        "for file in set/*.txt; do { printf '\\357\\273\\277'\n"
        "  awk '{ gsub(/, */, \";\"); printf \"%%s\\r\\n\", $0 }' $file; printf ';\\r\\n'; } >new\n"
        "  mv new $file; done");
    assert_string_equal(shell_ok("hdlab graph gram set"), clean);
}

static void libsvm_trains_on_the_matrix(void **state) {
    (void)state;
    skip_unless("command -v svm-train");
    copy_sample();
    assert_contains(shell_ok("hdlab graph gram set --kernel wl --length 3 -o gram && "
                             "svm-train -q -t 4 gram model && svm-predict gram model answers"),
                    "Accuracy = 100% (60/60)");
}

static void a_grid_holds_each_settings_matrix(void **state) {
    (void)state;
    copy_sample();
    assert_string_equal(shell_ok("hdlab graph gram set --grid -o grid && ls grid | grep -c ."),
                        "72\n");
    shell_ok("hdlab graph gram set --length 2 --alpha 0.01 --beta 0.5 | "
             "cmp - grid/ncw-length2-alpha0.01-beta0.5.txt");
}

static void one_graphs_vertices_add_up_to_its_kernel(void **state) {
    (void)state;
    copy_sample();
    const char *options = "--kernel ncwwl --length 3 --alpha 0.1 --beta 1";
    json_t *sum = shell_json("hdlab graph gram set %s --vertices 1 | "
                             "awk 'NR > 1 { sum += $4 * $5 } END { printf \"[%%.17g]\", sum }'",
                             options);
    json_t *whole = shell_json("hdlab graph gram set %s --first 1 --json", options);
    assert_near(json_number_value(json_array_get(sum, 0)),
                real_at(json_array_get(value_at(whole, "matrices"), 0), "sum"), 1e-9);
}

/* The mean of 600 predictions, on ten shuffles, has a deviation of about 0.03. */
static void shuffled_labels_score_at_chance(void **state) {
    (void)state;
    const char *command = "hdlab graph cv set --kernel ncw --length 2 --repeats 1 --json";
    copy_sample();
    assert_true(real_at(shell_json("%s", command), "accuracy") > 0.9);
    double sum = 0;
    for (int seed = 1; seed <= 10; seed++) {
        shell_ok("awk 'BEGIN { x = %d; for (i = 0; i < 60; i++) { x = (x * 75 + 74) %% 65537;"
                 "print x, i %% 2 } }' | sort -n | cut -d ' ' -f 2 >set/RINGS_graph_labels.txt",
                 seed);
        sum += real_at(shell_json("%s", command), "accuracy");
    }
    assert_near(sum / 10, 0.5, 0.08);
}

static void folds_run_apart_join_to_the_same_result(void **state) {
    (void)state;
    const char *command =
        "hdlab graph cv set --kernel ncwwl --length 2 --repeats 2 --seed 5 --json";
    copy_sample();
    json_t *whole = shell_json("%s --threads 3 --isa scalar", command);
    shell_ok("mkdir parts && %s --repeat 1 --threads 1 >parts/1.json", command);
    assert_contains(shell("hdlab graph merge parts").err, "no file has fold 1 of repeat 2");
    json_t *joined = shell_json("for fold in 1 2 3 4 5 6 7 8 9 10; do\n"
                                "  %s --repeat 2 --fold $fold >parts/2-$fold.json\n"
                                "done && hdlab graph merge parts --json",
                                command);
    json_object_del(whole, "timing");
    json_object_del(joined, "timing");
    assert_true(json_equal(whole, joined));
    assert_true(real_at(whole, "sd") >= 0);
}

static void a_fixed_split_is_scored_as_a_result(void **state) {
    (void)state;
    copy_sample();
    json_t *result = shell_json("hdlab graph final set --kernel wl --json");
    assert_string_equal(string_at(result, "format"), "hdlab-result");
    assert_true(real_at(result, "held_out.test") > 0.9);
}

static void the_study_makes_its_table_and_keeps_its_folds(void **state) {
    (void)state;
    skip_unless("command -v parallel");
    const char *command =
        "HDLAB=hdlab \"$ROOT/scripts/reproduce.sh\" --study walks --sample -o run";
    const char *table = shell_ok("%s", command);
    assert_contains(table, "RINGS");
    assert_contains(table, "1 of 10 repeats");
    assert_contains(table, "second-hand");
    assert_contains(shell("%s", command).err, "RINGS: folds: done before");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_folder_is_refused_with_file_and_line),
        cmocka_unit_test(files_as_a_spreadsheet_saves_them_give_the_same_matrix),
        cmocka_unit_test(libsvm_trains_on_the_matrix),
        cmocka_unit_test(a_grid_holds_each_settings_matrix),
        cmocka_unit_test(one_graphs_vertices_add_up_to_its_kernel),
        cmocka_unit_test(shuffled_labels_score_at_chance),
        cmocka_unit_test(folds_run_apart_join_to_the_same_result),
        cmocka_unit_test(a_fixed_split_is_scored_as_a_result),
        cmocka_unit_test(the_study_makes_its_table_and_keeps_its_folds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
