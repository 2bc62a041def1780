/* hdlab train, predict and eval when things go wrong: a message or a clean exit, and earlier files
 * left whole. */
#include "support/testing.h"

#include "base/file.h"
#include "hdc/model.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static int train_model(void **state) {
    (void)state;
    scratch_write("pets.csv", "text,label\nmeow,cat\nwoof,dog\n");
    /* No model separates equal texts, so retraining on these never ends early. */
    shell_ok("{ echo text,label; yes 'same,a\nsame,b' | head -n 2000; } >endless.csv && "
             "hdlab train pets.csv -o model && cp model earlier");
    return 0;
}

static void assert_model_is_whole(void) {
    assert_string_equal(shell_ok("cmp model earlier && ls model*"), "model\n");
}

static void assert_refused(const char *command, const char *cause) {
    struct outcome outcome = shell("%s", command);
    assert_contains(outcome.err, cause);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    assert_model_is_whole();
}

static void data_that_cannot_train_is_refused(void **state) {
    (void)state;
    scratch_write("one.csv", "text,label\nmeow,cat\npurr,cat\n");
    assert_refused("hdlab train one.csv -o model", "class");
    assert_refused(": >empty.csv; hdlab train empty.csv -o model", "empty.csv");
    assert_refused("echo text,label >head.csv; hdlab train head.csv -o model", "no samples");
    assert_refused("mkdir bare; hdlab train bare -o model", "LABEL.txt");
    assert_refused("hdlab train absent.csv -o model", "absent.csv: No such file");
    assert_refused("hdlab eval model empty.csv", "empty.csv");
}

static void a_class_missing_from_training_is_named(void **state) {
    (void)state;
    scratch_write("gap.csv", "text,label,split\nmeow,cat,train\nwoof,dog,train\nmoo,cow,test\n");
    assert_contains(shell("hdlab train gap.csv -o gap").err, "'cow'");
    assert_refused("hdlab eval gap gap.csv", "'cow'");
}

static void slips_in_the_options_get_what_is_valid(void **state) {
    (void)state;
    assert_refused("hdlab train pets.csv", "-o");
    assert_refused("hdlab train pets.csv -o model --text-column txet", "'label'");
    assert_refused("hdlab train absent.csv -o model --arch dims=5", "sparsity");
    assert_refused("hdlab train absent.csv -o nowhere/model", "nowhere/model");
    assert_refused("hdlab train pets.csv -o ./pets.csv", "is the data");
    assert_refused("hdlab train pets.csv -o model --tokens words", "chars");
    assert_refused("hdlab eval model pets.csv --split dev", "valid");
    assert_refused("hdlab eval model pets.csv --tokens chars", "--tokens text");
    assert_refused("hdlab predict model pets.csv --text-column sound", "'label'");
    assert_refused("hdlab predict model absent.txt", "absent.txt");
}

static void sizes_above_the_limits_are_refused(void **state) {
    (void)state;
    assert_refused("hdlab train pets.csv -o model --arch dim=1048577", "1048576");
    assert_refused("hdlab train pets.csv -o model --arch gram=17", "16");
    assert_refused("hdlab train pets.csv -o model --epochs 1000001", "1000000");
    assert_refused("awk 'BEGIN { print \"text,label\"; for (i = 0; i <= 65536; i++) "
                   "print \"a,c\" i }' >wide.csv; hdlab train wide.csv -o model",
                   "65536");
    assert_refused("head -c 16777217 /dev/zero | tr '\\0' a | hdlab predict model", "16777216");
    assert_refused("tr '\\0' a </dev/zero | hdlab predict model", "line 1");
}

static void the_largest_architecture_works(void **state) {
    (void)state;
    assert_string_equal(shell_ok("hdlab train pets.csv -o huge --arch "
                                 "dim=1048576,gram=16,shift=1048575 >log && "
                                 "echo woof | hdlab predict huge"),
                        "dog\n");
}

/* Writes the model to `damaged`, with `change` added to one byte. */
static void damage(size_t offset, int change) {
    struct error error;
    size_t size;
    char *bytes = file_read(scratch_path("model"), &size, &error);
    assert_ok(bytes, error);
    bytes[offset] = (char)(bytes[offset] + change);
    assert_ok(file_write(scratch_path("damaged"), bytes, size, &error), error);
    free(bytes);
}

static void a_damaged_model_is_refused(void **state) {
    (void)state;
    assert_refused("head -c 1000 model >damaged; hdlab predict damaged", "truncated");
    assert_refused("{ cat model; echo; } >damaged; hdlab predict damaged", "damaged: ");
    assert_refused(": >damaged; hdlab eval damaged pets.csv", "damaged: ");
    assert_refused("hdlab predict pets.csv model", "model");
    damage(1000, 1);
    assert_refused("hdlab predict damaged", "checksum");
    damage(8, 1); /* the format's version */
    assert_refused("hdlab predict damaged", "newer");
}

/* Found by fuzzing: such a label passes the checksum, and would be printed. */
static void a_model_with_a_control_character_in_a_label_is_refused(void **state) {
    (void)state;
    const char *labels[] = {"c\nt", "\033[J", "c\177t", "c\302\233", ""};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        struct error error;
        struct model model;
        assert_ok(model_load(scratch_path("model"), &model, &error), error);
        snprintf(model.classes[0], sizeof "cat", "%s", labels[i]);
        assert_ok(model_save(&model, scratch_path("forged"), &error), error);
        model_free(&model);
        assert_refused("echo meow | hdlab predict forged", "label");
    }
}

static void lines_before_a_bad_one_are_answered(void **state) {
    (void)state;
    struct outcome outcome = shell("{ yes meow | head -n 3000; printf 'caf\\351\\nwoof\\n'; } >in; "
                                   "hdlab predict model in --threads 4");
    assert_int_equal(outcome.status, 2);
    assert_int_equal(strlen(outcome.out), 3000 * strlen("cat\n"));
    assert_contains(outcome.err, "line 3001");
    assert_contains(outcome.err, "UTF-8");
}

static void a_full_disk_is_reported(void **state) {
    (void)state;
    assert_refused("ulimit -f 2; hdlab train pets.csv -o model --seed 2", "cannot write");
    skip_unless("test -c /dev/full");
    assert_refused("hdlab train pets.csv -o /dev/full", "No space left");
    assert_refused("yes meow | hdlab predict model >/dev/full", "No space left");
    assert_refused("hdlab predict model --scores >/dev/full", "No space left");
    assert_refused("hdlab eval model pets.csv >/dev/full", "No space left");
}

/* The input has no end, so predict must notice by itself, whether or not it gets the signal. */
static void a_closed_pipe_ends_predict_quietly(void **state) {
    (void)state;
    const char *traps[] = {":", "trap '' PIPE"};
    for (size_t i = 0; i < COUNT_OF(traps); i++) {
        struct outcome outcome =
            shell("%s; yes meow 2>/dev/null | hdlab predict model | head -n 1", traps[i]);
        assert_string_equal(outcome.out, "cat\n");
        assert_string_equal(outcome.err, "");
    }
}

/* The watcher waits for the first report of progress. hdlab runs in the foreground, since a shell
 * makes its background jobs ignore Ctrl-C. */
static void ctrl_c_leaves_the_earlier_model(void **state) {
    (void)state;
    signal(SIGINT, SIG_DFL);
    struct outcome outcome =
        shell("mkfifo progress\n"
              "{ read -r line; echo \"$line\"; kill -INT $(cat pid); cat >rest; } <progress &\n"
              "sh -c 'echo $$ >pid; exec hdlab train endless.csv -o model --epochs 1000000' "
              "2>progress\n"
              "status=$?; wait; exit $status");
    assert_int_equal(outcome.status, 128 + SIGINT);
    assert_contains(outcome.out, "of 1000000, about");
    assert_model_is_whole();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_that_cannot_train_is_refused),
        cmocka_unit_test(a_class_missing_from_training_is_named),
        cmocka_unit_test(slips_in_the_options_get_what_is_valid),
        cmocka_unit_test(sizes_above_the_limits_are_refused),
        cmocka_unit_test(the_largest_architecture_works),
        cmocka_unit_test(a_damaged_model_is_refused),
        cmocka_unit_test(a_model_with_a_control_character_in_a_label_is_refused),
        cmocka_unit_test(lines_before_a_bad_one_are_answered),
        cmocka_unit_test(a_full_disk_is_reported),
        cmocka_unit_test(a_closed_pipe_ends_predict_quietly),
        cmocka_unit_test(ctrl_c_leaves_the_earlier_model),
    };
    return cmocka_run_group_tests(tests, train_model, NULL);
}
