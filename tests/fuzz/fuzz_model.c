/* The model loader. The checksum is repaired, or it would keep every change from the parser. What
 * loads must predict, and must load again once it is saved. */
#include "fuzz/fuzzing.h"

#include "api/handles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { CHECKSUM_BYTES = 4 };

static void try_predicting(const hdlab_model *model) {
    const char *text = "a, b \xC3\xA9 Stra\xC3\x9F\xE2\x82\xAC";
    size_t classes = hdlab_model_class_count(model);
    uint32_t best;
    double *similarities = calloc(classes, sizeof *similarities);
    hdlab_predictor *predictor =
        hdlab_predictor_create(model, &(hdlab_resources){1, 1 << 26}, NULL);
    REQUIRE(similarities && predictor);
    REQUIRE(hdlab_predict(predictor, &text, NULL, 1, &best, similarities, NULL));
    REQUIRE(best < classes);
    for (size_t c = 0; c < classes; c++)
        REQUIRE(fabs(similarities[c]) <= 1 + 1e-9 && similarities[c] <= similarities[best]);
    hdlab_predictor_free(predictor);
    free(similarities);
}

static void try_saving(const struct model *model) {
    struct error error;
    struct model again;
    size_t size;
    uint8_t *bytes = model_serialise(model, &size, &error);
    REQUIRE(bytes && model_deserialise(bytes, size, &again, &error));
    REQUIRE(memcmp(model->resultants, again.resultants,
                   model->class_count * model->arch.dim * sizeof *model->resultants) == 0);
    model_free(&again);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t *bytes = malloc(max_size(size, 1));
    REQUIRE(bytes);
    memcpy(bytes, data, size);
    if (size >= CHECKSUM_BYTES) {
        uLong checksum = crc32_z(0, bytes, size - CHECKSUM_BYTES);
        for (size_t i = 0; i < CHECKSUM_BYTES; i++)
            bytes[size - CHECKSUM_BYTES + i] = (uint8_t)(checksum >> 8 * i);
    }
    hdlab_model *model = hdlab_model_from_bytes(bytes, size, NULL);
    free(bytes);
    if (model) {
        fuzz_check_labels(&(struct corpus){.classes = model->model.classes,
                                           .class_count = model->model.class_count});
        try_predicting(model);
        try_saving(&model->model);
    }
    hdlab_model_free(model);
    return 0;
}
