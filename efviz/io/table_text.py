"""Rows from CSV, TSV and pasted text. The content tells the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, tee

from efviz.io.source import FileError
from efviz.io.table_numbers import SAY_THE_MARK, Mark, is_number
from efviz.io.table_rows import Rows, check_size, gathered, quoted

_OTHER_FORMATS = re.compile(
    r"""\s*({\\rtf|<(\?xml|!doctype|html|table)|@relation|(\[\s*)?{\s*")""", re.IGNORECASE
)
_NOT_A_TABLE = "This is not a table. Give CSV, TSV, plain text or xlsx."
_SEPARATORS = "\t;|,， "
_SAMPLE_LINES = 200
_SAMPLE_CELLS = 40
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")
_DECORATION = re.compile(r"^(?:```.*|(?=.*[|+])(?=.*---)[ |:+-]+)$", re.MULTILINE)
"""Markdown's code fences, and the rules that it and databases draw across a table."""
_LIST = re.compile(r"\s*(?:\[|c\()([^][()]*+)[])]\s*")
"""As Python, numpy and R write a vector."""
_GAP = re.compile(r" {2,}")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')
_ONE_COMMA = re.compile(r"[+−-]?\d[\d.\xa0\u202f]*(,\d+)?([eE][+-]?\d+)?")


def rows_of_text(text: str, decimal: Mark | None) -> Rows:
    if _OTHER_FORMATS.match(text) or _CONTROLS.search(text, 0, 4096):
        raise FileError(_NOT_A_TABLE)
    if listed := _LIST.fullmatch(text):
        text = " ".join(listed[1].split())
    if "```" in text or "---" in text:
        text = _DECORATION.sub("", text)
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        filled = ((n, line) for n, line in enumerate(io.StringIO(text), 1) if line.strip())
        sample = dict(islice(filled, _SAMPLE_LINES))
        separator = _separator(sample, decimal)
        if separator == " " and _is_aligned(sample.values()):
            separator = "\t"
            text = "\n".join(_GAP.sub("\t", line.strip()) for line in text.split("\n"))
    if separator == " ":
        text = text.replace("\t", " ")
    return gathered(_split(text, separator), separator)


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Text may follow a closing quote, unless the quote ran over lines and may have taken rows."""
    rows_of = partial(csv.reader, delimiter=separator or "\0", skipinitialspace=True)
    # With an empty line at the end, a quote that is left open always spans two lines.
    ahead, behind = tee(chain(io.StringIO(text), ["\n"]))
    reader, line = rows_of(ahead), 1
    try:
        for row in reader:
            if len(taken := [*islice(behind, reader.line_num + 1 - line)]) > 1:
                next(rows_of(taken, strict=True))
            yield line, row
            line = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        reason = "A cell is too long, or a quote" if "limit" in str(error) else "A quote"
        raise FileError(f'{reason} (") is not closed at the end of its cell.', line) from None


def _is_aligned(lines: Iterable[str]) -> bool:
    """Whether wide gaps part the columns, so that single spaces are inside cells."""
    header, *rows = (_GAP.split(line.strip()) for line in lines)
    widths = {len(row) for row in rows}
    has_words = any(" " in cell and not is_number(cell.split()[0]) for cell in chain(header, *rows))
    return has_words and len(header) > 1 and widths in ({len(header)}, {len(header) + 1})


def _separator(sample: dict[int, str], decimal: Mark | None) -> str:
    # One row may be read as a column, but a longer one would only be slow to judge.
    check_size(max((max(map(line.count, _SEPARATORS)) for line in sample.values()), default=0), 1)
    scores = {separator: _score(sample.values(), separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    if not scores[best] or (best == "," and _commas_are_in_numbers(sample, decimal)):
        return ""
    return best


def _score(lines: Iterable[str], separator: str) -> float:
    """The share of rows of the usual width, plus the share of their cells that are numbers."""
    try:
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return 0
    if separator == " ":
        rows = [[cell for cell in row if cell] for row in rows]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Lines of a title are not held against a separator, as long as the last rows have it.
    if not widths or 2 * sum(len(row) > 1 for row in rows[len(rows) // 2 :]) < len(rows) / 2:
        return 0
    ((usual, count),) = widths.most_common(1)
    cells = [cell.strip() for row in rows if len(row) == usual for cell in row[:_SAMPLE_CELLS]]
    numbers = sum(map(is_number, cells)) / sum(map(bool, cells), 1e-9)
    if separator == " " and (
        (not numbers and len(rows) > 1) or _spaces_are_in_numbers(rows[len(rows) // 2 :])
    ):
        return 0
    return count / len(rows) + round(numbers, 6)


def _spaces_are_in_numbers(rows: list[list[str]]) -> bool:
    """As in a column of "12 %" or "1 200", where the pieces do not make a table of numbers."""
    is_table = all(len(row) == len(rows[0]) and all(map(is_number, row)) for row in rows)
    return not is_table and all(is_number(" ".join(row)) for row in rows)


def _commas_are_in_numbers(sample: dict[int, str], decimal: Mark | None) -> bool:
    """Whether lines like 1,5 hold one number each, and not two."""
    lines = {n: line.strip() for n, line in sample.items() if "," in line or line[0] != "#"}
    numeric = [n for n, line in lines.items() if _ONE_COMMA.fullmatch(line)]
    if not numeric or 2 * len(numeric) < sum(n >= numeric[0] for n in lines):
        return False
    above = lines.get(numeric[0] - 1, "")
    has_bare_numbers = any("," not in lines[n] for n in numeric)
    if decimal == "," or (above and len(next(csv.reader([above]))) == 1):
        return True
    names = [line for n, line in lines.items() if n < numeric[0]][-1:]
    # A comma with a space after it may be prose, as in "height, cm" or in a title.
    if names and "," in names[0] and not (", " in names[0] and (has_bare_numbers or not above)):
        return False
    first = next((n for n in numeric if "," in lines[n]), None)
    if first is None or (has_bare_numbers and decimal is None):
        return True
    has_points = any(re.search(r"\.(?!\d{3}(\D|$))", lines[n]) for n in numeric)
    if decimal == "." or has_points:
        return False
    raise FileError(f"{quoted(lines[first])} could be one number or two. {SAY_THE_MARK}", first)
