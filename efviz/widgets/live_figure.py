"""A matplotlib figure that keeps up with a slider.

The still artists go to the browser once, as a PNG. Each frame sends only the moving ones.
"""

import io
import json
from collections.abc import Callable, Sequence
from typing import Any

import anywidget
import traitlets
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from efviz.plots.moving import moving_artists
from efviz.plots.regions import Region
from efviz.plots.theme import themed
from efviz.widgets.address import launch_address
from efviz.widgets.assets import bundled
from efviz.widgets.recorder import Recorder
from efviz.widgets.targets import Target


class LiveFigure(anywidget.AnyWidget):
    """A picture with its caption. Events from the browser go to `on_event`, one at a time."""

    _esm = bundled(
        "dom.js",
        "painter.js",
        "targets.js",
        "controls.js",
        "outbox.js",
        "sharing.js",
        "live_figure.js",
    )
    _css = bundled("theme.css", "explorer.css")

    title = traitlets.Unicode().tag(sync=True)
    aspect = traitlets.Float(1.0).tag(sync=True)
    background = traitlets.Bytes().tag(sync=True)
    frame = traitlets.Dict().tag(sync=True)
    glyphs = traitlets.Dict().tag(sync=True)
    targets = traitlets.Unicode("[]").tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    table: traitlets.List[list[str]] = traitlets.List().tag(sync=True)
    notes = traitlets.Dict().tag(sync=True)
    """Refusals, by the name of their control. One without a control shows under the picture."""
    code = traitlets.Unicode().tag(sync=True)
    """The view's state as a link holds it. The browser has it even after the kernel is gone."""
    launch = traitlets.Dict(launch_address()).tag(sync=True)
    linked = traitlets.Bool().tag(sync=True)
    """Whether the page was opened by a link to this view."""
    ticking = traitlets.Bool().tag(sync=True)
    """While true, the browser sends a "tick" event before each repaint."""

    def __init__(self, on_event: Callable[[dict[str, Any]], None], **traits: Any) -> None:
        super().__init__(**traits)
        self._on_event = on_event
        self._moving: list[Artist] = []
        self._placements: dict[Region, list[float]] = {}
        self.on_msg(self._receive)

    def mount(self, figure: Figure, pixels_wide: int) -> None:
        """Show `figure` from now on, with one of its pixels for each of the screen's."""
        inches_wide, inches_high = figure.get_size_inches()
        figure.set_dpi(pixels_wide / inches_wide)
        # Whole pixels, or the PNG and the vectors would be a fraction apart.
        pixels_high = round(inches_high * figure.dpi)
        figure.set_size_inches((pixels_wide + 1e-6) / figure.dpi, (pixels_high + 1e-6) / figure.dpi)
        self._moving, self._recorder = moving_artists(figure), Recorder(figure)
        self._placements = {}
        self.aspect = pixels_wide / pixels_high
        self.background = _png_without(self._moving, figure)

    def redraw(self) -> None:
        self.frame = self._recorder.record(self._moving)
        if not self._recorder.glyphs.keys() <= self.glyphs.keys():
            self.glyphs = self.glyphs | self._recorder.glyphs

    def offer(self, targets: Sequence[Target]) -> None:
        regions = [target.region for target in targets]
        self._placements = {r: self._placements.get(r) or r.placement() for r in regions}
        self.targets = json.dumps(
            [
                {"name": t.name, "shape": t.region.shape, "place": self._placements[t.region]}
                | t.details()
                for t in targets
            ]
        )

    def download(self, name: str, contents: bytes, media_type: str) -> None:
        """Have the browser save a file."""
        self.send({"file": name, "type": media_type}, [contents])

    def _receive(self, _widget: object, event: dict[str, Any], _buffers: object) -> None:
        try:
            self._on_event(event)
        finally:
            self.send({"done": event.get("id")})


def _png_without(hidden: Sequence[Artist], figure: Figure) -> bytes:
    shown = [artist for artist in hidden if artist.get_visible()]
    canvas = FigureCanvasAgg(figure)
    try:
        for artist in shown:
            artist.set_visible(False)
        with themed():
            canvas.draw()
    finally:
        for artist in shown:
            artist.set_visible(True)
    png = io.BytesIO()
    pixels = Image.frombuffer("RGBA", canvas.get_width_height(), canvas.buffer_rgba())
    pixels.convert("RGB").save(png, "PNG", compress_level=2)
    return png.getvalue()
