/* The CPUs that QEMU stands in for. Those of this machine's own architecture run the build itself,
 * and the others run the cross build, so the same tests serve an x86 and an Arm host. */
#ifndef HDLAB_TESTS_CROSS_EMULATION_H
#define HDLAB_TESTS_CROSS_EMULATION_H

#include <stdbool.h>

struct cpu {
    const char *machine, *model; /* as QEMU names them */
    const char *tier;            /* the best that it runs */
    const char *refused_tier, *missing_feature;
};

extern const struct cpu x86_without_avx, x86_with_avx2, x86_with_xsave_off;
extern const struct cpu arm_without_dotprod, arm_with_dotprod;

/* A cmocka test whose state is one of those CPUs. */
#define test_on(test, cpu)                                                                         \
    { #test " on " #cpu, test, NULL, NULL, (void *)&(cpu) }

bool is_host_machine(const char *machine);

/* The build folder for `machine`, as the shell spells it. Skips the test if there is none. */
const char *build_for(const char *machine);

/* A command that runs `program`, a path within the build folder, on the CPU. It lasts until the
 * next call, and holds no quotes. Skips the test if the CPU cannot be emulated here. */
const char *emulated(const struct cpu *cpu, const char *program);

#endif
