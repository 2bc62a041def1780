/* The options that describe a search space. */
#ifndef HDLAB_CLI_SPACE_OPTIONS_H
#define HDLAB_CLI_SPACE_OPTIONS_H

#include "search/space.h"

/* Entries for a table of options, which fill the struct space_request `request`. */
#define SPACE_OPTION(request)                                                                      \
    { "space", 0, "NAME", "paper (default) or extended", .text = &(request).name }
#define ARCH_OPTION(request)                                                                       \
    { "arch", 0, "SPEC", "narrow the space to this one architecture", .text = &(request).arch }
#define CHOICES_OPTION(request)                                                                    \
    { "choices", 0, "CHOICES", "then set the choices of some keys", .text = &(request).choices }
#define SPACE_OPTIONS(request) SPACE_OPTION(request), ARCH_OPTION(request), CHOICES_OPTION(request)

#define CHOICES_HELP                                                                               \
    "CHOICES is written like dim=1000..5000,op=mult/xor,sparsity=5..95:10. Slashes make a\n"       \
    "list, LOW..HIGH takes the standard choices in that range, and :STEP makes a new grid."

#endif
