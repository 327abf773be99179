"""The tool that fits families to one column."""

import re
from collections.abc import Mapping
from typing import Any

from efviz.io.tables import Table
from efviz.widgets.pickers import Picker
from efviz.widgets.progress import Report
from efviz.workbench import examples
from efviz.workbench.candidates import candidates_for, sample_of
from efviz.workbench.fit_view import Fits
from efviz.workbench.table_tool import TableTool, numbers_the_rows

_COUNTS = re.compile(r"counts?|freq(uency|uencies)?|n|anzahl|häufigkeit|effectifs?", re.IGNORECASE)


class FitTool(TableTool):
    name = "fit"
    task = "Fitting and resampling"
    examples = {  # noqa: RUF012
        "Decays": examples.decays,
        "A die": examples.die,
        "Claims": examples.claims,
        "Waits": examples.waits,
    }

    def choices(self, data: Table) -> dict[str, Picker]:
        names, numeric = data.columns, data.numeric_columns
        values, counts = next((n for n in numeric if not numbers_the_rows(data[n])), names[0]), 0
        if len(names) == 2 and names[1] in numeric and _COUNTS.fullmatch(names[1]):
            values, counts = names[0], len(numeric)
        return {
            "values": Picker("values", names, names.index(values)),
            "counts": Picker("counted by", ["(each row once)", *numeric], counts),
        }

    def analyse(self, data: Table, chosen: Mapping[str, Any], report: Report) -> Fits:
        counts = [None, *data.numeric_columns][chosen["counts"]]
        sample = sample_of(data, data.columns[chosen["values"]], counts)
        return Fits(sample, *candidates_for(sample, report))
