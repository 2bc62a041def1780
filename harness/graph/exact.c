#include "graph/exact.h"

static wide_count list_sum(const struct walk_lists *lists, size_t list, const wide_count *values,
                           size_t stride) {
    wide_count sum = 0;
    for (size_t e = lists->starts[list]; e < lists->starts[list + 1]; e++)
        sum += (uint32_t)lists->weights[e] * values[lists->items[e] * stride];
    return sum;
}

void exact_advance(struct recursion *recursion) {
    size_t level = recursion->level, stride = recursion->walks.stride;
    const struct panel_level *rows = &recursion->rows->levels[level];
    const struct panel_level *columns = &recursion->columns->levels[level];
    wide_count *walks = recursion->exact_walks, *half = recursion->exact_half;
    for (size_t r = 0; level > 0 && r < rows->count; r++) {
        for (size_t c = 0; c < columns[-1].count; c++)
            half[r * stride + c] = list_sum(&rows->children, r, walks + c, stride);
    }
    memset(walks, 0, rows->count * stride * sizeof *walks);
    for (size_t m = 0; m < recursion->match_count; m++) {
        const struct match *match = &recursion->matches[m];
        struct extent run = columns->runs[match->column_run];
        for (size_t r = match->rows.first; r < match->rows.end; r++) {
            for (size_t c = run.first; c < run.end; c++)
                walks[r * stride + c] =
                    level ? list_sum(&columns->children, c, half + r * stride, 1) : 1;
        }
    }
}

/* Each W is below 2^126, so nothing overflows. */
void exact_measure(struct recursion *recursion, size_t row, struct extent columns) {
    wide_count own = recursion->rows->levels[recursion->level].exact_own[row];
    const wide_count *others = recursion->columns->levels[recursion->level].exact_own;
    for (size_t c = columns.first; c < columns.end; c++) {
        size_t at = row * recursion->walks.stride + c;
        recursion->distances.data[at] += (double)(own + others[c] - 2 * recursion->exact_walks[at]);
    }
}
