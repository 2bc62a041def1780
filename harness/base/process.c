#include "base/process.h"

#include "base/memory.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS declares it nowhere */

static char *read_back(FILE *file, struct error *error) {
    long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = allocate(size > 0 ? (size_t)size + 1 : 1, 1, error);
    rewind(file);
    if (text && size > 0)
        text[fread(text, 1, (size_t)size, file)] = '\0';
    return text;
}

static bool run(char *const *arguments, FILE *const streams[3], struct error *error) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        if (streams[i])
            posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    }
    pid_t child;
    int status = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status != 0)
        return FAIL(error, "cannot run %s: %s", arguments[0], strerror(status));
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return FAIL(error, "lost track of %s: %s", arguments[0], strerror(errno));
    }
    if (status == 0)
        return true;
    char *said = read_back(streams[2], error);
    if (said) {
        for (size_t end = strlen(said); end > 0 && said[end - 1] == '\n'; end--)
            said[end - 1] = '\0';
        error_set(error, "%s failed: %s", arguments[0], *said ? said : "it gave no reason");
    }
    free(said);
    return false;
}

char *process_output(char *const *arguments, FILE *input, struct error *error) {
    /* Files, unlike pipes, cannot fill up and leave both sides waiting. */
    FILE *const streams[3] = {input, tmpfile(), tmpfile()};
    char *output = NULL;
    if (!streams[1] || !streams[2] ||
        (input && (fflush(input) != 0 || lseek(fileno(input), 0, SEEK_SET) != 0)))
        error_set(error, "cannot use a temporary file: %s", strerror(errno));
    else if (run(arguments, streams, error))
        output = read_back(streams[1], error);
    for (int i = 1; i < 3; i++) {
        if (streams[i])
            fclose(streams[i]);
    }
    return output;
}
