/* Google Benchmark, for C. */
#ifndef HDLAB_BENCH_TIMER_H
#define HDLAB_BENCH_TIMER_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct timed_work {
    void *context;
    /* Not timed. If either returns false, the benchmark is recorded as an error. */
    bool (*prepare)(void *context, size_t index);
    bool (*run)(void *context, size_t index, size_t iterations);
};

const char *timer_version(void);

/* Adds a benchmark. With `prepare_each`, every iteration is prepared for, not just the first. */
void timer_add(const struct timed_work *work, size_t index, const char *name, int repetitions,
               bool prepare_each);

/* Runs all repetitions in random order, each for at least `seconds`. Returns the library's JSON,
 * to be released with free(), or NULL if memory ran out. */
char *timer_run(double seconds);

#ifdef __cplusplus
}
#endif

#endif
