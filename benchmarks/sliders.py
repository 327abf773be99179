"""How soon a picture follows its slider in Chromium, beside `interact` with pyplot.

python -m benchmarks.sliders [--lab] [EXPLORER ...]

Each explorer's first slider is timed. With no names, every explorer that has a slider is.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Browser

from efviz.explorers.catalogue import explorer_modules, find_explorer
from efviz.widgets.settings import Slider
from tests.browser.driving import LAB_FLAGS, Server, chromium, new_page, open_in_lab, serving

HERE = Path(__file__).parent
PEER = "interact"


@dataclass(frozen=True)
class Timing:
    step_ms: float
    frames_per_second: float
    lag_ms: float

    def beside(self, peer: "Timing") -> str:
        rate = self.frames_per_second
        return (
            f"{self.step_ms:.0f} | {peer.step_ms / self.step_ms:.1f} | "
            f"{rate:.1f} | {rate / peer.frames_per_second:.1f} | {self.lag_ms:.0f}"
        )


def has_slider(name: str) -> bool:
    explorer = find_explorer(name)
    shown = (s for s in explorer.settings.values() if not s.more and s.when(explorer.default))
    return any(isinstance(setting, Slider) for setting in shown)


def write_notebook(folder: Path, name: str) -> None:
    code = f"from efviz import explore\nexplore({name!r})"
    if name == PEER:
        code = (HERE / "interact_peer.py").read_text(encoding="utf-8")
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(code)]
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / f"{name}.ipynb")


def measure(browser: Browser, server: Server, name: str, *, lab: bool) -> Timing:
    with new_page(browser, height=900) as page:
        page.add_init_script(path=HERE / "slider_meter.js")
        if lab:
            open_in_lab(page, server.url, f"{name}.ipynb")
        else:
            page.goto(f"{server.url}/voila/render/{name}.ipynb")
        page.wait_for_selector("canvas[data-frames], .widget-output img")
        page.wait_for_timeout(2000)
        handle = page.locator(".noUi-handle:visible").first
        steps = handle.evaluate("handle => meter.steps(handle, 24)")[4:]
        drags = [handle.evaluate("handle => meter.drag(handle)") for _ in range(3)]
        if lab:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    return Timing(median(steps), *(median(drag[key] for drag in drags) for key in ("rate", "lag")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("explorers", nargs="*")
    parser.add_argument("--lab", action="store_true", help="in JupyterLab, not under Voila")
    options = parser.parse_args()
    names = [PEER, *(options.explorers or filter(has_slider, explorer_modules()))]
    print("| Figure | Step, ms | Times sooner | Drag, frames/s | Times the frames | Lag, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        for name in names:
            write_notebook(Path(folder), name)
        arguments = ("lab", folder, *LAB_FLAGS) if options.lab else (f"--lessons={folder}",)
        with serving(*arguments) as server, chromium() as browser:
            peer = None
            for name in names:
                ours = measure(browser, server, name, lab=options.lab)
                peer = peer or ours
                print(f"| `{name}` | {ours.beside(peer)} |", flush=True)


if __name__ == "__main__":
    main()
