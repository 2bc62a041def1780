#include "report/runs.h"

#include "base/json.h"

#include <string.h>

static int set_up(void **state) {
    (void)state;
    put_whole_run("run");
    scratch_write("run/canonical/data.csv", "abc");
    return 0;
}

static const char *table(const char *name) {
    return shell_ok("hdlab tables run --markdown --only %s", name);
}

static void the_papers_figures_stand_beside_ours(void **state) {
    (void)state;
    const char *text = table("table5");
    assert_contains(text, "| test, paper protocol | 99.07% | 99.00% ± 0.20 | 99.20% | "
                          "98.17 to 99.46% | rerun, 3 seeds |");
    assert_contains(text, "| test, held out |  | 98.80% ± 0.20 | 99.00% |");
    assert_contains(text, "| SOMs | test | 95.70% |  |  |  | quoted |");
    assert_contains(text, "No search was run");
    assert_contains(text, "up to 7 epochs");
    assert_null(strstr(text, "ClinTox"));
    /* A method that we can rerun is still only quoted in a run that did not. */
    assert_contains(table("table4"), "| MoleHD | test | 0.9870 |  |  |  | quoted |");
    assert_contains(table("table4"), "| 0.9949 | 1.0000 |  | 0.89");
}

static void the_audit_compares_what_was_rerun(void **state) {
    (void)state;
    const char *text = table("notation");
    assert_contains(text, "| AutoHDC | 1.0000 | 0.2000 | -0.8000 (");
    assert_contains(text, "| 8 down, 0 up |");
    assert_contains(text, "| Random forest | 0.9000 | 0.9000 |");
    assert_contains(text, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    assert_contains(table("epochs"), "| Languages | AutoHDC | 98.80% | 99.00% | +0.20 | +0.20 |");

    text = strstr(table("gaps"), "### Languages");
    assert_non_null(text);
    assert_contains(text, "| not supported | REEC |\n| REEC | 90.00% |");
    assert_contains(text, "| +8.80 (");
    assert_contains(text, "| supported | none |");
}

static void searches_are_paired_by_seed(void **state) {
    (void)state;
    const char *text = table("strategies");
    assert_contains(text, "| 1 | 0.9900 | 0.9800 |");
    assert_contains(text, "| 2 | 0.9800 | 0.9500 |");
    assert_contains(text, "+0.0200 (-0.1071 to +0.1471): the data does not show");
    text = table("figure1");
    assert_contains(text, "| Dimension | 10% | 50% |");
    assert_contains(text, "| 1000 | 0.5000 |  |\n| 3000 |  | 0.9700 |");
}

static void the_extended_rows_say_met_or_missed(void **state) {
    (void)state;
    assert_contains(table("extended"), "| 99.60% at D ≤ 20000 | missed |");
    assert_contains(table("extended"), "| 99.07% at D ≤ 5000 | met |");
    const char *text = table("ablation");
    assert_contains(text, "| margin | 94.00% | -5.00 (");
    assert_contains(text, "| a gain |");
    assert_contains(text, "| average | 99.00% |  | none: the winner does not use it |");
}

static void walk_cells_say_what_was_cut(void **state) {
    (void)state;
    const char *text = table("walks");
    assert_contains(text, "| MUTAG |  |  | 88.1 ± 1.2 |  | 87.1 (+1.0) | 87.26 |");
    assert_contains(text, "| COLLAB | 79.0 (a) |");
    assert_contains(text, "(a) Cut to: 1 of 10 repeats, 3 of 5 inner folds.");
    assert_contains(text, "second-hand");
}

static void epochs_are_chosen_by_the_mean_validation_curve(void **state) {
    (void)state;
    put_json("choose/languages/extended/search.json", search_result("controller", 1, 0.9));
    put_json("choose/languages/extended-valid/16.json",
             without_test(accuracy_result(16, 10), json_pack("[fffff]", .5, .99, .9, .9, .6)));
    put_json("choose/languages/extended-valid/17.json",
             without_test(accuracy_result(17, 10), json_pack("[fff]", .5, .6, .99)));
    assert_contains(shell_ok("hdlab tables choose -o chosen"), "not tested");
    assert_string_equal(shell_ok("cat chosen/winners.tsv"), "languages/extended\t" WINNER "\t2\n");
}

static void the_summary_stands_without_the_run(void **state) {
    (void)state;
    const char *printed = shell_ok("hdlab tables run -o kept");
    assert_string_equal(shell_ok("hdlab tables kept -o again"), printed);
    shell_ok("diff -r kept again");
    const json_t *summary = shell_json("cat kept/tables.json");
    assert_near(real_at(summary, "scores.languages.autohdc.held_out.mean"), 0.988, 1e-9);
    assert_near(real_at(summary, "scores.languages.autohdc.paper.sd"), 0.002, 1e-9);
    assert_near(real_at(summary, "scores.walks.MUTAG.ncw.accuracy"), 0.881, 1e-9);
}

static void times_stay_apart(void **state) {
    (void)state;
    json_t *result = accuracy_result(16, 10);
    put_json("timed/languages/autohdc/16.json", json_deep_copy(result));
    json_t *first = shell_json("hdlab tables timed --json");
    json_object_set_new(result, "timing", json_pack("{sf}", "seconds", 9.0));
    put_json("timed/languages/autohdc/16.json", result);
    json_t *second = shell_json("hdlab tables timed --json");
    assert_false(json_equal(first, second));
    assert_int_equal(json_object_del(first, "timing") + json_object_del(second, "timing"), 0);
    assert_true(json_equal(first, second));
}

static void any_part_may_be_absent(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok(
            "cp -R run holed && for part in holed/* holed/*/*; do mv $part aside && "
            "hdlab tables holed >out && mv aside $part || exit 1; grep -iw nan out; done; true"),
        "");
}

static void assert_spoilt(const char *member, json_t *value, const char *cause) {
    json_t *result = accuracy_result(17, 10);
    json_object_set_new(result, member, value);
    put_json("bad/languages/autohdc/16.json", accuracy_result(16, 10));
    put_json("bad/languages/autohdc/17.json", result);
    struct outcome outcome = shell("hdlab tables bad");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "bad/languages/autohdc");
    assert_contains(outcome.err, cause);
}

static void stale_or_altered_results_are_refused(void **state) {
    (void)state;
    assert_spoilt("settings", json_string("dim=5"), "'settings' differs");
    assert_spoilt("epochs", json_integer(8), "'epochs' differs");
    assert_spoilt("seed", json_integer(16), "the same seed");
    assert_spoilt("version", json_integer(2), "version 2");
    assert_spoilt("truth", json_pack("[i]", 3), "truth must hold");
    assert_spoilt("held_out", json_object(), "held_out.predicted");
    json_t *other = accuracy_result(17, 10);
    json_object_set_new(value_at(other, "held_out"), "test", json_real(0.999));
    assert_spoilt("held_out", json_incref(value_at(other, "held_out")),
                  "its predictions give 0.99");
    json_decref(other);

    assert_contains(shell("mkdir empty && hdlab tables empty").err, "neither results nor");
    assert_contains(shell("hdlab tables nowhere").err, "nowhere: No such file");
    assert_contains(shell("hdlab tables run --only table6").err, "the names are table4,");
}

static void the_page_has_every_part_and_keeps_text_as_text(void **state) {
    (void)state;
    skip_unless("command -v gnuplot");
    scratch_write("run/card.json", "{\"overrides\": \"only 2 episodes\", \"points\": "
                                   "[{\"name\": \"Affiliation\", \"value\": \"<script>\"}]}");
    const char *page = shell_ok("hdlab report run -o page.html && cat page.html");
    static const char *const parts[] = {"In short",
                                        "Table 4.",
                                        "only 2 episodes",
                                        "&lt;script&gt;",
                                        "&lt;b&gt;",
                                        "`x`",
                                        "ClinTox at a glance",
                                        "best reward so far",
                                        "Languages: retraining",
                                        "ROC curves",
                                        "confusion matrix",
                                        "bipolar base vectors",
                                        "score against dimension",
                                        "score against time"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(page, parts[i]);
    assert_null(strstr(page, "<script"));
    assert_null(strstr(page, "<b>"));
    assert_null(strstr(page, "plot is missing"));
}

static void a_failed_page_leaves_the_old_one(void **state) {
    (void)state;
    scratch_write("old.html", "old");
    assert_int_equal(shell("hdlab report nowhere -o old.html").status, 2);
    assert_contains(shell("hdlab report old.html -o old.html").err, "would overwrite");
    assert_string_equal(shell_ok("cat old.html"), "old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_papers_figures_stand_beside_ours),
        cmocka_unit_test(the_audit_compares_what_was_rerun),
        cmocka_unit_test(searches_are_paired_by_seed),
        cmocka_unit_test(the_extended_rows_say_met_or_missed),
        cmocka_unit_test(walk_cells_say_what_was_cut),
        cmocka_unit_test(epochs_are_chosen_by_the_mean_validation_curve),
        cmocka_unit_test(the_summary_stands_without_the_run),
        cmocka_unit_test(times_stay_apart),
        cmocka_unit_test(any_part_may_be_absent),
        cmocka_unit_test(stale_or_altered_results_are_refused),
        cmocka_unit_test(the_page_has_every_part_and_keeps_text_as_text),
        cmocka_unit_test(a_failed_page_leaves_the_old_one),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
