#include "report/bench_page.h"

#include "base/memory.h"
#include "report/bench_plots.h"
#include "report/compare.h"
#include "report/html.h"
#include "report/machine_table.h"

#include <stdlib.h>
#include <string.h>

static void show_plot(const struct bench_plot *plot, const char *caption, FILE *page) {
    if (plot->plot.series_count)
        plot_figure(&plot->plot, caption, page);
}

/* A table with its heading and note, or none of them if it is empty. */
static bool show_table(FILE *page, const struct record *record, bench_table *table,
                       const char *heading, const char *note, struct error *error) {
    char *text = NULL;
    size_t size = 0;
    FILE *held = open_memstream(&text, &size);
    if (!held)
        return FAIL(error, "out of memory for a table");
    bool ok = table(record, GRID_HTML, held, error);
    fclose(held);
    if (ok && size) {
        html_element(page, "h3", "%s", heading);
        html_element(page, "p class=note", "%s", note);
        fputs(text, page);
    }
    free(text);
    return ok;
}

static void show_working_sets(FILE *page, const struct record *record) {
    struct bench_plot plot;
    struct distinct kernels = record_distinct(record, measurement_is_swept, same_kernel);
    if (kernels.count == 0)
        return;
    html_element(page, "h3", "Throughput against working set");
    fputs("<div class=figures>\n", page);
    for (size_t k = 0; k < kernels.count; k++) {
        bench_plot_working_sets(&plot, record, kernels.first[k]->kernel);
        show_plot(&plot, NULL, page);
    }
    fputs("</div>\n", page);
}

static void show_trust(FILE *page, const struct record *record) {
    size_t noisy = 0, unpinned = 0;
    for (size_t i = 0; i < record->count; i++) {
        noisy += record->measurements[i].noisy;
        unpinned += !record->measurements[i].pinned;
    }
    html_element(page, noisy * 4 > record->count ? "p class=warning" : "p",
                 "Of %zu benchmarks, %zu are noisy and marked ~: the middle half of their "
                 "repetitions spans more than a tenth of the median.",
                 record->count, noisy);
    if (unpinned)
        html_element(page, "p class=warning", "%zu ran unpinned: the system could not bind them.",
                     unpinned);
}

static bool show_record(FILE *page, const struct record *record, const char *title,
                        struct error *error) {
    struct bench_plot plot;
    html_element(page, "h2", "Timings: %s", title);
    show_trust(page, record);
    if (!show_table(page, record, bench_table_stages, "Stages",
                    "On several threads, the time is for all of them together.", error))
        return false;
    bench_plot_placements(&plot, record);
    show_plot(&plot, NULL, page);
    if (!show_table(page, record, bench_table_tiers, "Kernels by tier",
                    "The time for a vector or a pair, in cache. auto is the plain C reference as "
                    "the compiler vectorises it; api goes through the public library.",
                    error))
        return false;
    bench_plot_tiers(&plot, record);
    show_plot(&plot, NULL, page);
    show_working_sets(page, record);
    if (!show_table(page, record, bench_table_shares, "Shares of the ceiling",
                    "The least time that the binding ceiling allows, over the time taken.",
                    error) ||
        !show_table(page, record, bench_table_ceilings, "Ceilings",
                    "Loops that only load, store or compute, in bytes of operands a second.",
                    error))
        return false;
    fputs("<details><summary>Every benchmark</summary>\n", page);
    bool ok = bench_table_all(record, GRID_HTML, page, error);
    fputs("</details>\n", page);
    return ok;
}

static bool show_comparison(FILE *page, struct comparison comparison, struct error *error) {
    struct bench_plot plot;
    struct error reason;
    bool ok = true;
    html_element(page, "h2", "Record against record");
    bench_plot_records(&plot, comparison.records, comparison.titles, comparison.record_count);
    if (plot.plot.series_count > 1)
        show_plot(&plot, NULL, page);
    if (compare_records(&comparison, &reason)) {
        fputs("<details><summary>Every ratio, with its interval</summary>\n", page);
        ok = comparison_table(&comparison, GRID_HTML, page, error);
        fputs("</details>\n", page);
    } else {
        html_element(page, "p class=note", "%s.", reason.message);
    }
    free(comparison.differences);
    return ok;
}

static bool show_all(FILE *page, const struct record *records, const char *const *titles,
                     size_t count, struct error *error) {
    const json_t **machines = allocate(count, sizeof *machines, error);
    for (size_t i = 0; machines && i < count; i++)
        machines[i] = records[i].context;
    html_element(page, "h2", count > 1 ? "The machines timed" : "The machine timed");
    bool ok = machines && machine_table(machines, titles, count, GRID_HTML, page, error);
    free(machines);
    if (ok && count > 1)
        ok = show_comparison(page, (struct comparison){records, titles, .record_count = count},
                             error);
    for (size_t i = 0; ok && i < count; i++)
        ok = show_record(page, &records[i], titles[i], error);
    return ok;
}

bool bench_page_write(FILE *page, char *const *record_paths, size_t count, struct error *error) {
    struct record *records = allocate(count, sizeof *records, error);
    char **titles = allocate(count, sizeof *titles, error);
    bool ok = records && titles;
    for (size_t i = 0; ok && i < count; i++) {
        const char *slash = strrchr(record_paths[i], '/'); /* A folder may name its user. */
        ok = record_load(record_paths[i], &records[i], error) &&
             (titles[i] =
                  format_string(error, "%s (%s)", machine_text(records[i].context, "cpu", "model"),
                                slash ? slash + 1 : record_paths[i]));
    }
    ok = ok && (count == 0 || show_all(page, records, (const char *const *)titles, count, error));
    for (size_t i = 0; records && titles && i < count; i++) {
        record_free(&records[i]);
        free(titles[i]);
    }
    free(records);
    free(titles);
    return ok;
}
