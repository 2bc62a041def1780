#include "data/dataset.h"

#include "base/memory.h"
#include "data/classes.h"
#include "data/folder.h"
#include "data/table.h"
#include "data/tokens.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { TEXT, LABEL, SPLIT, WANTED };

static bool cell_is(struct span cell, const char *word) {
    return cell.size == strlen(word) && strncasecmp(cell.text, word, cell.size) == 0;
}

static struct corpus *find_part(struct split *parts, struct span name) {
    if (cell_is(name, "train"))
        return &parts->train;
    if (cell_is(name, "valid"))
        return &parts->valid;
    return cell_is(name, "test") ? &parts->test : NULL;
}

static size_t sample_count(const struct split *parts) {
    return parts->train.count + parts->valid.count + parts->test.count;
}

static bool add_row(const struct table *table, struct class_index *index, struct dataset *dataset,
                    struct error *error) {
    struct omissions *left_out = &dataset->left_out;
    struct span text = table_cell(table, TEXT), label = table_cell(table, LABEL);
    if (row_width(&table->row) == 0)
        return true;
    if (cell_is(text, table->columns[TEXT].name) && cell_is(label, table->columns[LABEL].name)) {
        left_out->repeated_headers++;
        return true;
    }
    struct corpus *part = dataset->has_split ? find_part(&dataset->parts, table_cell(table, SPLIT))
                                             : &dataset->parts.train;
    if (!part) {
        if (left_out->other_split++ == 0)
            left_out->first_other_split = table->row.first_line;
        return true;
    }
    uint32_t number;
    if (!class_index_add(index, label.text, label.size, &number, error))
        return false;
    if (number == NO_CLASS) {
        left_out->no_label++;
        return true;
    }
    size_t before = part->count;
    bool ok = corpus_append_text(part, text.text, text.size, number, error);
    left_out->no_text += part->count == before;
    return ok;
}

static bool read_rows(struct table *table, struct dataset *dataset, struct error *error) {
    struct class_index index = {0};
    struct split *parts = &dataset->parts;
    enum reading reading;
    while ((reading = table_next(table, true, error)) == READ_DONE) {
        if (!add_row(table, &index, dataset, error)) {
            table_blame(table, error);
            break;
        }
    }
    struct corpus *const corpora[] = {&parts->train, &parts->valid, &parts->test};
    size_t before = sample_count(parts);
    class_index_read_as_numbers(&index);
    bool ok =
        reading == READ_END && (class_index_apply(&index, corpora, COUNT_OF(corpora), error) ||
                                FAIL_WITHIN(error, "%s", input_name(table->lines.input)));
    dataset->left_out.no_label += before - sample_count(parts);
    class_index_free(&index);
    return ok;
}

static void set_mode(struct split *parts, enum token_mode mode) {
    parts->train.mode = parts->valid.mode = parts->test.mode = mode;
}

static bool is_smiles(const char *name) {
    struct error ignored;
    char *folded = text_normalise(name, strlen(name), TOKENS_TEXT, &ignored);
    bool smiles = folded && strcmp(folded, "smiles") == 0;
    free(folded);
    return smiles;
}

static bool read_table(const struct data_source *source, struct dataset *dataset,
                       struct error *error) {
    const char *text = source->text_column, *label = source->label_column;
    const struct wanted_column wanted[WANTED] = {
        [TEXT] = {{text ? text : "smiles", text ? NULL : "text"}, "--text-column"},
        [LABEL] = {{label ? label : "label"}, "--label-column"},
        [SPLIT] = {{"split"}, NULL},
    };
    struct table table;
    if (!table_open(&table, source->path, wanted, WANTED, error))
        return false;
    const struct found_column *columns = table.columns;
    dataset->has_split = columns[SPLIT].index != NO_COLUMN &&
                         columns[SPLIT].index != columns[TEXT].index &&
                         columns[SPLIT].index != columns[LABEL].index;
    dataset->left_out.title_lines = table.title_lines;
    if (!source->tokens && is_smiles(columns[TEXT].name))
        set_mode(&dataset->parts, TOKENS_CHARS);
    bool ok = columns[TEXT].index != columns[LABEL].index
                  ? read_rows(&table, dataset, error)
                  : FAIL(error, "%s: the column '%s' cannot be both the text and the label",
                         source->path, columns[TEXT].name);
    table_close(&table);
    return ok;
}

static bool check_not_empty(const char *path, const struct dataset *dataset, struct error *error) {
    const struct omissions *left_out = &dataset->left_out;
    if (sample_count(&dataset->parts) > 0)
        return true;
    if (left_out->no_label + left_out->no_text + left_out->other_split == 0)
        return FAIL(error, "%s: there are no samples: %s", path,
                    left_out->empty_files ? "its files are empty" : "it is empty below the header");
    return FAIL(error,
                "%s: there are no samples: of its rows, %zu have no label, %zu no text, and %zu a "
                "split other than train, valid or test",
                path, left_out->no_label, left_out->no_text, left_out->other_split);
}

bool dataset_read(const struct data_source *source, struct dataset *dataset, struct error *error) {
    *dataset = (struct dataset){0};
    enum token_mode mode = TOKENS_TEXT;
    if (source->tokens && !token_mode_parse(source->tokens, &mode, error))
        return false;
    set_mode(&dataset->parts, mode);
    struct split *parts = &dataset->parts;
    struct stat status;
    bool ok;
    if (stat(source->path, &status) == 0 && S_ISDIR(status.st_mode))
        ok = folder_read(source->path, &parts->train, &dataset->left_out, error) &&
             corpus_align(&parts->valid, parts->train.classes, parts->train.class_count, error) &&
             corpus_align(&parts->test, parts->train.classes, parts->train.class_count, error);
    else
        ok = read_table(source, dataset, error);
    if (ok && check_not_empty(source->path, dataset, error))
        return true;
    dataset_free(dataset);
    return false;
}

void dataset_free(struct dataset *dataset) {
    split_free(&dataset->parts);
}

static struct corpus move_out(struct corpus *corpus) {
    struct corpus moved = *corpus;
    *corpus = (struct corpus){.mode = moved.mode};
    return moved;
}

static bool no_rows_marked(const struct split *parts, const char *name, struct error *error) {
    return FAIL(error, "no row's split is '%s'; there are %zu train, %zu valid and %zu test rows",
                name, parts->train.count, parts->valid.count, parts->test.count);
}

bool dataset_take(struct dataset *dataset, const char *part, struct corpus *corpus,
                  struct error *error) {
    *corpus = (struct corpus){0};
    struct corpus *chosen = find_part(&dataset->parts, (struct span){part, strlen(part)});
    if (!chosen)
        return FAIL(error, "a split is train, valid or test, not '%s'", part);
    if (!dataset->has_split)
        chosen = &dataset->parts.train;
    if (chosen->count == 0)
        return no_rows_marked(&dataset->parts, part, error);
    *corpus = move_out(chosen);
    if (corpus_drop_unused_classes(corpus, error))
        return true;
    corpus_free(corpus);
    return false;
}

static bool align_to_training(struct corpus *part, const char *name, const struct corpus *train,
                              struct error *error) {
    return corpus_align(part, train->classes, train->class_count, error) ||
           FAIL_WITHIN(error, "in the %s rows", name);
}

bool dataset_split(struct dataset *dataset, const struct split_rule *rule, struct split *split,
                   struct error *error) {
    struct split *parts = &dataset->parts;
    *split = (struct split){0};
    if (parts->train.count == 0)
        return no_rows_marked(parts, "train", error);
    if (!corpus_drop_unused_classes(&parts->train, error) ||
        !align_to_training(&parts->valid, "valid", &parts->train, error) ||
        !align_to_training(&parts->test, "test", &parts->train, error))
        return false;
    if (parts->valid.count > 0) {
        *split = (struct split){move_out(&parts->train), move_out(&parts->valid),
                                move_out(&parts->test)};
        return true;
    }
    struct split_rule own_rule = *rule;
    if (parts->test.count > 0)
        own_rule.test_percent = 0;
    if (!split_stratified(&parts->train, &own_rule, split, error))
        return false;
    if (parts->test.count > 0) {
        corpus_free(&split->test);
        split->test = move_out(&parts->test);
    }
    return true;
}
