"""The default architecture in Torchhd. It is timed on a subset, and scaled to the whole."""

import ctypes
import subprocess
import sys
import time
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import torchhd
from common import Hdlab, fastest, require
from library import encode
from sentences import Sentences, first_of_each

DIM, GRAM = 10000, 4
SUBSET_OF_EACH_CLASS = 40


@dataclass
class Costs:
    """Seconds for a sample; and for a process to start."""

    encode: float
    add: float
    retrain: float
    score: float
    start: float
    form: str
    samples: int


def tokens(text: str) -> str:
    return f" {unicodedata.normalize('NFC', text.casefold())} "


def item_vectors(hdlab: Hdlab, subset: Sentences, letters: Sequence[str], scratch: Path) -> Any:
    """hdlab's own, so that the answers can be compared: a 1-gram model encodes a letter as it."""
    model = scratch / "letters.model"
    hdlab.run("train", subset.folder, "-o", model, "--arch", "gram=1", "--epochs", 0)
    # Text gets a space at each end: "x" is x and 2 spaces, and "x x" is 2 x and 3 spaces.
    padded = encode(hdlab, model, [*letters, f"{letters[0]} {letters[0]}"], DIM)
    space = 2 * padded[0] - padded[-1]
    return np.vstack([np.zeros(DIM), space, padded[:-1] - 2 * space])


def batches(samples: Sequence[Any], size: int) -> Iterator[Any]:
    """Padding is the zero vector, whose grams add nothing."""
    for start in range(0, len(samples), size):
        yield torch.nn.utils.rnn.pad_sequence(list(samples[start : start + size]), batch_first=True)


def encode_batches(table: Any, prepared: Sequence[Any]) -> Any:
    return torch.cat([torchhd.ngrams(table[batch], n=GRAM) for batch in prepared])


def best_form(items: Any, samples: Sequence[Any]) -> tuple[Any, int]:
    """The fastest type and batch size, tried on sentences of like length."""
    middle = sorted(samples, key=len)[len(samples) // 2 :][:32]
    forms = {
        f"{dtype} {size}": (torchhd.MAPTensor(items.astype(dtype)), size)
        for dtype in ("int8", "float32")
        for size in (1, 4, 16)
    }
    calls = {
        name: partial(encode_batches, table, list(batches(middle, size)))
        for name, (table, size) in forms.items()
    }
    times = fastest(calls, 2)
    return forms[min(times, key=times.__getitem__)]


def training_order(count: int) -> list[int]:
    """The shuffle of docs/method.md for seed 1, so that both sides retrain alike."""

    def mix(z: int) -> int:
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        return z ^ z >> 31

    order, state = list(range(count)), mix((mix(1) + 0x110001) % 2**64)
    for i in range(count - 1, 0, -1):
        state = (state + 0x9E3779B97F4A7C15) % 2**64
        other = (mix(state) >> 32) * (i + 1) >> 32
        order[i], order[other] = order[other], order[i]
    return order


def time_encoding(hdlab: Hdlab, subset: Sentences, scratch: Path) -> tuple[Any, float, str]:
    texts = [tokens(text) for text in subset.texts]
    letters = sorted(set("".join(texts)) - {" "})
    index = {letter: i + 1 for i, letter in enumerate([" ", *letters])}
    samples = [torch.tensor([index[letter] for letter in text]) for text in texts]
    table, size = best_form(item_vectors(hdlab, subset, letters, scratch), samples)
    by_length = np.argsort([len(text) for text in texts])
    work = partial(encode_batches, table, list(batches([samples[i] for i in by_length], size)))
    vectors = work()[np.argsort(by_length).tolist()].as_subclass(torch.Tensor)
    seconds = fastest({"encode": work}, 2)["encode"] / len(texts)
    return vectors, seconds, f"{str(table.dtype).removeprefix('torch.')} in batches of {size}"


def time_training(vectors: Any, subset: Sentences) -> tuple[Any, dict[str, float]]:
    """One pass and one epoch. Retraining allows no batch: each sample must see the last update."""
    labels = torch.tensor(subset.labels)
    visits = [(vectors[i : i + 1], labels[i : i + 1]) for i in training_order(len(labels))]
    model = torchhd.models.Centroid(DIM, len(subset.classes))

    def add() -> None:
        model.reset_parameters()
        model.add(vectors, labels)

    def retrain() -> None:
        for vector, label in visits:
            model.add_adapt(vector, label)

    times = fastest({"add": add, "retrain": retrain, "score": lambda: model(vectors).argmax(1)}, 3)
    return model(vectors).numpy(), {name: times[name] / len(labels) for name in times}


def keep_freed_memory() -> None:
    """By default glibc returns each large temporary to the system, and Torchhd would spend half of
    its time on page faults."""
    if sys.platform == "linux":
        trim_threshold, mmap_threshold = -1, -3
        ctypes.CDLL(None).mallopt(trim_threshold, 2**31 - 1)
        ctypes.CDLL(None).mallopt(mmap_threshold, 2**25)


def measure(hdlab: Hdlab, sentences: Sentences, scratch: Path) -> Costs:
    keep_freed_memory()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    subset = first_of_each(sentences.folder, SUBSET_OF_EACH_CLASS, scratch / "subset")
    model, lines = scratch / "subset.model", scratch / "subset.txt"
    hdlab.run("train", subset.folder, "-o", model, "--epochs", 1)

    theirs, seconds, form = time_encoding(hdlab, subset, scratch)
    ours = encode(hdlab, model, subset.texts, DIM)
    clamped = np.abs(ours) == 127  # where Torchhd's int8 wraps instead
    require((clamped | (theirs.numpy() == ours)).all(), "Torchhd's encoded sentences")

    cosines, times = time_training(torch.from_numpy(ours).float(), subset)
    lines.write_text("\n".join(subset.texts) + "\n", encoding="utf-8")
    rows = hdlab.run("predict", model, lines, "--scores").decode().splitlines()[1:]
    expected = np.array([row.split("\t")[1:] for row in rows], dtype=float)
    require(np.allclose(cosines, expected, atol=1e-4), "Torchhd's cosines after retraining")

    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import torchhd"], check=True)
    started = time.perf_counter() - start
    return Costs(seconds, **times, start=started, form=form, samples=len(subset.texts))
