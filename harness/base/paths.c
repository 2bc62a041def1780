#include "base/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

char *path_of_program(struct error *error) {
#ifdef __APPLE__
    char link[PATH_MAX] = "";
    uint32_t size = sizeof link;
    _NSGetExecutablePath(link, &size);
#else
    const char *link = "/proc/self/exe";
#endif
    char *path = realpath(link, NULL);
    if (!path)
        error_set(error, "cannot find this program's own file: %s", strerror(errno));
    return path;
}

bool paths_name_one_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}
