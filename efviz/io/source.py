"""Where a reader's text comes from, and how a reader refuses it."""

import gzip
import io
import os
import zlib
from codecs import BOM_BE, BOM_LE
from pathlib import Path
from typing import IO, TypeAlias

from efviz.errors import EfvizError

Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]

MAX_BYTES = 20_000_000
_ENCODINGS = ["utf_8", "cp1252"]
"""On a few short names, a wider search takes Spanish for Chinese."""
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be"]
_PICTURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff")


class FileError(EfvizError):
    """The refusal of a file. `line` counts from 1, and is None if no one line is at fault."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.line = line


def contents(source: Source, *, limited: bool) -> str | bytes:
    """What a path or an open file holds. A gzip file is unpacked, and is always `limited`."""
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise FileError(f"Give a path or an open file, got {type(source).__name__}.")
    if isinstance(source, str) and "\n" in source:
        raise FileError("This looks like a file's text, and not its path. Wrap it in io.StringIO.")
    data: str | bytes
    most = MAX_BYTES + 1 if limited else -1
    try:
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as file:
                data = file.read(most)
        else:
            data = source.read(most)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot read {str(source)[:200]!r}: {reason}.") from None
    if limited and len(data) > MAX_BYTES:
        raise FileError(f"The file is larger than {MAX_BYTES // 10**6} MB, which is the limit.")
    return _unpacked(data) if isinstance(data, bytes) and data.startswith(b"\x1f\x8b") else data


def text_of(data: str | bytes, encoding: str | None, notes: list[str]) -> str:
    """With "\\n" between lines, and none of the marks that some editors put around a text."""
    text = data if isinstance(data, str) else _decoded(data, encoding, notes)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "").rstrip("\x1a")


def _unpacked(packed: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise FileError("The gzip file is damaged.") from None
    if len(data) > MAX_BYTES:
        raise FileError(f"The file unpacks to over {MAX_BYTES // 10**6} MB, which is the limit.")
    return data


def _decoded(data: bytes, encoding: str | None, notes: list[str]) -> str:
    from charset_normalizer import from_bytes

    if data.startswith(_PICTURES):
        raise FileError("This is a picture or a PDF, and not a text file.")
    if encoding is not None:
        try:
            return data.decode(encoding)
        except (LookupError, ValueError, TypeError):
            raise FileError(f"The file cannot be read with the encoding {encoding!r}.") from None
    # In UTF-16, each digit and line end has a zero byte, always on the same side.
    is_wide = abs(data[::2].count(0) - data[1::2].count(0)) > 2 + len(data) / 50
    tried = _WIDE_ENCODINGS if is_wide or data.startswith((BOM_LE, BOM_BE)) else _ENCODINGS
    matches = from_bytes(data, cp_isolation=tried, threshold=100, enable_fallback=False)
    # Bytes are not valid UTF-8 by chance, however little a table looks like a language.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise FileError("This is not text in a usual encoding. Save it as UTF-8.")
    if match.encoding == "cp1252":
        notes.append("The file is not Unicode, so its encoding was taken to be Western European.")
    return str(match)
