"""Mark a folder of answer files. An answer is only ever text: nothing in a file is run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from efviz.errors import EfvizError
from efviz.exercises.catalogue import all_exercises
from efviz.exercises.task import Task

VERSION = 1
LARGEST_FILE = 2_000_000


@dataclass(frozen=True)
class Sheet:
    name: str
    answers: dict[str, str]


@dataclass(frozen=True)
class Marks:
    rows: list[list[object]]
    """A header, and then one row for each file: 1 is right, 0 is wrong and "" is unanswered."""
    unread: list[str]
    """Each file that was left out, with the reason."""


def read_sheet(path: Path) -> Sheet:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise EfvizError("It is far too large for a file of answers.")
        sheet = json.loads(path.read_bytes())
    except EfvizError:
        raise
    except OSError as error:
        raise EfvizError(f"It cannot be read: {error.strerror}.") from error
    except (ValueError, RecursionError):
        raise EfvizError("It is damaged, or is not a file of efviz answers.") from None
    match sheet:
        case {"format": "efviz-answers", "version": int(version)} if version > VERSION:
            raise EfvizError("It was saved by a newer version of efviz.")
        case {"format": "efviz-answers", "version": 1, "name": str(name), "answers": dict(entries)}:
            return Sheet(name, {key: _answer(key, entry) for key, entry in entries.items()})
    raise EfvizError("It is not a whole file of efviz answers.")


def mark_folder(folder: Path, wanted: Sequence[str]) -> Marks:
    """Judge afresh the answers to the `wanted` questions. Coding tasks are never among them."""
    if not folder.is_dir():
        raise EfvizError(f"{folder} is not a folder.")
    known = all_exercises()
    questions = [name for name in wanted if name in known and not isinstance(known[name], Task)]

    @cache
    def mark(question: str, answer: str) -> int | str:
        return int(bool(known[question].check(answer))) if answer else ""

    rows: list[list[object]] = []
    unread = []
    for path in _handed_in(folder):
        place = path.relative_to(folder).as_posix()
        try:
            sheet = read_sheet(path)
        except EfvizError as refusal:
            unread.append(f"{place}: {refusal}")
            continue
        marks = [mark(question, sheet.answers.get(question, "")) for question in questions]
        rows.append([sheet.name, place, marks.count(1), *marks])
    rows.sort(key=lambda row: str(row[0]).casefold())
    return Marks([["name", "file", "right", *questions], *rows], unread)


def _answer(question: str, entry: object) -> str:
    match entry:
        case {"answer": str(answer)}:
            return answer
    raise EfvizError(f"Its answer to {question[:60]!r} is damaged.")


def _handed_in(folder: Path) -> list[Path]:
    """Whatever its ending, as mail and course sites rename files. But not our own marks."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not path.match("marks*.csv")
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
