/* The second study: four graph kernels on eight data sets, beside published accuracies. */
#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum { FULL_REPEATS = 10, FULL_FOLDS = 10, FULL_INNER_FOLDS = 5 };

static const char *const kernels[] = {"wl", "rw", "ncw", "ncwwl"};

/* In per cent. The note of the table says where each column comes from. */
static const struct published {
    const char *set;
    double kriege, rieck;
} published[] = {
    {"MUTAG", 87.1, 87.26},     {"PTC_FM", 63.4, 64.80},   {"NCI1", 85.5, 85.58},
    {"NCI109", 86.3, 84.85},    {"PROTEINS", 74.8, 76.11}, {"ENZYMES", 55.2, NAN},
    {"IMDB-BINARY", 71.6, NAN}, {"COLLAB", 79.4, NAN},
};

struct cut {
    char text[512];
};

static void note_shortfall(struct cut *cut, double actual, int full, const char *what) {
    size_t used = strlen(cut->text);
    if (actual < full)
        snprintf(cut->text + used, sizeof cut->text - used, "%s%.0f of %d %s", used ? ", " : "",
                 actual, full, what);
}

static struct cut cut_of(const json_t *cell) {
    struct cut cut = {""};
    note_shortfall(&cut, real_at(cell, "repeats"), FULL_REPEATS, "repeats");
    note_shortfall(&cut, real_at(cell, "folds"), FULL_FOLDS, "outer folds");
    note_shortfall(&cut, real_at(cell, "inner_folds"), FULL_INNER_FOLDS, "inner folds");
    size_t used = strlen(cut.text);
    if (*string_at(cell, "cut") && strlen(string_at(cell, "cut")) < 256)
        snprintf(cut.text + used, sizeof cut.text - used, "%s%s", used ? ", " : "",
                 string_at(cell, "cut"));
    return cut;
}

/* The letter of a cut's footnote. `cuts` lists those met so far. */
static char footnote(json_t *cuts, const char *cut) {
    size_t place = 0;
    while (place < json_array_size(cuts) &&
           strcmp(json_string_value(json_array_get(cuts, place)), cut) != 0)
        place++;
    if (place == json_array_size(cuts))
        json_array_append_new(cuts, json_string(cut));
    return (char)(place < 26 ? 'a' + place : 'A' + place - 26);
}

static void add_cell(struct document *document, const json_t *cell, json_t *cuts) {
    char deviation[32] = "", mark[8] = "";
    if (!cell) {
        document_cell(document, "%s", "");
        return;
    }
    if (real_at(cell, "repeats") > 1 && !isnan(real_at(cell, "sd")))
        snprintf(deviation, sizeof deviation, " ± %.1f", 100 * real_at(cell, "sd"));
    struct cut cut = cut_of(cell);
    if (*cut.text)
        snprintf(mark, sizeof mark, " (%c)", footnote(cuts, cut.text));
    document_cell(document, "%.1f%s%s", 100 * real_at(cell, "accuracy"), deviation, mark);
}

static void add_published(struct document *document, double figure, int decimals,
                          const json_t *ours) {
    double gap = 100 * real_at(ours, "accuracy") - figure;
    if (isnan(figure))
        document_cell(document, "%s", "");
    else if (isnan(gap))
        document_cell(document, "%.*f", decimals, figure);
    else
        document_cell(document, "%.*f (%+.1f)", decimals, figure, gap);
}

void add_walks(struct document *document, const struct run *run) {
    if (!json_object_size(run->walks))
        return;
    document->section = "Walk kernels";
    document_block(document, "walks", "Accuracy in per cent, by nested cross-validation");
    document_header(document, "Data set", kernels[0], kernels[1], kernels[2], kernels[3],
                    "Kriege, second-hand (ncw's lead)", "WL, Rieck (wl's lead)", NULL);
    json_t *cuts = json_array();
    for (size_t i = 0; i < COUNT_OF(published); i++) {
        const json_t *cells = json_object_get(run->walks, published[i].set);
        document_row(document, "%s", published[i].set);
        for (size_t k = 0; k < COUNT_OF(kernels); k++)
            add_cell(document, value_at(cells, kernels[k]), cuts);
        add_published(document, published[i].kriege, 1, value_at(cells, "ncw"));
        add_published(document, published[i].rieck, 2, value_at(cells, "wl"));
    }
    /* Other sets, such as the bundled sample, have nothing published. */
    const char *set;
    json_t *cells;
    json_object_foreach(run->walks, set, cells) {
        size_t known = 0;
        while (known < COUNT_OF(published) && strcmp(published[known].set, set) != 0)
            known++;
        if (known < COUNT_OF(published))
            continue;
        document_row(document, "%s", set);
        for (size_t k = 0; k < COUNT_OF(kernels); k++)
            add_cell(document, value_at(cells, kernels[k]), cuts);
    }
    document_note(document,
                  "Mean ± standard deviation over the repeats. A cell without a letter ran the "
                  "full protocol: %d repeats of %d folds, with %d inner folds. An empty cell was "
                  "not run.",
                  FULL_REPEATS, FULL_FOLDS, FULL_INNER_FOLDS);
    for (size_t i = 0; i < json_array_size(cuts); i++) {
        const char *cut = json_string_value(json_array_get(cuts, i));
        document_note(document, "(%c) Cut to: %s.", footnote(cuts, cut), cut);
    }
    document_note(document,
                  "The last two columns are quoted. The first is second-hand: wizwand.com credits "
                  "it to Kriege (NeurIPS 2022) without naming the kernel. The other is from the "
                  "README of BorgwardtLab/P-WL (Rieck et al., ICML 2019).");
    json_decref(cuts);
}
