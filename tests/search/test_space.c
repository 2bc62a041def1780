#include "support/testing.h"

#include "search/space.h"

#include <stdlib.h>
#include <string.h>

static void assert_choices(struct space_request request, const char *expected) {
    struct error error;
    struct space space, again;
    assert_ok(space_make(&request, &space, &error), error);
    char *text = space_format(&space, &error);
    assert_ok(text, error);
    assert_contains(text, expected);
    assert_ok(space_make(&(struct space_request){.choices = text}, &again, &error), error);
    char *text_again = space_format(&again, &error);
    assert_string_equal(text, text_again);
    free(text);
    free(text_again);
}

static void the_standard_spaces_are_these(void **state) {
    (void)state;
    assert_choices((struct space_request){0},
                   "19000/20000,sparsity=10/20/30/40/50/60/70/80/90,gram=1/2/3/4/5/6,"
                   "base=binary/bipolar,encoded=binary/bipolar/int8/int16/int32/int64,"
                   "resultant=binary/bipolar/int8/int16/int32/int64,shift=0/1/2/3/4/5/6/7,"
                   "op=mult/xor/and/or,lengths=1,margin=0,balance=0,average=0");
    assert_choices((struct space_request){.name = "extended"},
                   "lengths=1/2/3,margin=0/5/10/20/40/80,balance=0/1,average=0/1");
    assert_string_equal(shell_ok("hdlab points --count"), "2488320\n");
    assert_string_equal(shell_ok("hdlab points --count --space extended"), "179159040\n");
}

static void choices_narrow_and_widen_keys(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"dim=1500..4000", "dim=2000/3000/4000,sparsity=10/"},
        {"dim=..2000/19000..", "dim=1000/2000/19000/20000,"},
        {"dim=100..350:100", "dim=100/200/300,"},
        {"dim=777/64/777", "dim=64/777,"},
        {" OP = XOR / mult , ", "op=mult/xor,"},
        {"encoded=int8..int32", "encoded=int8/int16/int32,"},
        {"margin=10..40", "margin=10/20/40,"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_choices((struct space_request){.choices = cases[i][0]}, cases[i][1]);
    assert_choices((struct space_request){.arch = "dim=5,gram=2", .choices = "sparsity=..20"},
                   "dim=5,sparsity=10/20,gram=2,base=bipolar,encoded=int8,");
}

static void mistakes_name_their_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"--choices dims=1000", "sparsity"},        {"--choices op=mult,xor", "slashes"},
        {"--choices op=mult,op=xor", "twice"},      {"--choices op=nand", "xor"},
        {"--choices dim=", "choices of dim"},       {"--choices dim=1000/", "choices of dim"},
        {"--choices dim=5000..1000", "empty"},      {"--choices dim=100..500", "give it a step"},
        {"--choices dim=100..500:0", "step"},       {"--choices dim=1..1000:1", "at most 128"},
        {"--choices base=binary..int8", "bipolar"}, {"--space large", "paper and extended"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = shell("hdlab points %s", cases[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
    }
}

static void points_lists_each_architecture_once(void **state) {
    (void)state;
    assert_string_equal(
        shell_ok("hdlab points --arch gram=3 --choices dim=1000/2000,op=xor/or | cut -d, -f1,3,8"),
        "dim=1000,gram=3,op=xor\ndim=1000,gram=3,op=or\n"
        "dim=2000,gram=3,op=xor\ndim=2000,gram=3,op=or\n");
    assert_contains(shell_ok("hdlab points --choices dim=1000,sparsity=50 | sort -u | wc -l"),
                    "13824");
    assert_string_equal(shell("hdlab points --space extended | head -n 1").err, "");
}

static void every_extended_choice_is_a_valid_architecture(void **state) {
    (void)state;
    struct error error;
    struct space space;
    assert_ok(space_make(&(struct space_request){.name = "extended"}, &space, &error), error);
    for (uint64_t number = 0; number < space_size(&space); number += 100003) {
        struct point point = space_point(&space, number);
        struct arch arch = space_arch(&space, &point), parsed;
        assert_ok(arch_parse(arch_format(&arch).text, &parsed, &error), error);
        assert_memory_equal(&arch, &parsed, sizeof arch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_standard_spaces_are_these),
        cmocka_unit_test(choices_narrow_and_widen_keys),
        cmocka_unit_test(mistakes_name_their_cause),
        cmocka_unit_test(points_lists_each_architecture_once),
        cmocka_unit_test(every_extended_choice_is_a_valid_architecture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
