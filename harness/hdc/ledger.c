#include "hdc/ledger.h"

#include <string.h>

size_t ledger_size(size_t sample_count, size_t class_count) {
    return sample_count *
           (sizeof(struct ledger_sample) + class_count * (sizeof(float) + sizeof(uint16_t)));
}

bool ledger_restart(struct ledger *ledger, struct drift *drift, size_t sample_count, double margin,
                    struct error *error) {
    size_t classes = drift->memory->class_count, size = ledger_size(sample_count, classes);
    if (!buffer_reserve(&ledger->buffer, size, 1, error))
        return false;
    ledger->drift = drift;
    ledger->class_count = classes;
    ledger->margin = margin;
    ledger->samples = memset(ledger->buffer.data, 0, size);
    ledger->leans = (float *)(ledger->samples + sample_count);
    ledger->marks = (uint16_t *)(ledger->leans + sample_count * classes);
    return true;
}

void ledger_free(struct ledger *ledger) {
    buffer_free(&ledger->buffer);
}

size_t ledger_doubts(struct ledger *ledger, size_t entry, uint32_t *classes) {
    size_t count = ledger->class_count;
    const struct class_drift *states = ledger->drift->classes;
    const float *far = ledger->drift->far, *leans = ledger->leans + entry * count;
    const uint16_t *marks = ledger->marks + entry * count;
    struct ledger_sample sample = ledger->samples[entry];
    uint32_t label = sample.label;

    double own_drift = far[marks[label] * count + label] + states[label].near;
    double own = leans[label] + sample.tilt * states[label].total - sample.lead;
    double least = own - own_drift, rival = -INFINITY;
    size_t listed = 0;
    for (uint32_t c = 0; c < count; c++) {
        double drift = far[marks[c] * count + c] + states[c].near;
        double most = c == label ? -INFINITY : leans[c] + sample.tilt * states[c].total + drift;
        rival = most > rival ? most : rival;
        classes[listed] = c;
        listed += (most >= least) | (c == label);
    }
    if (listed > 1)
        return listed;
    ledger->samples[entry].expiry =
        (ledger_odometer(ledger, entry) + (least - rival)) * (1 - 0x1p-48);
    return 0;
}

void ledger_record(struct ledger *ledger, size_t entry, uint32_t label, const struct encoded *x,
                   const uint32_t *classes, size_t count, const double *values,
                   enum evidence evidence) {
    size_t dim = ledger->drift->memory->arch.dim;
    double norm = encoded_norm(x), spread = encoded_spread(x, dim);
    /* The floor serves a constant x, for which any w will do. */
    double per_w = (1 - 0x1p-40) / (spread > 0.5 ? spread : 0.5);
    struct ledger_sample sample = {(double)x->sum / (double)dim * per_w,
                                   (ledger->margin + 0x1p-40) * norm * per_w + 0x1p-20, 0, label};
    ledger->samples[entry] = sample;
    for (size_t j = 0; j < count; j++) {
        size_t c = classes ? classes[j] : j, at = entry * ledger->class_count + c;
        struct class_drift *state = &ledger->drift->classes[c];
        bool exact = evidence == EXACT_RANKS;
        double lean = values[c] * per_w - (exact ? sample.tilt * state->total : 0);
        double doubt = exact ? state->near : 0;
        ledger->leans[at] = (float)(c == label ? lean - doubt : lean + doubt);
        ledger->marks[at] = drift_mark(state->stamp, !exact);
        state->records++;
    }
}
