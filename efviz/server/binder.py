"""Links that start the course on mybinder.org."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from efviz.course import FRONT_PAGE, Lesson
from efviz.errors import EfvizError


@dataclass(frozen=True)
class Links:
    title: str
    dashboard: str
    lab: str


def binder_links(
    repository: str, lessons: Sequence[Lesson], *, ref: str | None = None
) -> list[Links]:
    """The front page's links, and then each lesson's."""
    provider, ref_in_address = _parsed(repository)
    version = quote(ref or ref_in_address or "HEAD", safe="")
    launch = f"https://mybinder.org/v2/{provider}/{version}?urlpath="
    pages = [("The whole course", FRONT_PAGE)]
    pages += [(f"{lesson.path.stem}: {lesson.title}", lesson.path.name) for lesson in lessons]
    return [
        Links(
            title,
            launch + quote(f"voila/render/lessons/{quote(name)}", safe=""),
            launch + quote(f"lab/tree/lessons/{quote(name)}"),
        )
        for title, name in pages
    ]


def ref_warning(repository: str, ref: str | None, lessons: Path) -> str | None:
    """A branch moves, and each move rebuilds the image under the class. Asks only the local git."""
    ref = ref or _parsed(repository)[1]
    advice = "so the course may change during the term. Tag a version, and pass it with --ref."
    if not ref:
        return f"These links follow the default branch, {advice}"
    question = ["git", "-C", str(lessons), "show-ref", "--verify", "--quiet", f"refs/tags/{ref}"]
    if shutil.which("git") and subprocess.run(question, capture_output=True).returncode == 0:
        return None
    return f"{ref!r} is not a tag in the clone at {lessons}, {advice}"


def _parsed(repository: str) -> tuple[str, str | None]:
    """PROVIDER/REPOSITORY, and any ref. A user name or token in the address is left out."""
    address = re.sub(r"^(?:ssh://)?git@([^:/]+)[:/]", r"https://\1/", repository.strip())
    address = address.removeprefix("git+")
    refusal = EfvizError(
        "Binder needs the web address of a public repository, such as "
        "https://github.com/OWNER/REPO or https://github.com/OWNER/REPO/tree/TAG."
    )
    try:
        parts = urlsplit(address if "://" in address else f"https://{address}")
    except ValueError:
        raise refusal from None
    host = (parts.hostname or "").removeprefix("www.")
    shape = r"/(.+?)(?:\.git)?(?:(?:/-)?/(?:tree|releases/tag|commit)/(.+?))?/*"
    found = re.fullmatch(shape, unquote(parts.path))
    if not found or parts.scheme not in ("http", "https") or not re.search(r"\w\.\w", host):
        raise refusal
    path, ref = found.groups()
    if host == "github.com":
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", path):
            raise refusal
        return f"gh/{path}", ref
    if host == "gitlab.com":
        return f"gl/{quote(path, safe='')}", ref
    origin = parts.netloc.rpartition("@")[2]
    return f"git/{quote(f'{parts.scheme}://{origin}/{path}', safe='')}", ref
