"""Where a reader's text comes from, and how a reader refuses it."""

import os
from pathlib import Path
from typing import IO, TypeAlias

from efviz.errors import EfvizError

Source: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]


class FileError(EfvizError):
    """The refusal of a file. `line` counts from 1, and is None if no one line is at fault."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}: {message}")
        self.line = line


def read_text(source: Source) -> str:
    """The text of a path or an open file, with "\\n" between lines. Bytes are taken as UTF-8."""
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise FileError(f"Give a path or an open file, got {type(source).__name__}.")
    try:
        data = Path(source).read_bytes() if isinstance(source, str | os.PathLike) else source.read()
        text = data if isinstance(data, str) else data.decode("utf-8")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError("This is not UTF-8 text. Save the file as UTF-8.", line) from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise FileError(f"Cannot read {str(source)[:200]!r}: {reason}.") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
