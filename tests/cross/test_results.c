/* Every emulated CPU gives the results of this machine's own, byte for byte. */
#include "cross/emulation.h"
#include "support/testing.h"

#define SENTENCES "\"$ROOT/datasets/sample/languages/train\""
#define UNSEEN_SENTENCES "\"$ROOT\"/datasets/sample/languages/test/*.txt"
#define MOLECULES "\"$ROOT/datasets/sample/molecules.csv\""

/* Between them they take each way of binding, of storing samples and of scoring. */
static const char *const architectures[] = {
    "dim=2000",
    "dim=777,gram=3,base=binary,encoded=binary,resultant=binary,shift=5,op=xor",
    "dim=1000,sparsity=70,gram=2,base=binary,encoded=int16,resultant=int8,shift=0,op=and",
    "dim=1300,sparsity=20,gram=6,encoded=bipolar,resultant=int16,shift=7,op=or",
    "dim=513,gram=1,encoded=int64,resultant=bipolar",
};

/* Runs the script with $hdlab set to each binary in turn. It must print the same for both. */
static void assert_same_output(const struct cpu *cpu, const char *setting, const char *script) {
    shell_ok("run() { %s; %s; }\nhdlab=hdlab; run >here && test -s here && hdlab=%s && "
             "run >there && cmp here there",
             setting, script, emulated(cpu, "hdlab"));
}

static void training_gives_the_same_models_and_scores(void **state) {
    for (size_t i = 0; i < COUNT_OF(architectures); i++) {
        scratch_write("arch", architectures[i]);
        assert_same_output(*state, "options=\"--arch $(cat arch) --epochs 5 --threads 2 --quiet\"",
                           "$hdlab train " SENTENCES " $options -o model >/dev/null && cat model &&"
                           " cat " UNSEEN_SENTENCES " | $hdlab predict model --scores &&"
                           " $hdlab train " MOLECULES " $options -o model >/dev/null && cat model");
    }
}

/* The controller's arithmetic is in floating point, where one rounding would change the path. */
static void a_search_takes_the_same_episodes(void **state) {
    const char *search = "search " MOLECULES " --episodes 24 --epochs 2 --choices dim=64..256:64 "
                         "--seed 3 --quiet --json";
    json_t *here = shell_json("hdlab %s", search);
    json_t *there = shell_json("%s %s", emulated(*state, "hdlab"), search);
    assert_int_equal(json_array_size(json_object_get(here, "episodes")), 24);
    assert_true(json_equal(json_object_get(here, "episodes"), json_object_get(there, "episodes")));
    assert_true(json_equal(json_object_get(here, "best"), json_object_get(there, "best")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        test_on(training_gives_the_same_models_and_scores, x86_without_avx),
        test_on(training_gives_the_same_models_and_scores, x86_with_avx2),
        test_on(training_gives_the_same_models_and_scores, x86_with_xsave_off),
        test_on(training_gives_the_same_models_and_scores, arm_without_dotprod),
        test_on(training_gives_the_same_models_and_scores, arm_with_dotprod),
        test_on(a_search_takes_the_same_episodes, x86_without_avx),
        test_on(a_search_takes_the_same_episodes, arm_without_dotprod),
        test_on(a_search_takes_the_same_episodes, arm_with_dotprod),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
