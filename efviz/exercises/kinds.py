"""The three kinds of question. Their texts are plain, with Unicode for the symbols."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from IPython.display import display

from efviz.errors import EfvizError
from efviz.explorers import links
from efviz.explorers.catalogue import find_explorer
from efviz.explorers.open_views import last_used
from efviz.widgets.question_box import QuestionBox
from efviz.widgets.settings import parse_number
from efviz.widgets.targets import Changes


@dataclass(frozen=True)
class Verdict:
    correct: bool
    feedback: str

    def __bool__(self) -> bool:
        return self.correct

    def __repr__(self) -> str:
        return f"{'✓ Right.' if self.correct else '✗ Not yet.'} {self.feedback}"


@dataclass(frozen=True, kw_only=True)
class Exercise(ABC):
    heading: ClassVar[str]
    prompt: str
    explanation: str
    """What a right answer is told."""
    name: str = ""
    """The catalogue fills this in."""

    @abstractmethod
    def check(self, answer: Any) -> Verdict:
        """Judge an answer, and say why."""

    def _submitted(self, answer: str) -> str:
        """What to judge and keep when the learner presses Check."""
        return answer

    def _box(self, **form: Any) -> QuestionBox:
        def judge(typed: str) -> dict[str, Any]:
            answer = self._submitted(typed)
            return asdict(self.check(answer)) | {"answer": answer}

        return QuestionBox(judge, name=self.name, heading=self.heading, prompt=self.prompt, **form)


@dataclass(frozen=True, kw_only=True)
class Prediction(Exercise):
    heading = "Predict"
    options: Mapping[str, str | None]
    """Why each wrong option is wrong. The right one has None."""

    def check(self, answer: Any) -> Verdict:
        if not isinstance(answer, str) or answer not in self.options:
            return Verdict(False, "Choose one of the options first.")
        objection = self.options[answer]
        return Verdict(objection is None, objection or self.explanation)

    def _ipython_display_(self) -> None:
        display(self._box(options=list(self.options)))


@dataclass(frozen=True, kw_only=True)
class Calculation(Exercise):
    heading = "Work it out by hand"
    answer: float
    tolerance: float
    mistakes: Mapping[float, str]
    """What the likely slips give, and what to tell the learner who makes one."""
    nudge: str
    """What any other wrong answer is told."""

    def check(self, answer: Any) -> Verdict:
        text = str(answer).replace(" ", "").replace(",", ".")
        if not text:
            return Verdict(False, "Type a number first, such as 0.25 or 1/4.")
        try:
            value = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        except EfvizError as refusal:
            return Verdict(False, str(refusal))
        if abs(value - self.answer) <= self.tolerance:
            return Verdict(True, self.explanation)
        slips = (why for slip, why in self.mistakes.items() if abs(value - slip) <= self.tolerance)
        return Verdict(False, next(slips, self.nudge))

    def _ipython_display_(self) -> None:
        display(self._box(typed=True))


@dataclass(frozen=True, kw_only=True)
class Challenge(Exercise):
    heading = "Challenge"
    explorer: str
    objection: Callable[[Any], str | None]
    """What is still wrong with a state of that explorer, or None."""
    solution: Changes
    """Settings that pass, and that the controls can reach."""

    def check(self, answer: Any = None) -> Verdict:
        """Judge a state or its link code. Without either, take the view that was used last."""
        answer = answer or self._submitted("")
        if not answer:
            return Verdict(False, f'Run the cell with explore("{self.explorer}") first.')
        try:
            objection = self.objection(self._state(answer) if isinstance(answer, str) else answer)
        except EfvizError as refusal:
            return Verdict(False, f"These settings cannot be judged. {refusal}")
        return Verdict(objection is None, objection or self.explanation)

    def _submitted(self, answer: str) -> str:
        view = last_used(self.explorer)
        return answer or (links.encode(self.explorer, view.state) if view else "")

    def _state(self, code: str) -> Any:
        name, fields = links.decode(code)
        if name != self.explorer:
            raise EfvizError("They belong to another explorer.")
        explorer = find_explorer(name)
        state = explorer.changed(explorer.default, fields)
        explorer.compute(state)
        return state

    def _ipython_display_(self) -> None:
        display(self._box())
