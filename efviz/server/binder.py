"""Links that start the course on mybinder.org."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from efviz.course import FRONT_PAGE, Lesson
from efviz.errors import EfvizError


@dataclass(frozen=True)
class Links:
    title: str
    dashboard: str
    lab: str


def binder_links(repository: str, lessons: Sequence[Lesson]) -> list[Links]:
    """The front page's links, and then each lesson's."""
    launch = f"https://mybinder.org/v2/{_binder_spec(repository)}?urlpath="
    pages = [("The whole course", FRONT_PAGE)]
    pages += [(f"{lesson.path.stem}: {lesson.title}", lesson.path.name) for lesson in lessons]
    return [
        Links(
            title,
            launch + quote(f"voila/render/lessons/{name}", safe=""),
            launch + quote(f"lab/tree/lessons/{name}"),
        )
        for title, name in pages
    ]


def _binder_spec(repository: str) -> str:
    """PROVIDER/REPOSITORY/REF. A user name or token in the address is left out."""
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
    path, ref = found[1], quote(found[2] or "HEAD", safe="")
    if host == "github.com":
        if not re.fullmatch(r"[\w.-]+/[\w.-]+", path):
            raise refusal
        return f"gh/{path}/{ref}"
    if host == "gitlab.com":
        return f"gl/{quote(path, safe='')}/{ref}"
    origin = parts.netloc.rpartition("@")[2]
    return f"git/{quote(f'{parts.scheme}://{origin}/{path}', safe='')}/{ref}"
