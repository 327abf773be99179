"""A table as rows of text, before anything is known about them, and how large it may be."""

from collections.abc import Iterable
from dataclasses import dataclass

from efviz.io.source import FileError

MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
MAX_PREAMBLE = 50
"""How many rows may stand above the data."""


@dataclass(frozen=True)
class Rows:
    cells: list[list[str]]
    """No row is empty or ends in an empty cell."""
    lines: list[int]
    """The line of the file on which each row starts."""
    empty_lines: list[int]
    separator: str
    """Empty for a sheet, or for text with one column."""


def gathered(numbered: Iterable[tuple[int, Iterable[str]]], separator: str = "") -> Rows:
    """Trim the cells and drop empty rows. This stops as soon as a limit is passed."""
    cells, lines, widest = [], [], 0
    empty_lines: list[int] = []
    for line, raw in numbered:
        row = list(map(str.strip, raw))
        while row and not row[-1]:
            row.pop()
        if row:
            cells.append(row)
            lines.append(line)
            widest = max(widest, len(row))
            if len(cells) > MAX_ROWS + MAX_PREAMBLE or len(cells) * widest > MAX_CELLS:
                check_size(len(cells) - MAX_PREAMBLE, widest if len(cells) > 1 else 1)
        elif len(empty_lines) < 2 * MAX_ROWS:
            empty_lines.append(line)
        else:
            check_size(len(empty_lines), 1)
    return Rows(cells, lines, empty_lines, separator)


def check_size(rows: int, columns: int) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise FileError(f"The table has more than {limit:,} {what}, which is the limit.")


def quoted(cell: str) -> str:
    """A cell, short enough for a message."""
    words = " ".join(cell[:200].split())
    return f"“{words[:39]}…”" if len(words) > 40 else f"“{words}”"
