"""Runs each notebook, and writes it as a page."""

import re
import subprocess
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from efviz.course import FRONT_PAGE, Lesson, describe, footer, lessons_in
from efviz.errors import EfvizError
from efviz.export.prose import to_html

_STYLE = "handout.css"
_SYMBOLS = "symbols.ipynb"
_MARK = '<meta name="generator" content="efviz">'
_SET_UP = "from efviz.export.stills import show_stills; show_stills()"
_CARD_OF_NO_LESSON = re.compile(r'<section class="efviz-extras">.*?</section>', re.S)
_LINK = re.compile(r'<a ([^>]*)href="([^"/:#]+)\.ipynb(#[^"]*)?"([^>]*)>(.*?)</a>', re.S)


def export(source: Path, folder: Path) -> Iterator[str]:
    """Write the pages that work on paper. Yields a line on each, and goes on past a failure."""
    lessons = lessons_in(source)
    pages = [
        *map(describe, source.glob(FRONT_PAGE)),
        *lessons,
        *map(describe, source.glob(_SYMBOLS)),
    ]
    names = {page.path.stem for page in pages}
    _prepare(folder, names)
    failed = []
    for page in pages:
        try:
            notebook = _run(page.path)
        except EfvizError as refusal:
            failed.append(page.path.name)
            yield f"{page.path.name} failed: {refusal}"
            continue
        if page in lessons:
            _renew_footer(notebook, footer(page, lessons))
        body = _relinked("\n".join(_blocks(notebook, page, folder)), names)
        target = folder / f"{page.path.stem}.html"
        target.write_text(_document(page.title, body), encoding="utf-8")
        yield f"Wrote {target}"
    if failed:
        raise EfvizError(f"No page was written for {', '.join(failed)}.")


def _prepare(folder: Path, names: set[str]) -> None:
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _STYLE).exists():
        raise EfvizError(f"{folder} holds files that efviz did not write. Name another folder.")
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    (folder / _STYLE).write_bytes((Path(__file__).parent / _STYLE).read_bytes())
    for old in folder.glob("*.html"):
        if old.stem not in names and _MARK.encode() in old.read_bytes():
            old.unlink()


def _run(path: Path) -> Any:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise EfvizError("it cannot be read as a notebook.") from error
    notebook.cells.insert(0, nbformat.v4.new_code_cell(_SET_UP))
    place = {"metadata": {"path": path.parent}}
    client = NotebookClient(notebook, kernel_name="python3", resources=place, timeout=600)
    try:
        return client.execute(stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        raise EfvizError(f"a cell raised {error.ename}: {error.evalue}") from error
    except (CellTimeoutError, DeadKernelError) as error:
        raise EfvizError("a cell never finished.") from error


def _renew_footer(notebook: Any, links: str) -> None:
    """The stored one may name a lesson that has since been deleted or retitled."""
    body, _, last_line = notebook.cells[-1].source.rpartition("\n")
    if f"[Contents]({FRONT_PAGE})" in last_line:
        notebook.cells[-1].source = f"{body}\n{links}"


def _blocks(notebook: Any, page: Lesson, folder: Path) -> Iterator[str]:
    figures = 0
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", [])
        if cell.cell_type == "markdown":
            yield to_html(cell.source)
        elif "show-code" in tags:
            yield f'<pre class="code">{escape(cell.source)}</pre>'
        for output in [] if "skip-execution" in tags else cell.get("outputs", []):
            data = output.get("data", {})
            if "image/svg+xml" in data:
                figures += 1
                name = f"figures/{page.path.stem}-{figures}.svg"
                (folder / name).write_text(data["image/svg+xml"], encoding="utf-8")
                caption = escape(output.metadata.get("caption", ""))
                image = f'<img src="{quote(name)}" alt="{caption}">'
                yield f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
            elif "image/png" in data:
                yield f'<img alt="" src="data:image/png;base64,{data["image/png"]}">'
            elif "text/html" in data:
                yield _CARD_OF_NO_LESSON.sub("", data["text/html"])
            elif output.get("name") == "stdout" or "text/plain" in data:
                yield f"<pre>{escape(output.get('text') or data['text/plain'])}</pre>"


def _relinked(html: str, names: set[str]) -> str:
    """Links go to pages. One to a notebook that has no page becomes plain text."""

    def relink(link: re.Match[str]) -> str:
        before, stem, anchor, after, words = link.groups("")
        exists = unquote(stem) in names
        return f'<a {before}href="{stem}.html{anchor}"{after}>{words}</a>' if exists else words

    return _LINK.sub(relink, html)


def _document(title: str, body: str) -> str:
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n{_MARK}\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n<link rel="stylesheet" href="{_STYLE}">\n'
        f"<main>\n{body}\n</main>\n</html>\n"
    )
