"""How soon a lesson shows its first picture, beside a one-cell `interact` page on plain Voila.

python -m benchmarks.opening [LESSON ...]

Each load has an empty browser cache, and each figure is the median of three.
"""

import argparse
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser
from playwright.sync_api import TimeoutError as PlaywrightTimeout

from benchmarks.sliders import LIVE, LOAD_MS, PEER, write_notebook
from efviz.course import lessons_in, shipped_folder
from tests.browser.driving import Server, chromium, new_page, serving


def seconds_to_picture(browser: Browser, server: Server, name: str) -> tuple[float, float]:
    """Until a picture shows, and until one is live."""
    with new_page(browser) as page:
        page.set_default_timeout(LOAD_MS)
        start = time.perf_counter()
        page.goto(f"{server.url}/voila/render/{name}.ipynb", wait_until="commit")
        page.wait_for_function(f"document.querySelector('{LIVE}, .efviz-poster img')?.offsetWidth")
        shown = time.perf_counter() - start
        page.wait_for_function(f"document.querySelector('{LIVE}')")
        live = time.perf_counter() - start
        page.wait_for_timeout(1500)
        return shown, live


def median_of_three(browser: Browser, server: Server, name: str) -> list[float]:
    loads = []
    for _ in range(6):
        try:
            loads.append(seconds_to_picture(browser, server, name))
        except PlaywrightTimeout:
            print(f"A load of {name} never finished, and is not counted.", file=sys.stderr)
        if len(loads) == 3:
            break
    return [median(column) for column in zip(*loads, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    names = parser.parse_args().lessons or [each.path.stem for each in lessons_in(shipped_folder())]
    print(
        "| Page | First picture, s | Times sooner | Live, s | Times sooner |\n|---|--:|--:|--:|--:|"
    )
    with TemporaryDirectory() as folder, chromium() as browser:
        write_notebook(Path(folder), PEER)
        with serving(folder, command=(sys.executable, "-m", "voila")) as plain, serving() as ours:
            seconds_to_picture(browser, ours, names[0])  # Waits until the server is warm.
            peer = 0.0
            for server, name in [(plain, PEER), *((ours, name) for name in names)]:
                shown, live = median_of_three(browser, server, name)
                peer = peer or live
                cells = " | ".join(f"{each:.1f} | {peer / each:.2f}" for each in (shown, live))
                print(f"| `{name}` | {cells} |", flush=True)


if __name__ == "__main__":
    main()
