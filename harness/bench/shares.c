#include "bench/shares.h"

#include "bench/operands.h"

#include <math.h>

/* Nanoseconds for a byte on each thread; 0 where it was not measured. */
struct costs {
    double traffic[TRAFFIC_KINDS], operations[OPERATIONS];
    size_t found;
};

static struct costs measured_costs(const struct plan *plan, const struct benchmark *kernel) {
    struct costs costs = {0};
    enum level level = benchmark_level(kernel);
    for (const struct benchmark *b = plan->benchmarks; b < plan->benchmarks + plan->count; b++) {
        if (b->variant->tier != kernel->variant->tier || b->placement != kernel->placement)
            continue;
        if (b->kind == KIND_TRAFFIC && b->level == level)
            costs.traffic[b->which] = b->fastest / (double)b->working_set;
        else if (b->kind == KIND_OPERATION)
            costs.operations[b->which] = b->fastest / ROUND_BYTES;
        else
            continue;
        costs.found++;
    }
    return costs;
}

struct share share_of_ceiling(const struct plan *plan, const struct benchmark *kernel) {
    struct costs costs = measured_costs(plan, kernel);
    if (costs.found < TRAFFIC_KINDS + OPERATIONS)
        return (struct share){0, ""};
    struct shape shape = kernel->kernel->test->shape(kernel->dim);
    double read = shape_bytes(&shape, ACCESS_READ), written = shape_bytes(&shape, ACCESS_WRITE);
    /* An operand that is updated in place moves fewer cache lines than the stream loop does. */
    double updated = shape_bytes(&shape, ACCESS_UPDATE);
    double streamed = 3 * fmin(written - updated, (read - updated) / 2);
    const double *work = shape.operations, *cost = costs.operations;
    /* Logic, adders and counting compete for the same units, so their times add up. */
    const struct share least[] = {
        {read * fmin(costs.traffic[TRAFFIC_LOAD], costs.traffic[TRAFFIC_LOAD4]), "load"},
        {written * costs.traffic[TRAFFIC_STORE], "store"},
        {streamed * costs.traffic[TRAFFIC_STREAM], "stream"},
        {work[OP_LOGIC] * cost[OP_LOGIC] + work[OP_ADDER] * cost[OP_ADDER] +
             work[OP_POPCOUNT] * fmin(cost[OP_POPCOUNT], cost[OP_ADDER]),
         "logic"},
        {work[OP_DOT_I8] * cost[OP_DOT_I8] +
             work[OP_DOT_I16] * fmin(cost[OP_DOT_I16], cost[OP_DOT_I8]),
         "multiply"},
    };
    struct share share = least[0];
    for (size_t i = 1; i < COUNT_OF(least); i++)
        share = least[i].value > share.value ? least[i] : share;
    share.value /= kernel->fastest;
    return share;
}
