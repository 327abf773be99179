"""A question with its answer form and feedback. All of it is shown as plain text."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from efviz.widgets.assets import bundled


class QuestionBox(anywidget.AnyWidget):
    _esm = bundled("question_box.js")
    _css = bundled("theme.css", "question_box.css")

    heading = traitlets.Unicode().tag(sync=True)
    prompt = traitlets.Unicode().tag(sync=True)
    options: traitlets.List[str] = traitlets.List().tag(sync=True)
    typed = traitlets.Bool().tag(sync=True)
    """Whether the answer is typed. With no options either, there is only a button."""
    verdict = traitlets.Dict().tag(sync=True)

    def __init__(self, judge: Callable[[str], tuple[bool, str]], **traits: Any) -> None:
        super().__init__(**traits)
        self._judge, self._tries = judge, 0
        self.on_msg(lambda _widget, event, _buffers: self.submit(str(event["answer"])))

    def submit(self, answer: str) -> None:
        correct, feedback = self._judge(answer)
        # The count makes a repeated verdict a change, so the page shows that it was heard.
        self._tries += 1
        self.verdict = {"correct": correct, "feedback": feedback, "tries": self._tries}
