#!/bin/sh
# Runs cmocka programs side by side, with a line for each, and ends on the totals. Each program's
# whole output stays in PROGRAM.log. With HDLAB_NO_SKIP set, a skipped test fails the run.
# Usage: run.sh JOBS PROGRAM...
set -eu

# Prints "PASSED FAILED SKIPPED" for the log $1 of a program that exited with status $2. A program
# that crashed, left early, ran no test, or failed only on its way out (a leak) has one failure.
count() {
    awk -v status="$2" '
        /\[ RUN      \]/ { running = 1; next }
        running && /\[       OK \]/ { passed++; running = 0 }
        running && /\[  SKIPPED \]/ { skipped++; running = 0 }
        running && /\[  FAILED  \]/ { failed++; running = 0 }
        /^SUMMARY: .*Sanitizer/ { reported = 1 }
        END {
            if (running || (!failed && (status != 0 || reported || passed + skipped == 0)))
                failed++
            print passed + 0, failed + 0, skipped + 0
        }' "$1"
}

run_one() {
    program=$1
    status=0
    rm -f "$program".sanitizer.*
    # A report from any process that the test starts is kept, whatever becomes of its status.
    options="exitcode=99:log_path='$(cd "$(dirname "$program")" && pwd)/${program##*/}.sanitizer'"
    export ASAN_OPTIONS="$options:allocator_may_return_null=1" UBSAN_OPTIONS="$options:print_stacktrace=1"
    if command -v timeout >/dev/null; then
        set -- timeout --foreground 1200 "$program"
    fi
    "$@" >"$program.log" 2>&1 </dev/null || status=$?
    cat "$program".sanitizer.* >>"$program.log" 2>/dev/null || true
    count "$program.log" $status >"$program.counts"
    read -r passed failed skipped <"$program.counts"

    verdict=ok
    detail="$passed passed"
    [ "$skipped" -eq 0 ] || detail="$detail, $skipped skipped"
    [ "$failed" -eq 0 ] || verdict=FAILED detail="$detail, $failed failed (status $status)"
    printf '%-7s %-36s %s\n' $verdict "${program#*/tests/}" "$detail"
}

if [ "$1" = --one ]; then
    run_one "$2"
    exit
fi

jobs=$1
shift
# Tests install nothing, and a make that they start is not part of the one that started them.
export HDLAB_NO_INSTALL=1 CMOCKA_MESSAGE_OUTPUT=stdout
unset MAKEFLAGS MFLAGS MAKELEVEL BUILD
# Spinning threads would take the cores from the programs beside them.
export OMP_WAIT_POLICY=passive

for program; do
    echo 0 1 0 >"$program.counts"
done
printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" "$0" --one

all_passed=0 all_failed=0 all_skipped=0
for program; do
    read -r passed failed skipped <"$program.counts"
    all_passed=$((all_passed + passed))
    all_failed=$((all_failed + failed))
    all_skipped=$((all_skipped + skipped))
    if [ "$failed" -gt 0 ]; then
        printf '\n--- %s.log\n' "$program"
        grep -Eav '^\[( RUN      |       OK |==========|  PASSED  )]' "$program.log" || true
    elif [ "$skipped" -gt 0 ]; then
        grep -a '^skipped, because' "$program.log" | sort -u | sed "s|^|${program##*/}: |"
    fi
done

skips_allowed=true
if [ -n "${HDLAB_NO_SKIP:-}" ] && [ $all_skipped -gt 0 ]; then
    echo "HDLAB_NO_SKIP is set, so a skipped test fails the run."
    skips_allowed=false
fi
echo "$all_passed passed, $all_failed failed, $all_skipped skipped"
[ $all_failed -eq 0 ] && $skips_allowed
