#include "search/policy.h"

#include "base/elementary.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { HIDDEN = 16 };
enum { GATE_IN = 0, GATE_FORGET = HIDDEN, GATE_OUT = 2 * HIDDEN, GATE_NEW = 3 * HIDDEN };
enum { GATES = 4 * HIDDEN };

/* The weights are one array: GATES rows that feed the gates from the hidden state, then for each
 * choice a row that gives its logit, and its input to the gates of the next step. A row is HIDDEN
 * weights and a bias. */
enum { ROW = HIDDEN + 1, CHOICE_WEIGHTS = ROW + GATES };
enum { RECURRENT_WEIGHTS = GATES * ROW };

/* Like the controller's settings, these were fixed on made-up rewards. */
enum { FEWEST_ORDERED = 5 };
static const double RECURRENT_RANGE = 0.1, INPUT_RANGE = 0.5, NEIGHBOUR_SHARE = 0.5;

static size_t logit_row(const struct policy_step *step, size_t choice) {
    return RECURRENT_WEIGHTS + (step->first + choice) * CHOICE_WEIGHTS;
}

static size_t input_row(const struct policy_step *step, const struct point *point) {
    return logit_row(step, point->picks[step->key]) + ROW;
}

/* What a step computed, kept for the backward pass. */
struct state {
    double gates[GATES], cell[HIDDEN], squashed_cell[HIDDEN], hidden[HIDDEN];
    double chances[MAX_CHOICES], log_chances[MAX_CHOICES], entropy;
};

/* The logits start at zero, so no point is favoured. */
static double initial_range(size_t weight) {
    if (weight < RECURRENT_WEIGHTS)
        return RECURRENT_RANGE;
    return (weight - RECURRENT_WEIGHTS) % CHOICE_WEIGHTS < ROW ? 0 : INPUT_RANGE;
}

bool policy_init(struct policy *policy, const struct space *space, struct random *random,
                 struct error *error) {
    *policy = (struct policy){0};
    size_t choices = 0;
    for (size_t k = 0; k < ARCH_KEYS; k++) {
        size_t count = space->keys[k].count;
        if (count == 1)
            continue;
        policy->steps[policy->step_count++] =
            (struct policy_step){k, count, choices, !arch_keys[k].words && count >= FEWEST_ORDERED};
        choices += count;
    }
    policy->weight_count = RECURRENT_WEIGHTS + choices * CHOICE_WEIGHTS;
    policy->weights = allocate(policy->weight_count, sizeof(double), error);
    for (size_t i = 0; policy->weights && i < policy->weight_count; i++)
        policy->weights[i] = initial_range(i) * (2 * random_unit(random) - 1);
    return policy->weights != NULL;
}

void policy_free(struct policy *policy) {
    free(policy->weights);
    policy->weights = NULL;
}

static double row_apply(const double *row, const double *hidden) {
    double sum = row[HIDDEN];
    for (size_t h = 0; h < HIDDEN; h++)
        sum += row[h] * hidden[h];
    return sum;
}

/* Passes the slope of row_apply()'s result on to the row and to the hidden state. */
static void row_backward(const double *row, const double *hidden, double slope, double *d_row,
                         double *d_hidden) {
    for (size_t h = 0; h < HIDDEN; h++) {
        d_row[h] += slope * hidden[h];
        d_hidden[h] += slope * row[h];
    }
    d_row[HIDDEN] += slope;
}

/* Lends each ordered choice a share of its neighbours' values, which falls with distance: what is
 * learnt of one dimension then carries over to those near it. The map is linear and symmetric, so
 * it is its own backward pass. */
static void share_with_neighbours(const struct policy_step *step, double *values) {
    if (!step->ordered)
        return;
    double from_below[MAX_CHOICES], carried = 0;
    for (size_t c = 0; c < step->choices; c++) {
        from_below[c] = carried;
        carried = (carried + values[c]) * NEIGHBOUR_SHARE;
    }
    carried = 0;
    for (size_t c = step->choices; c-- > 0;) {
        double own = values[c] + carried;
        values[c] = own + from_below[c];
        carried = own * NEIGHBOUR_SHARE;
    }
}

static void softmax(const double *logits, size_t count, struct state *state) {
    double top = logits[0], sum = 0;
    for (size_t c = 1; c < count; c++)
        top = logits[c] > top ? logits[c] : top;
    for (size_t c = 0; c < count; c++)
        sum += state->chances[c] = portable_exp(logits[c] - top);
    double log_sum = portable_log(sum);
    state->entropy = 0;
    for (size_t c = 0; c < count; c++) {
        state->chances[c] /= sum;
        state->log_chances[c] = logits[c] - top - log_sum;
        state->entropy -= state->chances[c] * state->log_chances[c];
    }
}

/* Step s reads the point's earlier picks only. */
static void step_forward(const struct policy *policy, size_t s, const struct point *point,
                         const struct state *before, struct state *state) {
    const struct policy_step *step = &policy->steps[s];
    const double *weights = policy->weights;
    double *gates = state->gates;
    for (size_t g = 0; g < GATES; g++) {
        double sum = row_apply(weights + g * ROW, before->hidden);
        if (s > 0)
            sum += weights[input_row(step - 1, point) + g];
        gates[g] = g < GATE_NEW ? portable_sigmoid(sum) : portable_tanh(sum);
    }
    for (size_t h = 0; h < HIDDEN; h++) {
        state->cell[h] =
            gates[GATE_FORGET + h] * before->cell[h] + gates[GATE_IN + h] * gates[GATE_NEW + h];
        state->squashed_cell[h] = portable_tanh(state->cell[h]);
        state->hidden[h] = gates[GATE_OUT + h] * state->squashed_cell[h];
    }
    double logits[MAX_CHOICES] = {0};
    for (size_t c = 0; c < step->choices; c++)
        logits[c] = row_apply(weights + logit_row(step, c), state->hidden);
    share_with_neighbours(step, logits);
    softmax(logits, step->choices, state);
}

struct point policy_sample(const struct policy *policy, struct random *random) {
    struct point point = {0};
    struct state states[2] = {0};
    for (size_t s = 0; s < policy->step_count; s++) {
        struct state *state = &states[(s + 1) % 2];
        step_forward(policy, s, &point, &states[s % 2], state);
        size_t pick = 0;
        double draw = random_unit(random);
        while (pick + 1 < policy->steps[s].choices && draw >= state->chances[pick])
            draw -= state->chances[pick++];
        point.picks[policy->steps[s].key] = (uint8_t)pick;
    }
    return point;
}

/* The objective's slopes with respect to a step's outputs, and the gradient so far. */
struct slopes {
    double hidden[HIDDEN], cell[HIDDEN];
    double *weights;
};

static void choice_backward(const struct policy *policy, const struct policy_step *step,
                            const struct objective *objective, const struct state *state,
                            struct slopes *slopes) {
    double d_logits[MAX_CHOICES];
    for (size_t c = 0; c < step->choices; c++) {
        double chance = state->chances[c], picked = c == objective->point.picks[step->key];
        d_logits[c] = objective->advantage * (picked - chance) -
                      objective->entropy_weight * chance * (state->log_chances[c] + state->entropy);
    }
    share_with_neighbours(step, d_logits);
    for (size_t c = 0; c < step->choices; c++) {
        size_t row = logit_row(step, c);
        row_backward(policy->weights + row, state->hidden, d_logits[c], slopes->weights + row,
                     slopes->hidden);
    }
}

/* Turns `slopes` into those of the step before. */
static void cell_backward(const struct policy *policy, size_t s, const struct point *point,
                          const struct state *before, const struct state *state,
                          struct slopes *slopes) {
    const double *gates = state->gates;
    double d_gates[GATES];
    for (size_t h = 0; h < HIDDEN; h++) {
        double squashed = state->squashed_cell[h];
        double d_cell =
            slopes->cell[h] + slopes->hidden[h] * gates[GATE_OUT + h] * (1 - squashed * squashed);
        d_gates[GATE_IN + h] = d_cell * gates[GATE_NEW + h];
        d_gates[GATE_FORGET + h] = d_cell * before->cell[h];
        d_gates[GATE_OUT + h] = slopes->hidden[h] * squashed;
        d_gates[GATE_NEW + h] = d_cell * gates[GATE_IN + h];
        slopes->cell[h] = d_cell * gates[GATE_FORGET + h];
        slopes->hidden[h] = 0;
    }
    for (size_t g = 0; g < GATES; g++) {
        double d_sum =
            d_gates[g] * (g < GATE_NEW ? gates[g] * (1 - gates[g]) : 1 - gates[g] * gates[g]);
        row_backward(policy->weights + g * ROW, before->hidden, d_sum, slopes->weights + g * ROW,
                     slopes->hidden);
        if (s > 0)
            slopes->weights[input_row(&policy->steps[s - 1], point) + g] += d_sum;
    }
}

double policy_gradient(const struct policy *policy, const struct objective *objective,
                       double *gradient) {
    const struct point *point = &objective->point;
    struct state states[ARCH_KEYS + 1];
    memset(&states[0], 0, sizeof states[0]);
    double value = 0;
    for (size_t s = 0; s < policy->step_count; s++) {
        struct state *state = &states[s + 1];
        step_forward(policy, s, point, &states[s], state);
        value += objective->advantage * state->log_chances[point->picks[policy->steps[s].key]] +
                 objective->entropy_weight * state->entropy;
    }
    struct slopes slopes = {0};
    slopes.weights = gradient;
    for (size_t s = policy->step_count; s-- > 0;) {
        choice_backward(policy, &policy->steps[s], objective, &states[s + 1], &slopes);
        cell_backward(policy, s, point, &states[s], &states[s + 1], &slopes);
    }
    return value;
}
