#include "base/topology.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct planner {
    struct topology *topology;
    int max_threads;
    hwloc_obj_t home; /* the hardware thread that placements grow around */
};

static hwloc_obj_t first_thread(hwloc_topology_t hwloc, hwloc_const_cpuset_t set) {
    return hwloc_get_obj_inside_cpuset_by_type(hwloc, set, HWLOC_OBJ_PU, 0);
}

static size_t cache_bytes(hwloc_topology_t hwloc, hwloc_const_cpuset_t set, int level) {
    const hwloc_obj_type_t types[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE, HWLOC_OBJ_L3CACHE};
    size_t bytes = 0;
    hwloc_obj_t cache = NULL;
    while ((cache = hwloc_get_next_obj_covering_cpuset_by_type(hwloc, set, types[level], cache)))
        bytes += cache->attr->cache.size;
    return bytes;
}

/* Under a CPU quota, a thread on each core comes before a second one on any. */
static void choose_cpus(const struct planner *planner, hwloc_const_cpuset_t set,
                        hwloc_cpuset_t chosen) {
    hwloc_topology_t hwloc = planner->topology->hwloc;
    for (int siblings = 0; siblings <= 1; siblings++) {
        hwloc_obj_t thread = NULL;
        while (
            (thread = hwloc_get_next_obj_inside_cpuset_by_type(hwloc, set, HWLOC_OBJ_PU, thread))) {
            if (hwloc_bitmap_weight(chosen) < planner->max_threads &&
                (siblings || thread->sibling_rank == 0))
                hwloc_bitmap_set(chosen, thread->os_index);
        }
    }
}

static bool coincide(const struct placement *a, const struct placement *b) {
    return a->threads == b->threads && a->memory_node == b->memory_node &&
           memcmp(a->cpus, b->cpus, sizeof a->cpus) == 0;
}

/* Of placements that coincide, the first to be added keeps its name. */
static void add_placement(const struct planner *planner, const char *name, hwloc_const_cpuset_t set,
                          int memory_node) {
    struct topology *topology = planner->topology;
    hwloc_cpuset_t chosen = hwloc_bitmap_alloc();
    struct placement placement = {.memory_node = memory_node};
    snprintf(placement.name, sizeof placement.name, "%s", name);
    choose_cpus(planner, set, chosen);
    for (int cpu = hwloc_bitmap_first(chosen); cpu >= 0; cpu = hwloc_bitmap_next(chosen, cpu))
        placement.cpus[placement.threads++] = (unsigned)cpu;
    for (int level = 0; level < CACHE_LEVELS; level++)
        placement.caches[level] = cache_bytes(topology->hwloc, chosen, level);
    hwloc_bitmap_free(chosen);

    for (size_t i = 0; i < topology->placement_count; i++) {
        if (coincide(&topology->placements[i], &placement)) {
            char *also = topology->placements[i].also;
            size_t used = strlen(also);
            snprintf(also + used, sizeof placement.also - used, "%s%s", used ? " " : "", name);
            return;
        }
    }
    if (topology->placement_count < MAX_PLACEMENTS)
        topology->placements[topology->placement_count++] = placement;
}

static void add_ancestor(const struct planner *planner, const char *name, hwloc_obj_type_t type) {
    hwloc_obj_t object =
        hwloc_get_ancestor_obj_by_type(planner->topology->hwloc, type, planner->home);
    if (object)
        add_placement(planner, name, object->cpuset, LOCAL_MEMORY);
}

static void add_nodes(const struct planner *planner) {
    hwloc_obj_t local = NULL, remote = NULL, node = NULL;
    while (
        (node = hwloc_get_next_obj_by_type(planner->topology->hwloc, HWLOC_OBJ_NUMANODE, node))) {
        if (!hwloc_bitmap_isset(node->cpuset, planner->home->os_index))
            remote = node; /* Nodes come in the tree's order, so the last is the farthest. */
        else if (!local)
            local = node;
    }
    if (local)
        add_placement(planner, "numa", local->cpuset, LOCAL_MEMORY);
    if (remote)
        add_placement(planner, "remote", planner->home->cpuset, (int)remote->os_index);
}

static void add_kinds(const struct planner *planner, hwloc_cpuset_t set) {
    hwloc_topology_t hwloc = planner->topology->hwloc;
    int kinds = hwloc_cpukinds_get_nr(hwloc, 0);
    for (int kind = 0; kinds > 1 && kind < kinds; kind++) {
        char name[32];
        hwloc_cpukinds_get_info(hwloc, (unsigned)kind, set, NULL, NULL, NULL, 0);
        hwloc_obj_t thread = first_thread(hwloc, set);
        if (!thread)
            continue;
        snprintf(name, sizeof name, "kind%d", kind);
        add_placement(planner, name, set, LOCAL_MEMORY);
        snprintf(name, sizeof name, "kind%d-core", kind);
        add_placement(planner, name, thread->cpuset, LOCAL_MEMORY);
    }
}

/* hwloc lists kinds of core from the most frugal to the fastest. */
static hwloc_obj_t fastest_thread(hwloc_topology_t hwloc, hwloc_cpuset_t set) {
    for (int kind = hwloc_cpukinds_get_nr(hwloc, 0) - 1; kind >= 0; kind--) {
        hwloc_cpukinds_get_info(hwloc, (unsigned)kind, set, NULL, NULL, NULL, 0);
        if (first_thread(hwloc, set))
            return first_thread(hwloc, set);
    }
    return hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0);
}

static void sort_by_threads(struct topology *topology) {
    struct placement *all = topology->placements;
    for (size_t i = 1; i < topology->placement_count; i++) {
        for (size_t j = i; j > 0 && all[j].threads < all[j - 1].threads; j--) {
            struct placement smaller = all[j];
            all[j] = all[j - 1];
            all[j - 1] = smaller;
        }
    }
}

struct topology *topology_plan(hwloc_topology_t hwloc, int max_threads, struct error *error) {
    struct topology *topology = allocate(1, sizeof *topology, error);
    if (!topology) {
        hwloc_topology_destroy(hwloc);
        return NULL;
    }
    topology->hwloc = hwloc;
    topology->can_pin = hwloc_topology_is_thissystem(hwloc) &&
                        hwloc_topology_get_support(hwloc)->cpubind->set_thisthread_cpubind;
    hwloc_cpuset_t scratch = hwloc_bitmap_alloc();
    struct planner planner = {topology, max_threads < MAX_THREADS ? max_threads : MAX_THREADS,
                              fastest_thread(hwloc, scratch)};
    add_placement(&planner, "core", planner.home->cpuset, LOCAL_MEMORY);
    add_ancestor(&planner, "machine", HWLOC_OBJ_MACHINE);
    add_ancestor(&planner, "smt", HWLOC_OBJ_CORE);
    add_ancestor(&planner, "package", HWLOC_OBJ_PACKAGE);
    add_nodes(&planner);
    add_ancestor(&planner, "l3", HWLOC_OBJ_L3CACHE);
    add_kinds(&planner, scratch);
    hwloc_bitmap_free(scratch);
    sort_by_threads(topology);
    return topology;
}

struct topology *topology_load(struct error *error) {
    hwloc_topology_t hwloc;
    if (hwloc_topology_init(&hwloc) != 0) {
        error_set(error, "cannot read this machine's topology: %s", strerror(errno));
        return NULL;
    }
    if (hwloc_topology_load(hwloc) != 0) {
        error_set(error, "cannot read this machine's topology: %s", strerror(errno));
        hwloc_topology_destroy(hwloc);
        return NULL;
    }
    /* hwloc leaves out what a cpuset forbids, but not what the affinity mask does. */
    hwloc_cpuset_t mask = hwloc_bitmap_alloc();
    if (hwloc_topology_is_thissystem(hwloc) && hwloc_get_cpubind(hwloc, mask, 0) == 0)
        hwloc_topology_restrict(hwloc, mask, 0);
    hwloc_bitmap_free(mask);
    return topology_plan(hwloc, hwloc_topology_is_thissystem(hwloc) ? usable_cores() : MAX_THREADS,
                         error);
}

void topology_free(struct topology *topology) {
    if (topology)
        hwloc_topology_destroy(topology->hwloc);
    free(topology);
}

static bool has_word(const char *words, const char *word) {
    for (size_t length; (length = strcspn(words, " ")); words += length + (words[length] != 0)) {
        if (length == strlen(word) && strncasecmp(words, word, length) == 0)
            return true;
    }
    return false;
}

const struct placement *topology_find(const struct topology *topology, const char *name,
                                      struct error *error) {
    char names[512] = "";
    for (size_t i = 0; i < topology->placement_count; i++) {
        const struct placement *placement = &topology->placements[i];
        if (has_word(placement->name, name) || has_word(placement->also, name))
            return placement;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s%s%s", placement->name,
                 *placement->also ? " " : "", placement->also);
    }
    error_set(error, "there is no placement '%s'; this machine has:%s", name, names);
    return NULL;
}

static bool bind_memory(const struct topology *topology, const struct placement *placement,
                        hwloc_const_cpuset_t cpus) {
    if (hwloc_get_nbobjs_by_type(topology->hwloc, HWLOC_OBJ_NUMANODE) < 2)
        return true;
    hwloc_nodeset_t nodes = hwloc_bitmap_alloc();
    bool local = placement->memory_node == LOCAL_MEMORY;
    if (local)
        hwloc_cpuset_to_nodeset(topology->hwloc, cpus, nodes);
    else
        hwloc_bitmap_only(nodes, (unsigned)placement->memory_node);
    int status = hwloc_set_membind(topology->hwloc, nodes, HWLOC_MEMBIND_BIND,
                                   HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET);
    hwloc_bitmap_free(nodes);
    /* Containers often forbid the call. Memory is then local all the same, by first touch. */
    return status == 0 || local;
}

static bool pin(const struct topology *topology, const struct placement *placement, int first,
                int count, int flags) {
    if (!topology->can_pin)
        return false;
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    for (int i = first; i < first + count; i++)
        hwloc_bitmap_set(cpus, placement->cpus[i]);
    bool pinned = hwloc_set_cpubind(topology->hwloc, cpus, flags) == 0 &&
                  bind_memory(topology, placement, cpus);
    hwloc_bitmap_free(cpus);
    return pinned;
}

bool topology_pin_thread(const struct topology *topology, const struct placement *placement,
                         int thread) {
    return pin(topology, placement, thread, 1, HWLOC_CPUBIND_THREAD);
}

bool topology_pin_process(const struct topology *topology, const struct placement *placement) {
    return pin(topology, placement, 0, placement->threads, HWLOC_CPUBIND_PROCESS);
}
