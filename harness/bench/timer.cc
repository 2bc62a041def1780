#include "bench/timer.h"

#include "benchmark_version.h"

#include <benchmark/benchmark.h>

#include <cstring>
#include <sstream>
#include <string>

namespace {

void measure(benchmark::State &state, const timed_work *work, size_t index, bool prepare_each) {
    bool ok = work->prepare(work->context, index);
    auto batch = prepare_each ? 1 : state.max_iterations;
    for (bool first = true; ok && state.KeepRunningBatch(batch); first = false) {
        if (!first) {
            state.PauseTiming();
            ok = work->prepare(work->context, index);
            state.ResumeTiming();
        }
        ok = ok && work->run(work->context, index, static_cast<size_t>(batch));
    }
    if (!ok)
        state.SkipWithError("failed");
}

} // namespace

const char *timer_version(void) {
    return BENCHMARK_LIBRARY;
}

void timer_add(const timed_work *work, size_t index, const char *name, int repetitions,
               bool prepare_each) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library's registry owns it.
    benchmark::RegisterBenchmark(name, measure, work, index, prepare_each)
        ->Repetitions(repetitions)
        ->UseRealTime();
}

char *timer_run(double seconds) {
    // Before version 1.8 the library refuses a unit here, and since then it warns without one.
    const char *unit =
        std::strncmp(BENCHMARK_LIBRARY, "1.", 2) == 0 && std::stoi(&BENCHMARK_LIBRARY[2]) < 8 ? ""
                                                                                              : "s";
    std::string least = "--benchmark_min_time=" + std::to_string(seconds) + unit;
    std::string name = "hdlab", interleave = "--benchmark_enable_random_interleaving=true";
    char *arguments[] = {name.data(), least.data(), interleave.data(), nullptr};
    int count = 3;
    benchmark::Initialize(&count, arguments);

    std::ostringstream json, warnings;
    benchmark::JSONReporter reporter;
    reporter.SetOutputStream(&json);
    reporter.SetErrorStream(&warnings);
    benchmark::RunSpecifiedBenchmarks(&reporter, ".");
    benchmark::ClearRegisteredBenchmarks();
    benchmark::Shutdown();
    return strdup(json.str().c_str());
}
