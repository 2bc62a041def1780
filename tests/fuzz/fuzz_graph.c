/* The reader of TUDataset folders. Form feeds divide an input into the files. */
#include "fuzz/fuzzing.h"

#include "graph/graphs.h"

#include <stdlib.h>

static void check_graph(const struct graphs *graphs, size_t g) {
    uint32_t first = graphs->starts[g], end = graphs->starts[g + 1];
    REQUIRE(first < end && end <= graphs->vertex_count);
    REQUIRE(graphs->classes[g] < graphs->class_count);
    for (uint32_t v = first; v < end; v++) {
        REQUIRE(graphs->labels[v] < graphs->label_count);
        for (uint32_t e = graphs->edge_starts[v]; e < graphs->edge_starts[v + 1]; e++) {
            uint32_t other = graphs->neighbours[e];
            REQUIRE(other >= first && other < end && other != v);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_write_part("set_graph_indicator.txt", &data, &size);
    fuzz_write_part("set_graph_labels.txt", &data, &size);
    fuzz_write_part("set_A.txt", &data, &size);
    fuzz_write_part("set_node_labels.txt", &data, &size);
    fuzz_write_part("set_graph_split.txt", &data, &size);
    struct error error;
    struct graphs graphs;
    if (!graphs_read(fuzz_folder(), &graphs, &error))
        return 0;
    for (size_t g = 0; g < graphs.count; g++)
        check_graph(&graphs, g);
    free(graphs_read_split(fuzz_folder(), graphs.count, &error));
    graphs_free(&graphs);
    return 0;
}
