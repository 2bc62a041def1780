#!/usr/bin/python3
"""A baseline: a random forest on ECFP fingerprints, tuned on the validation rows.

Reads a CSV file with a `split` column, as scripts/molecules.py writes it, and prints a result in
the shape that `hdlab tables` reads (docs/results.md).
"""

import argparse
import csv
import itertools
import json
import os
import sys
import time
from dataclasses import dataclass
from typing import Any

try:
    import numpy as np
    import rdkit
    import sklearn
    from rdkit import Chem, rdBase
    from rdkit.Chem import rdFingerprintGenerator
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.metrics import roc_auc_score
except ImportError as missing:
    sys.exit(f"forest.py: {missing}; scripts/setup.sh reproduce installs RDKit and scikit-learn")

PARTS = ("train", "valid", "test")
BITS = 2048
RADII = (1, 2, 3)
LEAF_SIZES = (1, 3)
CLASS_WEIGHTS = (None, "balanced")


class BadInputError(Exception):
    """A fault in the user's file."""


@dataclass
class Part:
    """The molecules of one part of the split, in the file's order."""

    molecules: list[Any]
    labels: list[str]


def find_column(header: list[str], name: str) -> int:
    """The column's place, whatever its letter case."""
    names = [cell.strip().casefold() for cell in header]
    if name.casefold() not in names:
        raise BadInputError(
            f"no column '{name}' among {header}; scripts/molecules.py writes the form read here"
        )
    return names.index(name.casefold())


def read_parts(path: str, text_column: str, label_column: str) -> dict[str, Part]:
    """Rows without a label, or of another split, are left out, as hdlab leaves them out."""
    parts = {name: Part([], []) for name in PARTS}
    with open(path, encoding="utf-8-sig", newline="") as file:
        reader = csv.reader(file)
        rows = (row for row in reader if any(cell.strip() for cell in row))
        header = next(rows, [])
        columns = [find_column(header, name) for name in (text_column, label_column, "split")]
        for row in rows:
            if len(row) <= max(columns):
                raise BadInputError(f"line {reader.line_num} has too few fields")
            smiles, label, split = (row[column].strip() for column in columns)
            if not smiles or not label or split.lower() not in parts:
                continue
            molecule = Chem.MolFromSmiles(smiles)
            if molecule is None:
                raise BadInputError(f"line {reader.line_num}: RDKit rejects '{smiles}'")
            parts[split.lower()].molecules.append(molecule)
            parts[split.lower()].labels.append(label)
    return parts


def two_classes(parts: dict[str, Part]) -> list[str]:
    """The labels in the order of their bytes; the second is the positive one."""
    classes = sorted({label for part in parts.values() for label in part.labels})
    if len(classes) != 2:
        raise BadInputError(f"two classes are needed, but the labels are {classes[:10]}")
    for (name, part), label in itertools.product(parts.items(), classes):
        if label not in part.labels:
            raise BadInputError(f"no row of the split '{name}' has the label '{label}'")
    return classes


def fingerprints(part: Part, radius: int) -> Any:
    """A row of bits for each molecule."""
    generator = rdFingerprintGenerator.GetMorganGenerator(radius=radius, fpSize=BITS)
    bits = np.zeros((len(part.molecules), BITS), dtype=np.float32)
    for row, molecule in zip(bits, part.molecules, strict=True):
        row[list(generator.GetFingerprint(molecule).GetOnBits())] = 1
    return bits


def run(parts: dict[str, Part], trees: int, seed: int) -> dict[str, Any]:
    """Scores the test part once, with the first of the settings that validate best."""
    classes = two_classes(parts)
    truth = {name: [classes.index(label) for label in part.labels] for name, part in parts.items()}
    tried: list[dict[str, Any]] = []
    for radius in RADII:
        train, valid = (fingerprints(parts[name], radius) for name in ("train", "valid"))
        for leaf, weights in itertools.product(LEAF_SIZES, CLASS_WEIGHTS):
            forest = RandomForestClassifier(
                trees, min_samples_leaf=leaf, class_weight=weights, random_state=seed
            ).fit(train, truth["train"])
            auc = float(roc_auc_score(truth["valid"], forest.predict_proba(valid)[:, 1]))
            tried.append({"radius": radius, "leaf": leaf, "weights": weights, "valid": auc})
            if all(auc > other["valid"] for other in tried[:-1]):
                best, winner = tried[-1], forest
    scores = winner.predict_proba(fingerprints(parts["test"], best["radius"]))[:, 1]
    return {
        "format": "hdlab-result",
        "version": 1,
        "method": "forest",
        "settings": f"radius={best['radius']},bits={BITS},trees={trees},leaf={best['leaf']},"
        f"weights={best['weights'] or 'equal'}",
        "software": f"RDKit {rdkit.__version__}, scikit-learn {sklearn.__version__}",
        "seed": seed,
        "metric": "roc_auc",
        "classes": classes,
        "samples": {name: len(truth[name]) for name in PARTS}
        | {"valid_positive": sum(truth["valid"])},
        "truth": truth["test"],
        "held_out": {
            "valid": best["valid"],
            "test": float(roc_auc_score(truth["test"], scores)),
            "predicted": [int(score > 0.5) for score in scores],
            "scores": scores.tolist(),
        },
        "tried": tried,
    }


def write_whole(path: str, text: str) -> None:
    """An earlier file of that name stays until the new one is complete."""
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        with open(temporary, "w", encoding="utf-8") as file:
            file.write(text)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def main() -> int:
    """Returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", help="a CSV file with SMILES, two labels and a split")
    parser.add_argument("--text-column", default="smiles", metavar="NAME")
    parser.add_argument("--label-column", default="label", metavar="NAME")
    parser.add_argument("--trees", type=int, default=300, metavar="N", help="default: 300")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="default: 1")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--json", "--quiet", action="store_true", help="accepted, as by hdlab")
    options = parser.parse_args()
    if options.trees < 1 or not 0 <= options.seed < 2**32:
        parser.error("--trees must be at least 1, and --seed from 0 to 4294967295")
    rdBase.DisableLog("rdApp.*")
    start = time.monotonic()
    try:
        parts = read_parts(options.data, options.text_column, options.label_column)
        result = run(parts, options.trees, options.seed)
        text = json.dumps(result | {"timing": {"seconds": time.monotonic() - start}}) + "\n"
        if options.output:
            write_whole(options.output, text)
        else:
            sys.stdout.write(text)
    except (BadInputError, UnicodeDecodeError, csv.Error) as fault:
        print(f"forest.py: {options.data}: {fault}", file=sys.stderr)
        return 2
    except OSError as fault:
        print(f"forest.py: {fault}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
