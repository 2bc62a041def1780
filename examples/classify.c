/* Trains a classifier on six sentences, applies it, and calls two kernels.
 *
 *     cc classify.c $(pkg-config --cflags --libs hdlab) && ./a.out */
#include <hdlab.h>

#include <stdio.h>

static hdlab_model *train(hdlab_error *error) {
    const char *texts[] = {
        "the weather is fine this morning",       "das Wetter ist heute Morgen schön",
        "where is the nearest station",           "wo ist der nächste Bahnhof",
        "she reads the paper with her breakfast", "sie liest die Zeitung zum Frühstück",
    };
    const char *labels[] = {"english", "german", "english", "german", "english", "german"};
    hdlab_data *data = hdlab_data_create(texts, labels, 6, HDLAB_TOKENS_TEXT, error);
    if (!data)
        return NULL;
    hdlab_training training = hdlab_training_defaults();
    training.arch = "dim=4000,gram=3";
    hdlab_model *model = hdlab_train(data, &training, error);
    hdlab_data_free(data);
    return model;
}

static bool classify(const hdlab_model *model, const char *text, hdlab_error *error) {
    uint32_t best;
    hdlab_predictor *predictor = hdlab_predictor_create(model, NULL, error);
    bool ok = predictor && hdlab_predict(predictor, &text, NULL, 1, &best, NULL, error);
    if (ok)
        printf("%s: %s\n", text, hdlab_model_label(model, best));
    hdlab_predictor_free(predictor);
    return ok;
}

static void call_kernels(void) {
    enum { DIM = 100 };
    uint64_t vector[HDLAB_WORDS(DIM)] = {0xFF}, rotated[HDLAB_WORDS(DIM)];
    hdlab_rotate_bits(rotated, vector, DIM, 3);
    printf("rotating by 3 changes %d bits\n", (int)hdlab_hamming(vector, rotated, DIM));
}

int main(void) {
    hdlab_error error;
    hdlab_model *model = train(&error);
    bool ok = model && classify(model, "this is the morning paper", &error);
    hdlab_model_free(model);
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    call_kernels();
    return 0;
}
