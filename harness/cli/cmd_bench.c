#include "base/memory.h"
#include "base/paths.h"
#include "cli/bench_options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Returns only if it fails. */
static void execute_beside(char *program, char **argv, struct error *error) {
    static const char *const places[] = {"hdlab-bench", "../libexec/hdlab/hdlab-bench"};
    const char *slash = strrchr(program, '/');
    int folder = slash ? (int)(slash - program) + 1 : 0;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char *path = format_string(error, "%.*s%s", folder, program, places[i]);
        if (!path)
            return;
        execv(path, argv);
        bool missing = errno == ENOENT;
        error_set(error, "cannot run %s: %s", path, strerror(errno));
        free(path);
        if (!missing)
            return;
    }
    error_set(error, "the benchmarks were not built, since they need Google Benchmark and a C++ "
                     "compiler: run `make bench`");
}

static int run(int argc, char **argv) {
    bench_options_parse(argc, argv);
    struct error error;
    char *program = path_of_program(&error);
    if (program)
        execute_beside(program, argv, &error);
    free(program);
    return cli_fail(&error);
}

const struct command bench_command = {"bench", "time the kernels and stages on this machine", run};
