#include "base/file.h"
#include "base/memory.h"
#include "base/version.h"
#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#define COMMAND(name) extern const struct command name##_command;
#include "commands.inc"
#undef COMMAND

static const struct command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "commands.inc"
#undef COMMAND
};

static void print_usage(FILE *stream) {
    fputs("Usage: hdlab COMMAND [options]\n\nHyperdimensional computing on SIMD kernels.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nRun hdlab COMMAND --help for a command's options.\n", stream);
}

static void end_by_signal(int number) {
    output_discard_all();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_signals(void) {
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (signal(numbers[i], end_by_signal) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
    }
    signal(SIGXFSZ, SIG_IGN); /* A file size limit then fails the write, as a full disk does. */
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i]->name) == 0)
            return commands[i]->run(argc - 1, argv + 1);
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("hdlab %s\n", build_facts.version);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    fprintf(stderr, "hdlab: there is no command '%s'\n\n", argv[1]);
    print_usage(stderr);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
    handle_signals();
    int status = run(argc, argv);
    if ((fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE) {
        fprintf(stderr, "hdlab: cannot write the output: %s\n", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return status;
}
