"""An interactive course on exponential families, graphical models and convex duality.

Lessons reach their views through the functions here. Those import matplotlib and ipywidgets
only when called, so programs that use the mathematics alone never load them.
"""

from typing import TYPE_CHECKING, Any

from efviz.errors import EfvizError

if TYPE_CHECKING:
    from efviz.exercises.kinds import Exercise
    from efviz.explorers.view import View
    from efviz.front_page import Contents
    from efviz.workbench.tool import Tool

__all__ = ["EfvizError", "contents", "exercise", "explore", "own_data"]


def explore(name: str, data: Any = None, /, **settings: Any) -> "View":
    """An interactive view, such as `explore("dice", m0=6)`. Its `.state` follows the controls.

    A few explorers can show `data` of your own, such as a family.
    """
    from efviz.explorers.catalogue import find_explorer
    from efviz.explorers.view import View

    explorer = find_explorer(name)
    if data is not None:
        explorer.use(data)
    return View(name, explorer, settings, linkable=data is None)


def exercise(name: str, /) -> "Exercise":
    """A question or a coding task, such as `exercise("dice-beat-mle")`. It can `.check(answer)`."""
    from efviz.exercises.catalogue import find_exercise

    return find_exercise(name)


def contents() -> "Contents":
    """The lessons at a glance, for a front page."""
    from efviz.course import nearby_pages
    from efviz.front_page import Contents

    return Contents(nearby_pages())


def own_data(tool: str, /) -> "Tool[Any]":
    """A tool for files of your own: "fit", "graph" or "network". Its `.data` is what it read."""
    from efviz.workbench.catalogue import open_tool

    return open_tool(tool)
