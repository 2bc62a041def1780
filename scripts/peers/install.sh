#!/bin/sh
# Installs the peers into FOLDER, with their Python at FOLDER/bin/python. Usage: install.sh FOLDER
set -eu

folder=$1
requirements=$(dirname "$0")/requirements.txt
cmp -s "$requirements" "$folder/requirements.txt" && exit 0

if [ ! -x "$folder/bin/python" ]; then
    # On Linux, pip's PyTorch brings gigabytes of GPU libraries; conda-forge has a build without.
    if command -v micromamba >/dev/null; then
        mkdir -p "$(dirname "$folder")"
        prefix=$(cd "$(dirname "$folder")" && pwd)/$(basename "$folder")
        micromamba create --quiet --yes --prefix "$prefix" -c conda-forge python=3.11 pip pytorch-cpu
    else
        "${HDLAB_PYTHON:-/usr/bin/python3}" -m venv "$folder"
    fi
fi
"$folder/bin/python" -m pip install --quiet --disable-pip-version-check -r "$requirements"
cp "$requirements" "$folder/requirements.txt"
