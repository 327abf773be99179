"""A figure as the contents of a file."""

import io

import matplotlib
from matplotlib.figure import Figure

from efviz.plots.theme import themed

FORMATS = {"svg": "image/svg+xml", "png": "image/png"}


def saved(figure: Figure, file_format: str, *, dpi: int = 288) -> bytes:
    """Text is outlined, so the file needs no font. The same figure always gives the same bytes."""
    file = io.BytesIO()
    undated = {"Date": None} if file_format == "svg" else None
    with themed(), matplotlib.rc_context({"svg.hashsalt": "efviz", "svg.fonttype": "path"}):
        figure.savefig(file, format=file_format, dpi=dpi, metadata=undated)
    return file.getvalue()
