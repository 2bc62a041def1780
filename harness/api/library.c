/* The library's version, and the way that its failures reach the caller. */
#include "api/handles.h"
#include "base/version.h"

#include <stdio.h>

const char *hdlab_version(void) {
    return build_facts.version;
}

void api_report(hdlab_error *target, const struct error *error) {
    if (target)
        snprintf(target->message, sizeof target->message, "%s", error->message);
}
