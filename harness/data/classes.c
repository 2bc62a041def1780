#include "data/classes.h"

#include "base/memory.h"
#include "data/tokens.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A class may be spelled in several ways, but a column of identifiers must be refused early. */
enum { MAX_SPELLINGS = 4 * MAX_CLASSES };

static bool too_many_classes(struct error *error) {
    return FAIL(error, "there are more classes than the limit of %d", MAX_CLASSES);
}

static bool add_spelling(struct class_index *index, const char *spelling, uint32_t *number,
                         struct error *error) {
    if (json_object_size(index->numbers) == MAX_SPELLINGS)
        return too_many_classes(error);
    if (!grow(&index->names, &index->capacity, index->count + 1, sizeof(char *), error))
        return false;
    char *name = text_normalise(spelling, strlen(spelling), TOKENS_CHARS, error);
    if (!name)
        return false;
    *number = *name ? (uint32_t)index->count : NO_CLASS;
    if (*name)
        index->names[index->count++] = name;
    else
        free(name);
    if (!index->numbers)
        index->numbers = json_object();
    if (json_object_set_new_nocheck(index->numbers, spelling, json_integer(*number)) != 0)
        return FAIL(error, "out of memory");
    return true;
}

bool class_index_add(struct class_index *index, const char *label, size_t size, uint32_t *number,
                     struct error *error) {
    if (size > MAX_LABEL_BYTES)
        return FAIL(error, "a label has %zu bytes; the limit is %d", size, MAX_LABEL_BYTES);
    char spelling[MAX_LABEL_BYTES + 1];
    for (size_t i = 0; i < size; i++)
        spelling[i] = (char)(label[i] ? label[i] : ' ');
    spelling[size] = '\0';
    json_t *known = json_object_get(index->numbers, spelling);
    if (!known)
        return add_spelling(index, spelling, number, error);
    *number = (uint32_t)json_integer_value(known);
    return true;
}

static const char digits[] = "0123456789";

/* Whether the label is a decimal number. If so, `plain` is its length without a fraction and an
 * exponent that are both zero. */
static bool is_number(const char *label, size_t *plain) {
    const char *at = label + (*label == '-' || *label == '+');
    size_t whole = strspn(at, digits), fraction = 0;
    const char *point = at += whole;
    bool zeros = whole > 0;
    if (*at == '.' || *at == ',') {
        fraction = strspn(++at, digits);
        /* "1,000" is more likely a thousand than a one. */
        zeros &= strspn(at, "0") == fraction && !(*point == ',' && fraction == 3);
        at += fraction;
    }
    if ((*at == 'e' || *at == 'E') && (at[1] == '+' || at[1] == '-') && at[2]) {
        at += 2;
        zeros &= strspn(at, "0") == strspn(at, digits);
        at += strspn(at, digits);
    }
    *plain = (size_t)((zeros ? point : at) - label);
    return whole + fraction > 0 && !*at;
}

static bool marks_a_gap(const char *label) {
    static const char *const marks[] = {"NA",   "N/A", "#N/A", "<NA>", "NaN", "null",
                                        "None", "\\N", "-",    "?",    "."};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (strcasecmp(label, marks[i]) == 0)
            return true;
    }
    return false;
}

void class_index_read_as_numbers(struct class_index *index) {
    size_t numbers = 0, plain;
    for (size_t i = 0; i < index->count; i++) {
        if (is_number(index->names[i], &plain))
            numbers++;
        else if (!marks_a_gap(index->names[i]))
            return;
    }
    for (size_t i = 0; numbers > 0 && i < index->count; i++)
        index->names[i][is_number(index->names[i], &plain) ? plain : 0] = '\0';
}

static int by_bytes(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static uint32_t find_class(char *const *classes, size_t count, const char *name) {
    char *const *found = count ? bsearch(&name, classes, count, sizeof *classes, by_bytes) : NULL;
    return found ? (uint32_t)(found - classes) : NO_CLASS;
}

/* Gives each sample the class numbers[its label], and removes those that get NO_CLASS. */
static void relabel(struct corpus *corpus, const uint32_t *numbers) {
    size_t kept = 0, used = 0;
    for (size_t i = 0; i < corpus->count; i++) {
        uint32_t label = corpus->labels[i] == NO_CLASS ? NO_CLASS : numbers[corpus->labels[i]];
        size_t start = corpus->starts[i], length = corpus_length(corpus, i);
        if (label == NO_CLASS)
            continue;
        if (used != start)
            memmove(corpus->tokens + used, corpus->tokens + start, length * sizeof(uint32_t));
        corpus->starts[kept] = used;
        corpus->labels[kept++] = label;
        used += length;
    }
    if (corpus->count)
        corpus->starts[kept] = used;
    corpus->count = kept;
}

/* Lists the distinct names that the samples use, in order, and returns their number. `list` starts
 * as index->count null pointers. */
static size_t list_used(const struct class_index *index, struct corpus *const *corpora,
                        size_t count, char **list) {
    for (size_t part = 0; part < count; part++) {
        for (size_t i = 0; i < corpora[part]->count; i++) {
            uint32_t label = corpora[part]->labels[i];
            if (label != NO_CLASS)
                list[label] = index->names[label];
        }
    }
    size_t used = 0, distinct = 0;
    for (size_t i = 0; i < index->count; i++) {
        if (list[i] && *list[i])
            list[used++] = list[i];
    }
    qsort(list, used, sizeof *list, by_bytes);
    for (size_t i = 0; i < used; i++) {
        if (distinct == 0 || strcmp(list[i], list[distinct - 1]) != 0)
            list[distinct++] = list[i];
    }
    return distinct;
}

bool class_index_apply(const struct class_index *index, struct corpus *const *corpora, size_t count,
                       struct error *error) {
    char **classes = allocate(index->count, sizeof *classes, error);
    uint32_t *numbers = allocate(index->count, sizeof *numbers, error);
    bool ok = classes && numbers;
    size_t class_count = ok ? list_used(index, corpora, count, classes) : 0;
    if (class_count > MAX_CLASSES)
        ok = too_many_classes(error);
    for (size_t i = 0; ok && i < index->count; i++)
        numbers[i] = find_class(classes, class_count, index->names[i]);
    for (size_t part = 0; ok && part < count; part++) {
        relabel(corpora[part], numbers);
        ok = corpus_set_classes(corpora[part], classes, class_count, error);
    }
    free(classes);
    free(numbers);
    return ok;
}

void class_index_free(struct class_index *index) {
    for (size_t i = 0; i < index->count; i++)
        free(index->names[i]);
    free(index->names);
    json_decref(index->numbers);
    *index = (struct class_index){0};
}

size_t *corpus_class_sizes(const struct corpus *corpus, struct error *error) {
    size_t *sizes = allocate(corpus->class_count, sizeof *sizes, error);
    for (size_t i = 0; sizes && i < corpus->count; i++)
        sizes[corpus->labels[i]]++;
    return sizes;
}

bool corpus_drop_unused_classes(struct corpus *corpus, struct error *error) {
    struct class_index index = {.names = corpus->classes, .count = corpus->class_count};
    corpus->classes = NULL;
    corpus->class_count = 0;
    bool ok = class_index_apply(&index, &corpus, 1, error);
    class_index_free(&index);
    return ok;
}

/* One list may have come from a column of numbers, and the other not. */
static uint32_t find_same_number(char *const *classes, size_t count, const char *name) {
    size_t length, other;
    if (!is_number(name, &length))
        return NO_CLASS;
    for (size_t c = 0; c < count; c++) {
        if (is_number(classes[c], &other) && other == length && !memcmp(classes[c], name, length))
            return (uint32_t)c;
    }
    return NO_CLASS;
}

bool corpus_align(struct corpus *corpus, char *const *classes, size_t count, struct error *error) {
    size_t *sizes = corpus_class_sizes(corpus, error);
    uint32_t *numbers = allocate(corpus->class_count, sizeof *numbers, error);
    bool ok = sizes && numbers;
    for (size_t c = 0; ok && c < corpus->class_count; c++) {
        const char *name = corpus->classes[c];
        numbers[c] = find_class(classes, count, name);
        if (numbers[c] == NO_CLASS && sizes[c] > 0)
            numbers[c] = find_same_number(classes, count, name);
        if (numbers[c] == NO_CLASS && sizes[c] > 0)
            ok = FAIL(error,
                      "the class '%.100s' (%zu sample%s) is missing from training, which has %s",
                      name, sizes[c], plural(sizes[c]), name_list(classes, count).text);
    }
    if (ok)
        relabel(corpus, numbers);
    free(sizes);
    free(numbers);
    return ok && (corpus->classes == classes || corpus_set_classes(corpus, classes, count, error));
}

struct name_list name_list(char *const *names, size_t count) {
    enum { LONGEST_NAME = 60, LONGEST_ENTRY = LONGEST_NAME + 40 };
    struct name_list list = {""};
    size_t used = 0, shown = 0;
    for (; shown < count && used + LONGEST_ENTRY < sizeof list.text; shown++) {
        const char *name = names[shown];
        size_t length = strnlen(name, LONGEST_NAME);
        while (length > 0 && (name[length] & 0xC0) == 0x80)
            length--; /* Cut between characters. */
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s'%.*s%s'",
                                 shown ? ", " : "", (int)length, name, name[length] ? "..." : "");
    }
    if (shown < count)
        snprintf(list.text + used, sizeof list.text - used, " and %zu more", count - shown);
    return list;
}
