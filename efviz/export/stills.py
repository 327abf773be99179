"""Runs inside a notebook's kernel, and makes its widgets show as they would on paper."""

from html import escape
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from efviz.exercises.kinds import Exercise, Prediction
from efviz.exercises.task import Task
from efviz.explorers.view import View
from efviz.plots.files import saved


def show_stills() -> None:
    shell: Any = get_ipython()
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type(View, _show_view)
    formatter.for_type(Exercise, _show_exercise)


def _show_view(view: View) -> None:
    figure, caption = view.still()
    display(
        {"image/svg+xml": saved(figure, "svg").decode()}, metadata={"caption": caption}, raw=True
    )


def _show_exercise(exercise: Exercise) -> None:
    """With no answer, so that the page can be handed out."""
    options = exercise.options if isinstance(exercise, Prediction) else ()
    listed = "".join(f"<li>{escape(option)}</li>" for option in options)
    hint = f"<p>Hint: {escape(exercise.hint)}</p>" if isinstance(exercise, Task) else ""
    html = (
        f'<aside class="question"><b>{exercise.heading}</b><p>{escape(exercise.prompt)}</p>'
        f"{f'<ul>{listed}</ul>' if listed else ''}{hint}</aside>"
    )
    display({"text/html": html}, raw=True)
