#include "search/searching.h"

#include <string.h>

#define DATA "\"data\": \"$ROOT/datasets/sample/molecules.csv\", \"arch\": \"dim=100\""

static void write_baseline(const char *cases) {
    char text[2000];
    snprintf(text, sizeof text, "{\"format\": \"hdlab-baseline\", \"version\": 1, \"cases\": [%s]}",
             cases);
    scratch_write("base.json", text);
}

static void record(const char *cases) {
    write_baseline(cases);
    shell_ok("hdlab check base.json --update");
}

/* Changes what the first case expects, and releases `value`. */
static void expect(const char *key, json_t *value) {
    json_t *baseline = shell_json("cat base.json");
    json_object_set_new(member(json_array_get(member(baseline, "cases"), 0), "expect"), key, value);
    assert_int_equal(json_dump_file(baseline, scratch_path("base.json"), 0), 0);
}

static double recorded(const char *path) {
    return number_at(json_array_get(member(shell_json("cat base.json"), "cases"), 0), path);
}

static void assert_fails(const char *note) {
    struct outcome outcome = shell("hdlab check base.json");
    assert_contains(outcome.out, note);
    assert_int_equal(outcome.status, 1);
}

static void a_case_fails_until_recorded_and_then_passes_on_every_tier(void **state) {
    (void)state;
    write_baseline("{\"name\": \"mine\", \"note\": \"kept\", " DATA "}");
    assert_fails("run with --update");
    shell_ok("hdlab check base.json --update && cp base.json first && grep kept first && "
             "hdlab check base.json --update && cmp base.json first");
    size_t tiers = json_array_size(member(shell_json("hdlab info --json"), "isas"));
    assert_int_equal(number_at(shell_json("hdlab check base.json --json"), "passed"), tiers);
    assert_contains(shell_ok("hdlab check base.json --isa scalar"), "mine (scalar)\n1 passed");
}

static void the_figures_are_those_of_train_and_eval(void **state) {
    (void)state;
    record("{\"name\": \"mine\", \"seed\": 4, \"epochs\": 2, " DATA "}");
    json_t *scores = shell_json("hdlab train " MOLECULES " --arch dim=100 --seed 4 --epochs 2 -o m "
                                ">/dev/null && hdlab eval m " MOLECULES " --json");
    assert_true(recorded("expect.roc_auc") == number_at(scores, "roc_auc"));
    assert_true(recorded("expect.accuracy") == number_at(scores, "accuracy"));
    shell_ok(
        "grep \"$({ sha256sum m || shasum -a 256 m; } | cut -c1-64)\\\"\" base.json | grep model");
}

static void metrics_have_a_tolerance_and_digests_have_none(void **state) {
    (void)state;
    record("{\"name\": \"mine\", \"tolerance\": {\"roc_auc\": 0.01}, " DATA "}");
    double auc = recorded("expect.roc_auc"), accuracy = recorded("expect.accuracy");
    expect("roc_auc", json_real(auc + 0.01));
    shell_ok("hdlab check base.json");
    expect("roc_auc", json_real(auc + 0.011));
    assert_fails("-0.011; tolerance 0.01");
    expect("roc_auc", json_real(auc - 0.011));
    assert_fails("+0.011; tolerance 0.01");
    expect("roc_auc", json_real(auc));
    expect("accuracy", json_real(accuracy + 1e-9));
    assert_fails("accuracy: ");
    expect("accuracy", json_real(accuracy));
    expect("model", json_string("00"));
    assert_fails("was \"00\"");
    assert_contains(shell_ok("hdlab check base.json --update"), "was \"00\"");
    shell_ok("hdlab check base.json");
    expect("acuracy", json_real(1));
    assert_fails("acuracy: not measured");
}

static void changed_data_is_named_unless_only_metrics_count(void **state) {
    (void)state;
    shell_ok("cp -R " SENTENCES " texts && chmod -R u+w texts");
    record("{\"name\": \"exact\", \"data\": \"texts\", \"arch\": \"dim=100\"},"
           "{\"name\": \"loose\", \"data\": \"texts\", \"exact\": false, \"tolerance\": 0.2}");
    shell_ok("for f in texts/*; do echo 'one more line' >>\"$f\"; done");
    assert_fails("the data, or how it is read, changed");
    shell_ok("cd / && hdlab check \"$SCRATCH/base.json\" --filter '^lo'");
    assert_refused("hdlab check base.json --filter none", "no case's name matches");
}

static void absent_data_is_skipped_only_by_leave(void **state) {
    (void)state;
    record("{\"name\": \"far\", \"data\": \"${FAR}/x.csv\", \"optional\": true, \"expect\": "
           "{\"accuracy\": 0.5}}, {\"name\": \"mine\", " DATA "}");
    assert_true(recorded("expect.accuracy") == 0.5);
    assert_contains(shell_ok("hdlab check base.json"), "$FAR is not set");
    assert_contains(shell_ok("FAR=/absent hdlab check base.json"), "/absent/x.csv");
    assert_int_equal(shell("hdlab check base.json --no-skip").status, 2);
    assert_refused("hdlab check base.json --filter far", "nothing was checked");

    write_baseline("{\"name\": \"mine\", " DATA "}, {\"name\": \"gone\", \"data\": \"gone.csv\"}");
    assert_refused("cp base.json before; hdlab check base.json --update", "stays as it was");
    shell_ok("cmp base.json before");
}

static void junit_has_each_verdict_and_keeps_names_as_text(void **state) {
    (void)state;
    skip_unless("${HDLAB_PYTHON:-/usr/bin/python3} -c 'import xml.dom.minidom'");
    record("{\"name\": \"<a> & \\\"b\\\" \\u00e9\", " DATA "}, {\"name\": \"good\", " DATA "},"
           "{\"name\": \"far\", \"data\": \"far\", \"optional\": true}");
    expect("model", json_string("]]></failure>"));
    assert_int_equal(shell("hdlab check base.json --isa scalar --junit out.xml").status, 1);
    assert_string_equal(
        shell_ok("${HDLAB_PYTHON:-/usr/bin/python3} -c \"import xml.etree.ElementTree as E\n"
                 "s = E.parse('out.xml').getroot()[0]\n"
                 "print(*(s.get(k) for k in ('tests', 'failures', 'errors', 'skipped')))\n"
                 "for c in s: print(ascii(c.get('name')), *(e.tag for e in c))\""),
        "3 1 0 1\n'<a> & \"b\" \\xe9' failure\n'good'\n'far' skipped\n");
    assert_refused("hdlab check base.json --junit base.json", "is the baseline");
}

static void mistakes_in_a_baseline_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no \"cases\""},
        {"{\"name\": \"a\",\n}", "base.json, line 2"},
        {"{\"name\": \"a\"}", "case 1: it needs \"data\""},
        {"{\"name\": \"a\", \"epoch\": 3}", "'epochs'"},
        {"{\"name\": \"a\", \"episodes\": 3}", "a model case has no \"episodes\""},
        {"{\"name\": \"a\", \"seed\": -1}", "\"seed\" must be a whole number"},
        {"{\"name\": \"a\", \"kind\": \"svm\"}", "model, search or graph"},
        {"{\"name\": \"a\", \"tolerance\": \"1%\"}", "\"tolerance\" must be"},
        {"{\"name\": \"a\", " DATA "}, {\"name\": \"a\", " DATA "}", "also named 'a'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_baseline(cases[i][0]);
        assert_refused("hdlab check base.json", cases[i][1]);
    }
    scratch_write("base.json", "\xEF\xBB\xBF{\"format\": \"hdlab-baseline\",\r\n\"version\": 2}");
    assert_refused("hdlab check base.json", "has version 2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_fails_until_recorded_and_then_passes_on_every_tier),
        cmocka_unit_test(the_figures_are_those_of_train_and_eval),
        cmocka_unit_test(metrics_have_a_tolerance_and_digests_have_none),
        cmocka_unit_test(changed_data_is_named_unless_only_metrics_count),
        cmocka_unit_test(absent_data_is_skipped_only_by_leave),
        cmocka_unit_test(junit_has_each_verdict_and_keeps_names_as_text),
        cmocka_unit_test(mistakes_in_a_baseline_name_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
