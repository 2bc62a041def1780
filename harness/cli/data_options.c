#include "cli/data_options.h"

#include "base/memory.h"
#include "data/classes.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>

static void warn_left_out(const struct cli *cli, const char *path, size_t count, const char *noun,
                          const char *reason) {
    if (count > 0)
        cli_warn(cli, "%s: left out %zu %s%s %s", path, count, noun, plural(count), reason);
}

static void warn_of_omissions(const struct cli *cli, const char *path,
                              const struct omissions *left_out) {
    warn_left_out(cli, path, left_out->title_lines, "line", "above the header");
    warn_left_out(cli, path, left_out->no_label, "row", "with no label");
    warn_left_out(cli, path, left_out->no_text, "row", "with no text");
    warn_left_out(cli, path, left_out->repeated_headers, "row", "repeating the header");
    warn_left_out(cli, path, left_out->other_files, "file", "not named LABEL.txt");
    warn_left_out(cli, path, left_out->empty_files, "class file", "with no sample");
    if (left_out->other_split > 0)
        cli_warn(cli,
                 "%s: left out %zu row%s whose split is not train, valid or test (first: line %zu)",
                 path, left_out->other_split, plural(left_out->other_split),
                 left_out->first_other_split);
}

/* Labels may be any text, so these are classes of their own, but seldom on purpose. */
static void warn_of_odd_classes(const struct cli *cli, const char *path,
                                const struct corpus *corpus) {
    json_t *by_folded = json_object();
    bool warned = false;
    for (size_t c = 0; !warned && c < corpus->class_count; c++) {
        struct error ignored;
        const char *name = corpus->classes[c];
        char *folded = text_normalise(name, strlen(name), TOKENS_TEXT, &ignored);
        if (!folded)
            break;
        const char *twin = json_string_value(json_object_get(by_folded, folded));
        if (twin)
            cli_warn(cli, "%s: '%s' and '%s' differ only in letter case, and are two classes", path,
                     twin, name);
        else if (strcmp(folded, "readme") == 0)
            cli_warn(cli, "%s: '%s' is read as a class", path, name);
        warned = twin != NULL;
        json_object_set_new(by_folded, folded, json_string(name));
        free(folded);
    }
    json_decref(by_folded);
}

bool data_load(const struct cli *cli, const struct data_source *source, struct dataset *dataset,
               struct error *error) {
    if (!dataset_read(source, dataset, error))
        return false;
    warn_of_omissions(cli, source->path, &dataset->left_out);
    warn_of_odd_classes(cli, source->path, &dataset->parts.train);
    return true;
}

/* Takes one part, and releases the rest. */
static bool keep_part(const char *path, struct dataset *dataset, const char *part,
                      struct corpus *corpus, struct omissions *left_out, struct error *error) {
    if (left_out)
        *left_out = dataset->left_out;
    bool ok = dataset_take(dataset, part, corpus, error) || FAIL_WITHIN(error, "%s", path);
    dataset_free(dataset);
    return ok;
}

static void warn_of_untrained_classes(const struct cli *cli, const char *path,
                                      const struct corpus *train) {
    struct error ignored;
    size_t *sizes = corpus_class_sizes(train, &ignored), count = 0;
    char **missing = allocate(train->class_count, sizeof *missing, &ignored);
    for (size_t c = 0; sizes && missing && train->count > 0 && c < train->class_count; c++) {
        if (sizes[c] == 0)
            missing[count++] = train->classes[c];
    }
    if (count > 0)
        cli_warn(cli, "%s: missing from the training rows, and so from the model's classes: %s",
                 path, name_list(missing, count).text);
    free(sizes);
    free(missing);
}

bool data_load_training(const struct cli *cli, const struct data_source *source,
                        struct corpus *corpus, struct omissions *left_out, struct error *error) {
    struct dataset dataset;
    *corpus = (struct corpus){0};
    if (!data_load(cli, source, &dataset, error))
        return false;
    warn_of_untrained_classes(cli, source->path, &dataset.parts.train);
    return keep_part(source->path, &dataset, "train", corpus, left_out, error);
}

static void warn_of_repeats(const struct cli *cli, const char *path, const struct split *parts,
                            const struct corpus *held_out) {
    struct error ignored;
    size_t repeats;
    if (!cli->quiet && split_count_repeats(&parts->train, held_out, &repeats, &ignored) &&
        repeats > 0)
        cli_warn(cli, "%s: %zu of the %zu %s samples also occur in training", path, repeats,
                 held_out->count, held_out == &parts->test ? "test" : "validation");
}

bool data_load_scored(const struct cli *cli, const struct data_source *source, const char *part,
                      struct trained_on training, struct corpus *corpus, struct omissions *left_out,
                      struct error *error) {
    struct data_source as_trained = *source;
    struct dataset dataset;
    *corpus = (struct corpus){0};
    as_trained.tokens = token_mode_name(training.mode);
    if (source->tokens && strcmp(source->tokens, as_trained.tokens) != 0)
        return FAIL(error, "the training used --tokens %s, not %s", as_trained.tokens,
                    source->tokens);
    if (!data_load(cli, &as_trained, &dataset, error))
        return false;
    bool has_split = dataset.has_split;
    if (!part || strcmp(part, "test") == 0)
        warn_of_repeats(cli, source->path, &dataset.parts, &dataset.parts.test);
    if (!keep_part(source->path, &dataset, part ? part : "test", corpus, left_out, error))
        return false;
    if (part && !has_split)
        cli_warn(cli, "%s: there is no column 'split', so every sample is scored", source->path);
    if (corpus_align(corpus, training.classes, training.class_count, error))
        return true;
    corpus_free(corpus);
    return FAIL_WITHIN(error, "%s", source->path);
}

bool data_load_split(const struct cli *cli, const struct data_source *source,
                     const struct split_rule *rule, struct split *split, bool *has_split,
                     struct error *error) {
    struct dataset dataset;
    *split = (struct split){0};
    if (!data_load(cli, source, &dataset, error))
        return false;
    if (has_split)
        *has_split = dataset.has_split;
    bool lacks_valid = dataset.has_split && dataset.parts.valid.count == 0;
    bool ok = dataset_split(&dataset, rule, split, error) || FAIL_WITHIN(error, "%s", source->path);
    if (ok && lacks_valid)
        cli_warn(cli, "%s: no row's split is 'valid', so a fifth of the training rows validate",
                 source->path);
    warn_of_repeats(cli, source->path, split, &split->valid);
    warn_of_repeats(cli, source->path, split, &split->test);
    dataset_free(&dataset);
    return ok;
}

json_t *omissions_json(const struct omissions *left_out) {
    return json_pack(
        "{sI sI sI sI sI sI sI}", "no_label", (json_int_t)left_out->no_label, "no_text",
        (json_int_t)left_out->no_text, "other_split", (json_int_t)left_out->other_split,
        "repeated_headers", (json_int_t)left_out->repeated_headers, "title_lines",
        (json_int_t)left_out->title_lines, "empty_files", (json_int_t)left_out->empty_files,
        "other_files", (json_int_t)left_out->other_files);
}
