"""The one list of lessons. Each notebook describes itself, in its metadata and first heading."""

import base64
import json
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from efviz.errors import EfvizError

FRONT_PAGE = "index.ipynb"
_PACKAGE = Path(__file__).parent
_LESSON_FILES = "[0-9][0-9]-*.ipynb"


@dataclass(frozen=True)
class Lesson:
    path: Path
    title: str
    part: str
    summary: str

    @property
    def picture(self) -> Path:
        return self.path.parent / "pictures" / f"{self.path.stem}.png"


def shipped_folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    inside = _PACKAGE / "lessons"
    return inside if inside.is_dir() else _PACKAGE.parent / "lessons"


def lessons_in(folder: Path) -> list[Lesson]:
    return [_described(path) for path in sorted(folder.glob(_LESSON_FILES))]


def nearby_lessons() -> list[Lesson]:
    """The lessons beside the running notebook, which may be a learner's own copies."""
    return lessons_in(Path.cwd()) or lessons_in(shipped_folder())


def footer(lesson: Lesson, lessons: list[Lesson]) -> str:
    """The last line of a lesson, in Markdown."""
    place = lessons.index(lesson)

    def links(word: str, others: list[Lesson]) -> list[str]:
        return [f"{word}: [{other.title}]({quote(other.path.name)})" for other in others]

    before, after = lessons[:place][-1:], lessons[place + 1 :][:1]
    return " · ".join(
        [*links("Previous", before), f"[Contents]({FRONT_PAGE})", *links("Next", after)]
    )


def copy_lessons(folder: Path) -> list[Path]:
    """Copy the files that `folder` lacks, and return them. Nothing there is overwritten."""
    source, copied = shipped_folder(), []
    try:
        for original in sorted([*source.glob("*.ipynb"), *source.glob("pictures/*.png")]):
            copy = folder / original.relative_to(source)
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                # Under another name first, so that half a file never passes for a learner's edit.
                unfinished = copy.with_name(f".{copy.name}.part")
                unfinished.write_bytes(original.read_bytes())
                copied.append(unfinished.replace(copy))
    except OSError as error:
        raise EfvizError(f"Cannot copy the lessons to {folder}: {error.strerror}.") from error
    return copied


@dataclass(frozen=True)
class Contents:
    """Shows in a notebook as a card for each lesson."""

    lessons: list[Lesson]

    def __repr__(self) -> str:
        return "\n".join(f"{lesson.path.stem}: {lesson.title}" for lesson in self.lessons)

    def _repr_html_(self) -> str:
        style = (_PACKAGE / "contents.css").read_text(encoding="utf-8")
        parts = (
            f'<h2>{escape(part)}</h2><div class="efviz-lessons">{"".join(map(_card, group))}</div>'
            for part, group in groupby(self.lessons, key=lambda lesson: lesson.part)
        )
        return f'<style>{style}</style><nav aria-label="Lessons">{"".join(parts)}</nav>'


def _described(path: Path) -> Lesson:
    """A notebook that cannot be read is still listed, so that it hides no other."""
    try:
        notebook = json.loads(path.read_text(encoding="utf-8-sig"))
        about = notebook["metadata"].get("efviz", {})
        prose = ("".join(c["source"]) for c in notebook["cells"] if c["cell_type"] == "markdown")
        headings = (line[2:] for text in prose for line in text.splitlines() if line[:2] == "# ")
        title = next(headings, path.stem)
        return Lesson(path, title, str(about.get("part", "More")), str(about.get("summary", "")))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return Lesson(path, path.stem, "More", "This file cannot be read as a notebook.")


def _card(lesson: Lesson) -> str:
    picture = ""
    if lesson.picture.is_file():
        encoded = base64.b64encode(lesson.picture.read_bytes()).decode()
        picture = f'<img alt="" src="data:image/png;base64,{encoded}">'
    return (
        f'<a class="efviz-lesson" target="_self" href="{quote(lesson.path.name)}">{picture}'
        f"<small>Lesson {int(lesson.path.name[:2])}</small>"
        f"<strong>{escape(lesson.title)}</strong><span>{escape(lesson.summary)}</span></a>"
    )
