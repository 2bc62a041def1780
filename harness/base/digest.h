/* SHA-256, as lower-case hexadecimal text. */
#ifndef HDLAB_BASE_DIGEST_H
#define HDLAB_BASE_DIGEST_H

#include <nettle/sha2.h>
#include <stddef.h>

struct digest {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
};

struct digest digest_of(const void *data, size_t size);

/* For data in pieces: ends a hash begun with Nettle's sha256_init() and sha256_update(). */
struct digest digest_finish(struct sha256_ctx *hash);

#endif
