#!/bin/sh
# Tries the gate of `hdlab compare --builds`: it must pass a build against itself ten times in a
# row, and fail one with a slower Hamming distance. Usage: bench-gate.sh HDLAB SLOWED_HDLAB
set -eu

hdlab=$1
slowed=$2

gate() {
    "$hdlab" compare --quiet --builds "$hdlab" "$1" --fail-above 5 \
        --filter '^(xor_bits|majority|hamming|dot_i8)/api/10000$'
}

for pass in 1 2 3 4 5 6 7 8 9 10; do
    if ! table=$(gate "$hdlab"); then
        printf '%s\n' "$table" "Run $pass of the same code did not pass." >&2
        exit 1
    fi
    echo "same code, run $pass: passed; $(printf '%s\n' "$table" | sed -n '$s/\. .*//p')"
done

status=0
gate "$slowed" || status=$?
if [ "$status" -ne 1 ]; then
    echo "The planted slowdown was not caught." >&2
    exit 1
fi
echo "planted slowdown: caught"
