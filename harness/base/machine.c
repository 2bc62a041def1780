#include "base/machine.h"

#include "base/version.h"

#include <csv.h>
#include <nettle/version.h>
#include <simde/simde-common.h>
#include <sys/utsname.h>
#include <utf8proc.h>
#include <zlib.h>

static json_t *usable_tiers(void) {
    json_t *names = json_array();
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (!tier_missing_feature(tier))
            json_array_append_new(names, json_string(tier->name));
    }
    return names;
}

/* hwloc puts these on the package, or on the machine where it finds no package. */
static const char *cpu_fact(hwloc_topology_t hwloc, const char *name) {
    hwloc_obj_t object = hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, 0);
    while (object && !hwloc_obj_get_info_by_name(object, name))
        object = object->parent;
    return object ? hwloc_obj_get_info_by_name(object, name) : NULL;
}

static json_t *describe_cpu(hwloc_topology_t hwloc, const char *architecture) {
    const char *model = cpu_fact(hwloc, "CPUModel"), *part = cpu_fact(hwloc, "CPUPart");
    /* Linux gives an Arm CPU no name, only the numbers of its maker and design. */
    json_t *name = model  ? json_string(model)
                   : part ? json_sprintf("%s part %s", architecture, part)
                          : json_string(architecture);
    const char *vendor = cpu_fact(hwloc, part ? "CPUImplementer" : "CPUVendor");
    return json_pack("{so ss ss* ss* ss*}", "model", name, "architecture", architecture, "vendor",
                     vendor, "family", cpu_fact(hwloc, "CPUFamilyNumber"), "model_number",
                     cpu_fact(hwloc, "CPUModelNumber"));
}

static json_t *describe_topology(const struct topology *topology) {
    hwloc_topology_t hwloc = topology->hwloc;
    const size_t *caches = topology->placements[0].caches;
    int kinds = hwloc_cpukinds_get_nr(hwloc, 0);
    return json_pack("{si si si si si si sb sI sI sI}", "packages",
                     hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PACKAGE), "numa_nodes",
                     hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_NUMANODE), "l3_groups",
                     hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_L3CACHE), "cores",
                     hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_CORE), "hardware_threads",
                     hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU), "core_kinds",
                     kinds > 1 ? kinds : 1, "can_pin", topology->can_pin, "l1_bytes",
                     (json_int_t)caches[0], "l2_bytes", (json_int_t)caches[1], "l3_bytes",
                     (json_int_t)caches[2]);
}

static json_t *describe_placements(const struct topology *topology) {
    json_t *all = json_array();
    for (size_t i = 0; i < topology->placement_count; i++) {
        const struct placement *placement = &topology->placements[i];
        json_t *cpus = json_array();
        for (int thread = 0; thread < placement->threads; thread++)
            json_array_append_new(cpus, json_integer(placement->cpus[thread]));
        bool local = placement->memory_node == LOCAL_MEMORY;
        json_array_append_new(all, json_pack("{ss ss si so so?}", "name", placement->name, "also",
                                             placement->also, "threads", placement->threads, "cpus",
                                             cpus, "memory_node",
                                             local ? NULL : json_integer(placement->memory_node)));
    }
    return all;
}

static json_t *describe_libraries(void) {
    return json_pack(
        "{ss ss so so so so ss ss}", "hwloc", HWLOC_VERSION, "jansson", jansson_version_str(),
        "libcsv", json_sprintf("%d.%d.%d", CSV_MAJOR, CSV_MINOR, CSV_RELEASE), "nettle",
        json_sprintf("%d.%d", nettle_version_major(), nettle_version_minor()), "openmp",
        json_sprintf("%d", _OPENMP), "simde",
        json_sprintf("%d.%d.%d", SIMDE_VERSION_MAJOR, SIMDE_VERSION_MINOR, SIMDE_VERSION_MICRO),
        "utf8proc", utf8proc_version(), "zlib", zlibVersion());
}

static json_t *describe_build(void) {
    return json_pack("{ss ss sb ss ss}", "version", build_facts.version, "commit",
                     build_facts.commit, "modified", build_facts.modified, "compiler",
                     build_facts.compiler, "flags", build_facts.flags);
}

json_t *machine_describe(const struct compute *compute, struct error *error) {
    struct topology *topology = topology_load(error);
    if (!topology)
        return NULL;
    struct utsname system = {0};
    uname(&system);
    json_t *machine =
        json_pack("{ss so so so si sI so so so so}", "isa", compute->kernels->name, "isas",
                  usable_tiers(), "cpu", describe_cpu(topology->hwloc, system.machine), "system",
                  json_sprintf("%s %s", system.sysname, system.release), "threads",
                  compute->threads, "memory", (json_int_t)usable_memory(), "topology",
                  describe_topology(topology), "placements", describe_placements(topology), "build",
                  describe_build(), "libraries", describe_libraries());
    topology_free(topology);
    if (!machine)
        error_set(error, "cannot describe this machine: a name is not UTF-8");
    return machine;
}
