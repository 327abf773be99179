"""The views in this kernel, so that challenges and links can find them."""

from collections import defaultdict
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from efviz.explorers.view import View

_in_order: defaultdict[str, list["View"]] = defaultdict(list)
_last_used: dict[str, "View"] = {}


def add(view: "View") -> None:
    _in_order[view.name].append(view)
    touch(view)


def touch(view: "View") -> None:
    _last_used[view.name] = view


def last_used(name: str) -> "View | None":
    """The view of this explorer that was opened or touched most recently."""
    return _last_used.get(name)


def is_first(view: "View") -> bool:
    return next(iter(_in_order.values()), [None])[0] is view


def at_place(name: str, place: int) -> "View | None":
    """A page may show one explorer several times. If it has lost that one, the last will do."""
    views = _in_order.get(name)
    return views[min(max(place, 0), len(views) - 1)] if views else None
