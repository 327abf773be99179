"""A question with its answer form and feedback. All of it is shown as plain text."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from efviz.widgets.address import launch_address
from efviz.widgets.assets import bundled


class QuestionBox(anywidget.AnyWidget):
    _esm = bundled("dom.js", "answers.js", "question_box.js")
    _css = bundled("theme.css", "question_box.css")

    name = traitlets.Unicode().tag(sync=True)
    """The exercise's id, under which the browser keeps its answer."""
    on_binder = traitlets.Bool("binder" in launch_address()).tag(sync=True)
    heading = traitlets.Unicode().tag(sync=True)
    prompt = traitlets.Unicode().tag(sync=True)
    options: traitlets.List[str] = traitlets.List().tag(sync=True)
    typed = traitlets.Bool().tag(sync=True)
    """Whether the answer is typed. With no options either, there is only a button."""
    verdict = traitlets.Dict().tag(sync=True)

    def __init__(self, judge: Callable[[str], dict[str, Any]], **traits: Any) -> None:
        """`judge` gives "correct", "feedback", and the "answer" in the form to keep."""
        super().__init__(**traits)
        self._judge, self._tries = judge, 0
        self.on_msg(lambda _widget, event, _buffers: self.submit(str(event["answer"])))

    def submit(self, answer: str) -> None:
        # The count makes a repeated verdict a change, so the page shows that it was heard.
        self._tries += 1
        self.verdict = self._judge(answer) | {"tries": self._tries}
