/* libhdlab: SIMD kernels for hyperdimensional computing, and a text classifier built on them.
 *
 *     cc program.c $(pkg-config --cflags --libs hdlab)
 *
 * What holds for every function:
 * - It never prints or exits. One that can fail returns false or NULL, and says why in `error`,
 *   which may be NULL.
 * - Its results are the same, bit for bit, on every instruction set, thread count and machine.
 * - It keeps none of its arguments, unless it says so. Pointers may be NULL only where it says so.
 * - Any thread may call it. Threads may share data sets and models, which never change once made.
 *   A predictor serves one call at a time. */
#ifndef HDLAB_H
#define HDLAB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `noplt` saves a jump on each call into the shared library. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__)
#define HDLAB_API __attribute__((visibility("default"), noplt))
#elif defined(__GNUC__)
#define HDLAB_API __attribute__((visibility("default")))
#else
#define HDLAB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- The library ---------------------------------------------------------------------------- */

/* A failure, as a line of text with a NUL after it. Success leaves it as it was. */
typedef struct hdlab_error {
    char message[1024];
} hdlab_error;

/* "MAJOR.MINOR.PATCH". */
HDLAB_API const char *hdlab_version(void);

/* The tier in use: "scalar", "avx2", "avx512bw", "avx512", "neon" or "neondot". At first it is the
 * best that this CPU and its OS support. */
HDLAB_API const char *hdlab_isa(void);

/* The tiers that this machine runs, slowest first, from index 0. NULL after the last. */
HDLAB_API const char *hdlab_usable_isa(size_t index);

/* Picks the tier, for the whole process, of later kernel calls, trainings and new predictors.
 * NULL picks the best. Fails, naming the missing feature, if this machine cannot run it. */
HDLAB_API bool hdlab_set_isa(const char *name, hdlab_error *error);

/* ---- Kernels --------------------------------------------------------------------------------
 *
 * A packed vector of `dim` bits is HDLAB_WORDS(dim) words, with element d in bit d % 64 of word
 * d / 64. The unused bits of its last word must be zero in inputs, and are zero in outputs. Other
 * vectors are arrays of `dim` integers.
 *
 * `dim` is at least 1. Pointers need only their type's alignment, though 64 bytes is fastest.
 * Nothing outside the stated lengths is read or written. An output overlaps no input, unless that
 * is allowed below. Kernels check no arguments, allocate nothing and start no threads. */

#define HDLAB_WORDS(dim) (((dim) + 63) / 64)

/* Binding of packed vectors. `mult` is the product of bipolar ones, with a set bit for 1 and a
 * clear one for -1: XNOR. `out` may be `a` or `b`. */
HDLAB_API void hdlab_xor_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim);
HDLAB_API void hdlab_and_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim);
HDLAB_API void hdlab_or_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim);
HDLAB_API void hdlab_mult_bits(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t dim);

/* Binding by truth table. An element is true if it is positive. A true result is 1, and a false
 * one is `zero`: 0 for binary vectors, -1 for bipolar ones. */
HDLAB_API void hdlab_xor_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero);
HDLAB_API void hdlab_and_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero);
HDLAB_API void hdlab_or_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim, int8_t zero);

/* out[d] = a[d] * b[d], modulo 256. */
HDLAB_API void hdlab_mult_i8(int8_t *out, const int8_t *a, const int8_t *b, size_t dim);

/* Moves element d to (d + shift) mod dim, for any shift. */
HDLAB_API void hdlab_rotate_bits(uint64_t *out, const uint64_t *in, size_t dim, size_t shift);
HDLAB_API void hdlab_rotate_i8(int8_t *out, const int8_t *in, size_t dim, size_t shift);

/* Sets the bits that more than half of `count` packed vectors have set, so a tie gives a clear
 * bit. `count` is below 2^32. */
HDLAB_API void hdlab_majority(uint64_t *out, const uint64_t *const *rows, size_t count, size_t dim);

/* Adds `count` vectors to what `sums` holds, modulo 2^32. From zero, fewer than 2^24 never wrap. */
HDLAB_API void hdlab_bundle_i8(int32_t *sums, const int8_t *const *rows, size_t count, size_t dim);

/* Makes a packed vector with bit d set where in[d] > midpoint. */
HDLAB_API void hdlab_threshold_i8(uint64_t *out, const int8_t *in, size_t dim, int8_t midpoint);
HDLAB_API void hdlab_threshold_i32(uint64_t *out, const int32_t *in, size_t dim, int32_t midpoint);

/* Writes 1 for each set bit and `zero`, which is 0 or -1, for each clear one. */
HDLAB_API void hdlab_unpack_bits(int8_t *out, const uint64_t *in, size_t dim, int8_t zero);

/* The number of bits that differ, and the dot product. Both are exact for any elements. */
HDLAB_API uint64_t hdlab_hamming(const uint64_t *a, const uint64_t *b, size_t dim);
HDLAB_API int64_t hdlab_dot_i8(const int8_t *a, const int8_t *b, size_t dim);

/* The same for each a[i] against each b[j], into out[i * b_count + j]. These load a vector once
 * for several pairs, so prefer them to a loop. */
HDLAB_API void hdlab_hamming_many(int64_t *out, const uint64_t *const *a, size_t a_count,
                                  const uint64_t *const *b, size_t b_count, size_t dim);
HDLAB_API void hdlab_dot_i8_many(int64_t *out, const int8_t *const *a, size_t a_count,
                                 const int8_t *const *b, size_t b_count, size_t dim);
HDLAB_API void hdlab_dot_i16_many(int64_t *out, const int8_t *const *a, size_t a_count,
                                  const int16_t *const *b, size_t b_count, size_t dim);

/* The retraining update: sums[d] += factor * x[d] + constant, modulo 2^16. */
HDLAB_API void hdlab_update_i16(int16_t *sums, const int8_t *x, size_t dim, int16_t factor,
                                int16_t constant);

/* ---- Labelled data -------------------------------------------------------------------------- */

/* Text is UTF-8. A token is a code point of its NFC form, with each run of white space made one
 * space and both ends trimmed. */
typedef enum hdlab_tokens {
    HDLAB_TOKENS_AUTO,  /* CHARS for a table's column named "smiles", otherwise TEXT */
    HDLAB_TOKENS_TEXT,  /* for sentences: also case-folded, with a space at each end */
    HDLAB_TOKENS_CHARS, /* for SMILES and other codes: letter case is kept */
} hdlab_tokens;

typedef struct hdlab_data hdlab_data;

/* Takes `count` texts and their labels, all with a NUL after them. A sample whose text or label is
 * blank is left out. Fails on text that is not UTF-8, naming the sample's index. */
HDLAB_API hdlab_data *hdlab_data_create(const char *const *texts, const char *const *labels,
                                        size_t count, hdlab_tokens tokens, hdlab_error *error);

/* Reads the samples that `hdlab train` would: a folder with a file LABEL.txt for each class, or a
 * CSV or TSV file, of which only the "train" rows count if it has a column "split". The columns may
 * be NULL, for "smiles" or "text", and "label". Errors name the file and line. */
HDLAB_API hdlab_data *hdlab_data_read(const char *path, const char *text_column,
                                      const char *label_column, hdlab_tokens tokens,
                                      hdlab_error *error);

/* The number of samples that were kept. */
HDLAB_API size_t hdlab_data_count(const hdlab_data *data);

/* Like every function that frees, this does nothing with NULL. */
HDLAB_API void hdlab_data_free(hdlab_data *data);

/* ---- Training ------------------------------------------------------------------------------- */

/* What a piece of work may use. Neither changes a result. */
typedef struct hdlab_resources {
    int threads;   /* up to 1024; 0 for every core that this process may use */
    size_t memory; /* bytes for encoded samples; 0 for half of what this process may use */
} hdlab_resources;

typedef struct hdlab_training {
    const char *arch; /* such as "dim=2000,gram=3"; keys left out, or NULL, take the defaults */
    uint64_t seed;
    size_t epochs; /* of retraining, at most; an epoch without updates is the last */
    hdlab_resources resources;

    /* If not NULL, this is called on the caller's thread after each epoch, counted from 1, with
     * the number of samples that changed the model. Return false to stop with the present model. */
    bool (*after_epoch)(void *context, size_t epoch, size_t updates);
    void *context;
} hdlab_training;

/* The default architecture and resources, seed 1 and 10 epochs. Start from this. */
HDLAB_API hdlab_training hdlab_training_defaults(void);

typedef struct hdlab_model hdlab_model;

/* `training` may be NULL, for the defaults. The data needs two classes or more, each with a
 * sample, and may be freed afterwards. */
HDLAB_API hdlab_model *hdlab_train(const hdlab_data *data, const hdlab_training *training,
                                   hdlab_error *error);

/* ---- Models --------------------------------------------------------------------------------- */

/* Writes atomically: on failure, an earlier file of that name stays as it was. */
HDLAB_API bool hdlab_model_save(const hdlab_model *model, const char *path, hdlab_error *error);

/* Both refuse what is not a model, is truncated or altered, or has a newer format. */
HDLAB_API hdlab_model *hdlab_model_load(const char *path, hdlab_error *error);
HDLAB_API hdlab_model *hdlab_model_from_bytes(const void *bytes, size_t size, hdlab_error *error);

/* Free its predictors first. */
HDLAB_API void hdlab_model_free(hdlab_model *model);

/* The texts that these return last as long as the model. The architecture has every key that
 * matters, in the form that training takes. */
HDLAB_API const char *hdlab_model_arch(const hdlab_model *model);
HDLAB_API size_t hdlab_model_dim(const hdlab_model *model);
HDLAB_API size_t hdlab_model_class_count(const hdlab_model *model);

/* Classes are numbered from 0 in the order of their labels' bytes. NULL if there is no such one. A
 * label is UTF-8, is not empty, and holds no tab, line break or other control character. */
HDLAB_API const char *hdlab_model_label(const hdlab_model *model, size_t class_index);

/* ---- Prediction and encoding ---------------------------------------------------------------- */

/* A predictor holds a model's lookup tables and working memory, so make one and reuse it. Give
 * each of your threads its own. The model must outlive it. `resources` may be NULL. */
typedef struct hdlab_predictor hdlab_predictor;

HDLAB_API hdlab_predictor *hdlab_predictor_create(const hdlab_model *model,
                                                  const hdlab_resources *resources,
                                                  hdlab_error *error);
HDLAB_API void hdlab_predictor_free(hdlab_predictor *predictor);

/* The class of a blank text. */
#define HDLAB_NO_CLASS UINT32_MAX

/* Classifies `count` texts, on the predictor's threads if there are enough to share out. Text i
 * has lengths[i] bytes or, if `lengths` is NULL, ends at a NUL. Either output may be NULL.
 *
 * classes[i] is the most similar class, and the first of equals. similarities[i * class_count + c]
 * is the cosine with class c or, if encoded and resultant vectors are both one-bit, the share of
 * equal bits. A blank text gets HDLAB_NO_CLASS and zeros.
 *
 * Fails on a text that is not UTF-8 or has more than 2^24 tokens. The outputs are then unspecified,
 * and the predictor stays usable. */
HDLAB_API bool hdlab_predict(hdlab_predictor *predictor, const char *const *texts,
                             const size_t *lengths, size_t count, uint32_t *classes,
                             double *similarities, hdlab_error *error);

/* Writes the hypervector of text i, as the model's `encoded` type stores it, to `dim` elements at
 * vectors[i * dim]. A blank text gets zeros. Inputs and failures are those of hdlab_predict(). */
HDLAB_API bool hdlab_encode(hdlab_predictor *predictor, const char *const *texts,
                            const size_t *lengths, size_t count, int32_t *vectors,
                            hdlab_error *error);

/* Totals over the texts that a predictor has classified. Tokens that training never saw
 * all share one vector, so many of them mean that the model does not suit the input. */
typedef struct hdlab_token_counts {
    uint64_t all, unknown;
} hdlab_token_counts;

HDLAB_API hdlab_token_counts hdlab_predictor_tokens(const hdlab_predictor *predictor);

#ifdef __cplusplus
}
#endif

#endif
