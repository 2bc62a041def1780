#include "hdc/schedule.h"

#include "base/random.h"
#include "hdc/associative_memory.h"

#include <stdlib.h>

static bool group_by_class(struct schedule *schedule, const struct corpus *train,
                           struct error *error) {
    size_t *starts = schedule->class_starts;
    for (size_t i = 0; i < train->count; i++)
        starts[train->labels[i]]++;
    for (size_t c = 0; c < train->class_count; c++) {
        if (starts[c] == 0)
            return FAIL(error, "class '%s' has no training samples", train->classes[c]);
        starts[c] += c ? starts[c - 1] : 0;
    }
    starts[train->class_count] = train->count;
    for (size_t i = train->count; i-- > 0;)
        schedule->by_class[--starts[train->labels[i]]] = (uint32_t)i;
    return true;
}

static void count_visits(struct schedule *schedule, size_t class_count, bool balance) {
    const size_t *starts = schedule->class_starts;
    size_t largest = 0;
    for (size_t c = 0; c < class_count; c++)
        largest = max_size(largest, starts[c + 1] - starts[c]);
    for (size_t c = 0; c < class_count; c++) {
        schedule->repeats[c] = balance ? largest / max_size(starts[c + 1] - starts[c], 1) : 1;
        schedule->visits += schedule->repeats[c] * (starts[c + 1] - starts[c]);
    }
}

/* A visit changes an element of A, and M, by at most its number of grams. */
static bool check_sums(const struct schedule *schedule, const struct training *training,
                       struct error *error) {
    const struct corpus *train = training->train;
    double tokens = 0, passes = (double)training->epochs + 1;
    for (size_t i = 0; i < train->count; i++)
        tokens += (double)schedule->repeats[train->labels[i]] * (double)corpus_length(train, i);
    double most = tokens * arch_lengths(&training->arch) * passes;
    if (most * (training->arch.average ? passes : 1) > (double)MAX_SUM)
        return FAIL(error, "%zu epochs over %.0f characters could take a class's sum past 2^52",
                    training->epochs, tokens);
    if (schedule->visits > MAX_SAMPLES)
        return FAIL(error, "balancing the classes makes %zu samples; the limit is %d",
                    schedule->visits, MAX_SAMPLES);
    return true;
}

bool schedule_make(struct schedule *schedule, const struct training *training,
                   struct error *error) {
    const struct corpus *train = training->train;
    if (train->count == 0)
        return FAIL(error, "there are no training samples");
    if (train->class_count < 2)
        return FAIL(error, "training needs two classes or more, but there is only one class, '%s'",
                    train->classes[0]);
    if (training->epochs > MAX_EPOCHS)
        return FAIL(error, "%zu epochs are more than the limit of %d", training->epochs,
                    MAX_EPOCHS);
    schedule->by_class = allocate(train->count, sizeof *schedule->by_class, error);
    schedule->class_starts = allocate(train->class_count + 1, sizeof(size_t), error);
    schedule->repeats = allocate(train->class_count, sizeof(size_t), error);
    if (!schedule->by_class || !schedule->class_starts || !schedule->repeats ||
        !group_by_class(schedule, train, error))
        return false;
    count_visits(schedule, train->class_count, training->arch.balance);
    if (!check_sums(schedule, training, error) ||
        !(schedule->order = allocate(schedule->visits, sizeof *schedule->order, error)))
        return false;
    for (size_t i = 0, visit = 0; i < train->count; i++) {
        for (size_t copy = 0; copy < schedule->repeats[train->labels[i]]; copy++)
            schedule->order[visit++] = (uint32_t)i;
    }
    struct random random = random_stream(training->seed, STREAM_TRAINING_ORDER);
    random_shuffle(&random, schedule->order, schedule->visits);
    return true;
}

void schedule_free(struct schedule *schedule) {
    free(schedule->by_class);
    free(schedule->class_starts);
    free(schedule->repeats);
    free(schedule->order);
    *schedule = (struct schedule){0};
}
