#!/bin/sh
# Prints the man page, made from the help of the given hdlab binary, so that the two cannot differ.
set -eu
hdlab=$1

# Makes plain text safe for roff.
escape() {
    sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/^[.']/\\\\\\&&/"
}

# Turns a command's help into a subsection. Indented lines of its description keep their layout.
describe() {
    help=$("$hdlab" "$@" --help)
    printf '.SS hdlab %s\n' "$*"
    printf '%s\n' "$help" | escape | awk '
        function fill(wanted) {
            if (verbatim == wanted) print wanted ? ".fi" : ".nf"
            verbatim = !wanted
        }
        BEGIN { verbatim = 0 }
        sub(/^Usage: /, "") { print "\\fB" $0 "\\fR"; next }
        /^Options:$/ || /^$/ { fill(1); gap = 1; options = /^Options:$/; next }
        options && /^ +\\-/ {
            sub(/^ +/, "")
            end = index($0 "  ", "  ")
            text = substr($0, end)
            sub(/^ +/, "", text)
            print ".TP\n\\fB" substr($0, 1, end - 1) "\\fR\n\\&" text
            next
        }
        gap { print ".PP"; gap = 0 }
        { fill(!/^ /); print }
        END { fill(1) }'
}

version=$("$hdlab" --version)
commands=$("$hdlab" --help | sed -n 's/^  \([a-z][a-z]*\)  *.*/\1/p')

cat <<EOF
.TH HDLAB 1 "" "$version" "User Commands"
.nh
.ad l
.SH NAME
hdlab \\- hyperdimensional computing on SIMD kernels
.SH SYNOPSIS
.B hdlab
.I COMMAND
.RI [ options ]
.SH DESCRIPTION
hdlab searches for, trains and applies hyperdimensional classifiers of texts and molecules,
computes walk kernels of graphs, and benchmarks the vector kernels behind both.
Results are the same on every instruction set and thread count.
They go to standard output, and progress and warnings go to standard error.
.SH COMMANDS
EOF
for command in $commands; do
    describe "$command"
    # A usage such as "hdlab graph gram|cv" comes with a list of actions, each with its own help.
    actions=$(printf '%s\n' "$help" | awk 'NR == 1 && $4 !~ /\|/ { exit } /^  [a-z]/ { print $1 }')
    for action in $actions; do
        describe "$command" "$action"
    done
done
cat <<'EOF'
.SH EXIT STATUS
0 if the command did its work, 1 if a check or comparison failed, 2 after bad usage or input.
.SH SEE ALSO
The tutorial, file formats and limits in the docs folder of hdlab,
and the C interface in
.IR hdlab.h .
EOF
