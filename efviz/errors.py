"""The one kind of error that efviz raises on purpose."""

from collections.abc import Iterable


class EfvizError(ValueError):
    """A refusal. Its message names the cause in words that a learner can act on."""


def unknown(kind: str, name: object, known: Iterable[object]) -> EfvizError:
    """The refusal of a name that is not among the `known` ones."""
    choices = [repr(each) for each in known]
    listed = ", ".join(choices[:40]) + (", …" if len(choices) > 40 else "")
    return EfvizError(f"There is no {kind} {name!r}. The choices are {listed}.")
