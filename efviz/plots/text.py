"""Numbers and lists as a lecturer would write them."""

from collections.abc import Iterable

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def fixed(value: float, places: int = 2) -> str:
    """A true minus sign, and never −0.00."""
    return f"{value:z.{places}f}".replace("-", "−")


def subscript(*indices: int) -> str:
    """Indices that count from 0, as subscripts that count from 1."""
    comma = "," if max(indices) >= 9 else ""
    return comma.join(str(index + 1) for index in indices).translate(_SUBSCRIPTS)


def plural(count: float, noun: str) -> str:
    return f"{count:,g} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object]) -> str:
    """ "a", "a and b", "a, b and c"."""
    *first, final = [str(item) for item in items]
    return f"{', '.join(first)} and {final}" if first else final
