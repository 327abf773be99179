"""Stock widgets that share their layouts and styles.

Each would otherwise bring two more widgets of its own, and triple the time to open a lesson.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets


def part(kind: type[ipywidgets.DOMWidget], *arguments: Any, **traits: Any) -> Any:
    """Never change its `layout` or `style` in place: give it a CSS class."""
    if style := kind.class_traits().get("style"):
        traits["style"] = _style(style.klass)
    return kind(*arguments, layout=_layout(True), **traits)


def button(label: str, on_click: Callable[[], object], *classes: str) -> ipywidgets.Button:
    made = part(ipywidgets.Button, description=label, _dom_classes=classes)
    made.on_click(lambda _: on_click())
    return made


def box(css_class: str, *children: ipywidgets.Widget) -> ipywidgets.Box:
    return part(ipywidgets.Box, children, _dom_classes=(css_class,))


def show(widget: ipywidgets.Widget, visible: bool) -> None:
    if widget.layout is not _layout(visible):
        widget.layout = _layout(visible)


@cache
def _layout(visible: bool) -> ipywidgets.Layout:
    return ipywidgets.Layout(display=None if visible else "none")


@cache
def _style(kind: type[ipywidgets.Style]) -> ipywidgets.Style:
    return kind()
