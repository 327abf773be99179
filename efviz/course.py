"""The one list of lessons. Each notebook describes itself, in its metadata and first heading."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from efviz.errors import EfvizError

FRONT_PAGE = "index.ipynb"
_PACKAGE = Path(__file__).parent
_NEW_VERSION = re.compile(r".*\.new\d*")
"""What an upgrade puts beside an edited lesson."""


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    part: str
    summary: str
    exercises: tuple[str, ...] = ()

    @property
    def number(self) -> int | None:
        digits = re.match(r"([0-9]{2})-", self.path.name)
        return int(digits[1]) if digits else None

    @property
    def picture(self) -> Path:
        return self.path.parent / "pictures" / f"{self.path.stem}.png"


def shipped_folder(name: str = "lessons") -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name


def course_folder(given: str | None) -> Path:
    """The lessons that a command should use. A course's top folder stands for its `lessons/`."""
    if given is None:
        return shipped_folder()
    top = Path(given).expanduser().resolve()
    for folder in (top, top / "lessons"):
        if pages_in(folder):
            return folder
    raise EfvizError(f"{top} holds no lessons." if top.is_dir() else f"{top} is not a folder.")


def pages_in(folder: Path) -> list[Lesson]:
    """Every notebook but the front page: the lessons in order, and then the others."""
    paths = (path for path in sorted(folder.glob("[!.]*.ipynb")) if path.name != FRONT_PAGE)
    pages = [describe(path) for path in paths if not _NEW_VERSION.fullmatch(path.stem)]
    return sorted(pages, key=lambda page: page.number is None)


def lessons_in(folder: Path) -> list[Lesson]:
    return [page for page in pages_in(folder) if page.number is not None]


def nearby_pages() -> list[Lesson]:
    """Those beside the running notebook, which may be a learner's or a lecturer's own."""
    return pages_in(Path.cwd()) or pages_in(shipped_folder())


def footer(lesson: Lesson, lessons: list[Lesson]) -> str:
    """The last line of a lesson, in Markdown."""
    place = lessons.index(lesson)

    def links(word: str, others: list[Lesson]) -> list[str]:
        return [f"{word}: [{other.title}]({quote(other.path.name)})" for other in others]

    before, after = links("Previous", lessons[:place][-1:]), links("Next", lessons[place + 1 :][:1])
    return " · ".join([*before, f"[Contents]({FRONT_PAGE})", *after])


def describe(path: Path) -> Lesson:
    """A notebook that cannot be read is still listed, so that it hides no other."""
    try:
        notebook = json.loads(path.read_bytes())
        about = notebook["metadata"].get("efviz", {})
        prose, code = (
            "\n".join("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == kind)
            for kind in ("markdown", "code")
        )
        headings = (line[2:] for line in prose.splitlines() if line[:2] == "# ")
        title = str(about.get("title") or next(headings, path.stem))
        exercises = dict.fromkeys(re.findall(r"""exercise\(\s*["']([\w-]+)""", code))
        part, summary = str(about.get("part", "More")), str(about.get("summary", ""))
        return Lesson(path, title, part, summary, tuple(exercises))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return Lesson(path, path.stem, "More", "This file cannot be read as a notebook.")
