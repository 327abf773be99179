"""Redraw the front page's picture of each lesson, or of those that are named.

python -m tools.pictures [04-dice ...]

A notebook's metadata chooses it: `"efviz": {"picture": {"explorer": "dice", "panel": 0}}`,
with optional `"settings"`.
"""

import io
import json
import sys

from PIL import Image, ImageOps

from efviz.course import Lesson, lessons_in, shipped_folder
from efviz.explorers.catalogue import find_explorer

SIZE = (560, 300)


def draw(lesson: Lesson) -> None:
    choice = json.loads(lesson.path.read_text(encoding="utf-8"))["metadata"]["efviz"]["picture"]
    explorer = find_explorer(choice["explorer"])
    figure = explorer.still(explorer.changed(explorer.default, choice.get("settings", {})))
    kept = figure.axes[choice["panel"]]
    for ax in figure.axes:
        ax.set_visible(ax is kept)
    kept.set_title("", loc="left")
    png = io.BytesIO()
    figure.savefig(png, dpi=200)
    whole = Image.open(png).convert("RGB")
    panel = whole.crop(ImageOps.invert(whole).getbbox())
    picture = ImageOps.expand(ImageOps.pad(panel, SIZE, color="white"), 10, "white")
    lesson.picture.parent.mkdir(exist_ok=True)
    picture.quantize(128, Image.Quantize.MAXCOVERAGE).save(lesson.picture, optimize=True)


if __name__ == "__main__":
    for each in lessons_in(shipped_folder()):
        if each.path.stem in sys.argv[1:] or not sys.argv[1:]:
            draw(each)
