/* How long the run's jobs took. They may have run side by side, so these are no benchmarks. */
#include "report/study_parts.h"

#include <math.h>

static void add_seconds(struct document *document, double seconds) {
    if (isnan(seconds))
        document_cell(document, "%s", "");
    else
        document_cell(document, "%.2f", seconds);
}

static void add_job_table(struct document *document, const struct run *run) {
    document_block(document, "timings", "Seconds for each row's jobs");
    document_header(document, "Task", "Row", "Search", "One seed, mean", "Tier", NULL);
    document_fold(document);
    for (const struct run_task *task = run->tasks; task < run->tasks + TASK_COUNT; task++) {
        for (const struct run_row *row = task->rows; row < task->rows + task->row_count; row++) {
            document_row(document, "%s", task->title);
            document_cell(document, "%s", row_title(row->name));
            add_seconds(document, real_at(row->search, "timing.seconds"));
            add_seconds(document, spread_at(row->results, "timing.seconds").mean);
            document_cell(document, "%s",
                          string_at(row->search ? row->search : row_result(row), "timing.isa"));
        }
    }
    const char *set, *kernel;
    json_t *cells, *cell;
    json_object_foreach(run->walks, set, cells) {
        json_object_foreach(cells, kernel, cell) {
            if (!value_at(cell, "timing.seconds"))
                continue;
            document_row(document, "%s", set);
            document_cell(document, "%s", kernel);
            add_seconds(document, real_at(cell, "timing.seconds"));
        }
    }
    document_note(document, "Jobs may have run side by side, so these times are no benchmark.");
}

/* The trials that no faster one matches, fastest first. */
static void add_frontier(struct document *document, const struct run_row *row, int colour) {
    const json_t *trials = row ? value_at(row->search, "timing.trials") : NULL;
    if (!row || !json_array_size(trials))
        return;
    document_series(document, row_title(row->name), PLOT_LINES_POINTS, colour);
    for (double reached = -INFINITY;;) {
        double fastest = INFINITY, reward = NAN;
        for (size_t i = 0; i < json_array_size(trials); i++) {
            const json_t *trial = json_array_get(trials, i);
            double seconds = real_at(trial, "seconds");
            if (real_at(trial, "reward") > reached && seconds > 0 && seconds < fastest) {
                fastest = seconds;
                reward = real_at(trial, "reward");
            }
        }
        if (isnan(reward))
            return;
        /* The fastest architectures are useless ones, which would flatten the plot. */
        if (reward >= 0.9 * real_at(row->search, "best.reward"))
            document_point(document, 1000 * fastest, reward);
        reached = reward;
    }
}

void add_timings(struct document *document, const struct run *run) {
    static const char *const searched[] = {"autohdc", "extended", "extended-small", "sizes"};
    document->section = "Time";
    for (const struct run_task *task = run->tasks; task < run->tasks + TASK_COUNT; task++) {
        document_block(document, "timings", "%s: score against time", task->title);
        document_plot(document, (struct plot_axis){"milliseconds for one trial", .log = true},
                      (struct plot_axis){.label = "validation score, as the search's reward"});
        for (int i = 0; i < 4; i++)
            add_frontier(document, task_row(task, searched[i]), i + 1);
        document_note(document, "The architectures of a search that no faster one matches, from "
                                "nine tenths of the best reward up; timed on one thread.");
    }
    add_job_table(document, run);
}
