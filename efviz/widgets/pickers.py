"""Menus and check boxes whose options come from a user's file.

ipywidgets' own labels go through MathJax, which would make a formula of "$ in, $ out".
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import anywidget
import traitlets

from efviz.widgets.assets import bundled


@dataclass(frozen=True)
class Picker:
    label: str
    options: Sequence[str]
    chosen: int | list[int]
    """One place makes a menu, and a list of places makes check boxes."""


class Pickers(anywidget.AnyWidget):
    _esm = bundled("dom.js", "pickers.js")

    fields = traitlets.Dict().tag(sync=True)
    fold = traitlets.Unicode().tag(sync=True)
    """If given, the fields wait under these words."""
    unfolded = traitlets.Bool().tag(sync=True)

    def __init__(self, on_change: Callable[[], None], **traits: Any) -> None:
        super().__init__(**traits)
        self.chosen: dict[str, Any] = {}
        self._on_change, self._offers = on_change, 0
        self.on_msg(lambda _widget, event, _buffers: self._hear(**event))

    def offer(self, pickers: dict[str, Picker]) -> None:
        self.chosen = {name: picker.chosen for name, picker in pickers.items()}
        # The count redraws equal offers too, and tells a late choice from an older offer.
        self._offers += 1
        listed = [{"name": name} | asdict(picker) for name, picker in pickers.items()]
        self.fields = {"offer": self._offers, "pickers": listed}

    def choose(self, name: str, chosen: int | list[int]) -> None:
        self.chosen[name] = chosen
        self._on_change()

    def _hear(self, offer: int, name: str, chosen: int | list[int]) -> None:
        if offer == self._offers:
            self.choose(name, chosen)
