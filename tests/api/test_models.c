#include "support/testing.h"

#include "base/file.h"
#include "base/random.h"

#include <hdlab.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TEXTS = 1500, CLASSES = 3, DIM = 333, LONGEST = 40, THREADS = 4 };

static char storage[TEXTS][LONGEST];
static const char *texts[TEXTS], *labels[TEXTS];

struct answers {
    uint32_t classes[TEXTS];
    double similarities[TEXTS][CLASSES];
};

/* The classes' alphabets overlap, so retraining has work to do. Some texts are empty. */
static void make_texts(void) {
    static const char *const names[] = {"α", "first class", "b"};
    struct random random = random_stream(1, 0);
    for (size_t i = 0; i < TEXTS; i++) {
        size_t length = i % 11 == 0 ? 0 : 1 + random_below(&random, LONGEST - 1);
        for (size_t k = 0; k < length; k++)
            storage[i][k] = (char)('a' + 2 * (i % CLASSES) + random_below(&random, 6));
        texts[i] = storage[i];
        labels[i] = names[i % CLASSES];
    }
}

static hdlab_model *train(hdlab_training training) {
    hdlab_error error;
    hdlab_data *data = hdlab_data_create(texts, labels, TEXTS, HDLAB_TOKENS_CHARS, &error);
    assert_ok(data, error);
    assert_int_equal(hdlab_data_count(data), TEXTS - (TEXTS + 10) / 11);
    training.arch = training.arch ? training.arch : "dim=333,gram=2";
    hdlab_model *model = hdlab_train(data, &training, &error);
    hdlab_data_free(data);
    assert_ok(model, error);
    return model;
}

/* Predicts all texts, `step` in each call. It asserts nothing, so that any thread may run it. */
static bool predict(const hdlab_model *model, hdlab_resources resources, size_t step,
                    struct answers *answers) {
    hdlab_predictor *predictor = hdlab_predictor_create(model, &resources, NULL);
    bool ok = predictor != NULL;
    memset(answers, 0x55, sizeof *answers);
    for (size_t i = 0; ok && i < TEXTS; i += step)
        ok = hdlab_predict(predictor, texts + i, NULL, min_size(step, TEXTS - i),
                           answers->classes + i, answers->similarities[i], NULL);
    hdlab_predictor_free(predictor);
    return ok;
}

static void assert_same_answers(const hdlab_model *a, const hdlab_model *b) {
    static struct answers first, second;
    assert_true(predict(a, (hdlab_resources){0}, TEXTS, &first));
    assert_true(predict(b, (hdlab_resources){0}, TEXTS, &second));
    assert_memory_equal(&first, &second, sizeof first);
}

static void a_model_learns_and_blank_texts_keep_their_places(void **state) {
    (void)state;
    static struct answers answers;
    hdlab_model *model = train(hdlab_training_defaults());
    assert_int_equal(hdlab_model_dim(model), DIM);
    assert_int_equal(hdlab_model_class_count(model), CLASSES);
    assert_contains(hdlab_model_arch(model), "dim=333,sparsity=50,gram=2,");
    assert_string_equal(hdlab_model_label(model, 2), "α");
    assert_null(hdlab_model_label(model, HDLAB_NO_CLASS));
    assert_true(predict(model, (hdlab_resources){0}, TEXTS, &answers));
    size_t correct = 0;
    for (size_t i = 0; i < TEXTS; i++) {
        assert_int_equal(answers.classes[i] == HDLAB_NO_CLASS, !*texts[i]);
        if (*texts[i])
            correct += strcmp(hdlab_model_label(model, answers.classes[i]), labels[i]) == 0;
        else
            assert_near(answers.similarities[i][CLASSES - 1], 0, 0);
    }
    assert_in_range(correct, TEXTS * 3 / 4, TEXTS);
    hdlab_model_free(model);
}

static void batch_sizes_threads_and_memory_change_nothing(void **state) {
    (void)state;
    static struct answers singly, together;
    hdlab_model *model = train(hdlab_training_defaults());
    assert_true(predict(model, (hdlab_resources){.threads = 1}, 1, &singly));
    const hdlab_resources resources[] = {{1, 0}, {2, 0}, {7, 0}, {3, 1}};
    const size_t steps[] = {17, 513, TEXTS};
    for (size_t r = 0; r < COUNT_OF(resources); r++) {
        for (size_t s = 0; s < COUNT_OF(steps); s++) {
            assert_true(predict(model, resources[r], steps[s], &together));
            assert_memory_equal(&singly, &together, sizeof singly);
        }
    }
    hdlab_model_free(model);
}

struct sharer {
    pthread_t thread;
    const hdlab_model *model;
    size_t step;
    bool ok;
    struct answers answers;
};

static void *share_model(void *argument) {
    struct sharer *sharer = argument;
    sharer->ok = predict(sharer->model, (hdlab_resources){2, 0}, sharer->step, &sharer->answers);
    return NULL;
}

static void threads_share_a_model(void **state) {
    (void)state;
    static struct sharer sharers[THREADS];
    static struct answers alone;
    hdlab_model *model = train(hdlab_training_defaults());
    for (size_t t = 0; t < THREADS; t++) {
        sharers[t] = (struct sharer){.model = model, .step = 1 + 100 * t};
        assert_int_equal(pthread_create(&sharers[t].thread, NULL, share_model, &sharers[t]), 0);
    }
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(sharers[t].thread, NULL);
    assert_true(predict(model, (hdlab_resources){1, 0}, TEXTS, &alone));
    for (size_t t = 0; t < THREADS; t++) {
        assert_true(sharers[t].ok);
        assert_memory_equal(&sharers[t].answers, &alone, sizeof alone);
    }
    hdlab_model_free(model);
}

/* With no retraining and nothing clamped, a class's vector is the sum of its samples' vectors. */
static void encoded_vectors_give_the_similarities(void **state) {
    (void)state;
    static int32_t vectors[TEXTS][DIM];
    static struct answers answers;
    hdlab_model *model = train((hdlab_training){.seed = 5});
    hdlab_predictor *predictor = hdlab_predictor_create(model, NULL, NULL);
    memset(vectors, 0x55, sizeof vectors);
    assert_true(hdlab_encode(predictor, texts, NULL, TEXTS, vectors[0], NULL));
    assert_true(predict(model, (hdlab_resources){0}, TEXTS, &answers));
    double dot = 0, sample_square = 0, class_square = 0;
    for (size_t d = 0; d < DIM; d++) {
        double sum = 0, sample = vectors[TEXTS - 2][d];
        for (size_t i = 2; i < TEXTS; i += CLASSES)
            sum += vectors[i][d];
        dot += sum * sample;
        sample_square += sample * sample;
        class_square += sum * sum;
    }
    assert_near(answers.similarities[TEXTS - 2][0], dot / sqrt(sample_square * class_square),
                1e-12);
    hdlab_predictor_free(predictor);
    hdlab_model_free(model);
}

static bool stop_after_two(void *context, size_t epoch, size_t updates) {
    *(size_t *)context += updates > 0;
    return epoch < 2;
}

static void the_callback_can_stop_training(void **state) {
    (void)state;
    size_t calls = 0;
    hdlab_model *stopped = train(
        (hdlab_training){.seed = 1, .epochs = 9, .after_epoch = stop_after_two, .context = &calls});
    hdlab_model *brief = train((hdlab_training){.seed = 1, .epochs = 2});
    assert_int_equal(calls, 2);
    assert_same_answers(stopped, brief);
    hdlab_model_free(stopped);
    hdlab_model_free(brief);
}

static void a_saved_model_loads_from_its_file_or_bytes(void **state) {
    (void)state;
    hdlab_error error;
    struct error read_error;
    size_t size;
    hdlab_model *model = train(hdlab_training_defaults());
    assert_ok(hdlab_model_save(model, scratch_path("model"), &error), error);
    char *bytes = file_read(scratch_path("model"), &size, &read_error);
    hdlab_model *copies[] = {hdlab_model_load(scratch_path("model"), &error),
                             hdlab_model_from_bytes(bytes, size, &error)};
    assert_null(hdlab_model_from_bytes(bytes, size - 1, NULL));
    free(bytes);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        assert_ok(copies[i], error);
        assert_same_answers(model, copies[i]);
        hdlab_model_free(copies[i]);
    }
    assert_false(hdlab_model_save(model, scratch_path("absent/model"), &error));
    assert_contains(error.message, "absent/model");
    hdlab_model_free(model);
}

static void a_file_gives_the_model_that_the_command_does(void **state) {
    (void)state;
    hdlab_error error;
    const char *path = scratch_write("data.csv", "smiles,y,split\nCCO,a,train\ncc1,b,train\n"
                                                 "NCN,a,test\n");
    hdlab_data *data = hdlab_data_read(path, NULL, "y", HDLAB_TOKENS_AUTO, &error);
    assert_ok(data, error);
    assert_int_equal(hdlab_data_count(data), 2);
    hdlab_model *model = hdlab_train(data, NULL, &error);
    assert_ok(model && hdlab_model_save(model, scratch_path("by-api"), &error), error);
    shell_ok("hdlab train data.csv --label-column y -o by-command && cmp by-api by-command");
    assert_null(hdlab_data_read(path, NULL, "z", HDLAB_TOKENS_TEXT, &error));
    assert_contains(error.message, "data.csv");
    hdlab_model_free(model);
    hdlab_data_free(data);
}

static void a_bad_text_is_named_and_the_predictor_goes_on(void **state) {
    (void)state;
    static const char *bad[TEXTS];
    memcpy(bad, texts, sizeof bad);
    bad[700] = bad[1400] = "caf\xE9";
    hdlab_error error;
    hdlab_model *model = train(hdlab_training_defaults());
    hdlab_predictor *predictor = hdlab_predictor_create(model, &(hdlab_resources){3, 0}, &error);
    assert_false(hdlab_predict(predictor, bad, NULL, TEXTS, NULL, NULL, &error));
    assert_contains(error.message, "text 700: ");
    hdlab_token_counts before = hdlab_predictor_tokens(predictor);
    assert_ok(hdlab_predict(predictor, bad + 700, (size_t[]){3}, 1, NULL, NULL, &error), error);
    assert_ok(hdlab_predict(predictor, (const char *[]){"a?!"}, NULL, 1, NULL, NULL, &error),
              error);
    assert_int_equal(hdlab_predictor_tokens(predictor).all - before.all, 6);
    assert_int_equal(hdlab_predictor_tokens(predictor).unknown, 2);
    assert_null(hdlab_data_create(bad, labels, TEXTS, HDLAB_TOKENS_AUTO, &error));
    assert_contains(error.message, "sample 700: ");
    hdlab_predictor_free(predictor);
    hdlab_model_free(model);
}

static void assert_training_fails(size_t count, hdlab_training training, const char *cause) {
    hdlab_error error;
    hdlab_data *data = hdlab_data_create(texts + 1, labels + 1, count, HDLAB_TOKENS_AUTO, &error);
    assert_ok(data, error);
    assert_null(hdlab_train(data, &training, &error));
    assert_contains(error.message, cause);
    hdlab_data_free(data);
}

static void bad_settings_are_refused_with_the_cause(void **state) {
    (void)state;
    assert_training_fails(0, hdlab_training_defaults(), "no training samples");
    assert_training_fails(1, hdlab_training_defaults(), "class");
    assert_training_fails(9, (hdlab_training){.arch = "dimension=9"}, "sparsity");
    assert_training_fails(9, (hdlab_training){.epochs = SIZE_MAX}, "limit");
    assert_training_fails(9, (hdlab_training){.resources.threads = -1}, "threads");
    assert_null(hdlab_data_create(texts, labels, 9, (hdlab_tokens)3, NULL));
    hdlab_data_free(NULL);
    hdlab_model_free(NULL);
    hdlab_predictor_free(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_learns_and_blank_texts_keep_their_places),
        cmocka_unit_test(batch_sizes_threads_and_memory_change_nothing),
        cmocka_unit_test(threads_share_a_model),
        cmocka_unit_test(encoded_vectors_give_the_similarities),
        cmocka_unit_test(the_callback_can_stop_training),
        cmocka_unit_test(a_saved_model_loads_from_its_file_or_bytes),
        cmocka_unit_test(a_file_gives_the_model_that_the_command_does),
        cmocka_unit_test(a_bad_text_is_named_and_the_predictor_goes_on),
        cmocka_unit_test(bad_settings_are_refused_with_the_cause),
    };
    make_texts();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
