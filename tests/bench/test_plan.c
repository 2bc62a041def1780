/* Placements and plans, on machines that hwloc makes up. */
#include "support/testing.h"

#include "bench/plan.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORES(count, threads) "l2:" #count "(size=1048576) l1d:1(size=32768) core:1 pu:" #threads

static const char TWO_SOCKETS[] = "pack:2 [numa] l3:1(size=33554432) " CORES(8, 2);
static const char CHIPLETS[] = "pack:1 [numa] l3:4(size=33554432) " CORES(4, 1);

static hwloc_topology_t synthetic(const char *description) {
    hwloc_topology_t hwloc;
    assert_int_equal(hwloc_topology_init(&hwloc), 0);
    assert_int_equal(hwloc_topology_set_synthetic(hwloc, description), 0);
    assert_int_equal(hwloc_topology_load(hwloc), 0);
    return hwloc;
}

static struct topology *planned(hwloc_topology_t hwloc, int threads, const char *expected) {
    struct error error;
    struct topology *topology = topology_plan(hwloc, threads, &error);
    assert_ok(topology, error);
    char names[256] = "";
    for (size_t p = 0; p < topology->placement_count; p++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s:%d", p ? " " : "",
                 topology->placements[p].name, topology->placements[p].threads);
    }
    assert_string_equal(names, expected);
    return topology;
}

static const struct placement *found(const struct topology *topology, const char *name) {
    struct error error;
    const struct placement *placement = topology_find(topology, name, &error);
    assert_ok(placement, error);
    return placement;
}

static void two_sockets_have_remote_memory_and_coinciding_placements_run_once(void **state) {
    (void)state;
    struct topology *topology =
        planned(synthetic(TWO_SOCKETS), MAX_THREADS, "core:1 remote:1 smt:2 package:16 machine:32");
    assert_ptr_equal(found(topology, "l3"), found(topology, "package"));
    assert_ptr_equal(found(topology, "numa"), found(topology, "package"));
    assert_int_equal(found(topology, "remote")->memory_node, 1);
    assert_int_equal(found(topology, "smt")->caches[0], 32768);
    assert_int_equal(found(topology, "machine")->caches[2], 2 * 33554432);
    /* Nothing can be pinned on a machine that is not this one. */
    assert_false(topology_pin_thread(topology, topology->placements, 0));
    topology_free(topology);
}

static void chiplets_have_an_l3_group(void **state) {
    (void)state;
    struct topology *topology = planned(synthetic(CHIPLETS), MAX_THREADS, "core:1 l3:4 machine:16");
    struct error error;
    assert_null(topology_find(topology, "remote", &error));
    assert_contains(error.message, "core smt l3 machine package numa");
    topology_free(topology);
}

static void hybrid_cores_have_a_placement_for_each_kind(void **state) {
    (void)state;
    hwloc_topology_t hwloc = synthetic("pack:1 [numa] l3:1(size=33554432) " CORES(12, 1));
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    for (int fast = 0; fast < 2; fast++) {
        hwloc_bitmap_list_sscanf(set, fast ? "8-11" : "0-7");
        assert_int_equal(hwloc_cpukinds_register(hwloc, set, fast, 0, NULL, 0), 0);
    }
    hwloc_bitmap_free(set);
    struct topology *topology =
        planned(hwloc, MAX_THREADS, "core:1 kind0-core:1 kind1:4 kind0:8 machine:12");
    assert_int_equal(found(topology, "core")->cpus[0], 8);
    topology_free(topology);
}

static void placements_stay_inside_a_cpuset_and_a_quota(void **state) {
    (void)state;
    hwloc_topology_t hwloc = synthetic(TWO_SOCKETS);
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    hwloc_bitmap_list_sscanf(set, "20-27");
    assert_int_equal(hwloc_topology_restrict(hwloc, set, 0), 0);
    struct topology *topology = planned(hwloc, 3, "core:1 remote:1 smt:2 machine:3");
    for (const struct placement *p = topology->placements;
         p < topology->placements + topology->placement_count; p++) {
        for (int thread = 0; thread < p->threads; thread++)
            assert_true(hwloc_bitmap_isset(set, p->cpus[thread]));
    }
    /* A thread on each core comes first. */
    assert_memory_equal(found(topology, "machine")->cpus, ((unsigned[]){20, 22, 24}),
                        3 * sizeof(unsigned));
    hwloc_bitmap_free(set);
    topology_free(topology);
}

static size_t count_named(const struct plan *plan, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < plan->count; i++)
        count += strcmp(plan->benchmarks[i].name, name) == 0;
    return count;
}

static void a_plan_has_every_kernel_and_tier_and_fits_each_cache(void **state) {
    (void)state;
    struct topology *topology = planned(synthetic(CHIPLETS), MAX_THREADS, "core:1 l3:4 machine:16");
    struct plan_request request = {.compute = {kernels_best(), 16, (size_t)1 << 40}};
    struct plan plan;
    struct error error;
    assert_ok(plan_make(&request, topology, &plan, &error), error);
    for (const struct kernel_entry *kernel = kernel_entries; kernel->name; kernel++) {
        for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
            char name[96];
            snprintf(name, sizeof name, "%s/%s/10000", kernel->name, tier->name);
            assert_int_equal(count_named(&plan, name), !tier_missing_feature(tier));
        }
    }
    size_t placed = 0;
    for (const struct benchmark *b = plan.benchmarks; b < plan.benchmarks + plan.count; b++) {
        assert_int_equal(count_named(&plan, b->name), 1);
        if (b->kind != KIND_KERNEL || b->level == LEVEL_NONE)
            continue;
        size_t bytes = b->working_set * (size_t)b->placement->threads;
        assert_true(b->level == LEVEL_MEMORY || bytes < b->placement->caches[b->level]);
        assert_true(b->level == LEVEL_L1 || bytes > b->placement->caches[b->level - 1]);
        placed += b->placement->threads > 1;
    }
    assert_true(placed > 0);
    free(plan.benchmarks);
    topology_free(topology);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_sockets_have_remote_memory_and_coinciding_placements_run_once),
        cmocka_unit_test(chiplets_have_an_l3_group),
        cmocka_unit_test(hybrid_cores_have_a_placement_for_each_kind),
        cmocka_unit_test(placements_stay_inside_a_cpuset_and_a_quota),
        cmocka_unit_test(a_plan_has_every_kernel_and_tier_and_fits_each_cache),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
