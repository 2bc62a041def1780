#include "search/searching.h"

#include <string.h>

static void threads_tiers_and_memory_change_nothing(void **state) {
    (void)state;
    const char *const strategies[] = {"controller", "random"};
    for (size_t s = 0; s < COUNT_OF(strategies); s++) {
#define SEARCH                                                                                     \
    "hdlab search " MOLECULES SMALL " --space extended --episodes 35 --json --strategy %s"
        json_t *first = shell_json(SEARCH " --threads 1", strategies[s]);
        assert_int_equal(json_array_size(member(first, "episodes")), 35);
        assert_same_search(first, shell_json(SEARCH " --threads 13 --memory 64K", strategies[s]));
        assert_same_search(first, shell_json(SEARCH " --isa scalar", strategies[s]));
        assert_false(json_equal(member(first, "episodes"),
                                member(shell_json(SEARCH " --seed 2", strategies[s]), "episodes")));
    }
}

static void the_best_is_the_earliest_of_the_highest(void **state) {
    (void)state;
    json_t *result = shell_json("hdlab search " MOLECULES SMALL " --episodes 60 --json"), *episode;
    size_t e, best = (size_t)number_at(result, "best.episode") - 1;
    double top = number_at(result, "best.reward");
    json_array_foreach(member(result, "episodes"), e, episode) {
        double reward = number_at(episode, "reward");
        assert_true(e < best ? reward < top : e == best ? reward == top : reward <= top);
        if (e == best)
            assert_string_equal(text_at(episode, "arch"), text_at(result, "best.arch"));
    }
}

static void a_reward_is_the_mean_of_five_seeds_on_validation(void **state) {
    (void)state;
    json_t *result = shell_json("hdlab search " MOLECULES " --arch dim=40,gram=2 --seed 3 --json");
    assert_int_equal(json_array_size(member(result, "episodes")), 1);
    double sum = 0;
    for (int seed = 31; seed <= 35; seed++)
        sum += number_at(shell_json("hdlab train " MOLECULES " -o m --arch dim=40,gram=2 --seed %d "
                                    ">/dev/null && hdlab eval m " MOLECULES " --split valid --json",
                                    seed),
                         "roc_auc");
    assert_near(number_at(result, "best.reward"), sum / 5, 1e-15);
    assert_null(json_object_get(result, "test"));
}

static void equal_architectures_run_once_and_truly_are_equal(void **state) {
    (void)state;
    json_t *result =
               shell_json("hdlab search " SENTENCES " --strategy grid --arch dim=48 --choices "
                          "gram=1/2,base=binary,op=mult/and/xor,shift=1/2 --json"),
           *episode;
    assert_string_equal(text_at(result, "metric"), "accuracy");
    assert_int_equal(json_array_size(member(result, "episodes")), 12);
    assert_int_equal(number_at(result, "distinct"), 5);
    assert_int_equal(json_array_size(member(result, "timing.trials")), 5);
    size_t e;
    json_array_foreach(member(result, "episodes"), e, episode) {
        json_t *alone =
            shell_json("hdlab search " SENTENCES " --json --arch %s", text_at(episode, "arch"));
        assert_true(number_at(alone, "best.reward") == number_at(episode, "reward"));
    }
}

/* Writes 50 samples of class a and 100 of class b. `parts` is an awk expression of the row i. */
static void write_table(const char *name, const char *parts) {
    shell_ok(
        "awk 'BEGIN { print \"text,label,%s\"; for (i = 0; i < 150; i++) "
        "print (i %% 3 ? \"ab \" : \"ba \") i * i \",\" (i %% 3 ? \"b\" : \"a\") \",\" (%s) }' >%s",
        parts ? "split" : "other", parts ? parts : "0", name);
}

static json_t *assert_parts(const char *arguments, int train, int valid, int test) {
    json_t *result = shell_json("hdlab search %s --episodes 3 --json" SMALL, arguments);
    assert_int_equal(number_at(result, "data.train"), train);
    assert_int_equal(number_at(result, "data.valid"), valid);
    assert_int_equal(number_at(result, "data.test"), test);
    return result;
}

static void data_is_split_unless_it_marks_its_own_parts(void **state) {
    (void)state;
    write_table("plain.csv", NULL);
    write_table("two.csv", "i < 120 ? \"train\" : \"test\"");
    write_table("valid.csv", "i < 120 ? \"train\" : \"valid\"");
    assert_string_equal(text_at(assert_parts("plain.csv", 120, 30, 0), "data.split"), "stratified");
    assert_parts("plain.csv --per-class 10", 16, 4, 0);
    assert_parts("plain.csv --test", 96, 24, 30);
    assert_parts("two.csv", 96, 24, 30);
    assert_parts("two.csv --test-percent 50", 96, 24, 30);
    assert_string_equal(text_at(assert_parts("valid.csv", 120, 30, 0), "data.split"), "file");
    assert_parts("valid.csv --test", 96, 30, 24);
    json_t *capped = assert_parts("plain.csv --test-percent 10 --per-class 10", 16, 4, 15);
    assert_int_equal(number_at(capped, "final.samples"), 135);
    assert_int_equal(number_at(capped, "test.samples"), 15);
}

static void test_rows_reach_neither_the_search_nor_the_model(void **state) {
    (void)state;
    write_table("two.csv", "i < 120 ? \"train\" : \"test\"");
    shell_ok("sed 's/,a,test/,B,test/; s/,b,test/,a,test/; s/,B,/,b,/' two.csv >flipped.csv");
#define TESTED "hdlab search %s.csv -o %s.model --test --episodes 12 --json" SMALL
    json_t *right = shell_json(TESTED, "two", "two");
    json_t *flipped = shell_json(TESTED, "flipped", "flipped");
    assert_true(json_equal(member(right, "episodes"), member(flipped, "episodes")));
    shell_ok("cmp two.model flipped.model");
    assert_true(number_at(right, "test.roc_auc") > 0.9);
    assert_near(number_at(flipped, "test.roc_auc"), 1 - number_at(right, "test.roc_auc"), 1e-12);
}

static void the_winner_is_the_model_that_train_makes(void **state) {
    (void)state;
    json_t *result = shell_json("hdlab search " SENTENCES SMALL " --episodes 5 --seed 2 "
                                "--per-class 10 --final-epochs 3 -o won --json");
    shell_ok("hdlab train " SENTENCES " --arch %s --seed 26 --epochs 3 -o made && cmp won made",
             text_at(result, "best.arch"));
    result = shell_json("hdlab search " MOLECULES SMALL " --episodes 5 --test -o won --json");
    json_t *scored = shell_json("hdlab eval won " MOLECULES " --json");
    assert_true(number_at(result, "test.roc_auc") == number_at(scored, "roc_auc"));
    assert_true(number_at(result, "test.accuracy") == number_at(scored, "accuracy"));
}

static void the_text_names_the_winner_and_the_test(void **state) {
    (void)state;
    const char *text = shell_ok("hdlab search " MOLECULES " --arch dim=99 --test "
                                "--seed 18446744073709551615");
    assert_contains(text, "best      dim=99,sparsity=50,");
    assert_contains(text, "--seed 18446744073709551612 ");
    assert_contains(text, "test      accuracy ");
}

static void hopeless_searches_are_refused_at_once(void **state) {
    (void)state;
    scratch_write("one.csv", "text,label\na,x\nb,x\nc,x\n");
    scratch_write("tiny.csv", "text,label\na,x\nb,y\nc,z\n");
    scratch_write("lone.csv", "text,label\na,x\nb,x\nc,x\nd,y\n");
    assert_refused("hdlab search one.csv", "two classes");
    assert_refused("hdlab search tiny.csv", "validation");
    assert_refused("hdlab search lone.csv", "'y' has no validation sample");
    assert_refused("hdlab search lone.csv -o ./lone.csv", "is the data");
    assert_refused("hdlab search " MOLECULES " -o absent/model", "absent/model");
    assert_refused("hdlab search " MOLECULES " -o new --log new", "is the log");
    assert_refused("hdlab search " MOLECULES " --strategy grid", "narrow it");
    assert_refused("hdlab search " MOLECULES " --strategy best", "controller, random and grid");
    assert_refused("hdlab search " MOLECULES " --episodes 0", "--episodes");
    assert_refused("hdlab search " MOLECULES " --final-epochs 5", "needs -o");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_tiers_and_memory_change_nothing),
        cmocka_unit_test(the_best_is_the_earliest_of_the_highest),
        cmocka_unit_test(a_reward_is_the_mean_of_five_seeds_on_validation),
        cmocka_unit_test(equal_architectures_run_once_and_truly_are_equal),
        cmocka_unit_test(data_is_split_unless_it_marks_its_own_parts),
        cmocka_unit_test(test_rows_reach_neither_the_search_nor_the_model),
        cmocka_unit_test(the_winner_is_the_model_that_train_makes),
        cmocka_unit_test(the_text_names_the_winner_and_the_test),
        cmocka_unit_test(hopeless_searches_are_refused_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
