#include "run/measure.h"

#include "base/compute.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANNOT_START = 127 };

#ifdef __APPLE__
enum { RESIDENT_UNIT = 1 };
#else
enum { RESIDENT_UNIT = 1024 };
#endif

static _Noreturn void become(char **argv, const char *folder, const char *output) {
    int file =
        output ? open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : STDERR_FILENO;
    if (file >= 0 && dup2(file, STDOUT_FILENO) >= 0 && (!folder || chdir(folder) == 0) && argv[0])
        execvp(argv[0], argv);
    _exit(CANNOT_START);
}

static bool succeeded(const char *program, int status, struct error *error) {
    if (WIFSIGNALED(status))
        return FAIL(error, "signal %d ended it%s", WTERMSIG(status),
                    WTERMSIG(status) == SIGKILL ? ", perhaps for lack of memory" : "");
    if (WEXITSTATUS(status) == CANNOT_START)
        return FAIL(error, "%s could not be started", program);
    return WEXITSTATUS(status) == 0 || FAIL(error, "exit status %d", WEXITSTATUS(status));
}

bool run_measured(const json_t *words, const char *folder, const char *output, struct usage *usage,
                  struct error *error) {
    size_t count = json_array_size(words);
    char **argv = (char **)allocate(count + 1, sizeof(char *), error);
    if (!argv)
        return false;
    for (size_t i = 0; i < count; i++)
        argv[i] = (char *)json_string_value(json_array_get(words, i));
    double start = clock_seconds();
    pid_t child = fork();
    if (child == 0)
        become(argv, folder, output);
    int status = 0;
    struct rusage used = {0};
    bool ok = child > 0 && wait4(child, &status, 0, &used) == child
                  ? succeeded(argv[0], status, error)
                  : FAIL(error, "cannot run %s: %s", argv[0], strerror(errno));
    *usage = (struct usage){clock_seconds() - start, (size_t)used.ru_maxrss * RESIDENT_UNIT};
    free((void *)argv);
    return ok;
}
