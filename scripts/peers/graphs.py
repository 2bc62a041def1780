"""The Weisfeiler-Leman and random-walk kernels against GraKeL."""

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grakel
import numpy as np
from common import Hdlab, Row, local_dataset, require, speed_up

LENGTH = 5


def read_graphs(folder: Path, count: int) -> list[Any]:
    def numbers(part: str) -> Any:
        return np.loadtxt(folder / f"{folder.name}_{part}.txt", delimiter=",", dtype=int)

    owners, labels, edges = numbers("graph_indicator"), numbers("node_labels"), numbers("A") - 1
    graphs = []
    for graph in range(1, count + 1):
        vertices = np.flatnonzero(owners == graph)
        own = edges[owners[edges[:, 0]] == graph] - vertices[0]
        adjacency = np.zeros((len(vertices), len(vertices)))
        adjacency[own[:, 0], own[:, 1]] = 1
        graphs.append([adjacency, dict(enumerate(labels[vertices].tolist()))])
    return graphs


def unlike_pairs(graphs: list[Any]) -> Any:
    """GraKeL counts every pair of vertices as a walk of length 0, whatever their labels."""
    counts = [Counter(labels.values()) for _, labels in graphs]
    return np.array(
        [[a.total() * b.total() - sum(a[k] * b[k] for k in a) for b in counts] for a in counts]
    )


def compare_kernel(hdlab: Hdlab, folder: Path, count: int, kernel: str, peer: Any) -> Row:
    graphs = read_graphs(folder, count)
    start = time.perf_counter()
    theirs = peer.fit_transform(graphs)
    seconds = time.perf_counter() - start
    command = ("graph", "gram", folder, "--kernel", kernel, "--length", LENGTH, "--first", count)
    ours = min(hdlab.json(*command, "--threads", 1)["timing"]["seconds"] for _ in range(3))
    lines = hdlab.run(*command).splitlines()
    matrix = np.array([[float(cell.split(b":")[1]) for cell in row.split()[2:]] for row in lines])
    expected = theirs - unlike_pairs(graphs) if kernel == "rw" else theirs
    require(np.array_equal(matrix, expected), f"GraKeL's {kernel} matrix")
    work = f"`{kernel}` Gram matrix, {count:,} graphs of {folder.name}"
    return speed_up(work, ours, "GraKeL", seconds, 20)


def compare(hdlab: Hdlab, offline: bool, notes: list[str]) -> Iterator[Row]:
    cases = (
        ("wl", "NCI1", 1500, grakel.WeisfeilerLehman(n_iter=LENGTH)),
        ("rw", "MUTAG", 25, grakel.RandomWalkLabeled(p=LENGTH, lamda=1.0)),
    )
    for kernel, name, count, peer in cases:
        folder = local_dataset(name, offline)
        if folder:
            yield compare_kernel(hdlab, folder, count, kernel, peer)
        else:
            notes.append(f"`{kernel}` was not compared: {name} could not be fetched.")
    notes.append(f"Graph kernels have length {LENGTH}, and are timed without reading or printing.")
