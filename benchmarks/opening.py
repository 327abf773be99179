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

from benchmarks.sliders import PEER, write_notebook
from efviz.course import lessons_in, shipped_folder
from tests.browser.driving import Server, chromium, new_page, serving


def seconds_to_picture(browser: Browser, server: Server, name: str) -> float:
    with new_page(browser) as page:
        start = time.perf_counter()
        page.goto(f"{server.url}/voila/render/{name}.ipynb", wait_until="commit")
        page.wait_for_function("document.querySelector('canvas[data-frames], .widget-output img')")
        seconds = time.perf_counter() - start
        page.wait_for_timeout(1500)
        return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*")
    names = parser.parse_args().lessons or [each.path.stem for each in lessons_in(shipped_folder())]
    print("| Page | First picture, s | Times sooner |\n|---|--:|--:|")
    with TemporaryDirectory() as folder, chromium() as browser:
        write_notebook(Path(folder), PEER)
        with serving(folder, command=(sys.executable, "-m", "voila")) as plain, serving() as ours:
            seconds_to_picture(browser, ours, names[0])  # Waits until the server is warm.
            peer = 0.0
            for server, name in [(plain, PEER), *((ours, name) for name in names)]:
                seconds = median(seconds_to_picture(browser, server, name) for _ in range(3))
                peer = peer or seconds
                print(f"| `{name}` | {seconds:.1f} | {peer / seconds:.2f} |", flush=True)


if __name__ == "__main__":
    main()
