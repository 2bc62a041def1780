"""Kernels against NumKong, FAISS and PyBHV's C++ core, through the public library."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import c_size_t, c_void_p
from functools import partial
from typing import Any

import bhv.cnative
import faiss
import numkong
import numpy as np
from common import Hdlab, Row, fastest, require, speed_up

DIM = 8192  # PyBHV is compiled for this one.
ROUNDS = 40
RANDOM = np.random.default_rng(1)


def random_rows(rows: int, size: int, dtype: Any = np.uint8) -> Any:
    """Rows that start on cache lines, which suits every library."""
    raw = RANDOM.integers(0, 256, rows * size + 64, dtype=np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + rows * size].view(dtype).reshape(rows, size)


def row_pointers(rows: Any) -> Any:
    return (c_void_p * len(rows))(*(row.ctypes.data for row in rows))


def address(array: Any) -> c_void_p:
    return c_void_p(array.ctypes.data)


def all_pairs(function: Any, out: Any, a: Any, b: Any) -> Callable[[], object]:
    rows = (row_pointers(a), c_size_t(len(a)), row_pointers(b), c_size_t(len(b)))
    return partial(function, address(out), *rows, c_size_t(DIM))


def faiss_pairs(out: Any, a: Any, b: Any) -> Callable[[], object]:
    pointers = (faiss.swig_ptr(a), faiss.swig_ptr(b))
    return partial(faiss.hammings, *pointers, len(a), len(b), DIM // 8, faiss.swig_ptr(out))


def against_best(
    work: str, calls: dict[str, Callable[[], object]], items: int, target: float
) -> Row:
    """Each turn is two calls, the first of which brings the operands back into the cache."""
    turns = {name + mark: call for name, call in calls.items() for mark in ("", "+")}
    least = fastest(turns, ROUNDS)
    times = {name: least[name + "+"] / items for name in calls}
    ours = times.pop("hdlab")
    best = min(times, key=times.__getitem__)
    others = ", ".join(name for name in times if name != best)
    peer = f"{best} (ahead of {others})" if others else best
    return speed_up(work, ours, peer, times[best], target)


def dot_products(hdlab: Hdlab) -> Row:
    a, b = random_rows(512, DIM, np.int8), random_rows(21, DIM, np.int8)
    ours, theirs = np.zeros((512, 21), np.int64), numkong.zeros((512, 21), dtype="int32")
    calls: dict[str, Callable[[], object]] = {
        "hdlab": all_pairs(hdlab.library.hdlab_dot_i8_many, ours, a, b),
        "NumKong": partial(numkong.dots_packed, a, numkong.dots_pack(b, dtype="int8"), out=theirs),
    }
    row = against_best("int8 dot products, 512 against 21, a pair", calls, ours.size, 2)
    require(ours.any() and np.array_equal(ours, theirs), "NumKong's dot products")
    return row


def hamming_many(hdlab: Hdlab, count: int) -> Row:
    a, b = random_rows(512, DIM // 8), random_rows(count, DIM // 8)
    ours, meta = (np.zeros((512, count), kind) for kind in (np.int64, np.int32))
    kong = numkong.zeros((512, count), dtype="uint32")
    calls: dict[str, Callable[[], object]] = {
        "hdlab": all_pairs(hdlab.library.hdlab_hamming_many, ours, a, b),
        "NumKong": partial(numkong.hammings_packed, a, numkong.hammings_pack(b), out=kong),
        "FAISS": faiss_pairs(meta, a, b),
        "FAISS's index": partial(binary_index(b).search, a, 1),
    }
    row = against_best(f"Hamming, 512 against {count}, a pair", calls, ours.size, 1.2)
    require(ours.any() and np.array_equal(ours, kong), "NumKong's Hamming distances")
    require(np.array_equal(ours, meta), "FAISS's Hamming distances")
    nearest = binary_index(b).search(a, 1)[0][:, 0]
    require(np.array_equal(ours.min(axis=1), nearest), "FAISS's nearest distances")
    return row


def binary_index(rows: Any) -> Any:
    index = faiss.IndexBinaryFlat(DIM)
    index.add(rows)
    return index


def hamming_pairs(hdlab: Hdlab, loops: ctypes.CDLL) -> Row:
    """One pair in L1, again and again. FAISS has no such form: it scans 16 rows for each query."""
    pairs = 16384

    def repeated(rows: Any) -> Any:
        return np.lib.stride_tricks.as_strided(rows, (pairs, DIM // 8), (0, 1))

    a, b = random_rows(1, DIM // 8), random_rows(1, DIM // 8)
    queries, scanned = np.repeat(a, pairs // 16, axis=0), np.repeat(b, 16, axis=0)
    ours, kong = np.zeros(pairs, np.uint64), np.zeros(pairs, np.float64)
    meta = np.zeros(pairs, np.int32)
    operands = (address(ours), address(a), address(b), c_size_t(pairs), c_size_t(DIM))
    calls: dict[str, Callable[[], object]] = {
        "hdlab": partial(loops.repeat_distance, hdlab.library.hdlab_hamming, *operands),
        "NumKong": partial(numkong.hamming, repeated(a), repeated(b), "uint1", out=kong),
        "FAISS": faiss_pairs(meta, queries, scanned),
    }
    row = against_best("Hamming, one pair", calls, pairs, 1)
    require(ours.all() and np.array_equal(ours, kong), "NumKong's Hamming distance")
    require(np.array_equal(ours, meta), "FAISS's Hamming distance")
    return row


def majority(hdlab: Hdlab, loops: ctypes.CDLL) -> Row:
    count, times = 111, 1000
    rows, outputs = random_rows(count, DIM // 8), random_rows(4, DIM // 8)
    operands = (row_pointers(rows), c_size_t(count))
    ours = (hdlab.library.hdlab_majority, address(outputs[0]), *operands, c_size_t(DIM))
    calls: dict[str, Callable[[], object]] = {
        "hdlab": partial(loops.repeat_hdlab_majority, *ours, c_size_t(times))
    }
    # The module is built for this CPU, so it holds just the versions that this CPU runs.
    core = ctypes.CDLL(bhv.cnative.__file__)
    for version in ("avx512", "avx2", "reference"):
        name = f"true_majority_into_{version}"
        function = getattr(core, f"_ZN3bhv{len(name)}{name}EPPmmS0_", None)
        if function and (version != "reference" or len(calls) == 1):
            theirs = (function, address(outputs[len(calls)]), *operands, c_size_t(times))
            calls[f"PyBHV's {version} core"] = partial(loops.repeat_bhv_majority, *theirs)
    row = against_best("majority of 111, a vector", calls, count * times, 2)
    require((outputs[: len(calls)] == outputs[0]).all(), "PyBHV's majority")
    return row


def compare(hdlab: Hdlab) -> Iterator[Row]:
    faiss.omp_set_num_threads(1)
    loops = ctypes.CDLL(str(hdlab.build / "peers-loops.so"))
    yield dot_products(hdlab)
    yield hamming_pairs(hdlab, loops)
    yield hamming_many(hdlab, 21)
    yield hamming_many(hdlab, 512)
    yield majority(hdlab, loops)
