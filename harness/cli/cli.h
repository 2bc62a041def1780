/* What all commands share: options, help, exit statuses and the way that results are printed. */
#ifndef HDLAB_CLI_CLI_H
#define HDLAB_CLI_CLI_H

#include "base/compute.h"
#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

/* The file cmd_NAME.c defines NAME_command; the build lists them for main(). */
struct command {
    const char *name;
    const char *summary;               /* one line, for `hdlab --help` */
    int (*run)(int argc, char **argv); /* argv[0] is the command's name */
};

/* One option. Set exactly one of the targets, which keeps its default unless the option is given.
 */
struct cli_option {
    const char *name;     /* without the dashes */
    char letter;          /* the short form, or 0 */
    const char *argument; /* the value's name in the help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    double *real;
    size_t *bytes; /* "512M", "4GiB" */
    uint64_t *count;
    uint64_t min, max; /* of a count; a max of 0 is no limit */
};

struct cli_syntax {
    const char *usage;                /* "train DATA -o MODEL [options]" */
    const char *description;          /* printed by --help */
    const struct cli_option *options; /* ends with {0}; may be NULL */
    int min_operands, max_operands;
    bool json;   /* takes --json */
    bool memory; /* takes --memory */
};

struct cli {
    struct compute compute; /* from --isa, --threads and --memory */
    const char *isa;        /* as given, or NULL */
    bool quiet, json;
    char **operands;
    int operand_count;
};

/* Parses a command's arguments. Exits after --help, or with a message after bad usage. */
struct cli cli_parse(int argc, char **argv, const struct cli_syntax *syntax);

_Noreturn void cli_usage_error(const struct cli_syntax *syntax, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Prints the error, and returns EXIT_BAD_INPUT. */
int cli_fail(const struct error *error);

/* A line on standard error, unless --quiet. */
void cli_warn(const struct cli *cli, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Prints a value on standard output, with reals that read back exactly, and releases it. */
void cli_print_json(json_t *value);

#endif
