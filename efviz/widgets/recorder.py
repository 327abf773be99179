"""A matplotlib renderer that writes down what to draw, for `static/painter.js` to paint."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform
from numpy.typing import ArrayLike

from efviz.numerics.arrays import Array
from efviz.plots import Labels
from efviz.widgets.glyphs import glyph, hatch_outline

_FAR = 1e6
"""Pixels. A canvas drops paths whose points lie much farther out."""


class Recorder(RendererBase):
    """A frame lists, for each artist, where its numbers start in one buffer, and its operations."""

    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self.dpi = figure.dpi
        self.width, self.height = figure.bbox.size
        self.glyphs: dict[str, tuple[str, float]] = {}
        """The outline and advance of every character met so far. Bold ones start with "b"."""
        self._operations: list[dict[str, Any]] = []
        self._buffer = bytearray()
        self._recorded: dict[Artist, tuple[str, bytearray]] = {}
        """Most sliders leave some artists as they were, and those are not drawn again."""

    def record(self, artists: Sequence[Artist]) -> dict[str, Any]:
        # An empty buffer would be dropped on its way to the browser.
        groups, buffer = [], bytearray(4)
        for artist in artists:
            if artist.stale or artist not in self._recorded:
                self._operations, self._buffer = [], bytearray()
                artist.draw(self)
                self._recorded[artist] = json.dumps(self._operations), self._buffer
            operations, numbers = self._recorded[artist]
            if numbers:
                groups.append(f"[{len(buffer)},{operations}]")
                buffer += numbers
        return {"operations": f"[{','.join(groups)}]", "buffer": bytes(buffer)}

    def draw_path(
        self, gc: GraphicsContextBase, path: Path, transform: Transform, rgbFace: Any = None
    ) -> None:
        if len(path):
            self._add_paths(gc, [path], transform, self._own_inks(gc, rgbFace))

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        places = self._points(trans.transform(path.vertices))
        self._add_paths(gc, [marker_path], marker_trans, self._own_inks(gc, rgbFace), at=places)

    def draw_path_collection(self, *arguments: Any, **options: Any) -> None:
        gc, master, paths, transforms, offsets, offset_transform, *styles = arguments
        fills, strokes, widths, dashes = styles[:4]
        if not any(len(path) for path in paths):
            return
        places = offset_transform.transform(offsets) if len(offsets) else np.zeros((1, 2))
        unmoved = len(transforms) == 0 and len(places) == 1 and not places.any()
        stamped = len(paths) == 1 and len(transforms) == 1
        hatches = options.get("hatchcolors", ())
        same_dashes = all(each == dashes[0] or not (each[1] or dashes[0][1]) for each in dashes)
        if not (unmoved or stamped) or not same_dashes or (gc.get_hatch() and len(hatches) > 1):
            super().draw_path_collection(*arguments, **options)
            return
        gc.set_dashes(*dashes[0])
        if gc.get_hatch() and len(hatches):
            gc.set_hatch_color(hatches[0])
        inks = self._inks(fills, strokes, widths)
        if unmoved:
            self._add_paths(gc, paths, master, inks)
        else:
            shape = Affine2D(transforms[0]) + master
            self._add_paths(gc, paths, shape, inks, at=self._points(places))

    def draw_image(
        self, gc: GraphicsContextBase, x: float, y: float, im: Any, transform: Any = None
    ) -> None:
        height, width = im.shape[:2]
        placed = (transform or Affine2D().scale(width, height)) + Affine2D().translate(x, y)
        matrix = placed.get_matrix()[:2].T.ravel().tolist()
        pixels = self._store(im, "u1")
        self._add("image", size=[width, height], matrix=matrix, pixels=pixels, clip=_clip(gc))

    def draw_labels(self, labels: Labels, anchors: Array) -> None:
        prefix = "b" if labels.bold else ""
        for character in set("".join(labels.texts)):
            self.glyphs[prefix + character] = glyph(character, labels.bold)
        self._add(
            "labels",
            at=self._points(anchors),
            texts=list(labels.texts),
            colors=list(labels.colors),
            size=self.points_to_pixels(labels.size),
            align={"left": 0, "center": 0.5, "right": 1}[labels.align],
            prefix=prefix,
        )

    def draw_gouraud_triangles(self, *arguments: Any) -> None:
        raise NotImplementedError("The live figure cannot move Gouraud-shaded triangles.")

    def points_to_pixels(self, points: Any) -> Any:
        return points * self.dpi / 72

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def flipy(self) -> bool:
        return False

    def option_scale_image(self) -> bool:
        return True

    def _add_paths(
        self,
        gc: GraphicsContextBase,
        paths: Sequence[Path],
        transform: Transform,
        inks: dict[str, Any],
        **placing: Any,
    ) -> None:
        offset, pattern = gc.get_dashes()
        dashes = self.points_to_pixels(np.array([] if pattern is None else pattern))
        self._add(
            "paths",
            points=self._points(transform.transform(np.concatenate([p.vertices for p in paths]))),
            codes=self._store(np.concatenate([_codes(path) for path in paths]), "u1"),
            lengths=[len(path) for path in paths],
            dashes=dashes.tolist(),
            dashOffset=self.points_to_pixels(offset or 0),
            cap=gc.get_capstyle().replace("projecting", "square"),
            join=gc.get_joinstyle(),
            hatch=self._hatch(gc),
            clip=_clip(gc),
            **inks,
            **placing,
        )

    def _own_inks(self, gc: GraphicsContextBase, face: Any) -> dict[str, Any]:
        fills = []
        if face is not None:
            alpha = gc.get_alpha() if gc.get_forced_alpha() or len(face) == 3 else face[3]
            fills = [(*face[:3], alpha)]
        return self._inks(fills, [gc.get_rgb()], [gc.get_linewidth()])

    def _inks(self, fills: ArrayLike, strokes: ArrayLike, widths: ArrayLike) -> dict[str, Any]:
        return {
            "fills": self._store(np.asarray(fills) * 255 + 0.5, "u1"),
            "strokes": self._store(np.asarray(strokes) * 255 + 0.5, "u1"),
            "widths": self._store(self.points_to_pixels(np.asarray(widths)), "<f4"),
        }

    def _hatch(self, gc: GraphicsContextBase) -> dict[str, Any] | None:
        if not (pattern := gc.get_hatch()):
            return None
        self.glyphs[f"hatch {pattern}"] = hatch_outline(pattern), 1.0
        return {
            "glyph": f"hatch {pattern}",
            "color": to_hex(gc.get_hatch_color(), keep_alpha=True),
            "width": self.points_to_pixels(gc.get_hatch_linewidth()),
            "size": int(self.dpi),
        }

    def _points(self, points: Array) -> list[int]:
        return self._store(np.where(np.isinf(points), np.nan, points.clip(-_FAR, _FAR)), "<f4")

    def _store(self, values: Any, dtype: str) -> list[int]:
        """Append to the buffer, and return the start and the number of entries."""
        start = len(self._buffer)
        self._buffer += values.astype(dtype).tobytes()
        self._buffer += bytes(-len(self._buffer) % 4)
        return [start, values.size]

    def _add(self, kind: str, **details: Any) -> None:
        self._operations.append({"kind": kind, **details})


def _codes(path: Path) -> Any:
    if path.codes is not None:
        return path.codes
    codes = np.full(len(path), Path.LINETO)
    codes[:1] = Path.MOVETO
    return codes


def _clip(gc: GraphicsContextBase) -> list[float] | None:
    if gc.get_clip_path()[0] is not None:
        raise NotImplementedError("The live figure clips moving artists to rectangles only.")
    box = gc.get_clip_rectangle()
    return None if box is None else [round(side) for side in box.bounds]
