"""Tables as people save them. Each guess leaves a note, and a toss-up is refused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np

from efviz.errors import EfvizError, unknown
from efviz.io import table_numbers as numbers
from efviz.io.source import FileError, Source, contents, text_of
from efviz.io.table_layout import Body, body_of
from efviz.io.table_numbers import Mark
from efviz.io.table_rows import quoted
from efviz.io.table_sheets import is_workbook, rows_of_workbook
from efviz.io.table_text import rows_of_text
from efviz.numerics.arrays import Array, frozen

Column = Array | tuple[str, ...]
_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Table:
    """`table[name]` is an array with NaN for missing values, or a tuple of strings."""

    _values: Mapping[str, Column] = field(repr=False)
    notes: tuple[str, ...] = ()
    """What was guessed, and what was left out."""
    sheets: tuple[str, ...] = ()
    """The visible sheets, if the file is a workbook."""

    @property
    def columns(self) -> list[str]:
        return list(self._values)

    @property
    def numeric_columns(self) -> list[str]:
        return [name for name, column in self._values.items() if isinstance(column, np.ndarray)]

    def __getitem__(self, name: str) -> Column:
        if not isinstance(name, str) or name not in self._values:
            raise unknown("column", name, self._values)
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __len__(self) -> int:
        return len(next(iter(self._values.values())))

    def __repr__(self) -> str:
        return f"Table({len(self):,} rows, columns={self.columns})"


def read_table(
    source: Source,
    *,
    decimal: Mark | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """The table in a CSV, TSV, text or xlsx file, given as a path or an open file.

    The content tells the format. The options settle what it leaves open: the `decimal` mark,
    whether there is a `header`, which `sheet` to read, and a legacy `encoding` such as "cp1251".
    """
    if decimal not in (None, ".", ","):
        raise unknown("decimal mark", decimal, ".,")
    if not isinstance(header, bool | None):
        raise EfvizError(f"header is True, False or None, got {header!r}.")
    data = contents(source, limited=True)
    notes: list[str] = []
    sheets: tuple[str, ...] = ()
    if isinstance(data, bytes) and is_workbook(data):
        rows, sheets = rows_of_workbook(data, sheet, decimal or ".", notes)
    else:
        rows = rows_of_text(text_of(data, encoding, notes), decimal)
    body = body_of(rows, header, notes)
    marks = _decimal_marks(body, decimal, rows.separator, notes)
    columns: dict[str, Column] = {
        name: _numbers(name, cells, marks[name], body.lines, notes)
        if name in marks
        else _words(name, cells, notes)
        for name, cells in body.columns.items()
    }
    if _ends_in_totals([*columns.values()]):
        notes.append(f"1 line was left out as a total (line {body.lines[-1]}).")
        columns = {name: column[:-1] for name, column in columns.items()}
    return Table(columns, tuple(notes), sheets)


def _is_numeric(cells: Sequence[str]) -> bool:
    given = [cell for cell in cells if cell]
    sample = [c for c in given[:: len(given) // _SAMPLE + 1] if not numbers.is_missing(c)]
    return 2 * sum(map(numbers.is_number, sample)) > len(sample) or not sample


def _decimal_marks(
    body: Body, decimal: Mark | None, separator: str, notes: list[str]
) -> dict[str, Mark]:
    """The mark of each numeric column. One that does not show its own follows the others."""
    numeric = {name: cells for name, cells in body.columns.items() if _is_numeric(cells)}
    if decimal:
        return dict.fromkeys(numeric, decimal)
    marks: dict[str, Mark] = {}
    for name, cells in numeric.items():
        shown = numbers.marks_shown(cells)
        if len(shown) > 1:
            first, second = sorted(shown.values())
            raise FileError(
                f"{quoted(cells[second])} and {quoted(cells[first])} in {quoted(name)} have "
                f"different decimal marks. {numbers.SAY_THE_MARK}",
                body.lines[second],
            )
        if shown:
            (marks[name],) = shown
    known = set(marks.values())
    for name, cells in numeric.items():
        if name in marks:
            continue
        if (i := numbers.first_ambiguous(cells)) is None:
            marks[name] = "."
            continue
        if len(known) == 1:
            (marks[name],) = known
        else:
            marks[name] = numbers.customary_mark(cells[i], separator, body.lines[i])
        is_plain = marks[name] in cells[i] and (known or separator == ",")
        if not is_plain:
            value = numbers.value_of(cells[i], marks[name])
            notes.append(f"In {quoted(name)}, {quoted(cells[i])} was read as {value:g}.")
    return marks


def _numbers(
    name: str, cells: Sequence[str], mark: Mark, lines: list[int], notes: list[str]
) -> Array:
    values = numbers.values_of(cells, mark)
    gaps = np.flatnonzero(np.isnan(values)).tolist()
    if unread := [i for i in gaps if not numbers.is_missing(cells[i])]:
        count = (
            "1 cell is not a number"
            if len(unread) == 1
            else f"{len(unread):,} cells are not numbers"
        )
        notes.append(
            f"In {quoted(name)}, {count}, and taken as missing "
            f"(line {lines[unread[0]]}: {quoted(cells[unread[0]])})."
        )
    if any(cell.endswith("%") for cell in cells[:_SAMPLE]):
        notes.append(f"In {quoted(name)}, percentages were divided by 100.")
    return frozen(values)


def _words(name: str, cells: Sequence[str], notes: list[str]) -> tuple[str, ...]:
    if gaps := numbers.MISSING_TEXT.intersection(cells):
        notes.append(f"In {quoted(name)}, {quoted(min(gaps))} was taken as missing.")
    return tuple("" if cell in gaps else normalize("NFC", cell) for cell in cells)


def _ends_in_totals(columns: list[Column]) -> bool:
    """Whether the last row holds sums or means, with no word to say so. One could be chance."""
    summed = [c for c in columns if isinstance(c, np.ndarray) and not np.isnan(c[-1])]
    is_nameless = any(isinstance(c, tuple) and not c[-1] and all(c[:-1]) for c in columns)
    if len(summed) + is_nameless < 2 or any(np.sum(np.abs(c[:-1]) > 0) < 3 for c in summed):
        return False
    with np.errstate(over="ignore", invalid="ignore"):
        return any(
            all(np.isclose(total(c[:-1]), c[-1], rtol=1e-9, atol=0) for c in summed)
            for total in ((np.nansum, np.nanmean) if is_nameless else (np.nansum,))
        )
