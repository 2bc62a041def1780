#include "graph/cv_record.h"

#include "base/json.h"

#include <dirent.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#define FORMAT "hdlab-graph-cv"
enum { VERSION = 1 };

json_t *walk_setting_json(struct walk_setting setting) {
    if (!graph_kernel_has_alpha(setting.kernel))
        return json_pack("{si}", "length", (int)setting.length);
    return json_pack("{sisfsf}", "length", (int)setting.length, "alpha", setting.alpha, "beta",
                     setting.beta);
}

static size_t count_at(const json_t *object, const char *key) {
    return (size_t)json_integer_value(json_object_get(object, key));
}

/* The accuracy of each repeat, and their mean and sample standard deviation. */
static void add_accuracy(json_t *record, const json_t *outcomes) {
    size_t repeats = count_at(record, "repeats"), folds = count_at(record, "folds");
    json_t *accuracies = json_array();
    double sum = 0, squares = 0;
    for (size_t r = 0; r < repeats; r++) {
        double correct = 0, tested = 0;
        for (size_t f = 0; f < folds; f++) {
            correct += (double)count_at(json_array_get(outcomes, r * folds + f), "correct");
            tested += (double)count_at(json_array_get(outcomes, r * folds + f), "tested");
        }
        json_array_append_new(accuracies, json_real(correct / tested));
        sum += correct / tested;
    }
    double mean = sum / (double)repeats;
    for (size_t r = 0; r < repeats; r++) {
        double gap = json_real_value(json_array_get(accuracies, r)) - mean;
        squares += gap * gap;
    }
    json_object_set_new(record, "accuracy", json_real(mean));
    json_object_set_new(
        record, "sd", repeats > 1 ? json_real(sqrt(squares / (double)(repeats - 1))) : json_null());
    json_object_set_new(record, "accuracies", accuracies);
}

/* Completes the record of a plan. It takes over `outcomes`. */
static json_t *add_outcomes(json_t *record, json_t *outcomes, double seconds) {
    if (json_array_size(outcomes) == count_at(record, "repeats") * count_at(record, "folds"))
        add_accuracy(record, outcomes);
    json_object_set_new(record, "outcomes", outcomes);
    json_object_set_new(record, "timing", json_pack("{sf}", "seconds", seconds));
    return record;
}

static struct digest digest_graphs(const struct graphs *graphs) {
    const uint32_t *arrays[] = {graphs->starts, graphs->classes, graphs->labels,
                                graphs->edge_starts, graphs->neighbours};
    size_t counts[] = {graphs->count + 1, graphs->count, graphs->vertex_count,
                       graphs->vertex_count + 1, graphs->edge_starts[graphs->vertex_count]};
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        sha256_update(&hash, counts[i] * sizeof(uint32_t), (const uint8_t *)arrays[i]);
    return digest_finish(&hash);
}

/* What is left out, beyond the numbers of repeats and folds. */
static void add_cut(json_t *record, const struct graphs *graphs, const struct walk_grid *grid,
                    const struct cv_plan *plan) {
    char size[64] = "", length[64] = "";
    size_t train = graphs->count - graphs->count / OUTER_FOLDS;
    if (plan->inner_size && plan->inner_size < train - train / INNER_FOLDS)
        snprintf(size, sizeof size, "inner fits on %zu graphs", plan->inner_size);
    if (grid->max_length != PAPER_WALK_LENGTH)
        snprintf(length, sizeof length, "lengths up to %u", grid->max_length);
    if (*size || *length)
        json_object_set_new(record, "cut",
                            json_sprintf("%s%s%s", size, *size && *length ? ", " : "", length));
}

json_t *cv_record_create(const struct graphs *graphs, const struct walk_grid *grid,
                         const struct cv_plan *plan, const struct fold_outcome *outcomes,
                         size_t count, double seconds) {
    json_t *record =
        json_pack("{sssisssisssisIsisisi}", "format", FORMAT, "version", VERSION, "kernel",
                  graph_kernel_names[grid->kernel], "graphs", (int)graphs->count, "data",
                  digest_graphs(graphs).hex, "libsvm", classifier_library_version(), "seed",
                  (json_int_t)plan->seed, "repeats", (int)plan->repeats, "folds", (int)plan->folds,
                  "inner_folds", (int)plan->inner_folds);
    add_cut(record, graphs, grid, plan);
    json_t *list = json_array();
    for (const struct fold_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        json_t *item = json_pack("{sisisisisf}", "repeat", (int)outcome->repeat + 1, "fold",
                                 (int)outcome->fold + 1, "tested", (int)outcome->tested, "correct",
                                 (int)outcome->correct, "inner_accuracy", outcome->inner_accuracy);
        json_object_update_new(item, walk_setting_json(outcome->setting));
        json_object_set_new(item, "c", json_real(outcome->cost));
        json_array_append_new(list, item);
    }
    return add_outcomes(record, list, seconds);
}

struct merger {
    json_t *plan;     /* a record without what depends on its folds */
    json_t *outcomes; /* with null for a fold that has not been seen */
    double seconds;
};

static bool adopt_plan(struct merger *merger, json_t *part, struct error *error) {
    static const char *const varying[] = {"accuracy", "sd", "accuracies", "outcomes", "timing"};
    const char *format = json_string_value(json_object_get(part, "format"));
    size_t repeats = count_at(part, "repeats"), folds = count_at(part, "folds");
    if (!format || strcmp(format, FORMAT) != 0 || count_at(part, "version") != VERSION ||
        repeats < 1 || repeats > MAX_REPEATS || folds < 1 || folds > OUTER_FOLDS)
        return FAIL(error, "not the output of this version's `hdlab graph cv --json`");
    merger->seconds +=
        json_number_value(json_object_get(json_object_get(part, "timing"), "seconds"));
    for (size_t i = 0; i < COUNT_OF(varying); i++)
        json_object_del(part, varying[i]);
    if (merger->plan)
        return json_equal(merger->plan, part) ||
               FAIL(error, "its data or settings differ from those of the files before it");
    merger->plan = json_incref(part);
    for (size_t i = 0; i < repeats * folds; i++)
        json_array_append_new(merger->outcomes, json_null());
    return true;
}

static bool adopt_outcome(struct merger *merger, json_t *outcome, struct error *error) {
    size_t repeat = count_at(outcome, "repeat"), fold = count_at(outcome, "fold");
    size_t folds = count_at(merger->plan, "folds"), tested = count_at(outcome, "tested");
    if (repeat < 1 || repeat > count_at(merger->plan, "repeats") || fold < 1 || fold > folds ||
        tested == 0 || !json_is_integer(json_object_get(outcome, "correct")) ||
        count_at(outcome, "correct") > tested)
        return FAIL(error, "the outcome of a fold is damaged");
    size_t index = (repeat - 1) * folds + fold - 1;
    if (!json_is_null(json_array_get(merger->outcomes, index)))
        return FAIL(error, "fold %zu of repeat %zu is in an earlier file too", fold, repeat);
    json_array_set(merger->outcomes, index, outcome);
    return true;
}

static bool merge_file(struct merger *merger, const char *path, struct error *error) {
    json_t *part = object_read(path, error);
    if (!part)
        return false;
    json_t *outcomes = json_incref(json_object_get(part, "outcomes"));
    bool ok = adopt_plan(merger, part, error);
    for (size_t i = 0; ok && i < json_array_size(outcomes); i++)
        ok = adopt_outcome(merger, json_array_get(outcomes, i), error);
    json_decref(outcomes);
    json_decref(part);
    return ok || FAIL_WITHIN(error, "%s", path);
}

static int is_record(const struct dirent *entry) {
    const char *dot = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && dot && strcmp(dot, ".json") == 0;
}

static bool merge_folder(struct merger *merger, const char *folder, struct error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_record, alphasort);
    if (count < 0)
        return FAIL(error, "%s: %s", folder, strerror(errno));
    bool ok = count > 0 || FAIL(error, "%s: holds no *.json file", folder);
    for (int i = 0; i < count; i++) {
        char *path = ok ? format_string(error, "%s/%s", folder, entries[i]->d_name) : NULL;
        ok = path && merge_file(merger, path, error);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

json_t *cv_record_merge(const char *folder, struct error *error) {
    struct merger merger = {.outcomes = json_array()};
    bool ok = merge_folder(&merger, folder, error);
    size_t folds = max_size(count_at(merger.plan, "folds"), 1);
    for (size_t i = 0; ok && i < json_array_size(merger.outcomes); i++) {
        if (json_is_null(json_array_get(merger.outcomes, i)))
            ok = FAIL(error, "%s: no file has fold %zu of repeat %zu", folder, i % folds + 1,
                      i / folds + 1);
    }
    if (ok)
        return add_outcomes(merger.plan, merger.outcomes, merger.seconds);
    json_decref(merger.plan);
    json_decref(merger.outcomes);
    return NULL;
}
