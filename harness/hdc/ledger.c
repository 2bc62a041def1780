#include "hdc/ledger.h"

#include <math.h>
#include <string.h>

/* Fetching a sample costs as much as scoring a few classes, so a visit also renews the bounds that
 * would fail if their drift grew by this factor. */
static const double FORESIGHT = 1.25;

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
    ledger->stamps = (uint16_t *)(ledger->leans + sample_count * classes);
    return true;
}

void ledger_free(struct ledger *ledger) {
    buffer_free(&ledger->buffer);
}

size_t ledger_doubts(const struct ledger *ledger, size_t entry, uint32_t label, uint32_t *classes) {
    size_t count = ledger->class_count;
    const struct class_drift *states = ledger->drift->classes;
    const float *far = ledger->drift->far, *leans = ledger->leans + entry * count;
    const uint16_t *stamps = ledger->stamps + entry * count;
    struct ledger_sample sample = ledger->samples[entry];

    double own_drift = far[stamps[label] * count + label] + states[label].near;
    double own = leans[label] + sample.tilt * states[label].total - sample.lead;
    size_t doubtful = 0;
    for (size_t c = 0; c < count; c++) {
        double drift = far[stamps[c] * count + c] + states[c].near;
        doubtful +=
            (leans[c] + sample.tilt * states[c].total + drift >= own - own_drift) & (c != label);
    }
    if (!doubtful)
        return 0;
    size_t listed = 0;
    for (uint32_t c = 0; c < count; c++) {
        double drift = far[stamps[c] * count + c] + states[c].near;
        classes[listed] = c;
        listed += (leans[c] + sample.tilt * states[c].total + FORESIGHT * drift >=
                   own - FORESIGHT * own_drift) |
                  (c == label);
    }
    return listed;
}

void ledger_record(struct ledger *ledger, size_t entry, uint32_t label, const struct encoded *x,
                   const uint32_t *classes, size_t count, const double *ranks) {
    size_t dim = ledger->drift->memory->arch.dim;
    double norm = sqrt(wide_to_double(x->square));
    /* D |v|^2 is an exact integer. The floor serves a constant x, for which any w will do. */
    double spread = sqrt(wide_to_double(x->square * dim - (wide)x->sum * x->sum) / (double)dim);
    double per_w = (1 - 0x1p-40) / (spread > 0.5 ? spread : 0.5);
    struct ledger_sample sample = {(double)x->sum / (double)dim * per_w,
                                   (ledger->margin + 0x1p-40) * norm * per_w + 0x1p-20};
    ledger->samples[entry] = sample;
    for (size_t j = 0; j < count; j++) {
        size_t c = classes ? classes[j] : j, at = entry * ledger->class_count + c;
        struct class_drift *state = &ledger->drift->classes[c];
        double lean = ranks[c] * per_w - sample.tilt * state->total;
        ledger->leans[at] = (float)(c == label ? lean - state->near : lean + state->near);
        ledger->stamps[at] = state->stamp;
        state->records++;
    }
}
