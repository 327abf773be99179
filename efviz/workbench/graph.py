"""The tool that finds a Gaussian graph among numeric columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from efviz.errors import EfvizError
from efviz.graphical import gaussian
from efviz.graphical.selection import path_steps
from efviz.io.table_rows import quoted
from efviz.io.tables import Table
from efviz.numerics.arrays import Array
from efviz.numerics.matrices import SINGULAR, smallest_eigenvalue, unit_diagonal
from efviz.widgets.pickers import Picker
from efviz.widgets.progress import Report
from efviz.workbench import examples
from efviz.workbench.graph_view import GraphPath
from efviz.workbench.names import counted
from efviz.workbench.table_tool import TableTool, numbers_the_rows
from efviz.workbench.tool import Upload

MAX_VARIABLES = 150


class GraphTool(TableTool):
    name = "graph"
    task = "Following the penalty path"
    examples = {"Exam marks": examples.exam_marks, "Thirty sensors": examples.sensors}  # noqa: RUF012

    def read(self, upload: Upload) -> Table:
        table = super().read(upload)
        # Another sheet may have what this one lacks.
        if len(table.numeric_columns) < 2 and len(table.sheets) < 2:
            found = len(table.numeric_columns)
            raise EfvizError(f"A graph needs at least two columns of numbers, and it has {found}.")
        return table

    def choices(self, data: Table) -> dict[str, Picker]:
        useful = [
            i for i, name in enumerate(data.numeric_columns) if _is_useful(np.asarray(data[name]))
        ]
        return {"columns": Picker("columns", data.numeric_columns, useful[:MAX_VARIABLES])}

    def analyse(self, data: Table, chosen: Mapping[str, Any], report: Report) -> GraphPath:
        names = [data.numeric_columns[i] for i in chosen["columns"]]
        if not 2 <= len(names) <= MAX_VARIABLES:
            raise EfvizError(f"Pick from 2 to {MAX_VARIABLES} columns.")
        samples = np.column_stack([data[name] for name in names])
        samples = samples[np.isfinite(samples).all(axis=1)]
        m, R = len(samples), _correlations(samples, names)
        path = []
        for point in path_steps(R, m):
            path.append(point)
            # The dense graphs at the end take longest.
            report((1 - point.penalty / path[0].penalty) ** 3)
        remarks = []
        if m < len(data):
            remarks.append(f"{counted(len(data) - m, 'row')} left out for a missing value.")
        if m <= len(names):
            remarks.append("With no more rows than columns, BIC tends to keep false edges.")
        elif smallest_eigenvalue(R) < SINGULAR:
            remarks.append("One column follows exactly from others, as a total does. Leave it out.")
        if path[-1].penalty > 0 and path[-1].bic == min(point.bic for point in path):
            remarks.append(
                f"The path stops at λ = {path[-1].penalty:g}, and a denser graph may be better. "
                "To fit one takes more rows, or columns that are less alike."
            )
        return GraphPath(names, R, m, path, tuple(remarks))


def _is_useful(column: Array) -> bool:
    given = column[np.isfinite(column)]
    varies = 2 * len(given) > len(column) and given.min() < given.max()
    return varies and not numbers_the_rows(column)


def _correlations(samples: Array, names: list[str]) -> Array:
    if len(samples) < 3:
        raise EfvizError(
            f"A graph needs 3 rows with no missing value, and there are {len(samples)}."
        )
    for name, column in zip(names, samples.T, strict=True):
        if column.min() == column.max():
            raise EfvizError(
                f"{quoted(name)} is {column[0]:g} in every complete row. Leave it out."
            )
    # On a unit scale, no square overflows.
    R = unit_diagonal(gaussian.sample_covariance(samples / np.abs(samples).max(axis=0)))
    for i, j in np.argwhere(np.triu(np.abs(R) > 1 - 1e-9, 1)):
        twins = f"{quoted(names[i])} and {quoted(names[j])}"
        raise EfvizError(f"{twins} are perfectly correlated. Leave one of them out.")
    return R
