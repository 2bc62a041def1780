#include "cli/cli.h"

#include "base/memory.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_OPTIONS = 48, FIRST_LONG_CODE = 256 };

void cli_usage_error(const struct cli_syntax *syntax, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("hdlab: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nUsage: hdlab %s\nAdd --help to see the options.\n", syntax->usage);
    exit(EXIT_BAD_INPUT);
}

int cli_fail(const struct error *error) {
    fprintf(stderr, "hdlab: %s\n", error->message);
    return EXIT_BAD_INPUT;
}

void cli_warn(const struct cli *cli, const char *format, ...) {
    if (cli->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputs("hdlab: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

void cli_print_json(json_t *value) {
    if (!value) {
        fputs("hdlab: the result cannot be put in JSON: some text is not UTF-8, or a number is "
              "not finite\n",
              stderr);
        exit(EXIT_BAD_INPUT);
    }
    json_dumpf(value, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(17));
    putchar('\n');
    json_decref(value);
}

static void print_help(const struct cli_syntax *syntax, const struct cli_option *options) {
    printf("Usage: hdlab %s\n\n%s\n\nOptions:\n", syntax->usage, syntax->description);
    for (const struct cli_option *option = options; option->name; option++) {
        int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
        width += printf("--%s %s", option->name, option->argument ? option->argument : "");
        printf("%*s%s\n", width < 28 ? 30 - width : 2, "", option->help);
    }
}

static bool parse_bytes(const char *text, size_t *bytes) {
    static const char units[] = "KMGT";
    char *rest;
    double value = strtod(text, &rest);
    rest += strspn(rest, " ");
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit) {
        value = ldexp(value, 10 * (int)(unit - units + 1));
        rest += 1 + (tolower((unsigned char)rest[1]) == 'i');
    }
    if ((*rest && strcasecmp(rest, "B") != 0) || !(value >= 1 && value < 0x1p60))
        return false;
    *bytes = (size_t)value;
    return true;
}

static void set_option(const struct cli_syntax *syntax, const struct cli_option *option,
                       const char *value) {
    char *rest;
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = value;
    } else if (option->real) {
        *option->real = strtod(value, &rest);
        if (rest == value || *rest || !isfinite(*option->real))
            cli_usage_error(syntax, "--%s takes a number, not '%s'", option->name, value);
    } else if (option->bytes) {
        if (!parse_bytes(value, option->bytes))
            cli_usage_error(syntax, "--%s takes a size such as 512M or 4G, not '%s'", option->name,
                            value);
    } else {
        uint64_t max = option->max ? option->max : UINT64_MAX;
        errno = 0;
        *option->count = strtoull(value, &rest, 10);
        if (!isdigit((unsigned char)*value) || *rest || errno || *option->count < option->min ||
            *option->count > max)
            cli_usage_error(syntax,
                            "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
                            option->name, option->min, max, value);
    }
}

static void read_options(int argc, char **argv, const struct cli_syntax *syntax,
                         const struct cli_option *options) {
    struct option table[MAX_OPTIONS] = {0};
    char letters[2 * MAX_OPTIONS] = ":";
    for (int i = 0, used = 1; options[i].name; i++) {
        int code = options[i].letter ? options[i].letter : FIRST_LONG_CODE + i;
        table[i] = (struct option){options[i].name, options[i].argument != NULL, NULL, code};
        if (options[i].letter)
            letters[used++] = options[i].letter;
        if (options[i].letter && options[i].argument)
            letters[used++] = ':';
    }
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == ':')
            cli_usage_error(syntax, "%s needs a value", argv[optind - 1]);
        int i = 0;
        while (table[i].name && table[i].val != code)
            i++;
        if (!table[i].name)
            cli_usage_error(syntax, "unknown option %s", argv[optind - 1]);
        set_option(syntax, &options[i], optarg);
    }
}

struct cli cli_parse(int argc, char **argv, const struct cli_syntax *syntax) {
    struct cli cli = {.compute = compute_default()};
    uint64_t threads = (uint64_t)cli.compute.threads;
    bool help = false;
    const struct cli_option shared[] = {
        {"json", 0, NULL, "print the result as JSON", .flag = &cli.json},
        {"memory", 0, "LIMIT", "memory for encoded samples, such as 2G (default: half of all)",
         .bytes = &cli.compute.memory},
        {"isa", 0, "TIER", "the instruction set (default: the best; see hdlab info)",
         .text = &cli.isa},
        {"threads", 0, "N", "default: the cores that this process may use", .count = &threads,
         .min = 1, .max = MAX_THREADS},
        {"quiet", 'q', NULL, "no progress or warnings", .flag = &cli.quiet},
        {"help", 'h', NULL, "print this help", .flag = &help},
    };
    struct cli_option options[MAX_OPTIONS] = {0};
    size_t count = 0;
    for (; syntax->options && syntax->options[count].name; count++) {
        assert(count + COUNT_OF(shared) + 1 < MAX_OPTIONS);
        options[count] = syntax->options[count];
    }
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if ((shared[i].flag != &cli.json || syntax->json) && (!shared[i].bytes || syntax->memory))
            options[count++] = shared[i];
    }

    read_options(argc, argv, syntax, options);
    if (help) {
        print_help(syntax, options);
        exit(EXIT_DONE);
    }
    cli.compute.threads = (int)threads;
    cli.operands = argv + optind;
    cli.operand_count = argc - optind;
    if (cli.operand_count < syntax->min_operands)
        cli_usage_error(syntax, "an argument is missing");
    if (cli.operand_count > syntax->max_operands)
        cli_usage_error(syntax, "unexpected argument '%s'", cli.operands[syntax->max_operands]);
    struct error error;
    if (cli.isa && !compute_select_tier(&cli.compute, cli.isa, &error))
        exit(cli_fail(&error));
    return cli;
}
