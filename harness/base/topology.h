/* The part of the machine that this process may use, and the ways to place threads on it. */
#ifndef HDLAB_BASE_TOPOLOGY_H
#define HDLAB_BASE_TOPOLOGY_H

#include "base/compute.h"

#include <hwloc.h>

enum { CACHE_LEVELS = 3, MAX_PLACEMENTS = 16, LOCAL_MEMORY = -1 };

/* Hardware threads to run on, a thread on each. */
struct placement {
    char name[16]; /* core, smt, l3, numa, package, kindN, kindN-core, machine or remote */
    char also[96]; /* the names that mean the same on this machine, separated by spaces */
    int threads;
    unsigned cpus[MAX_THREADS]; /* as the OS numbers them */
    int memory_node;            /* a NUMA node as the OS numbers it, or LOCAL_MEMORY */
    /* The bytes of all data caches that its threads reach, at each level; 0 if unknown. */
    size_t caches[CACHE_LEVELS];
};

struct topology {
    hwloc_topology_t hwloc;
    bool can_pin;
    size_t placement_count;
    struct placement placements[MAX_PLACEMENTS]; /* `core` is the first */
};

/* This machine, within the process's affinity mask, cpuset and CPU quota. */
struct topology *topology_load(struct error *error);

/* Plans placements of at most `max_threads` on a loaded hwloc topology, and takes it over. */
struct topology *topology_plan(hwloc_topology_t hwloc, int max_threads, struct error *error);
void topology_free(struct topology *topology);

/* Finds a placement by any of its names. The error lists them. */
const struct placement *topology_find(const struct topology *topology, const char *name,
                                      struct error *error);

/* Bind the calling thread to the placement's `thread`th CPU, or the process to all of them, and
 * its new memory to the placement's node. They return false where the system cannot. */
bool topology_pin_thread(const struct topology *topology, const struct placement *placement,
                         int thread);
bool topology_pin_process(const struct topology *topology, const struct placement *placement);

#endif
