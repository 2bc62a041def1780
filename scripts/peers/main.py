"""Times hdlab and its peers side by side, checks their answers, and prints a Markdown table."""

import argparse
import os
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from common import Hdlab, Row

PARTS = ("stages", "vectors", "ceilings", "graphs")
PEERS = ("torch-hd", "torch", "numkong", "faiss-cpu", "bhv", "grakel")


def part_rows(
    part: str, hdlab: Hdlab, options: argparse.Namespace, notes: list[str]
) -> Iterator[Row]:
    """The peers are imported late: they read their thread counts then, and are slow to load."""
    if part == "stages":
        import sentences
        import stages

        with TemporaryDirectory() as name:
            text, origin = sentences.prepare(hdlab, Path(name), options.each, options.offline)
            letters = sum(map(len, text.texts)) / len(text.texts)
            notes.append(
                f"Stages use {len(text.texts):,} sentences {origin}, of {letters:.0f} characters "
                "on average, and the default architecture."
            )
            yield from stages.compare(hdlab, text, Path(name), notes)
    elif part == "vectors":
        import vectors

        notes.append(f"Kernels meet their peers at D {vectors.DIM:,}; packing is not counted.")
        yield from vectors.compare(hdlab)
    elif part == "ceilings":
        import ceilings

        yield from ceilings.compare(hdlab)
    else:
        import graphs

        yield from graphs.compare(hdlab, options.offline, notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="hdlab's build folder")
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part")
    parser.add_argument("--each", type=int, default=1000, help="sentences of each language")
    parser.add_argument("--offline", action="store_true", help="download no data set")
    options = parser.parse_args()
    for name in ("OMP", "MKL", "OPENBLAS"):
        os.environ[f"{name}_NUM_THREADS"] = "1"

    hdlab = Hdlab(options.build)
    notes = [
        f"{hdlab.machine['cpu']['model']}, tier {hdlab.tier}, one thread unless stated, commit "
        f"{hdlab.machine['build']['commit'][:12]}. Each time is the fastest of its repetitions.",
        ", ".join(f"{name} {version(name)}" for name in PEERS) + ".",
    ]
    print("| work | hdlab | against | ratio | target | |\n|---|--:|---|--:|--:|---|", flush=True)
    for part in options.only or PARTS:
        for row in part_rows(part, hdlab, options, notes):
            print(row.markdown(), flush=True)
    print("", *(f"- {note}" for note in notes), sep="\n")


if __name__ == "__main__":
    main()
