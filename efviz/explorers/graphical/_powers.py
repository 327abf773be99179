"""Numbers that span many powers of ten, in words and on an axis that holds their logarithms."""

import math
from collections.abc import Iterable, Mapping

from matplotlib.axes import Axes

from efviz.plots import theme

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def power(exponent: int) -> str:
    return f"10{str(exponent).translate(_SUPERSCRIPTS)}" if exponent else "1"


def rough(count: float) -> str:
    """In full below a million, and to two digits from there."""
    if count < 1e6:
        return f"{count:,.0f}"
    digits, exponent = f"{count:.1e}".split("e")
    return f"{digits} × {power(int(exponent))}"


def power_axis(ax: Axes, label: str, ticks: Iterable[int], *, top: float, low: float = 0) -> None:
    exponents = list(ticks)
    ax.set(ylabel=label, ylim=(low, top))
    ax.set_yticks(exponents, map(power, exponents))


def mark_levels(ax: Axes, levels: Mapping[str, float]) -> None:
    """A dotted line for each value, named at its right end."""
    for words, value in levels.items():
        height = math.log10(value)
        ax.axhline(height, color=theme.DATA.color, linestyle=":", linewidth=1)
        ax.annotate(
            words,
            (1, height),
            (0, -3),
            xycoords=ax.get_yaxis_transform(),
            textcoords="offset points",
            ha="right",
            va="top",
            size=9,
            color=theme.MUTED,
        )
