#include "run/runner.h"

void declare(const char *jobs) {
    scratch_write("jobs", jobs);
}

struct outcome drive(const char *options) {
    return shell(DRIVER " %s", options);
}

const char *drive_ok(const char *options) {
    shell_ok(DRIVER " %s", options);
    return jobs_that_ran();
}

const char *jobs_that_ran(void) {
    return shell_ok("touch ran; sort ran | tr '\\n' ' '; rm ran");
}

int start_afresh(void **state) {
    (void)state;
    shell_ok("rm -rf 'my run' ran");
    return 0;
}
