"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from typing import Literal

import numpy as np

from efviz.io.source import FileError
from efviz.io.table_rows import quoted
from efviz.numerics.arrays import Array

Mark = Literal[".", ","]

MISSING_TEXT = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
"""Among words, "none" and "?" may be answers."""
_MISSING = MISSING_TEXT | {"", "na", "n.a.", "<na>", "none", "missing", "--", *"-–—?."}
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")
_SIGNS = str.maketrans("−–’", "--'", "$€£¥\u200b\u200e\u200f\ufeff")
"""Currencies go, and so do the unseen marks that come with text from a web page."""
_NEGATED = re.compile(r"\((.+)\)|(.+)-")
_BLOCK = 200
_USUAL_GAPS = frozenset({"", "NA", "NaN"})
_PLAIN = {mark: re.compile(rf"[0-9{mark}eEna|+-]*") for mark in ".,"}
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3} ?%?")
_NUMERAL = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d++|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})++)(?:[{mark}]\d*+)?|[{mark}]\d++)"
        r"(?:[eE][+-]?\d++)?"
    )
    for mark, group in (".,", ",.")
}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING or bool(_SPREADSHEET_ERROR.fullmatch(cell))


def is_number(cell: str) -> bool:
    return not (math.isnan(value_of(cell, ".")) and math.isnan(value_of(cell, ",")))


def value_of(cell: str, mark: Mark) -> float:
    """NaN unless `cell` is a number with this decimal mark."""
    text = _bare(cell)
    if negated := _NEGATED.fullmatch(text):
        text = f"-{negated[1] or negated[2]}"
    digits = text.removesuffix("%").rstrip()
    if not _NUMERAL[mark].fullmatch(digits):
        return math.nan
    return float(digits.translate(_TO_PYTHON[mark])) / (100 if text.endswith("%") else 1)


def values_of(cells: Sequence[str], mark: Mark) -> Array:
    """NaN for each cell that is not a finite number with this decimal mark."""
    blocks = (cells[start : start + _BLOCK] for start in range(0, len(cells), _BLOCK))
    values = np.concatenate([_values_of_block(block, mark) for block in blocks])
    return np.where(np.isfinite(values), values, math.nan)


def _values_of_block(cells: Sequence[str], mark: Mark) -> Array:
    """Most blocks need none of the care that `value_of` takes, which is ten times slower."""
    joined = "|".join(["nan" if cell in _USUAL_GAPS else cell for cell in cells])
    if _PLAIN[mark].fullmatch(joined) and joined.count("|") == len(cells) - 1:
        with suppress(ValueError):
            return np.array(list(map(float, joined.replace(",", ".").split("|"))))
    return np.array([value_of(cell, mark) for cell in cells])


def marks_shown(cells: Sequence[str]) -> dict[Mark, int]:
    """For each decimal mark, the first cell that is a number only with that mark."""
    joined = "\n".join(cells)
    possible: dict[Mark, bool] = {
        ".": "." in joined or bool(re.search(r",\d{3},", joined)),
        ",": "," in joined or bool(re.search(r"\.\d{3}\.", joined)),
    }
    shown: dict[Mark, int] = {}
    for mark in compress(possible, possible.values()):
        other: Mark = "," if mark == "." else "."
        for i, cell in enumerate(cells):
            is_marked = "." in cell or "," in cell
            if is_marked and math.isnan(value_of(cell, other)) and is_number(cell):
                shown[mark] = i
                break
    return shown


def first_ambiguous(cells: Sequence[str]) -> int | None:
    """The first cell like 1,234, which is one number or another according to the mark."""
    marked = (i for i, cell in enumerate(cells) if "." in cell or "," in cell)
    return next((i for i in marked if _EITHER_WAY.fullmatch(_bare(cells[i]).strip("()-"))), None)


def customary_mark(cell: str, separator: str, line: int) -> Mark:
    """The mark of an ambiguous cell, if the separator makes the other reading far-fetched."""
    if "," in cell and separator == ";":
        return ","
    if "." in cell and separator != ";":
        return "."
    readings = " or ".join(f"{value_of(cell, mark):g}" for mark in (".", ","))
    raise FileError(f"{quoted(cell)} could be {readings}. {SAY_THE_MARK}", line)


SAY_THE_MARK = 'Say which is the decimal mark: decimal="." or decimal=",".'


def _bare(cell: str) -> str:
    # NFKC turns full-width digits and no-break spaces into plain ones, but also 10² into 102.
    if not cell.isascii() and not any(c.isdigit() and not c.isdecimal() for c in cell):
        cell = unicodedata.normalize("NFKC", cell)
    return cell.translate(_SIGNS).strip()
