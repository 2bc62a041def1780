#!/bin/sh
# Installed as PREFIX/bin/hdlab-reproduce. It finds the rest from there, so the tree may be moved.
program=$(readlink -f "$0" 2>/dev/null) || program=$0
exec "$(dirname "$program")/../share/hdlab/scripts/reproduce.sh" "$@"
