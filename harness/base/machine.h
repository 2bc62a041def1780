/* What a record says of the machine and the build. It names no host, user or path. */
#ifndef HDLAB_BASE_MACHINE_H
#define HDLAB_BASE_MACHINE_H

#include "base/topology.h"

#include <jansson.h>

/* An object of:
 *   isa, isas            the chosen tier, and all usable ones
 *   cpu                  model, architecture, and where known vendor, family, model_number
 *   system               the OS and its release
 *   threads, memory      what the work may use; memory in bytes
 *   topology             packages, numa_nodes, l3_groups, cores, hardware_threads, core_kinds,
 *                        can_pin, and one core's caches: l1_bytes, l2_bytes, l3_bytes
 *   placements           each with name, also, threads, cpus and memory_node
 *   build                version, commit, modified, compiler, flags
 *   libraries            name: version */
json_t *machine_describe(const struct compute *compute, struct error *error);

#endif
