"""Which rows are the header and the data, and which are titles, units, footnotes or totals."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from efviz.io.source import FileError
from efviz.io.table_numbers import is_missing, is_number
from efviz.io.table_rows import MAX_PREAMBLE, Rows, check_size, quoted

_SAMPLE = 100
_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|totale|sum|summe|suma|somme|gesamt|合计|合計|итого|mean|average|avg"
    r"|mittelwert|durchschnitt|moyenne|promedio)( \(.*\))?:?",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(s\.?[de]\.?|st(an)?d(ard)?\.? ?(dev(iation)?|error)?\.?|stdev|var(iance)?|median|count|n"
    r"|m(in|ax)(imum)?):?",
    re.IGNORECASE,
)
"""These count only under a total, since Max may be a student."""
_FOOTNOTE = re.compile(r"\*|(notes?|sources?|quelle|fuente) ?:", re.IGNORECASE)
_UNIT = re.compile(r"[(\[].*[)\]]|[-%$€£]|°[CF]?|(k|c|m|µ)?(m|g|s|l)|min|h|years|EUR|USD|units?")
_HAS_NUMBER = re.compile(r"(?<![^\s<>~≈])[+−-]?(\d|∞|inf(inity)?$)", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    columns: dict[str, Sequence[str]]
    lines: list[int]


def body_of(rows: Rows, header: bool | None, notes: list[str]) -> Body:
    if not rows.cells:
        raise FileError("The table is empty.")
    cells, lines = rows.cells, rows.lines
    if len(cells) == 1 and _is_list(cells[0]):
        notes.append("The one row was read as a column.")
        cells, lines, header = [[cell] for cell in cells[0]], lines * len(cells[0]), False
    check_size(0, max(map(len, cells)))
    numeric = _numeric_columns(cells)
    top, first = _header_and_first_row(
        cells[: MAX_PREAMBLE + 1], lines, numeric, header, rows.separator
    )
    left_out = {i: "above the data" for i in range(first) if i != top}
    if numeric:
        left_out |= _footer(cells, lines, first, numeric) | _strays(cells, top, first, numeric)
    notes += _left_out_notes(left_out, rows)
    kept = [i for i in range(first, len(cells)) if i not in left_out]
    if not kept:
        raise FileError("There is a header, but no row of data under it.", lines[top or 0])
    if top is None and header is None:
        notes.append("No header was found, so the columns are numbered.")
    elif not numeric and header is None:
        notes.append(f"Line {lines[first - 1]} was taken as the header.")
    data, lines = [cells[i] for i in kept], [lines[i] for i in kept]
    if numeric and (totals := set(filter(_TOTAL.fullmatch, {row[0] for row in data}))):
        line, row = next(each for each in zip(lines, data, strict=True) if each[1][0] in totals)
        notes.append(f"Line {line} was kept, but {quoted(row[0])} looks like a total. Check it.")
    if empty_rows := sum(lines[0] < line < lines[-1] for line in rows.empty_lines):
        notes.append(
            f"{empty_rows:,} empty {'row was' if empty_rows == 1 else 'rows were'} left out."
        )
    names = _names([] if top is None else cells[top], data, lines, rows.separator, notes)
    check_size(len(data), len(names))
    columns = zip_longest(names, zip_longest(*data, fillvalue=""), fillvalue=())
    filled = [(str(name), column) for name, column in columns if any(column)]
    if empty := [quoted(name) for name in names if name and name not in dict(filled)]:
        notes.append(f"Left out for having no values: {', '.join(empty[:10])}.")
    return Body(_distinctly_named(filled, notes), lines)


def _is_list(row: list[str]) -> bool:
    """Numbers, or words that come again, as no header's do."""
    check_size(len(row), 1)
    return 2 * len(set(row)) <= len(row) or not any(map(_is_word, row))


def _numeric_columns(cells: list[list[str]]) -> list[int]:
    """Judged on rows that lie below any title."""
    skipped = min(len(cells) // 2, MAX_PREAMBLE)
    numeric = []
    for j, column in enumerate(zip_longest(*cells[skipped : skipped + _SAMPLE], fillvalue="")):
        given = [cell for cell in column if not is_missing(cell)]
        if given and 2 * sum(map(is_number, given)) >= len(given):
            numeric.append(j)
    return numeric


def _is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def _header_and_first_row(
    top: list[list[str]], lines: list[int], numeric: list[int], header: bool | None, separator: str
) -> tuple[int | None, int]:
    """The places of the header, if there is one, and of the first row of data."""
    picked = [[row[j] for j in numeric if j < len(row)] for row in top]
    words = [sum(map(_is_word, row)) for row in picked]
    data = [i for i, row in enumerate(picked) if not words[i] and any(map(is_number, row))]
    if not data:
        return _header_of_words(top, header)
    # Details such as "Rows, 88" look like data, but an empty line and a header follow them.
    for i in range(data[0] + 1, min(data[:3][-1], len(top))):
        if words[i] == len(numeric) and lines[i] > lines[i - 1] + 1 and header is not False:
            data = [each for each in data if each > i]
    first = data[0]
    usual = Counter(len(top[i]) for i in data).most_common(1)[0][0]
    width = [sum(map(bool, row)) for row in top]
    # A header names most columns. A title fills only one.
    fitting = [i for i in range(first) if 2 * width[i] >= usual + (width[i] == 1 < len(top[i]) - 1)]
    fitting = [i for i in fitting if len(top[i]) > 1 or usual == 1]
    if separator == " ":
        # Spaces part the words of a title too. It stands apart, and has a length of its own.
        fitting = [i for i in fitting if len(top[i]) == usual or lines[i + 1] == lines[i] + 1]
    if header is False:
        return None, next((i for i in fitting if any(map(is_number, picked[i]))), first)
    if not fitting:
        named = header or _are_numbered_names(top[first], top[first + 1 :])
        return (first, first + 1) if named else (None, first)

    def is_like_data(i: int) -> bool:
        """As "Ann, absent" is, under "name, mark"."""
        return len(numeric) == 1 < usual == len({*top[i - 1]} - {""}) and top[i - 1][0][-1] != ":"

    def merit(i: int) -> tuple[object, ...]:
        is_units = any(map(_UNIT.fullmatch, picked[i])) and _are_units(picked[i])
        follows = i - 1 in fitting and lines[i] == lines[i - 1] + 1 and width[i - 1] >= width[i]
        is_stray = follows and (is_units or _has_digits(picked[i]) or is_like_data(i))
        return not is_stray, words[i], min(len({*top[i]}), usual), i

    best = max(fitting, key=merit)
    return best, next((i for i in range(best + 1, first) if not _are_units(picked[i])), first)


def _are_units(cells: list[str]) -> bool:
    """Whether the numeric cells of a row under the header are units, or more of the header."""
    given = [cell for cell in cells if cell]
    is_known = 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in given) > len(given)
    return is_known or (len(given) > 1 and all(map(_is_word, given)) and not _has_digits(given))


def _has_digits(cells: list[str]) -> bool:
    """Whether a row with some words in it may still be data, like "about 5"."""
    return bool(cells) and all(_HAS_NUMBER.search(cell) or is_missing(cell) for cell in cells[:2])


def _header_of_words(top: list[list[str]], header: bool | None) -> tuple[int | None, int]:
    """With no numbers to go by, a header is a row whose words do not come again."""
    usual = Counter(map(len, reversed(top))).most_common(1)[0][0]
    first = next(i for i, row in enumerate(top) if len(row) >= usual)
    if header is None:
        below = top[first + 1 :]
        header = not any(
            a == b != "" for row in below for a, b in zip(top[first], row, strict=False)
        )
    return (first, first + 1) if header else (None, first)


def _are_numbered_names(row: list[str], below: list[list[str]]) -> bool:
    """Whether `row` is a run of years, or 0, 1, 2 as pandas writes, over data of another kind."""
    run = [int(cell) for cell in row if cell.isdecimal() and len(cell) < 5]
    if len(run) < 2 or run != list(range(run[0], run[0] + len(run))) or not below:
        return False
    later = [cell for each in below for cell in each[-len(run) :]]
    if 1800 < run[0] < 2200:
        return not any(cell.isdecimal() and len(cell) == 4 and cell[0] in "12" for cell in later)
    return run[0] == 0 and len(run) >= len(row) - 1 and not any(map(str.isdecimal, later))


def _footer(
    cells: list[list[str]], lines: list[int], first: int, numeric: list[int]
) -> dict[int, str]:
    """The totals and footnotes under the data, each with its reason for being left out."""
    footer: dict[int, str] = {}
    statistics: list[int] = []
    for i in range(len(cells) - 1, first, -1):
        row, label = cells[i], next(cell for cell in cells[i] if cell)
        is_apart = lines[i] > lines[i - 1] + 1 or bool(_FOOTNOTE.match(label))
        is_short = len(row) == 1 < len(cells[first]) and (0 in numeric or " " in label)
        if _TOTAL.fullmatch(label):
            footer |= dict.fromkeys([i, *statistics], "as a total")
        elif _STATISTIC.fullmatch(label):
            statistics.append(i)
        elif _is_word(label) and (is_short or (is_apart and not any(map(is_number, row)))):
            footer[i] = "below the data"
        else:
            break
    return footer


def _strays(
    cells: list[list[str]], top: int | None, first: int, numeric: list[int]
) -> dict[int, str]:
    """Comments among the data, and the header again where two files were joined."""
    strays, header = {}, None if top is None else cells[top]
    for i, row in enumerate(cells[first:], start=first):
        if row == header and any(map(_is_word, row)):
            strays[i] = "as a repeat of the header"
        # Among names, "#1" may be one.
        elif row[0].startswith("#" if 0 in numeric or len(row) == 1 else "# ") and _is_word(row[0]):
            strays[i] = "as a comment"
    return strays


def _left_out_notes(left_out: dict[int, str], rows: Rows) -> list[str]:
    notes = []
    for why, count in Counter(left_out.values()).items():
        i = min(i for i, each in left_out.items() if each == why)
        which = "1 line was left out" if count == 1 else f"{count:,} lines were left out"
        start = f"{'from ' * (count > 1)}line {rows.lines[i]}"
        notes.append(f"{which} {why} ({start}: {quoted(' '.join(rows.cells[i]))}).")
    return notes


def _names(
    header: list[str], data: list[list[str]], lines: list[int], separator: str, notes: list[str]
) -> list[str]:
    """One for each column, once every row is seen to fit."""
    widths = Counter(map(len, data))
    usual = widths.most_common(1)[0][0]
    names = [" ".join(unicodedata.normalize("NFC", name).split()) for name in header]
    if names and (names[0].startswith("# ") or (names[0] == "#" and len(names) > usual)):
        names = names[1:] if names[0] == "#" else [names[0][2:], *names[1:]]
    if not separator:
        return names + [""] * (max(widths) - len(names))
    if names and len(names) == usual - 1 and _are_row_names([row[0] for row in data]):
        notes.append("The header is one name short, so the first column was taken as row names.")
        names = ["row", *names]
    width = len(names) or usual
    for row, line in zip(data, lines, strict=True):
        if len(row) > width or (len(row) < width and separator == " "):
            has = f"the header has {width}" if names else f"most have {width}"
            cure = "Put quotes round a cell that holds the separator, and NA in an empty one."
            raise FileError(f"This row has {len(row)} cells, but {has}. {cure}", line)
    return names or [""] * width


def _are_row_names(cells: list[str]) -> bool:
    """R and pandas write no name above their row names, which count up or are distinct words."""
    if all(cell == str(i) for i, cell in enumerate(cells, start=int(cells[0] != "0"))):
        return True
    return len(set(cells)) == len(cells) and all(map(_is_word, cells))


def _distinctly_named(
    columns: Sequence[tuple[str, Sequence[str]]], notes: list[str]
) -> dict[str, Sequence[str]]:
    named: dict[str, Sequence[str]] = {}
    for place, (given, column) in enumerate(columns, start=1):
        name = given or f"column {place}"
        while name in named:
            name = f"{name} ({place})"
        if given and name != given:
            notes.append(f"A second column called {quoted(given)} is now {quoted(name)}.")
        named[name] = column
    return named
