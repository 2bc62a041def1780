/* What searches found: the controller against chance, and the grid of the paper's Figure 1. */
#include "report/study_parts.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SEARCHES = 64, CURVE_POINTS = 50, MAX_LEVELS = 64 };

/* A few useless points would otherwise leave all the others one colour. */
static const double DRAWN_RANGE = 0.03;

static double reward_at(const json_t *search, size_t episode) {
    return real_at(json_array_get(value_at(search, "episodes"), episode), "reward");
}

static size_t episode_count(const json_t *search) {
    return json_array_size(value_at(search, "episodes"));
}

/* Of the episodes first .. end - 1. */
static struct spread rewards_between(const json_t *search, size_t first, size_t end) {
    struct spread rewards = {.count = end - first, .best = NAN};
    for (size_t i = first; i < end; i++) {
        rewards.mean += reward_at(search, i) / (double)rewards.count;
        rewards.best = fmax(rewards.best, reward_at(search, i));
    }
    return rewards;
}

static double late_reward(const json_t *search) {
    size_t count = episode_count(search);
    return rewards_between(search, count - max_size(count / 5, 1), count).mean;
}

/* The random search with the same seed, data and budget, or NULL. */
static const json_t *control_of(const struct run_task *task, const json_t *search) {
    for (size_t i = 0; i < json_array_size(task->searches[BY_CHANCE]); i++) {
        const json_t *control = json_array_get(task->searches[BY_CHANCE], i);
        if (json_equal(value_at(control, "seed"), value_at(search, "seed")) &&
            json_equal(value_at(control, "data"), value_at(search, "data")) &&
            episode_count(control) == episode_count(search))
            return control;
    }
    return NULL;
}

static const char *lead_verdict(struct interval lead) {
    if (isnan(lead.low))
        return "one seed cannot tell a lead from chance";
    if (!interval_excludes_zero(lead))
        return "the data does not show that either strategy finds better architectures";
    return lead.low > 0 ? "the controller finds better architectures"
                        : "random search finds better architectures";
}

static void add_strategy_table(struct document *document, const struct run_task *task) {
    document_block(document, "strategies", "%s: the controller against random search", task->title);
    document_header(document, "Search seed", "Best, controller", "Best, random",
                    "Late mean, controller", "Late mean, random", "Distinct, controller",
                    "Distinct, random", NULL);
    double leads[MAX_SEARCHES];
    size_t count = 0;
    for (size_t i = 0; i < min_size(json_array_size(task->searches[BY_CONTROLLER]), MAX_SEARCHES);
         i++) {
        const json_t *search = json_array_get(task->searches[BY_CONTROLLER], i);
        const json_t *pair[] = {search, control_of(task, search)};
        if (!pair[1])
            continue;
        document_row(document, "%.0f", real_at(search, "seed"));
        for (size_t s = 0; s < STRATEGY_COUNT; s++)
            document_cell(document, "%s", score_label(task, real_at(pair[s], "best.reward")).text);
        for (size_t s = 0; s < STRATEGY_COUNT; s++)
            document_cell(document, "%s", score_label(task, late_reward(pair[s])).text);
        for (size_t s = 0; s < STRATEGY_COUNT; s++)
            document_cell(document, "%.0f", real_at(pair[s], "distinct"));
        leads[count++] = real_at(pair[0], "best.reward") - real_at(pair[1], "best.reward");
    }
    if (!count)
        return;
    struct spread spread = spread_of(leads, count);
    struct interval lead = mean_interval(&spread, CONFIDENCE);
    document_note(document,
                  "Rewards are validation scores, on equal budgets of episodes. The late "
                  "mean is of the last fifth, and shows whether the controller learns. "
                  "The controller's lead in best reward%s is %s: %s.",
                  count > 1 ? ", with Student's 95% interval over the seeds," : "",
                  gap_label(task, lead).text, lead_verdict(lead));
    document_finding(document,
                     "%s: over %zu search seed%s, the controller's best reward leads random "
                     "search's by %s: %s.",
                     task->title, count, count > 1 ? "s" : "", gap_label(task, lead).text,
                     lead_verdict(lead));
}

static void add_reward_series(struct document *document, const json_t *searches, bool best) {
    size_t count = min_size(json_array_size(searches), MAX_SEARCHES), episodes = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        episodes = min_size(episodes, episode_count(json_array_get(searches, i)));
    size_t points = min_size(episodes, CURVE_POINTS);
    for (size_t p = 0; p < points; p++) {
        size_t first = p * episodes / points, end = (p + 1) * episodes / points;
        double values[MAX_SEARCHES];
        for (size_t i = 0; i < count; i++) {
            struct spread rewards =
                rewards_between(json_array_get(searches, i), best ? 0 : first, end);
            values[i] = best ? rewards.best : rewards.mean;
        }
        struct spread seeds = spread_of(values, count);
        document_point(document, (double)end, seeds.mean);
        if (count > 1)
            document_band(document, seeds.worst, seeds.best);
    }
}

static void add_search_curves(struct document *document, const struct run_task *task) {
    static const char *const names[STRATEGY_COUNT] = {"controller", "random search"};
    for (int best = 1; best >= 0; best--) {
        document_block(document, "search-curves", "%s: %s", task->title,
                       best ? "best reward so far" : "reward of the episodes");
        document_plot(document, (struct plot_axis){.label = "episode"},
                      (struct plot_axis){.label = task->roc_auc ? "validation ROC-AUC"
                                                                : "validation accuracy"});
        for (int s = 0; s < STRATEGY_COUNT; s++) {
            if (!json_array_size(task->searches[s]))
                continue;
            document_series(document, names[s], PLOT_LINES, s + 1);
            add_reward_series(document, task->searches[s], best);
        }
        document_note(document, "%s A band spans the search seeds, where there are several.",
                      best
                          ? "What a search would return if it stopped here."
                          : "Means of neighbouring episodes, which rise if the controller learns.");
    }
}

void add_strategies(struct document *document, const struct run *run) {
    document->section = "The search";
    for (size_t t = 0; t < TASK_COUNT; t++)
        add_strategy_table(document, &run->tasks[t]);
    for (size_t t = 0; t < TASK_COUNT; t++) {
        if (t != TASK_CANONICAL && t != TASK_BBBP)
            add_search_curves(document, &run->tasks[t]);
    }
}

/* The values that a key takes in a grid, ascending. */
struct levels {
    uint32_t values[MAX_LEVELS];
    size_t count;
};

static size_t level_place(const struct levels *levels, uint32_t value) {
    size_t place = 0;
    while (place < levels->count && levels->values[place] < value)
        place++;
    return place;
}

static bool level_add(struct levels *levels, uint32_t value) {
    size_t place = level_place(levels, value);
    if (place < levels->count && levels->values[place] == value)
        return true;
    if (levels->count == MAX_LEVELS)
        return false;
    memmove(&levels->values[place + 1], &levels->values[place],
            (levels->count++ - place) * sizeof value);
    levels->values[place] = value;
    return true;
}

struct figure1 {
    struct levels dims, sparsities;
    double rewards[MAX_LEVELS][MAX_LEVELS]; /* by sparsity and dimension; NAN if not run */
};

static bool episode_arch(const json_t *search, size_t episode, struct arch *arch) {
    struct error ignored;
    const json_t *entry = json_array_get(value_at(search, "episodes"), episode);
    return arch_parse(string_at(entry, "arch"), arch, &ignored);
}

static bool read_grid(const json_t *search, uint32_t base, struct figure1 *grid) {
    struct arch arch;
    grid->dims.count = grid->sparsities.count = 0;
    for (size_t i = 0; i < episode_count(search); i++) {
        if (!episode_arch(search, i, &arch) ||
            (arch.base == base &&
             !(level_add(&grid->dims, arch.dim) && level_add(&grid->sparsities, arch.sparsity))))
            return false;
    }
    for (size_t i = 0; i < (size_t)MAX_LEVELS * MAX_LEVELS; i++)
        grid->rewards[i / MAX_LEVELS][i % MAX_LEVELS] = NAN;
    for (size_t i = 0; i < episode_count(search); i++) {
        if (episode_arch(search, i, &arch) && arch.base == base)
            grid->rewards[level_place(&grid->sparsities, arch.sparsity)]
                         [level_place(&grid->dims, arch.dim)] = reward_at(search, i);
    }
    return grid->dims.count > 0;
}

static void add_grid_table(struct document *document, const struct run_task *task,
                           const struct figure1 *grid, const char *base) {
    document_block(document, "figure1", "Figure 1 as a table: %s base vectors", base);
    document_header(document, "Dimension", NULL);
    for (size_t s = 0; s < grid->sparsities.count; s++)
        document_cell(document, "%u%%", grid->sparsities.values[s]);
    for (size_t d = 0; d < grid->dims.count; d++) {
        document_row(document, "%u", grid->dims.values[d]);
        for (size_t s = 0; s < grid->sparsities.count; s++)
            document_cell(document, "%s", score_label(task, grid->rewards[s][d]).text);
    }
    document_fold(document);
}

static void add_grid_figure(struct document *document, const struct figure1 *grid, const char *base,
                            double floor) {
    json_t *dims = json_array(), *sparsities = json_array(), *cells = json_array();
    for (size_t d = 0; d < grid->dims.count; d++)
        json_array_append_new(dims, json_sprintf("%g", grid->dims.values[d] / 1000.0));
    for (size_t s = grid->sparsities.count; s-- > 0;) {
        json_array_append_new(sparsities, json_sprintf("%u%%", grid->sparsities.values[s]));
        for (size_t d = 0; d < grid->dims.count; d++) {
            double reward = grid->rewards[s][d];
            json_array_append_new(cells, real_or_null(reward < floor ? floor : reward));
        }
    }
    document_block(document, "figure1", "ClinTox, validation ROC-AUC: %s base vectors", base);
    document_plot(document, (struct plot_axis){.label = "dimension, in thousands"},
                  (struct plot_axis){.label = "sparsity (share of ones)"});
    document_heat_map(document, dims, sparsities, cells, -1);
    document_note(document,
                  "The paper's Figure 1, redrawn. Each map has its own scale, on which any score "
                  "below %.3f counts as that.",
                  floor);
}

void add_figure1(struct document *document, const struct run *run) {
    static const char *const bases[] = {[TYPE_BINARY] = "binary", [TYPE_BIPOLAR] = "bipolar"};
    const struct run_task *task = &run->tasks[TASK_CLINTOX];
    const struct run_row *row = task_row(task, "figure1");
    if (!row || !row->search)
        return;
    document->section = "Dimension and sparsity";
    double best = real_at(row->search, "best.reward");
    struct figure1 grid;
    for (uint32_t base = 0; base < COUNT_OF(bases); base++) {
        if (read_grid(row->search, base, &grid))
            add_grid_figure(document, &grid, bases[base], best - DRAWN_RANGE);
    }
    for (uint32_t base = 0; base < COUNT_OF(bases); base++) {
        if (read_grid(row->search, base, &grid))
            add_grid_table(document, task, &grid, bases[base]);
    }
    struct interval interval = valid_interval(task, best, real_at(row->search, "data.valid"));
    document_note(
        document,
        "Validation ROC-AUC by sparsity, as the search's reward. The paper plots "
        "accuracy and does not give its other settings. The best point is %s, at %.4f%s%s.",
        row_spec(row), best, isnan(interval.low) ? "" : ", with a 95% interval of ",
        interval_label(task, interval).text);
}
