"""Whole stages and processes against Torchhd, and hdlab against itself and the ceilings."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torchhd_peer
from common import Hdlab, Row, duration, fastest, require, speed_up
from sentences import Sentences

EPOCHS = 10
TRAINING_SHARE = 0.8  # of a trial's sentences; the rest validate
COPIES_TO_PREDICT = 10
EPISODES = 6


def slowed(work: str, ours: float, other: str, theirs: float, target: float) -> Row:
    return Row(work, duration(ours), f"{other}: {duration(theirs)}", ours / theirs, target, True)


def against_itself(times: dict[str, dict[str, Any]], tier: str) -> Iterator[Row]:
    def seconds(stage: str, on: str = tier) -> float:
        return float(times[f"{stage}/{on}/10000"]["seconds"])

    yield speed_up("the same trial", seconds("trial"), "plain loop", seconds("plain_trial"), 10)
    hard = max((row for row in times.values() if "variant" in row), key=lambda row: row["seconds"])
    work = f"the slowest of the hard architectures ({hard['variant']})"
    yield slowed(work, hard["seconds"], "the default", seconds("trial"), 6)
    for stage in ("encode", "trial") if tier == "avx512" else ():
        yield slowed(f"{stage} on AVX2", seconds(stage, "avx2"), "AVX-512", seconds(stage), 2.5)


def on_two_threads(hdlab: Hdlab, work: str, rounds: int, *arguments: object) -> Row:
    answers = {}

    def run(threads: int) -> None:
        answers[threads] = hdlab.run(*arguments, "--threads", threads)

    times = fastest({"one": partial(run, 1), "two": partial(run, 2)}, rounds)
    if arguments[0] == "predict":  # A search also prints how long it took.
        require(answers[1] == answers[2], "predictions on one thread and on two")
    return speed_up(f"{work}, on two threads", times["two"], "one thread", times["one"], 1.8)


def compare(hdlab: Hdlab, sentences: Sentences, scratch: Path, notes: list[str]) -> Iterator[Row]:
    count, tier = len(sentences.texts), hdlab.tier
    peer = torchhd_peer.measure(hdlab, sentences, scratch)
    notes.append(
        f"Torchhd encodes {peer.form}, its best form here. Its times are scaled from "
        f"{peer.samples} sentences and one epoch; its processes add {duration(peer.start)} to "
        "start, and nothing for reading text. Retraining allows it no batch."
    )
    names = f"^(encode|trial|plain_trial)/({tier}|avx2)/10000(/[a-z_]+)?$"
    times = hdlab.bench(sentences.folder, "--samples", count, "--threads", 1, "--filter", names)
    encoding, trial = (times[f"{stage}/{tier}/10000"]["seconds"] for stage in ("encode", "trial"))
    yield speed_up("encode a sentence", encoding, "Torchhd", peer.encode, 600)

    model, lines = scratch / "whole.model", scratch / "large.txt"
    train = ("train", sentences.folder, "-o", model, "--epochs", EPOCHS)
    epochs = len(hdlab.json(*train)["updates"])
    learning = peer.add + epochs * peer.retrain
    each = peer.encode + TRAINING_SHARE * learning + (1 - TRAINING_SHARE) * peer.score
    yield speed_up(f"a search trial, {epochs} epochs", trial, "Torchhd", count * each, 600)
    yield from against_itself(times, tier)

    lines.write_text(("\n".join(sentences.texts) + "\n") * COPIES_TO_PREDICT, encoding="utf-8")
    predict = ("predict", model, lines)
    commands = {"train": train, "predict": predict}
    ours = fastest({k: partial(hdlab.run, *v, "--threads", 1) for k, v in commands.items()}, 3)
    theirs = peer.start + count * (peer.encode + learning)
    yield speed_up("`hdlab train`, the whole process", ours["train"], "Torchhd", theirs, 400)
    work = f"`hdlab predict`, {count * COPIES_TO_PREDICT:,} lines"
    theirs = peer.start + count * COPIES_TO_PREDICT * (peer.encode + peer.score)
    yield speed_up(work, ours["predict"], "Torchhd", theirs, 400)

    if hdlab.machine["threads"] > 1:
        yield on_two_threads(hdlab, work, 3, *predict)
        search = ("search", sentences.folder, "--episodes", EPISODES)
        yield on_two_threads(hdlab, f"`hdlab search`, {EPISODES} episodes", 1, *search)
