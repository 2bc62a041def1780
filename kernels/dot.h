/* Integer dot products, of bytes with bytes and of bytes with 16-bit words.
 *
 * Sums run in 32-bit lanes, which start at 2^31 so that they can be widened as unsigned numbers. A
 * lane gets 4 in every VEC_BYTES products. A product with a word is at most 2^22, and one with a
 * (biased) byte below 2^15, so 508 and 65,536 products fit: hence the two spans. */

enum {
    WORD_SPAN = 127 * VEC_BYTES,
    BYTE_SPAN = 16384 * VEC_BYTES,
    DOT_PANEL = 24,   /* rows of `b` that are taken together */
    DOT_ROWS = 8,     /* and of `a`: a tile of `b` then comes from the L2 cache once for them all */
    DOT_CHUNK = 2048, /* elements of those rows of `a`, which stay in the L1 cache */
};

INLINE sums32 start_lanes(void) {
    return (sums32)splat32(INT32_MIN);
}

INLINE sums32 add_sums(sums32 a, sums32 b) {
    return (sums32)add32((vec)a, (vec)b);
}

static const int64_t LANES_START = (int64_t)VEC_BYTES / 4 << 31;

INLINE int64_t finish_lanes(sums32 lanes) {
    return total(add_pairs32((vec)lanes)) - LANES_START;
}

/* One vector of each of two rows gives x . y and the sum of y. Several ways hide the latency. */
INLINE struct moments product_and_sum(const int8_t *x, const int8_t *y, size_t dim, bool with_sum) {
    enum { WAYS = VEC_BYTES == 64 ? 8 : 4, STRIDE = WAYS * DOT8_STEP };
    struct moments result = {0, 0};
    while (dim > 0) {
        size_t span = least(dim, BYTE_SPAN), at = 0;
        sums32 products[WAYS] = {start_lanes()}, sums[WAYS] = {start_lanes()};
        for (; at + STRIDE <= span; at += STRIDE) {
            read_ahead(x + at, STRIDE);
            read_ahead(y + at, STRIDE);
            UNROLLED
            for (size_t way = 0; way < WAYS; way++) {
                vec right = dot8_right(y + at + way * DOT8_STEP);
                products[way] = dot8(products[way], dot8_left(x + at + way * DOT8_STEP), right);
                sums[way] = dot8(sums[way], dot8_ones(), right);
            }
        }
        sums32 product = products[0], sum = sums[0];
        UNROLLED
        for (size_t way = 1; way < WAYS; way++) {
            product = add_sums(product, products[way]);
            sum = add_sums(sum, sums[way]);
        }
        for (; at < span; at += DOT8_STEP) {
            int8_t left[VEC_BYTES], right[VEC_BYTES];
            store(left, load_some(x + at, span - at));
            store(right, load_some(y + at, span - at));
            product = dot8(product, dot8_left(left), dot8_right(right));
            sum = dot8(sum, dot8_ones(), dot8_right(right));
        }
        result.square += finish_lanes(product);
        result.sum += with_sum ? finish_lanes(sum) : 0;
        x += span;
        y += span;
        dim -= span;
    }
    result.square -= DOT8_BIAS * result.sum;
    return result;
}

static int64_t dot_i8(const int8_t *a, const int8_t *b, size_t dim) {
    return product_and_sum(a, b, dim, DOT8_BIAS != 0).square;
}

static struct moments moments_i8(const int8_t *in, size_t dim) {
    return product_and_sum(in, in, dim, true);
}

/* Elements `from` .. `to` - 1, whole vectors of bytes, of a few rows of `a` and of `b`. */
struct dot_tile {
    sums32 (*lanes)[DOT_PANEL]; /* a row of running sums for each row of `a` */
    size_t column;              /* where this tile's sums are in those rows */
    const int8_t *const *a;
    const void *const *b;
    size_t from, to;
    const int8_t *ahead; /* a row to bring into the cache meanwhile */
};

INLINE void dot_step(sums32 sums[][DOT_TILE_B], const int8_t *const *a, size_t a_count,
                     const char *const *b, size_t b_count, size_t at, bool words) {
    vec left[DOT_TILE_A];
    UNROLLED
    for (size_t i = 0; i < a_count; i++)
        left[i] = words ? load_widened(a[i] + at) : dot8_left(a[i] + at);
    UNROLLED
    for (size_t j = 0; j < b_count; j++) {
        vec right = words ? load(b[j] + 2 * at) : dot8_right(b[j] + at);
        UNROLLED
        for (size_t i = 0; i < a_count; i++)
            sums[i][j] =
                words ? dot16(sums[i][j], left[i], right) : dot8(sums[i][j], left[i], right);
    }
}

INLINE void run_dot_tile(const struct dot_tile *tile, size_t a_count, size_t b_count, bool words) {
    /* A lone row of `a` has too few sums to hide the latency, so each step gets its own. */
    size_t step = words ? VEC_BYTES / 2 : DOT8_STEP, steps = VEC_BYTES / step;
    size_t ways = a_count == 1 ? steps : 1;
    sums32 sums[DOT_TILE_A][DOT_TILE_B];
    const int8_t *a[DOT_TILE_A], *ahead = tile->ahead;
    const char *b[DOT_TILE_B];
    UNROLLED
    for (size_t j = 0; j < b_count; j++) {
        b[j] = tile->b[j];
        sums[1][j] = (sums32){0};
        UNROLLED
        for (size_t i = 0; i < a_count; i++) {
            a[i] = tile->a[i];
            sums[i][j] = tile->lanes[i][tile->column + j];
        }
    }
    size_t at = tile->from, to = tile->to;
    do {
        __builtin_prefetch(ahead + at, 0, 2);
        UNROLLED
        for (size_t s = 0; s < steps; s++)
            dot_step(sums + s % ways, a, a_count, b, b_count, at + s * step, words);
        at += VEC_BYTES;
    } while (at < to);
    UNROLLED
    for (size_t j = 0; j < b_count; j++) {
        UNROLLED
        for (size_t i = 0; i < a_count; i++)
            tile->lanes[i][tile->column + j] =
                ways > 1 ? add_sums(sums[0][j], sums[1][j]) : sums[i][j];
    }
}

/* These turn the sizes into constants, so that every sum stays in a register. */
INLINE void dot_tile_of_height(const struct dot_tile *tile, size_t a_count, size_t b_count,
                               bool words) {
    UNROLLED
    for (size_t width = 1; width <= DOT_TILE_B; width++) {
        if (b_count == width)
            run_dot_tile(tile, a_count, width, words);
    }
}

INLINE void dot_tile_of_kind(const struct dot_tile *tile, size_t a_count, size_t b_count,
                             bool words) {
    if (a_count == 1)
        dot_tile_of_height(tile, 1, b_count, words);
    else if (a_count < DOT_TILE_A)
        dot_tile_of_height(tile, 2, b_count, words);
    else
        dot_tile_of_height(tile, DOT_TILE_A, b_count, words);
}

static __attribute__((noinline)) void dot_tile(const struct dot_tile *tile, size_t a_count,
                                               size_t b_count, bool words) {
    if (words)
        dot_tile_of_kind(tile, a_count, b_count, true);
    else
        dot_tile_of_kind(tile, a_count, b_count, false);
}

/* Up to DOT_ROWS rows of `a` against up to DOT_PANEL rows of `b`. */
struct dot_panel {
    const int8_t *const *a;
    const void *const *b;
    size_t a_count, b_count;
    size_t later; /* how many rows of `a` follow these */
    bool words;
};

static void dot_chunk(sums32 (*lanes)[DOT_PANEL], const struct dot_panel *panel, size_t from,
                      size_t to) {
    struct dot_tile tile = {.b = panel->b, .from = from, .to = to};
    /* Tiles of nearly equal width: 21 rows go as 6, 5, 5 and 5. */
    size_t tiles = (panel->b_count + DOT_TILE_B - 1) / DOT_TILE_B, fetched = 0;
    for (size_t t = 0, width = DOT_TILE_B; t < tiles; t++) {
        while ((width - 1) * (tiles - t) >= panel->b_count - tile.column)
            width--;
        for (size_t row = 0, height; row < panel->a_count; row += height) {
            height =
                panel->a_count - row >= DOT_TILE_A ? DOT_TILE_A : least(panel->a_count - row, 2);
            tile.lanes = lanes + row;
            tile.a = panel->a + row;
            tile.ahead = panel->a[fetched < panel->later ? panel->a_count + fetched++ : row];
            dot_tile(&tile, height, width, panel->words);
        }
        tile.column += width;
        tile.b += width;
    }
}

/* The last elements, too few for a vector, are copied and padded with zeros. */
static void dot_tail(sums32 (*lanes)[DOT_PANEL], struct dot_panel panel, size_t from, size_t to) {
    vec a_copies[DOT_ROWS], b_copies[DOT_PANEL][2];
    const int8_t *a[DOT_ROWS];
    const void *b[DOT_PANEL];
    size_t size = panel.words ? 2 : 1;
    for (size_t i = 0; i < panel.a_count; i++) {
        a_copies[i] = load_partial(panel.a[i] + from, to - from);
        a[i] = (const int8_t *)&a_copies[i];
    }
    for (size_t j = 0; j < panel.b_count; j++) {
        for (size_t v = 0; v < size; v++)
            b_copies[j][v] =
                load_nth((const char *)panel.b[j] + from * size, v, (to - from) * size);
        b[j] = b_copies[j];
    }
    panel = (struct dot_panel){a, b, panel.a_count, panel.b_count, 0, panel.words};
    dot_chunk(lanes, &panel, 0, VEC_BYTES);
}

static void dot_span(int64_t totals[][DOT_PANEL], const struct dot_panel *panel, size_t from,
                     size_t to) {
    sums32 lanes[DOT_ROWS][DOT_PANEL];
    size_t whole = to - (to - from) % VEC_BYTES, width = (panel->b_count + 3) / 4 * 4;
    for (size_t i = 0; i < panel->a_count; i++) {
        for (size_t j = 0; j < width; j++)
            lanes[i][j] = start_lanes();
    }
    /* With a single tile nothing is read twice, so there is no call for chunks. */
    size_t chunk =
        panel->b_count > DOT_TILE_B || panel->a_count > DOT_TILE_A ? DOT_CHUNK : BYTE_SPAN;
    for (size_t at = from; at < whole; at += chunk)
        dot_chunk(lanes, panel, at, least(whole, at + chunk));
    if (whole < to)
        dot_tail(lanes, *panel, whole, to);
    for (size_t i = 0; i < panel->a_count; i++) {
        for (size_t j = 0; j < width; j += 4) {
            const sums32 *four = &lanes[i][j];
            int64_t sums[4];
            total4(sums, add_pairs32((vec)four[0]), add_pairs32((vec)four[1]),
                   add_pairs32((vec)four[2]), add_pairs32((vec)four[3]));
            for (size_t k = 0; k < 4; k++)
                totals[i][j + k] += sums[k] - LANES_START;
        }
    }
}

/* Writes out[i * a_stride + j * b_stride]. */
static void dot_many(int64_t *out, size_t a_stride, size_t b_stride, struct dot_panel all,
                     size_t dim) {
    size_t span = all.words ? WORD_SPAN : BYTE_SPAN;
    for (size_t first = 0; first < all.b_count; first += DOT_PANEL) {
        struct dot_panel panel = {.b = all.b + first,
                                  .b_count = least(DOT_PANEL, all.b_count - first),
                                  .words = all.words};
        int64_t biases[DOT_PANEL] = {0};
        for (size_t j = 0; DOT8_BIAS != 0 && !all.words && j < panel.b_count; j++)
            biases[j] = -DOT8_BIAS * product_and_sum(panel.b[j], panel.b[j], dim, true).sum;
        for (size_t row = 0; row < all.a_count; row += panel.a_count) {
            size_t left = all.a_count - row;
            panel.a = all.a + row;
            panel.a_count = least(left, DOT_ROWS);
            panel.later = least(left - panel.a_count, DOT_ROWS);
            int64_t totals[DOT_ROWS][DOT_PANEL];
            for (size_t i = 0; i < panel.a_count; i++)
                memcpy(totals[i], biases, sizeof biases);
            for (size_t from = 0; from < dim; from += span)
                dot_span(totals, &panel, from, least(dim, from + span));
            for (size_t i = 0; i < panel.a_count; i++) {
                for (size_t j = 0; j < panel.b_count; j++)
                    out[(row + i) * a_stride + (first + j) * b_stride] = totals[i][j];
            }
        }
    }
}

static void dot_i8_many(int64_t *out, const int8_t *const *a, size_t a_count,
                        const int8_t *const *b, size_t b_count, size_t dim) {
    /* Undoing the bias takes a pass over each row of `b`, so a few rows of `a` take that part. */
    if (DOT8_BIAS != 0 && a_count <= DOT_TILE_B && a_count < b_count)
        dot_many(out, 1, b_count,
                 (struct dot_panel){b, (const void *const *)a, b_count, a_count, 0, false}, dim);
    else
        dot_many(out, b_count, 1,
                 (struct dot_panel){a, (const void *const *)b, a_count, b_count, 0, false}, dim);
}

static void dot_i16_many(int64_t *out, const int8_t *const *a, size_t a_count,
                         const int16_t *const *b, size_t b_count, size_t dim) {
    dot_many(out, b_count, 1,
             (struct dot_panel){a, (const void *const *)b, a_count, b_count, 0, true}, dim);
}
