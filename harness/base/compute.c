#include "base/compute.h"

#include "base/memory.h"

#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A control group's limit is "N" or "QUOTA PERIOD". Anything else, such as "max", is no limit. */
static double read_limit(const char *group, const char *name) {
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, name);
    FILE *file = fopen(path, "r");
    if (!file)
        return INFINITY;
    char line[64];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double limit = rest ? strtod(line, &rest) : 0;
    if (!rest || limit <= 0)
        return INFINITY;
    double period = strtod(rest, NULL);
    return period > 0 ? limit / period : limit;
}

/* The tightest limit of this process's control group and its ancestors, where there are any. */
static double group_limit(const char *name) {
    double limit = read_limit("", name);
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file)
        return limit;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, "0::", 3) != 0)
            continue;
        line[strcspn(line, "\n")] = '\0';
        for (char *slash; (slash = strrchr(line, '/')); *slash = '\0')
            limit = fmin(limit, read_limit(line + 3, name));
    }
    fclose(file);
    return limit;
}

int usable_cores(void) {
    return (int)fmin(fmin(omp_get_num_procs(), MAX_THREADS), ceil(group_limit("cpu.max")));
}

size_t usable_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, group_limit("memory.max"));
    bytes = fmin(bytes, read_limit("/memory", "memory.limit_in_bytes"));
    const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            bytes = fmin(bytes, (double)limit.rlim_cur);
    }
    return (size_t)bytes;
}

struct compute compute_default(void) {
    return (struct compute){kernels_best(), usable_cores(), usable_memory() / 2};
}

bool compute_select_tier(struct compute *compute, const char *name, struct error *error) {
    char usable[128] = "";
    const struct tier *found = NULL;
    for (const struct tier *tier = kernel_tiers; tier->name; tier++) {
        if (strcasecmp(tier->name, name) == 0)
            found = tier;
        size_t used = strlen(usable);
        if (!tier_missing_feature(tier))
            snprintf(usable + used, sizeof usable - used, "%s%s", used ? ", " : "", tier->name);
    }
    if (!found)
        return FAIL(error, "there is no tier '%s'; this machine runs %s", name, usable);
    const char *missing = tier_missing_feature(found);
    if (missing)
        return FAIL(error, "tier '%s' needs %s, which this CPU or its OS lacks; it runs %s", name,
                    missing, usable);
    compute->kernels = found->kernels;
    return true;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
