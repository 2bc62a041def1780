#!/usr/bin/python3
"""Prepares a table of molecules for hdlab: canonical SMILES, and a scaffold split.

Rows whose SMILES RDKit rejects are left out, and listed on standard error.
"""

import argparse
import gzip
import hashlib
import json
import re
import signal
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from tables import SPLITS, InputError, Table, format_csv, read_table, write_files

try:
    from rdkit import Chem, rdBase
    from rdkit.Chem.Scaffolds import MurckoScaffold
except ImportError:
    print(
        f"molecules.py: {sys.executable} has no RDKit; install python3-rdkit, or run this script "
        "with a Python that has it",
        file=sys.stderr,
    )
    sys.exit(2)

# What a spreadsheet would run as a formula. Numbers and lone signs are not among them.
FORMULA = re.compile(r"[=@].|[+-].*[(|!]", re.DOTALL)


@dataclass
class Molecule:
    row: int  # in the table
    smiles: str
    split: str = ""
    scaffold: str = ""
    atoms: tuple[int, ...] = ()  # atomic numbers
    bonds: tuple[tuple[int, int, int], ...] = ()  # two atoms and RDKit's bond type


def parse_smiles(smiles: str) -> Chem.Mol:
    """Raises ValueError with the reason."""
    if not smiles:
        raise ValueError("no SMILES")
    # RDKit stops at such a character, and would give a part of the molecule without a word.
    if not smiles.isascii() or not smiles.isprintable():
        raise ValueError("a character that SMILES does not have")
    parameters = Chem.SmilesParserParams()
    parameters.parseName = False
    molecule = Chem.MolFromSmiles(smiles, parameters)
    if molecule is not None:
        return molecule
    parameters.sanitize = False
    unchecked = Chem.MolFromSmiles(smiles, parameters)
    problems = Chem.DetectChemistryProblems(unchecked) if unchecked is not None else []
    raise ValueError(problems[0].Message().strip() if problems else "not valid SMILES")


def describe(row: int, smiles: str, options: argparse.Namespace) -> Molecule:
    parsed = parse_smiles(smiles)
    molecule = Molecule(row, smiles if options.keep_notation else Chem.MolToSmiles(parsed))
    if not options.keep_split:
        molecule.scaffold = MurckoScaffold.MurckoScaffoldSmiles(mol=parsed, includeChirality=False)
    if options.graphs:
        molecule.atoms = tuple(atom.GetAtomicNum() for atom in parsed.GetAtoms())
        molecule.bonds = tuple(
            (bond.GetBeginAtomIdx(), bond.GetEndAtomIdx(), int(bond.GetBondType()))
            for bond in parsed.GetBonds()
        )
    return molecule


def warn(options: argparse.Namespace, message: str) -> None:
    if not options.quiet:
        print(f"molecules.py: {message}", file=sys.stderr)


def read_molecules(table: Table, options: argparse.Namespace) -> list[Molecule]:
    column = table.column(options.smiles_column)
    molecules = []
    for row, cells in enumerate(table.rows):
        try:
            molecules.append(describe(row, cells[column], options))
        except (ValueError, RuntimeError) as error:
            where = f"{table.path}, line {table.lines[row]}"
            warn(options, f"{where}: rejected {cells[column][:200]!r}: {error}")
    if not molecules:
        raise InputError(f"{table.path}: the column '{options.smiles_column}' has no valid SMILES")
    return molecules


def split_by_scaffold(molecules: list[Molecule]) -> None:
    """DeepChem's 80/10/10 split: whole groups, the largest first, so the rarest are held out."""
    groups = defaultdict(list)
    for molecule in molecules:
        groups[molecule.scaffold].append(molecule)
    sizes = dict.fromkeys(SPLITS, 0)
    for group in sorted(groups.values(), key=lambda g: (len(g), g[0].row), reverse=True):
        if 10 * (sizes["train"] + len(group)) <= 8 * len(molecules):
            split = "train"
        elif 10 * (sizes["train"] + sizes["valid"] + len(group)) <= 9 * len(molecules):
            split = "valid"
        else:
            split = "test"
        sizes[split] += len(group)
        for molecule in group:
            molecule.split = split


def assign_splits(table: Table, molecules: list[Molecule], options: argparse.Namespace) -> None:
    if options.keep_split:
        column = table.column("split")
        for molecule in molecules:
            molecule.split = table.rows[molecule.row][column].lower()
        return
    if table.has("split"):
        warn(options, "the file's own split is now the column 'original_split'; see --keep-split")
    split_by_scaffold(molecules)


def output_rows(
    table: Table, molecules: list[Molecule], options: argparse.Namespace
) -> list[list[str]]:
    header = list(table.header)
    if not options.keep_split:
        if table.has("split"):
            header[table.column("split")] = "original_split"
        header.append("split")
    column = table.column(options.smiles_column)
    rows = [header]
    for molecule in molecules:
        cells = table.rows[molecule.row] + ([] if options.keep_split else [molecule.split])
        cells[column] = molecule.smiles
        rows.append(cells)
    return [["'" + cell if FORMULA.match(cell) else cell for cell in cells] for cells in rows]


def class_numbers(labels: set[str]) -> dict[str, int]:
    """TUDataset's labels are integers: the labels themselves if they all are, else their ranks."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", label) for label in labels):
        return {label: int(label) for label in labels}
    return {label: rank for rank, label in enumerate(sorted(labels))}


def graph_files(molecules: list[Molecule], labels: list[str]) -> dict[str, list[str]]:
    """The lines of each file of a TUDataset folder."""
    numbers = class_numbers({labels[molecule.row] for molecule in molecules})
    files: dict[str, list[str]] = {"A": [], "edge_labels": []}
    files["graph_labels"] = [str(numbers[labels[molecule.row]]) for molecule in molecules]
    files["graph_split"] = [molecule.split for molecule in molecules]
    files["node_labels"] = [str(atom) for molecule in molecules for atom in molecule.atoms]
    files["graph_indicator"] = []
    for graph, molecule in enumerate(molecules, 1):
        first = len(files["graph_indicator"]) + 1
        files["graph_indicator"] += [str(graph)] * len(molecule.atoms)
        for one, other, kind in molecule.bonds:
            files["A"] += [f"{first + one}, {first + other}", f"{first + other}, {first + one}"]
            files["edge_labels"] += [str(kind)] * 2
    return files


def write_graphs(table: Table, molecules: list[Molecule], options: argparse.Namespace) -> None:
    labels = table.labels(options.label_column)
    kept = [molecule for molecule in molecules if labels[molecule.row] and molecule.split in SPLITS]
    if not kept:
        raise InputError(f"{table.path}: no molecule has both a label and a split")
    if len(kept) < len(molecules):
        warn(options, f"graphs left out, with no label or split: {len(molecules) - len(kept)}")
    folder = options.graphs
    folder.mkdir(parents=True, exist_ok=True)
    files = {f"{folder.resolve().name}_{k}.txt": v for k, v in graph_files(kept, labels).items()}
    write_files({folder / name: "\n".join([*lines, ""]).encode() for name, lines in files.items()})


def write_table(data: bytes, path: Path | None) -> None:
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        write_files({path: gzip.compress(data, mtime=0) if path.suffix == ".gz" else data})


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("table", help="a CSV or TSV file with a header, plain or gzipped")
    add("-o", "--output", type=Path, metavar="FILE", help="the new CSV (default: standard output)")
    add("--smiles-column", "--text-column", default="smiles", metavar="NAME")
    add("--keep-notation", action="store_true", help="write each SMILES as it was given")
    add("--keep-split", action="store_true", help="keep the table's column 'split'")
    add("--graphs", type=Path, metavar="FOLDER", help="write the molecules as a TUDataset folder")
    add("--label-column", default="label", metavar="NAME", help="the classes, for --graphs")
    add("--json", action="store_true", help="print the counts and the CSV's SHA-256 as JSON")
    add("-q", "--quiet", action="store_true", help="no warnings or summary")
    options = parser.parse_args()
    output, table = options.output, Path(options.table)
    if output and output.is_file() and table.is_file() and output.samefile(table):
        parser.error("the output would replace the input, and lose its rejected rows")
    return options


def run(options: argparse.Namespace) -> None:
    names = [options.smiles_column]
    names += ["split"] if options.keep_split else []
    names += [options.label_column] if options.graphs else []
    table = read_table(options.table, names)
    molecules = read_molecules(table, options)
    assign_splits(table, molecules, options)
    data = format_csv(output_rows(table, molecules, options))
    if options.graphs:
        write_graphs(table, molecules, options)
    if options.output or not (options.graphs or options.json):
        write_table(data, options.output)

    sizes = {name: sum(molecule.split == name for molecule in molecules) for name in SPLITS}
    rejected = len(table.rows) - len(molecules)
    parts = ", ".join(f"{size} {name}" for name, size in sizes.items())
    warn(options, f"{len(molecules)} molecules ({parts}); {rejected} rejected")
    if options.json:
        summary = {
            "rdkit": rdBase.rdkitVersion,
            "molecules": len(molecules),
            "rejected": rejected,
            "split": sizes,
            "sha256": hashlib.sha256(data).hexdigest(),
        }
        print(json.dumps(summary, indent=1))


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    rdBase.DisableLog("rdApp.*")
    try:
        run(parse_options())
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename or 'standard output'}: {error.strerror}"
    else:
        return 0
    print(f"molecules.py: {message}", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
