#include "support/testing.h"

#include "base/random.h"
#include "run/area.h"
#include "run/stage.h"

enum { TICKS = 40 };

/* Jobs start and end on whole ticks, so looking at each tick gives the answer. */
static void time_and_memory_agree_with_a_count_by_ticks(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        struct random random = random_stream(seed, 0);
        json_t *batch = json_pack("{ss s[]}", "stage", "test", "jobs");
        double bytes_at[2 * TICKS] = {0}, busy = 0, peak = 0;
        for (uint32_t left = 1 + random_below(&random, 8); left > 0; left--) {
            int start = (int)random_below(&random, TICKS), time = 1 + (int)random_below(&random, 9);
            int bytes = 1 + (int)random_below(&random, 1000);
            json_array_append_new(json_object_get(batch, "jobs"),
                                  json_pack("{so si si si}", "key", json_sprintf("%u", left),
                                            "started", start, "seconds", time, "peak_bytes",
                                            bytes));
            for (int tick = start; tick < start + time; tick++)
                bytes_at[tick] += bytes;
        }
        for (size_t tick = 0; tick < COUNT_OF(bytes_at); tick++) {
            busy += bytes_at[tick] > 0;
            peak = bytes_at[tick] > peak ? bytes_at[tick] : peak;
        }
        struct error error;
        json_t *summary = stage_summary(batch, &error);
        assert_ok(summary, error);
        assert_near(member_number(summary, "seconds"), busy, 0);
        assert_near(member_number(summary, "peak_bytes"), peak, 0);
        json_decref(summary);
        json_decref(batch);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_and_memory_agree_with_a_count_by_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
