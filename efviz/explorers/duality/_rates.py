"""What the pictures of bounds and rates share."""

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from efviz.plots import Panel
from efviz.plots.theme import MESSAGE, POSITIVE, Role
from efviz.widgets.settings import Slider

BOUND = Role(MESSAGE.color, MESSAGE.ink, dashes=(0, (4, 1.6)))
TIGHTER_BOUND = Role(POSITIVE.color, POSITIVE.ink, dashes=(0, (1, 1.2)))
DELTA = Slider("chance of failure δ", 0.005, 0.5, log=True)
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+")


def log_axes(ax: Axes, which: str = "xy") -> None:
    """Logarithmic scales with plain numbers, and a grid."""
    for name in which:
        ax.set(**{f"{name}scale": "log"})
        getattr(ax, f"{name}axis").set_major_formatter(FuncFormatter(lambda v, _: rounded(v)))
    ax.minorticks_off()
    ax.grid()


def keyed_panel(weight: float = 1, *, left: int = 58, stacked_height: int = 290) -> Panel:
    """A panel with room for `title_and_key`."""
    return Panel(weight, left=left, top=52, stacked_height=stacked_height)


def title_and_key(ax: Axes, title: str) -> None:
    """The legend goes between the title and the plot, where no curve can run through it."""
    ax.set_title(title, pad=24)
    ax.legend(loc="lower left", bbox_to_anchor=(-0.02, 1), ncols=3, columnspacing=0.8)


def rounded(value: float) -> str:
    """Two significant digits, with a power of ten only for the very small and the very large."""
    value = float(f"{value:.1e}")
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return f"{value:zg}".replace("-", "−")
    digits, power = f"{value:.1e}".split("e")
    scale = "10" + str(int(power)).translate(_SUPERSCRIPTS)
    return scale if digits == "1.0" else f"{digits.replace('-', '−')}·{scale}"
