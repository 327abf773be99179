"""Rows from CSV, TSV and pasted text. The content tells the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from efviz.io.source import FileError
from efviz.io.table_numbers import SAY_THE_MARK, Mark, is_number
from efviz.io.table_rows import Rows, gathered, quoted

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
"""On a few short names, a wider search takes Spanish for Chinese."""
_OTHER_FORMATS = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"{\\rtf", b"<?xml", b"<!DOC")
_NOT_A_TABLE = "This is not a table. Give CSV, TSV, plain text or xlsx."
_SEPARATORS = "\t;|, "
_SAMPLE_LINES = 200
_SAMPLE_CELLS = 40
_CONTROLS = re.compile(r"[\x01-\x08\x0e-\x19]")
_DECORATION = re.compile(r"^(?:```.*|(?=.*\|)(?=.*---)[ |:-]+)$", re.MULTILINE)
"""Markdown's code fences, and its rule under a table's header."""
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n')
_ONE_COMMA = re.compile(r"[+−-]?\d[\d.\xa0\u202f]*(,\d+)?([eE][+-]?\d+)?")


def decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    from charset_normalizer import from_bytes

    if data.startswith(_OTHER_FORMATS):
        raise FileError(_NOT_A_TABLE)
    if encoding is not None:
        try:
            return data.decode(encoding)
        except (LookupError, ValueError, TypeError):
            raise FileError(f"The file cannot be read with the encoding {encoding!r}.") from None
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best()
    if match is None:
        raise FileError("This is not an xlsx file, or text in a usual encoding. Save it as UTF-8.")
    if match.encoding == "cp1252" and not data.isascii():
        notes.append("The file is not Unicode, so its encoding was taken to be Western European.")
    return str(match)


def rows_of_text(text: str, decimal: Mark | None) -> Rows:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\0", "").rstrip("\x1a")
    if _CONTROLS.search(text, 0, 4096):
        raise FileError(_NOT_A_TABLE)
    if "```" in text or "---" in text:
        text = _DECORATION.sub("", text)
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        filled = ((n, line) for n, line in enumerate(io.StringIO(text), 1) if line.strip())
        separator = _separator(dict(islice(filled, _SAMPLE_LINES)), decimal)
    return gathered(_split(io.StringIO(text), separator), separator)


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == " ":
        lines = (line.replace("\t", " ") for line in lines)
    reader = csv.reader(lines, delimiter=separator or "\0", skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except (csv.Error, ValueError) as error:
        reason = "A cell is too long, or a quote" if "limit" in str(error) else "A quote"
        raise FileError(f'{reason} (") is not closed at the end of its cell.', line) from None


def _separator(sample: dict[int, str], decimal: Mark | None) -> str:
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
    if separator == " " and (not numbers or _spaces_are_in_numbers(rows[len(rows) // 2 :])):
        return 0
    return count / len(rows) + round(numbers, 6)


def _spaces_are_in_numbers(rows: list[list[str]]) -> bool:
    """As in a column of "12 %" or "1 200", where the pieces do not make a table of numbers."""
    is_table = all(len(row) == len(rows[0]) and all(map(is_number, row)) for row in rows)
    return not is_table and all(is_number(" ".join(row)) for row in rows)


def _commas_are_in_numbers(sample: dict[int, str], decimal: Mark | None) -> bool:
    """Whether lines like 1,5 hold one number each, and not two."""
    lines = {n: line.strip() for n, line in sample.items()}
    numeric = [n for n, line in lines.items() if _ONE_COMMA.fullmatch(line)]
    if not numeric or 2 * len(numeric) < sum(n >= numeric[0] for n in lines):
        return False
    above = lines.get(numeric[0] - 1, "")
    has_bare_numbers = any("," not in lines[n] for n in numeric)
    if decimal == "," or (above and len(next(csv.reader([above]))) == 1):
        return True
    names = [line for n, line in lines.items() if n < numeric[0]][-1:]
    if names and "," in names[0] and not (has_bare_numbers and ", " in names[0]):
        return False
    first = next((n for n in numeric if "," in lines[n]), None)
    if first is None or (has_bare_numbers and decimal is None):
        return True
    has_points = any(re.search(r"\.(?!\d{3}(\D|$))", lines[n]) for n in numeric)
    if decimal == "." or has_points:
        return False
    raise FileError(f"{quoted(lines[first])} could be one number or two. {SAY_THE_MARK}", first)
