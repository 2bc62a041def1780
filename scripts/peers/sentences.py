"""The sentences that both sides work on, as a folder with a file for each language."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from common import Hdlab, local_dataset


@dataclass
class Sentences:
    folder: Path
    classes: list[str]
    texts: list[str]
    labels: list[int]


def write(folder: Path, by_class: dict[str, list[str]]) -> Sentences:
    folder.mkdir()
    sentences = Sentences(folder, sorted(by_class), [], [])
    for label, name in enumerate(sentences.classes):
        (folder / f"{name}.txt").write_text("\n".join(by_class[name]) + "\n", encoding="utf-8")
        sentences.texts += by_class[name]
        sentences.labels += [label] * len(by_class[name])
    return sentences


def first_of_each(source: Path, count: int, folder: Path) -> Sentences:
    by_class = {}
    for path in source.glob("*.txt"):
        with path.open(encoding="utf-8") as lines:
            tidy = (" ".join(line.split()) for line in lines)
            by_class[path.stem] = list(islice((text for text in tidy if len(text) > 1), count))
    return write(folder, by_class)


def prepare(hdlab: Hdlab, scratch: Path, each: int, offline: bool) -> tuple[Sentences, str]:
    """The language task's sentences, or made-up ones if they cannot be had; and which it is."""
    corpus = local_dataset("languages", offline)
    if not corpus:
        hdlab.run("bench", "--write-sentences", scratch / "made-up")
    source = corpus / "train" if corpus else scratch / "made-up"
    origin = "of the language task" if corpus else "in made-up languages"
    return first_of_each(source, each, scratch / "sentences"), origin
