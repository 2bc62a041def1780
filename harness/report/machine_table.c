#include "report/machine_table.h"

#include "base/memory.h"

#include <stdlib.h>

static const char *text_of(const json_t *value) {
    return json_is_string(value) ? json_string_value(value) : "unknown";
}

const char *machine_text(const json_t *machine, const char *group, const char *key) {
    return text_of(json_object_get(json_object_get(machine, group), key));
}

double machine_number(const json_t *machine, const char *group, const char *key) {
    return json_number_value(json_object_get(json_object_get(machine, group), key));
}

static void write_cpu(const json_t *machine, FILE *cell) {
    fprintf(cell, "%s (%s", machine_text(machine, "cpu", "model"),
            machine_text(machine, "cpu", "architecture"));
    if (json_object_get(json_object_get(machine, "cpu"), "family"))
        fprintf(cell, ", family %s, model %s", machine_text(machine, "cpu", "family"),
                machine_text(machine, "cpu", "model_number"));
    fputc(')', cell);
}

static void write_tiers(const json_t *machine, FILE *cell) {
    const json_t *tiers = json_object_get(machine, "isas");
    fprintf(cell, "%s, of", text_of(json_object_get(machine, "isa")));
    for (size_t i = 0; i < json_array_size(tiers); i++)
        fprintf(cell, " %s", text_of(json_array_get(tiers, i)));
}

static void write_topology(const json_t *machine, FILE *cell) {
    static const char *const parts[][2] = {{"packages", "package"},
                                           {"numa_nodes", "NUMA node"},
                                           {"l3_groups", "L3 group"},
                                           {"cores", "core"},
                                           {"hardware_threads", "hardware thread"}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        double count = machine_number(machine, "topology", parts[i][0]);
        fprintf(cell, "%s%.0f %s%s", i ? ", " : "", count, parts[i][1], count == 1 ? "" : "s");
    }
}

static void write_memory(const json_t *machine, FILE *cell) {
    fprintf(cell, "L1 %g KiB, L2 %g KiB, L3 %g MiB, %.1f GiB of memory",
            machine_number(machine, "topology", "l1_bytes") / 0x1p10,
            machine_number(machine, "topology", "l2_bytes") / 0x1p10,
            machine_number(machine, "topology", "l3_bytes") / 0x1p20,
            json_number_value(json_object_get(machine, "memory")) / 0x1p30);
}

static void write_placements(const json_t *machine, FILE *cell) {
    const json_t *placements = json_object_get(machine, "placements");
    for (size_t i = 0; i < json_array_size(placements); i++) {
        const json_t *placement = json_array_get(placements, i);
        const char *also = text_of(json_object_get(placement, "also"));
        double threads = json_number_value(json_object_get(placement, "threads"));
        fprintf(cell, "%s%s (%.0f thread%s%s%s)", i ? ", " : "",
                text_of(json_object_get(placement, "name")), threads, threads == 1 ? "" : "s",
                *also ? "; also " : "", also);
    }
    if (!json_is_true(json_object_get(json_object_get(machine, "topology"), "can_pin")))
        fputs("; this system cannot pin threads", cell);
}

static void write_system(const json_t *machine, FILE *cell) {
    fputs(text_of(json_object_get(machine, "system")), cell);
}

static void write_version(const json_t *machine, FILE *cell) {
    bool modified = json_is_true(json_object_get(json_object_get(machine, "build"), "modified"));
    fprintf(cell, "%s, commit %.12s%s", machine_text(machine, "build", "version"),
            machine_text(machine, "build", "commit"), modified ? " (modified)" : "");
}

static void write_compiler(const json_t *machine, FILE *cell) {
    fprintf(cell, "%s %s", machine_text(machine, "build", "compiler"),
            machine_text(machine, "build", "flags"));
}

static void write_libraries(const json_t *machine, FILE *cell) {
    const char *name, *separator = "";
    json_t *version;
    json_object_foreach(json_object_get(machine, "libraries"), name, version) {
        fprintf(cell, "%s%s %s", separator, name, text_of(version));
        separator = ", ";
    }
}

static const struct {
    const char *name;
    void (*write)(const json_t *machine, FILE *cell);
} facts[] = {{"CPU", write_cpu},
             {"tier", write_tiers},
             {"topology", write_topology},
             {"caches", write_memory},
             {"placements", write_placements},
             {"system", write_system},
             {"hdlab", write_version},
             {"compiler", write_compiler},
             {"libraries", write_libraries}};

bool machine_table(const json_t *const *machines, const char *const *titles, size_t count,
                   enum grid_format format, FILE *stream, struct error *error) {
    struct grid grid = {.columns = count + 1};
    grid_cells(&grid, "", NULL);
    for (size_t i = 0; i < count; i++)
        grid_cells(&grid, titles[i], NULL);
    for (size_t fact = 0; fact < COUNT_OF(facts); fact++) {
        grid_cells(&grid, facts[fact].name, NULL);
        for (size_t i = 0; i < count; i++) {
            char *text = NULL;
            size_t size;
            FILE *cell = open_memstream(&text, &size);
            if (cell)
                facts[fact].write(machines[i], cell);
            grid.failed |= !cell || fclose(cell) != 0;
            grid_cells(&grid, text, NULL);
            free(text);
        }
    }
    return grid_finish(&grid, format, stream, error);
}
