"""A tool that takes a table, with menus for what a file leaves open."""

import io
from dataclasses import replace
from typing import Any

import ipywidgets
import numpy as np

from efviz.errors import EfvizError
from efviz.io import read_table
from efviz.io.table_numbers import SAY_THE_MARK
from efviz.io.tables import Column, Table
from efviz.widgets.pickers import Picker, Pickers
from efviz.workbench.names import counted
from efviz.workbench.tool import Tool, Upload

_AUTOMATIC = {None: "automatic"}
_MENUS: dict[str, tuple[str, dict[Any, str]]] = {
    "decimal": ("decimal mark", _AUTOMATIC | {".": "point: 1.5", ",": "comma: 1,5"}),
    "header": ("header", _AUTOMATIC | {True: "yes", False: "no"}),
    "encoding": (
        "encoding",
        _AUTOMATIC
        | {"cp1250": "Central European", "cp1251": "Cyrillic", "cp1253": "Greek"}
        | {"cp1254": "Turkish", "mac_roman": "Mac", "gb18030": "Chinese, simplified"}
        | {"cp950": "Chinese, traditional", "cp932": "Japanese", "cp949": "Korean"},
    ),
}


class TableTool(Tool[Table]):
    noun = "table"

    def __init__(self) -> None:
        self.reading = Pickers(self._read_again, fold="Misread? Say how to read the file")
        self._menus = _MENUS
        super().__init__()

    def read(self, upload: Upload) -> Table:
        return read_table(io.BytesIO(upload.contents), **upload.options)

    def describe(self, data: Table) -> tuple[str, tuple[str, ...]]:
        return f"{counted(len(data), 'row')}, {counted(len(data.columns), 'column')}", data.notes

    def load(self, upload: Upload) -> None:
        # The menus act on the latest file, even if it was refused: they may be its cure.
        self._latest, self._menus = upload, _MENUS
        self._offer_menus()
        super().load(upload)

    def _intake(self) -> list[ipywidgets.Widget]:
        return [self.inbox, self.reading]

    def _adopt(self, upload: Upload, data: Table | EfvizError) -> None:
        if isinstance(data, Table) and len(data.sheets) > 1 and "sheet" not in self._menus:
            self._menus = _MENUS | {"sheet": ("sheet", _AUTOMATIC | {s: s for s in data.sheets})}
            self._offer_menus()
            self.reading.unfolded = True
        super()._adopt(upload, data)

    def _refuse_file(self, upload: Upload, reason: str) -> None:
        self.reading.unfolded = SAY_THE_MARK in reason
        super()._refuse_file(upload, reason.replace(SAY_THE_MARK, "Choose the decimal mark."))

    def _offer_menus(self) -> None:
        self.reading.unfolded = False
        self.reading.offer(
            {
                name: Picker(
                    label, [*words.values()], [*words].index(self._latest.options.get(name))
                )
                for name, (label, words) in self._menus.items()
            }
        )

    def _read_again(self) -> None:
        chosen = {name: [*self._menus[name][1]][i] for name, i in self.reading.chosen.items() if i}
        self._latest = replace(self._latest, options=chosen)
        super().load(self._latest)


def numbers_the_rows(column: Column) -> bool:
    """Whether a column only counts up, and so is a poor first choice."""
    return (
        isinstance(column, np.ndarray)
        and len(column) > 2
        and bool(np.all(column[1:] == column[:-1] + 1))
    )
