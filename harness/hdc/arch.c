#include "hdc/arch.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const types[] = {"binary", "bipolar", "int8", "int16", "int32", "int64"};
static const char *const bindings[] = {"mult", "xor", "and", "or"};

#define KEY(name, min, max, words)                                                                 \
    { #name, offsetof(struct arch, name), min, max, words }
const struct arch_key arch_keys[ARCH_KEYS] = {
    KEY(dim, 1, MAX_DIM, NULL),
    KEY(sparsity, 1, 99, NULL),
    KEY(gram, 1, MAX_GRAM, NULL),
    KEY(base, TYPE_BINARY, TYPE_BIPOLAR, types),
    KEY(encoded, TYPE_BINARY, TYPE_INT64, types),
    KEY(resultant, TYPE_BINARY, TYPE_INT64, types),
    KEY(shift, 0, MAX_SHIFT, NULL),
    KEY(op, BIND_MULT, BIND_OR, bindings),
    KEY(lengths, 1, MAX_GRAM, NULL),
    KEY(margin, 0, 1000, NULL),
    KEY(balance, 0, 1, NULL),
    KEY(average, 0, 1, NULL),
};

const struct arch arch_default = {.dim = 10000,
                                  .sparsity = 50,
                                  .gram = 4,
                                  .base = TYPE_BIPOLAR,
                                  .encoded = TYPE_INT8,
                                  .resultant = TYPE_INT32,
                                  .shift = 1,
                                  .op = BIND_MULT,
                                  .lengths = 1};

/* The hand-made architectures that the paper compares with. */
static const struct {
    const char *name, *spec;
} presets[] = {
    {"molehd", "gram=3,encoded=int32,shift=0,balance=1"},
    {"random-indexing", "gram=4,encoded=int32"},
    {"reec", "gram=3,base=binary,encoded=binary,resultant=binary,op=xor"},
};

uint32_t arch_get(const struct arch *arch, const struct arch_key *key) {
    uint32_t value;
    memcpy(&value, (const char *)arch + key->offset, sizeof value);
    return value;
}

void arch_set(struct arch *arch, const struct arch_key *key, uint32_t value) {
    memcpy((char *)arch + key->offset, &value, sizeof value);
}

static void trim(const char **text, size_t *length) {
    for (; *length && isspace((unsigned char)**text); --*length)
        ++*text;
    while (*length && isspace((unsigned char)(*text)[*length - 1]))
        --*length;
}

static bool spells(const char *text, size_t length, const char *word) {
    return strlen(word) == length && strncasecmp(text, word, length) == 0;
}

/* How much of a user's text an error quotes, so that the list after it always fits. */
static int quoted(size_t length) {
    return (int)min_size(length, 80);
}

static void list_choice(struct error *error, size_t index, const char *word) {
    size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s %s", index ? "," : "", word);
}

const struct arch_key *arch_find_key(const char *name, size_t length, struct error *error) {
    trim(&name, &length);
    for (size_t k = 0; k < ARCH_KEYS; k++) {
        if (spells(name, length, arch_keys[k].name))
            return &arch_keys[k];
    }
    error_set(error, "an architecture has no key '%.*s'; the keys are", quoted(length), name);
    for (size_t k = 0; k < ARCH_KEYS; k++)
        list_choice(error, k, arch_keys[k].name);
    return NULL;
}

bool arch_parse_value(const struct arch_key *key, const char *text, size_t length, uint32_t *value,
                      struct error *error) {
    trim(&text, &length);
    if (key->words) {
        for (*value = key->min; *value <= key->max; ++*value) {
            if (spells(text, length, key->words[*value]))
                return true;
        }
        error_set(error, "%s cannot be '%.*s'; it is one of", key->name, quoted(length), text);
        for (uint32_t choice = key->min; choice <= key->max; choice++)
            list_choice(error, choice, key->words[choice]);
        return false;
    }
    size_t digits = 0;
    for (*value = 0; digits < length && isdigit((unsigned char)text[digits]) && *value <= key->max;)
        *value = *value * 10 + (uint32_t)(text[digits++] - '0');
    if (length == 0 || digits < length || *value < key->min || *value > key->max)
        return FAIL(error, "%s cannot be '%.*s'; it is a whole number from %u to %u", key->name,
                    quoted(length), text, key->min, key->max);
    return true;
}

static bool parse_pairs(const char *spec, struct arch *arch, struct error *error) {
    bool seen[ARCH_KEYS] = {0};
    while (*(spec += strspn(spec, ", \t\r\n"))) {
        size_t length = strcspn(spec, ","), name_length = strcspn(spec, ",=");
        const struct arch_key *key = arch_find_key(spec, name_length, error);
        uint32_t value;
        if (!key)
            return false;
        if (name_length == length)
            return FAIL(error, "%s has no value; write %s=VALUE", key->name, key->name);
        if (seen[key - arch_keys])
            return FAIL(error, "the architecture gives %s twice", key->name);
        if (!arch_parse_value(key, spec + name_length + 1, length - name_length - 1, &value, error))
            return false;
        seen[key - arch_keys] = true;
        arch_set(arch, key, value);
        spec += length;
    }
    return true;
}

bool arch_parse(const char *spec, struct arch *arch, struct error *error) {
    *arch = arch_default;
    const char *first = spec, *rest = spec + strcspn(spec, ",=");
    size_t length = (size_t)(rest - first);
    trim(&first, &length);
    if (*rest == '=' || length == 0)
        return parse_pairs(spec, arch, error);
    for (size_t p = 0; p < COUNT_OF(presets); p++) {
        if (spells(first, length, presets[p].name))
            return parse_pairs(presets[p].spec, arch, error) && parse_pairs(rest, arch, error);
    }
    error_set(error, "'%.*s' is neither KEY=VALUE nor one of the presets", quoted(length), first);
    for (size_t p = 0; p < COUNT_OF(presets); p++)
        list_choice(error, p, presets[p].name);
    return false;
}

struct arch_text arch_format(const struct arch *arch) {
    struct arch_text spec = {""};
    for (size_t k = 0; k < ARCH_KEYS; k++) {
        const struct arch_key *key = &arch_keys[k];
        uint32_t value = arch_get(arch, key);
        if (k >= ARCH_PAPER_KEYS && value == arch_get(&arch_default, key))
            continue;
        char number[16];
        snprintf(number, sizeof number, "%u", value);
        size_t used = strlen(spec.text);
        snprintf(spec.text + used, sizeof spec.text - used, "%s%s=%s", k ? "," : "", key->name,
                 key->words ? key->words[value] : number);
    }
    return spec;
}

struct arch arch_canonical(const struct arch *arch, size_t longest, size_t samples, size_t epochs) {
    struct arch same = *arch;
    same.lengths = arch_lengths(arch);
    if (same.gram == 1) {
        same.op = BIND_XOR;
        same.shift = 0;
    }
    if (same.base == TYPE_BINARY && same.op == BIND_MULT)
        same.op = BIND_AND;

    /* An integer type that never clamps is as good as the widest. */
    double peak = (double)longest * same.lengths;
    if (type_is_one_bit(same.encoded)) {
        peak = 1;
        same.base = TYPE_BIPOLAR; /* More than half of the votes is the same test on both bases. */
    } else if (peak <= (double)type_limit(same.encoded)) {
        same.encoded = TYPE_INT64;
    }
    double visits = (double)samples * (same.balance ? (double)samples : 1) * ((double)epochs + 1);
    if (!type_is_one_bit(same.resultant) && peak * visits <= (double)type_limit(same.resultant))
        same.resultant = TYPE_INT64;

    if (arch_uses_hamming(&same))
        same.encoded = same.resultant = TYPE_BIPOLAR;
    return same;
}
