#include "cross/emulation.h"

#include "support/testing.h"

#include <stdio.h>
#include <string.h>

const struct cpu x86_without_avx = {"x86_64", "Nehalem", "scalar", "avx2", "avx2"};
const struct cpu x86_with_avx2 = {"x86_64", "Nehalem,+xsave,+avx,+avx2", "avx2", "avx512",
                                  "avx512f"};
/* CPUID lists AVX2, but nothing would save its registers, as under some hypervisors. */
const struct cpu x86_with_xsave_off = {"x86_64", "Nehalem,+avx,+avx2", "scalar", "avx2", "avx2"};
const struct cpu arm_without_dotprod = {"aarch64", "cortex-a53", "neon", "neondot", "dotprod"};
const struct cpu arm_with_dotprod = {"aarch64", "max", "neondot", "avx2", "avx2"};

bool is_host_machine(const char *machine) {
#if defined(__x86_64__)
    return strcmp(machine, "x86_64") == 0;
#elif defined(__aarch64__)
    return strcmp(machine, "aarch64") == 0;
#else
    return false;
#endif
}

const char *build_for(const char *machine) {
    if (is_host_machine(machine))
        return "\"$HDLAB_BUILD\"";
    skip_unless("test -x \"$HDLAB_BUILD/cross/hdlab\"");
    return "\"$HDLAB_BUILD/cross\"";
}

const char *emulated(const struct cpu *cpu, const char *program) {
    static char command[256];
    snprintf(command, sizeof command, "command -v qemu-%s", cpu->machine);
    skip_unless(command);
    if (strstr(cpu->model, "avx")) /* QEMU learnt AVX in version 7.2. */
        skip_unless("qemu-x86_64 --version | grep -Eq 'version (7\\.2|[89]\\.|[1-9][0-9])'");
    const char *name = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;
    /* A script, so that callers can pass the command on whatever the checkout's path holds. */
    shell_ok("cat >emulated-%s <<'END' && chmod +x emulated-%s\n"
             "#!/bin/sh\nexec qemu-%s -cpu %s %s %s/%s \"$@\"\nEND",
             name, name, cpu->machine, cpu->model,
             is_host_machine(cpu->machine) ? "" : "-L \"$HDLAB_BUILD/cross/sysroot\"",
             build_for(cpu->machine), program);
    snprintf(command, sizeof command, "%semulated-%s", scratch_path(""), name);
    return command;
}
