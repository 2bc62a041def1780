"""CSV and TSV files for the Python scripts, read by the rules of docs/data.md."""

import csv
import gzip
import io
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

SEPARATORS = ",\t;|"
MAX_TITLE_LINES = 100
SPLITS = ("train", "valid", "test")
NUMBER = re.compile(r"[+-]?(?=[.,]?[0-9])[0-9]*([.,][0-9]*)?([eE][+-][0-9]+)?")
WHOLE_NUMBER = re.compile(r"([+-]?[0-9]+)(?!,000(?!0))([.,]0*)?([eE][+-]0+)?")
GAP_MARKS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n", "-", "?", "."}

csv.field_size_limit(1 << 26)


class InputError(Exception):
    """A fault in the user's files or options. Its text is the whole message."""


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def matching_columns(header: Sequence[str], name: str) -> list[int]:
    exact = [i for i, cell in enumerate(header) if tidy(cell) == name]
    folded = tidy(name.casefold())
    return exact or [i for i, cell in enumerate(header) if tidy(cell.casefold()) == folded]


@dataclass
class Table:
    path: str
    header: list[str]
    rows: list[list[str]]  # none is empty, and each is as long as the header
    lines: list[int]  # where each row begins

    def has(self, name: str) -> bool:
        return bool(matching_columns(self.header, name))

    def column(self, name: str) -> int:
        """The index of a column. Letter case, and spaces around its name, do not count."""
        found = matching_columns(self.header, name)
        if len(found) != 1:
            names = ", ".join(f"'{tidy(cell)}'" for cell in self.header)
            how_many = "more than one" if found else "no"
            raise InputError(
                f"{self.path}: there is {how_many} column '{name}'; the columns are {names}"
            )
        return found[0]

    def labels(self, name: str) -> list[str]:
        """A column's labels, with "" for none. Among numbers, 1.0 is 1 and NA is none."""
        index = self.column(name)
        labels = [tidy(row[index]) for row in self.rows]
        values = {label for label in labels if label and label.lower() not in GAP_MARKS}
        if not values or not all(NUMBER.fullmatch(value) for value in values):
            return labels
        plain = {v: whole[1] if (whole := WHOLE_NUMBER.fullmatch(v)) else v for v in values}
        return [plain.get(label, "") for label in labels]


def read_lines(path: str) -> list[str]:
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        data = gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip data is damaged ({error})") from None
    lines = []
    for number, line in enumerate(data.splitlines(), 1):
        try:
            lines.append(line.decode("utf-8-sig") + "\n")
        except UnicodeDecodeError:
            raise InputError(
                f"{path}, line {number}: the text is not UTF-8; save it as UTF-8"
            ) from None
    return lines


def first_row(lines: Sequence[str], separator: str) -> list[str]:
    return next(csv.reader(lines, delimiter=separator, skipinitialspace=True), [])


def find_header(lines: list[str], names: Sequence[str]) -> tuple[int, str]:
    """The first line that has the named columns, and its separator; failing that, the nearest."""
    best, best_rank = (0, ","), (-1, False, 0, 0)
    filled = [i for i, line in enumerate(lines) if line.strip(SEPARATORS + " \n")]
    for start in filled[: MAX_TITLE_LINES + 1]:
        for separator in SEPARATORS:
            cells = first_row(lines[start : start + MAX_TITLE_LINES], separator)
            matches = sum(bool(matching_columns(cells, name)) for name in names)
            rank = (matches, len(cells) > 1, -start, len(cells))
            if rank > best_rank:
                best, best_rank = (start, separator), rank
        if best_rank[0] == len(names):
            break
    return best


def parse_rows(
    path: str, lines: list[str], start: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, from lines[start] on, with the number of its first line."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield line, [cell.strip() for cell in cells]
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quote is out of place ({error})") from None


def read_table(path: str, names: Sequence[str]) -> Table:
    """Reads a table, plain or gzipped, that has the named columns. "-" is standard input."""
    lines = read_lines(path)
    rows = parse_rows(path, lines, *find_header(lines, names))
    _, header = next(rows, (0, []))
    if not header:
        raise InputError(f"{path}: there is no header: the file is empty")
    table = Table(path, header, [], [])
    for name in names:
        table.column(name)
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise InputError(
                f"{path}, line {line}: the row has {len(cells)} cells, but the header has "
                f"{len(header)}; a cell that holds the separator must be in quotes"
            )
        if cells != header:
            table.rows.append((cells + [""] * len(header))[: len(header)])
            table.lines.append(line)
    return table


def format_csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def write_partial(partial: Path, target: Path, data: bytes) -> None:
    with partial.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
    if target.exists():
        partial.chmod(target.stat().st_mode & 0o777)


def write_files(files: Mapping[Path, bytes]) -> None:
    """No earlier file is replaced until all are written. A device or a pipe is written directly."""
    with ExitStack() as folders:
        partials = {}
        for path, data in files.items():
            try:
                if path.exists() and not path.is_file():
                    path.write_bytes(data)
                    continue
                target = path.resolve()
                folder = TemporaryDirectory(dir=target.parent, prefix=".partial-")
                partials[target] = Path(folders.enter_context(folder), target.name)
                write_partial(partials[target], target, data)
            except OSError as error:
                raise InputError(f"cannot write {path}: {error.strerror}") from None
        for target, partial in partials.items():
            partial.replace(target)
