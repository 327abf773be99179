"""The three kinds of question. Their texts are plain, with Unicode for the symbols."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from IPython.display import display

from efviz.errors import EfvizError
from efviz.explorers.view import last_used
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

    @abstractmethod
    def check(self, answer: Any) -> Verdict:
        """Judge an answer, and say why."""

    def _box(self, **form: Any) -> QuestionBox:
        def judge(answer: str) -> tuple[bool, str]:
            verdict = self.check(answer)
            return verdict.correct, verdict.feedback

        return QuestionBox(judge, heading=self.heading, prompt=self.prompt, **form)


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
        """Judge a state. Without one, take that of the explorer that was used last."""
        if not answer:
            view = last_used(self.explorer)
            if view is None:
                return Verdict(False, f'Run the cell with explore("{self.explorer}") first.')
            answer = view.state
        objection = self.objection(answer)
        return Verdict(objection is None, objection or self.explanation)

    def _ipython_display_(self) -> None:
        display(self._box())
