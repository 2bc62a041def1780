/* The readers of labelled data and of streams. Each input is tried as a table, as lines, and as a
 * folder of two classes. */
#include "fuzz/fuzzing.h"

#include "data/dataset.h"
#include "data/stream.h"

static void try_dataset(const char *path, const char *tokens) {
    struct error error;
    struct dataset dataset;
    struct split split;
    if (!dataset_read(&(struct data_source){path, .tokens = tokens}, &dataset, &error))
        return;
    const struct corpus *parts[] = {&dataset.parts.train, &dataset.parts.valid,
                                    &dataset.parts.test};
    for (size_t i = 0; i < 3; i++) {
        fuzz_check_samples(parts[i]);
        fuzz_check_labels(parts[i]);
    }
    if (dataset_split(&dataset, &(struct split_rule){1, 0, 10}, &split, &error))
        split_free(&split);
    dataset_free(&dataset);
}

static void try_stream(const char *path, const char *column, enum token_mode mode) {
    struct error error;
    struct stream *stream = stream_open(path, column, mode, &error);
    if (!stream)
        return;
    for (const struct batch *batch; (batch = stream_next(stream, 3, &error)) && batch->rows > 0;) {
        size_t samples = 0;
        for (size_t row = 0; row < batch->rows; row++)
            samples += !batch->blank[row];
        REQUIRE(batch->rows <= 3 && samples == batch->samples.count);
        fuzz_check_samples(&batch->samples);
    }
    stream_close(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *path = fuzz_write("table.csv", data, size);
    try_dataset(path, NULL);
    try_stream(path, "text", TOKENS_CHARS);
    try_stream(path, NULL, TOKENS_TEXT);
    fuzz_write_part("a.txt", &data, &size);
    fuzz_write_part("b.txt", &data, &size);
    try_dataset(fuzz_folder(), "chars");
    return 0;
}
