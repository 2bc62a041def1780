/* The parsers of architectures and search spaces. What they accept must read back the same. */
#include "fuzz/fuzzing.h"

#include "search/space.h"

#include <stdlib.h>
#include <string.h>

static void try_arch(const char *text) {
    struct error error;
    struct arch arch, again;
    if (!arch_parse(text, &arch, &error))
        return;
    for (const struct arch_key *key = arch_keys; key < arch_keys + ARCH_KEYS; key++)
        REQUIRE(arch_get(&arch, key) >= key->min && arch_get(&arch, key) <= key->max);
    struct arch_text formatted = arch_format(&arch);
    REQUIRE(arch_parse(formatted.text, &again, &error));
    REQUIRE(memcmp(&arch, &again, sizeof arch) == 0);
}

static void try_space(const char *text) {
    struct error error;
    struct space space, again;
    if (!space_make(&(struct space_request){.choices = text}, &space, &error))
        return;
    char *formatted = space_format(&space, &error);
    REQUIRE(space_make(&(struct space_request){.choices = formatted}, &again, &error));
    REQUIRE(space_size(&space) > 0 && space_size(&space) == space_size(&again));
    free(formatted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    REQUIRE(text);
    try_arch(text);
    try_space(text);
    free(text);
    return 0;
}
