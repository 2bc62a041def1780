#include "search/space.h"

#include "base/memory.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The paper's Table 3, then the keys that the extended space adds. */
static const char standard_choices[] =
    "dim=1000..20000:1000,sparsity=10..90:10,gram=1..6:1,base=binary/bipolar,"
    "encoded=binary..int64:1,resultant=binary..int64:1,shift=0..7:1,op=mult/xor/and/or,"
    "lengths=1..3:1,margin=0/5/10/20/40/80,balance=0/1,average=0/1";

static bool add_choice(struct choices *choices, uint32_t value, struct error *error) {
    size_t place = 0;
    while (place < choices->count && choices->values[place] < value)
        place++;
    if (place < choices->count && choices->values[place] == value)
        return true;
    if (choices->count == MAX_CHOICES)
        return FAIL(error, "a key may have at most %d choices", MAX_CHOICES);
    memmove(&choices->values[place + 1], &choices->values[place],
            (choices->count++ - place) * sizeof value);
    choices->values[place] = value;
    return true;
}

static char *trim(char *text) {
    while (isspace((unsigned char)*text))
        text++;
    for (char *end = text + strlen(text); end > text && isspace((unsigned char)end[-1]);)
        *--end = '\0';
    return text;
}

/* Ends `text` at the first `separator`, and returns what follows it, or NULL if there is none. */
static char *cut(char *text, const char *separator) {
    char *found = strstr(text, separator);
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(separator);
}

static bool parse_value(const struct arch_key *key, char *text, uint32_t *value,
                        struct error *error) {
    text = trim(text);
    return arch_parse_value(key, text, strlen(text), value, error);
}

static bool add_grid(struct choices *choices, uint32_t low, uint32_t high, char *step_text,
                     struct error *error) {
    static const struct arch_key step_key = {.name = "a step", .min = 1, .max = MAX_DIM};
    uint32_t step;
    if (!parse_value(&step_key, step_text, &step, error))
        return false;
    for (uint32_t value = low; value <= high; value += step) {
        if (!add_choice(choices, value, error))
            return false;
    }
    return true;
}

static bool add_standard(struct choices *choices, uint32_t low, uint32_t high,
                         const struct choices *standard, struct error *error) {
    bool any = false;
    for (size_t i = 0; i < standard->count; i++) {
        if (standard->values[i] < low || standard->values[i] > high)
            continue;
        any = true;
        if (!add_choice(choices, standard->values[i], error))
            return false;
    }
    return any || FAIL(error, "none of the standard choices is in this range; give it a step, as "
                              "in 100..500:100");
}

/* An item is VALUE, LOW..HIGH or LOW..HIGH:STEP. An end left out is that of the standard choices.
 */
static bool add_item(struct choices *choices, const struct arch_key *key, char *item,
                     const struct choices *standard, struct error *error) {
    uint32_t low = standard->values[0], high = standard->values[max_size(standard->count, 1) - 1];
    char *upper = cut(item, "..");
    if (!upper)
        return parse_value(key, item, &low, error) && add_choice(choices, low, error);
    char *step = cut(upper, ":");
    if ((*trim(item) && !parse_value(key, item, &low, error)) ||
        (*trim(upper) && !parse_value(key, upper, &high, error)))
        return false;
    if (low > high)
        return FAIL(error, "the range is empty: it starts above its end");
    return step ? add_grid(choices, low, high, step, error)
                : add_standard(choices, low, high, standard, error);
}

static bool set_key(struct space *space, char *clause, const struct space *standard,
                    bool named[ARCH_KEYS], struct error *error) {
    char *items = cut(clause, "="), *name = trim(clause);
    if (!items)
        return FAIL(error, "'%s' is not KEY=CHOICES; write a list with slashes, as in op=mult/xor",
                    name);
    const struct arch_key *key = arch_find_key(name, strlen(name), error);
    if (!key)
        return false;
    size_t k = (size_t)(key - arch_keys);
    if (named[k])
        return FAIL(error, "%s is given twice; write a list with slashes", key->name);
    named[k] = true;
    space->keys[k].count = 0;
    for (char *next; items; items = next) {
        next = cut(items, "/");
        if (!add_item(&space->keys[k], key, items, &standard->keys[k], error))
            return FAIL_WITHIN(error, "the choices of %s", key->name);
    }
    return true;
}

static bool set_keys(struct space *space, const char *text, const struct space *standard,
                     struct error *error) {
    char *copy = format_string(error, "%s", text);
    bool ok = copy != NULL, named[ARCH_KEYS] = {0};
    for (char *clause = copy, *next; ok && clause; clause = next) {
        next = cut(clause, ",");
        ok = !*trim(clause) || set_key(space, clause, standard, named, error);
    }
    free(copy);
    return ok;
}

static void fix_keys(struct space *space, size_t first, const struct arch *arch) {
    for (size_t k = first; k < ARCH_KEYS; k++)
        space->keys[k] = (struct choices){1, {arch_get(arch, &arch_keys[k])}};
}

bool space_make(const struct space_request *request, struct space *space, struct error *error) {
    struct space standard = {0};
    if (!set_keys(&standard, standard_choices, &standard, error))
        return false;
    *space = standard;
    if (!request->name || strcasecmp(request->name, "paper") == 0) {
        space->name = "paper";
        fix_keys(space, ARCH_PAPER_KEYS, &arch_default);
    } else if (strcasecmp(request->name, "extended") == 0) {
        space->name = "extended";
    } else {
        return FAIL(error, "there is no space '%s'; the spaces are paper and extended",
                    request->name);
    }
    if (request->arch) {
        struct arch arch;
        if (!arch_parse(request->arch, &arch, error))
            return false;
        fix_keys(space, 0, &arch);
    }
    return !request->choices || set_keys(space, request->choices, &standard, error);
}

/* The keys' limits and MAX_CHOICES keep this below 2^53. */
uint64_t space_size(const struct space *space) {
    uint64_t size = 1;
    for (size_t k = 0; k < ARCH_KEYS; k++)
        size *= space->keys[k].count;
    return size;
}

struct point space_point(const struct space *space, uint64_t number) {
    struct point point;
    for (size_t k = ARCH_KEYS; k-- > 0; number /= space->keys[k].count)
        point.picks[k] = (uint8_t)(number % space->keys[k].count);
    return point;
}

struct arch space_arch(const struct space *space, const struct point *point) {
    struct arch arch = arch_default;
    for (size_t k = 0; k < ARCH_KEYS; k++)
        arch_set(&arch, &arch_keys[k], space->keys[k].values[point->picks[k]]);
    return arch;
}

char *space_format(const struct space *space, struct error *error) {
    enum { ROOM = ARCH_KEYS * (MAX_CHOICES + 2) * 12 };
    char *text = allocate(ROOM, 1, error);
    size_t used = 0;
    for (size_t k = 0; text && k < ARCH_KEYS; k++) {
        const struct arch_key *key = &arch_keys[k];
        used += (size_t)snprintf(text + used, ROOM - used, "%s%s", k ? "," : "", key->name);
        for (size_t i = 0; i < space->keys[k].count; i++) {
            uint32_t value = space->keys[k].values[i];
            text[used++] = i ? '/' : '=';
            if (key->words)
                used +=
                    (size_t)snprintf(text + used, ROOM - used, "%s", key->words[value - key->min]);
            else
                used += (size_t)snprintf(text + used, ROOM - used, "%" PRIu32, value);
        }
    }
    return text;
}
