#include "hdc/pass.h"

#include "hdc/similarity.h"

#include <stdlib.h>

/* In coarse products of a block: a rank of a block; how much dearer either is alone, waiting for
 * the cache; the fetch of a sample, which a block hides behind its arithmetic; and following the
 * drift of an update. */
enum { RANK_COST = 2, LONE_FACTOR = 3, FETCH_COST = 20, DRIFT_COST = 20 };

enum { VISITS_TO_JUDGE = 1024, COARSE_CREDIT = 1 << 14 };

/* The pass looks ahead over a span of visits, to fetch the doubtful ones together. */
struct span {
    size_t end, count;
    size_t visits[ENCODER_BATCH];
    const struct encoded *vectors[ENCODER_BATCH];
    size_t doubts; /* of all of them together */
    bool cached;
};

struct walk {
    struct pass *pass;
    size_t class_count;
    double *ranks; /* of a span, and then of one more sample */
    uint32_t *doubts;
    uint32_t changed[2 * SCORING_BLOCK]; /* the classes updated since the block was scored */
    size_t changed_count;
    int64_t coarse_credit; /* coarse scoring goes on until it has wasted this much */
};

static uint32_t sample_at(const struct pass *pass, size_t visit) {
    return pass->order ? pass->order[visit] : (uint32_t)visit;
}

static uint32_t label_at(const struct pass *pass, size_t visit) {
    return pass->store->corpus->labels[sample_at(pass, visit)];
}

static bool may_skip(const struct pass *pass) {
    return pass->ledger && pass->ledger->drift->valid;
}

static size_t list_doubts(struct walk *walk, size_t visit) {
    const struct pass *pass = walk->pass;
    if (may_skip(pass))
        return ledger_is_sure(pass->ledger, visit)
                   ? 0
                   : ledger_doubts(pass->ledger, visit, walk->doubts);
    for (uint32_t c = 0; c < walk->class_count; c++)
        walk->doubts[c] = c;
    return walk->class_count;
}

static void change_class(struct walk *walk, uint32_t c, const struct encoded *x, int sign) {
    struct pass *pass = walk->pass;
    associative_memory_update(pass->memory, c, x, sign);
    if (pass->ledger)
        drift_follow(pass->ledger->drift, c);
    size_t at = 0;
    while (at < walk->changed_count && walk->changed[at] != c)
        at++;
    /* A full list stands for all classes. */
    if (at == walk->changed_count && at < COUNT_OF(walk->changed))
        walk->changed[walk->changed_count++] = c;
}

/* Acts on a sample's ranks for the listed classes (NULL: all), which include all that matter. */
static void conclude(struct walk *walk, size_t visit, const struct encoded *x,
                     const uint32_t *classes, size_t count, const double *ranks) {
    struct pass *pass = walk->pass;
    const struct arch *arch = &pass->memory->arch;
    uint32_t label = label_at(pass, visit);
    if (may_skip(pass))
        ledger_record(pass->ledger, visit, label, x, classes, count, ranks, EXACT_RANKS);
    if (pass->predicted) {
        pass->predicted[visit] = best_class(ranks, classes, count, NO_CLASS);
        if (pass->scores)
            pass->scores[visit] = two_class_score(ranks, similarity_divisor(arch, x));
        return;
    }
    uint32_t rival = best_class(ranks, classes, count, label);
    double lead = ranks[label] - ranks[rival];
    if (lead < 0 || (lead == 0 && rival < label) ||
        (arch->margin && lead < arch_margin(arch) * similarity_divisor(arch, x))) {
        change_class(walk, label, x, 1);
        change_class(walk, rival, x, -1);
        pass->updates++;
        pass->cost += DRIFT_COST;
    }
}

/* Scores the doubtful classes of one sample. `x` is NULL if it has not been fetched. */
static bool visit_alone(struct walk *walk, size_t visit, const struct encoded *x,
                        struct error *error) {
    struct pass *pass = walk->pass;
    size_t count = list_doubts(walk, visit);
    if (count == 0)
        return true;
    if (!x && !(x = store_fetch_extra(pass->store, pass->encoder, sample_at(pass, visit), error)))
        return false;
    double *ranks = walk->ranks + ENCODER_BATCH * walk->class_count;
    rank_classes(pass->memory, &x, 1, walk->doubts, count, ranks);
    conclude(walk, visit, x, walk->doubts, count, ranks);
    return true;
}

/* Finishes a sample of the block, scoring again the classes that have changed since. */
static void visit_in_block(struct walk *walk, size_t visit, const struct encoded *x,
                           double *ranks) {
    if (walk->changed_count == COUNT_OF(walk->changed))
        rank_classes(walk->pass->memory, &x, 1, NULL, walk->class_count, ranks);
    else if (walk->changed_count)
        rank_classes(walk->pass->memory, &x, 1, walk->changed, walk->changed_count, ranks);
    conclude(walk, visit, x, NULL, walk->class_count, ranks);
}

/* Each update spoils part of its block, so blocks shrink as updates become frequent. */
static size_t block_size(const struct walk *walk, size_t visited) {
    size_t updates = walk->pass->updates;
    if (updates * 24 <= visited)
        return SCORING_BLOCK;
    return updates * 6 <= visited ? SCORING_BLOCK / 2 : SCORING_BLOCK / 4;
}

/* What scoring a span costs in blocks, and sample by sample, at `each` for a product. */
static size_t dense_cost(const struct walk *walk, const struct span *span, size_t each) {
    return span->count * max_size(each * walk->class_count, span->cached ? 0 : FETCH_COST);
}

static size_t lone_cost(const struct span *span, size_t each) {
    return each * LONE_FACTOR * span->doubts + (span->cached ? 0 : FETCH_COST * span->count);
}

static bool is_dense(const struct walk *walk, const struct span *span, size_t each) {
    return span->count > 1 && dense_cost(walk, span, each) < lone_cost(span, each);
}

static size_t span_cost(const struct walk *walk, const struct span *span, size_t each) {
    return min_size(dense_cost(walk, span, each), lone_cost(span, each));
}

static void score_coarsely(struct walk *walk, const struct span *span, size_t first, size_t count,
                           const uint32_t *classes, size_t class_count) {
    struct pass *pass = walk->pass;
    coarse_products(pass->memory, pass->ledger->drift->newest, span->vectors + first, count,
                    classes, class_count, walk->ranks);
    for (size_t i = 0; i < count; i++) {
        size_t visit = span->visits[first + i];
        ledger_record(pass->ledger, visit, label_at(pass, visit), span->vectors[first + i], classes,
                      class_count, walk->ranks + i * walk->class_count, COARSE_PRODUCTS);
    }
}

/* Renews a span's bounds from the coarse copies, and drops the samples that this settles. */
static void sift_span(struct walk *walk, struct span *span) {
    size_t cost = span_cost(walk, span, 1), otherwise = span_cost(walk, span, RANK_COST);
    size_t count = span->count;
    bool dense = is_dense(walk, span, 1);
    span->cached = true;
    if (dense)
        score_coarsely(walk, span, 0, count, NULL, walk->class_count);
    span->count = span->doubts = 0;
    for (size_t i = 0; i < count; i++) {
        if (!dense)
            score_coarsely(walk, span, i, 1, walk->doubts, list_doubts(walk, span->visits[i]));
        size_t doubts = list_doubts(walk, span->visits[i]);
        span->visits[span->count] = span->visits[i];
        span->vectors[span->count] = span->vectors[i];
        span->count += doubts > 0;
        span->doubts += doubts;
    }
    walk->pass->cost += cost;
    walk->coarse_credit += (int64_t)otherwise - (int64_t)(cost + span_cost(walk, span, RANK_COST));
}

static bool plan_span(struct walk *walk, size_t start, struct span *span, struct error *error) {
    struct pass *pass = walk->pass;
    uint32_t samples[ENCODER_BATCH];
    size_t batch = encoder_batch_size(&pass->memory->arch);
    size_t last = min_size(pass->visits, start + 4 * batch);
    span->count = span->doubts = 0;
    span->cached = false;
    for (span->end = start; span->end < last && span->count < batch; span->end++) {
        if (may_skip(pass) &&
            (span->end = ledger_next_unsure(pass->ledger, span->end, last)) == last)
            break;
        size_t visit = span->end;
        size_t doubts = may_skip(pass) ? list_doubts(walk, visit) : walk->class_count;
        if (doubts == 0)
            continue;
        span->doubts += doubts;
        samples[span->count] = sample_at(pass, visit);
        span->visits[span->count++] = visit;
    }
    if (span->count == 0)
        return true;
    if (!store_fetch(pass->store, pass->encoder, samples, span->count, span->vectors, error))
        return false;
    if (may_skip(pass) && walk->coarse_credit > 0 && have_one_plane(span->vectors, span->count))
        sift_span(walk, span);
    pass->cost += span_cost(walk, span, RANK_COST);
    return true;
}

static bool run_span(struct walk *walk, size_t start, const struct span *span,
                     struct error *error) {
    struct pass *pass = walk->pass;
    bool dense = is_dense(walk, span, RANK_COST);
    size_t updates = pass->updates, next = 0, block_start = 0, block_end = 0;
    for (size_t visit = start; visit < span->end; visit++) {
        if (pass->updates == updates &&
            (visit = next < span->count ? span->visits[next] : span->end) == span->end)
            break;
        if (next == span->count || span->visits[next] != visit) {
            /* It was sure when the span was planned, which an update since may have changed. */
            if (!visit_alone(walk, visit, NULL, error))
                return false;
        } else if (!dense) {
            if (!visit_alone(walk, visit, span->vectors[next++], error))
                return false;
        } else {
            if (next == block_end) {
                block_start = next;
                block_end = min_size(span->count, next + block_size(walk, visit));
                rank_classes(pass->memory, span->vectors + next, block_end - next, NULL,
                             walk->class_count, walk->ranks);
                walk->changed_count = 0;
            }
            visit_in_block(walk, visit, span->vectors[next],
                           walk->ranks + (next - block_start) * walk->class_count);
            next++;
        }
    }
    return true;
}

bool pass_run(struct pass *pass, struct error *error) {
    struct walk walk = {.pass = pass, .class_count = pass->memory->class_count};
    walk.ranks = allocate((ENCODER_BATCH + 1) * walk.class_count, sizeof *walk.ranks, error);
    walk.doubts = allocate(walk.class_count, sizeof *walk.doubts, error);
    walk.coarse_credit = coarse_scoring_pays(pass->memory) ? COARSE_CREDIT : 0;
    bool ok = walk.ranks && walk.doubts;
    store_next_pass(pass->store);
    /* A sample that is skipped is surely right. */
    for (size_t visit = 0; pass->predicted && visit < pass->visits; visit++)
        pass->predicted[visit] = label_at(pass, visit);
    struct span span = {0};
    for (size_t start = 0; ok && start < pass->visits; start = span.end) {
        if (pass->ledger && start >= VISITS_TO_JUDGE &&
            pass->updates * VISITS_PER_UPDATE_TO_SKIP > start)
            pass->ledger->drift->valid = false;
        ok = plan_span(&walk, start, &span, error) && run_span(&walk, start, &span, error);
    }
    pass->cost /= RANK_COST;
    free(walk.ranks);
    free(walk.doubts);
    return ok;
}
