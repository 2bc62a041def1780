/* fetch.sh, copied into a scratch checkout whose manifest names only a server on loopback. */
#include "support/testing.h"

#define FETCH "'a checkout/datasets/fetch.sh'"
#define PYTHON "\"${HDLAB_PYTHON:-/usr/bin/python3}\""

static int make_checkout(void **state) {
    (void)state;
    shell_ok("rm -rf ./* && mkdir -p 'a checkout/datasets' public mirror && "
             "touch 'a checkout/Makefile' requests.log && "
             "cp \"$ROOT\"/datasets/*.sh 'a checkout/datasets' && echo right >public/toy.csv");
    /* enter NAME FILE [MANNER] lists public/FILE in the manifest. */
    scratch_write("setup",
                  "unset HDLAB_CACHE HDLAB_MIRROR XDG_CACHE_HOME\n"
                  "export HOME=\"$PWD/home\"\n"
                  "fetched='a checkout/datasets/fetched'\n"
                  "enter() {\n"
                  "  printf 'header\\n%s\\t%s\\t%s\\t%s\\tcredit\\n' \"$1\" \"$2\" \\\n"
                  "    \"$({ sha256sum || shasum -a 256; } <\"public/$2\" | cut -c 1-64)\" \\\n"
                  "    \"$URL/${3:-plain}/public/$2\" >'a checkout/datasets/manifest.tsv'\n"
                  "}\n"
                  "enter toy toy.csv\n");
    return 0;
}

static struct outcome served(const char *script) {
    scratch_write("script", script);
    return shell(PYTHON " \"$ROOT/tests/datasets/serve.py\" 'set -e; . ./setup; . ./script'");
}

static struct outcome assert_served(const char *script, const char *output) {
    struct outcome outcome = served(script);
    if (outcome.status != 0)
        fail_test("status %d: %s", outcome.status, outcome.err);
    assert_string_equal(outcome.out, output);
    return outcome;
}

static void it_downloads_once(void **state) {
    (void)state;
    assert_served("enter toy toy.csv moved; cat \"$(" FETCH " toy)/toy.csv\"\n"
                  "[ \"$(" FETCH " toy)\" = \"$PWD/$fetched/toy\" ]; cat requests.log",
                  "right\n/moved/public/toy.csv\n/plain/public/toy.csv\n");
}

static void the_mirror_and_the_shared_folder_come_first(void **state) {
    (void)state;
    assert_served(
        "mkdir -p shared/datasets; cp public/toy.csv shared/datasets; cp public/* mirror\n"
        "HDLAB_CACHE=1 HDLAB_MIRROR=$URL/plain/mirror/ " FETCH " toy >/dev/null\n"
        "HDLAB_CACHE=2 " FETCH " toy >/dev/null; rm -r shared\n"
        "HDLAB_CACHE=3 HDLAB_MIRROR=mirror " FETCH " toy >/dev/null\n"
        "cat [123]/toy/toy.csv requests.log",
        "right\nright\nright\n/plain/mirror/toy.csv\n");
}

static void a_wrong_copy_is_passed_over(void **state) {
    (void)state;
    struct outcome outcome = assert_served(
        "echo wrong >mirror/toy.csv; cat \"$(HDLAB_MIRROR=mirror " FETCH " toy)/toy.csv\"",
        "right\n");
    assert_contains(outcome.err, "mirror/toy.csv is not the expected data");
}

static void a_failure_leaves_nothing_and_says_what_to_do(void **state) {
    (void)state;
    const char *const scripts[] = {
        "HDLAB_MIRROR=$URL/plain/public " FETCH " --offline toy",
        "enter toy toy.csv cut; " FETCH " toy",
        "echo altered >public/toy.csv; " FETCH " toy",
        "rm public/toy.csv; " FETCH " toy",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        struct outcome outcome = served(scripts[i]);
        assert_int_equal(outcome.status, 2);
        assert_string_equal(outcome.out, "");
        assert_contains(outcome.err, "as toy.csv in a folder, and set HDLAB_MIRROR");
        assert_string_equal(shell_ok("ls -A 'a checkout/datasets/fetched'"), "");
        assert_int_equal(shell("test -s requests.log").status, i == 0); /* not when offline */
    }
}

static void two_runs_at_once_agree(void **state) {
    (void)state;
    assert_served("enter toy toy.csv pair; " FETCH " toy >one & " FETCH " toy >two; wait $!\n"
                  "cmp one two; ls -A \"$fetched\"; ls \"$(cat one)\"",
                  "toy\ntoy.csv\n");
}

static void a_changed_folder_is_made_again_and_kept(void **state) {
    (void)state;
    assert_served("echo mine >\"$(" FETCH " toy)/toy.csv\"\n"
                  "cat \"$(" FETCH " toy)/toy.csv\" \"$fetched\"/changed/*/toy/toy.csv\n"
                  "mkdir -p own/toy; HDLAB_CACHE=own " FETCH " toy 2>&1 | grep -c 'in the way'",
                  "right\nmine\n1\n");
}

static void an_installed_copy_writes_to_the_users_cache(void **state) {
    (void)state;
    assert_served("rm 'a checkout/Makefile'; " FETCH " toy >/dev/null; cat home/.cache/hdlab/toy/*",
                  "right\n");
    assert_contains(served(FETCH " tyo").err, "no data set 'tyo'; the names are: toy");
}

static void collab_becomes_a_tudataset_folder(void **state) {
    (void)state;
    assert_served("mkdir COLLAB; printf '2\\n2 5\\n0 1 1\\n0 1 0\\n3 7\\n0 2 0 2\\n0 0\\n0 1 0\\n' "
                  ">COLLAB/COLLAB.txt\n" PYTHON " -m zipfile -c public/COLLAB.zip COLLAB\n"
                  "enter COLLAB COLLAB.zip; cd \"$(" FETCH " COLLAB)\"\n"
                  "for part in A graph_indicator graph_labels; do xargs <COLLAB_$part.txt; done",
                  "1, 2 2, 1 3, 3 3, 5 5, 3\n1 1 2 2 2\n5 7\n");
}

static void clintox_has_the_published_split(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok("cut -d , -f 2,3 '%s/clintox.csv' | LC_ALL=C sort | uniq -c | xargs",
                 dataset_or_skip("clintox")),
        "138 0,test 1087 0,train 141 0,valid 10 1,test 95 1,train 7 1,valid 1 CT_TOX,split\n");
}

static void each_language_has_a_thousand_test_sentences(void **state) {
    (void)state;
    assert_string_equal(shell_ok("cd '%s/train' && for f in *; do wc -l <../test/$f; done | "
                                 "uniq -c | xargs && cat * | wc -l | xargs",
                                 dataset_or_skip("languages")),
                        "21 1000\n210059\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(it_downloads_once, make_checkout),
        cmocka_unit_test_setup(the_mirror_and_the_shared_folder_come_first, make_checkout),
        cmocka_unit_test_setup(a_wrong_copy_is_passed_over, make_checkout),
        cmocka_unit_test_setup(a_failure_leaves_nothing_and_says_what_to_do, make_checkout),
        cmocka_unit_test_setup(two_runs_at_once_agree, make_checkout),
        cmocka_unit_test_setup(a_changed_folder_is_made_again_and_kept, make_checkout),
        cmocka_unit_test_setup(an_installed_copy_writes_to_the_users_cache, make_checkout),
        cmocka_unit_test_setup(collab_becomes_a_tudataset_folder, make_checkout),
        cmocka_unit_test(clintox_has_the_published_split),
        cmocka_unit_test(each_language_has_a_thousand_test_sentences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
