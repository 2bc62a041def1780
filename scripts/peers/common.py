"""What every comparison needs: the rows of the table, timing in turns, and hdlab itself."""

import ctypes
import json
import math
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Row:
    """`ratio` meets the target if it is at least `target`, or with `at_most`, no more than it."""

    work: str
    ours: str
    against: str
    ratio: float
    target: float | None
    at_most: bool = False
    unit: str = "x"

    def markdown(self) -> str:
        figure = f"{self.ratio:,.{0 if self.ratio >= 20 else 2}f}{self.unit}"
        target = verdict = ""
        if self.target is not None:
            target = f"{'at most ' if self.at_most else ''}{self.target:g}{self.unit}"
            met = self.ratio <= self.target if self.at_most else self.ratio >= self.target
            verdict = "met" if met else "**missed**"
        return f"| {' | '.join([self.work, self.ours, self.against, figure, target, verdict])} |"


def duration(seconds: float) -> str:
    for unit, size in (("ns", 1e-9), ("µs", 1e-6), ("ms", 1e-3)):
        if seconds < 999.5 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds:.3g} s"


def speed_up(work: str, ours: float, peer: str, theirs: float, target: float | None) -> Row:
    return Row(work, duration(ours), f"{peer}: {duration(theirs)}", theirs / ours, target)


def require(agrees: object, what: str) -> None:
    if not agrees:
        sys.exit(f"peers: the answers differ: {what}")


def fastest(calls: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each call's least time. They take turns, so that drift falls on all alike."""
    least = dict.fromkeys(calls, math.inf)
    for _ in range(rounds):
        for name, call in calls.items():
            start = time.perf_counter()
            call()
            least[name] = min(least[name], time.perf_counter() - start)
    return least


def local_dataset(name: str, offline: bool) -> Path | None:
    command = [str(ROOT / "datasets/fetch.sh"), *(["--offline"] if offline else []), name]
    done = subprocess.run(command, capture_output=True, text=True)
    return Path(done.stdout.strip()) if done.returncode == 0 else None


class Hdlab:
    """A build folder's program and shared library."""

    def __init__(self, build: Path) -> None:
        self.build = build.resolve()
        suffix = "dylib" if sys.platform == "darwin" else "so"
        self.library = ctypes.CDLL(str(self.build / f"libhdlab.{suffix}"))
        self.machine = self.json("info")
        self.tier: str = self.machine["isa"]

    def run(self, *arguments: object) -> bytes:
        command = [str(self.build / "hdlab"), *map(str, arguments), "--quiet"]
        return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout

    def json(self, *arguments: object) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def bench(self, *arguments: object) -> dict[str, dict[str, Any]]:
        """Each benchmark's facts, with the `seconds` for an item in its fastest repetition."""
        found: dict[str, dict[str, Any]] = {}
        for row in self.json("bench", *arguments)["benchmarks"]:
            if row["run_type"] == "iteration":
                facts = found.setdefault(row["name"], row.get("hdlab", {}))
                seconds = row["real_time"] * 1e-9 / facts.get("items", 1)
                facts["seconds"] = min(facts.get("seconds", math.inf), seconds)
        return found
