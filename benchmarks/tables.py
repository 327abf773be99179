"""Time and peak memory of `read_table` at one size and at ten times that size.

python -m benchmarks.tables

The peer is the standard library's csv reader with `float` on each cell, or the xlsx parser alone.
Memory is what Python allots, so it leaves out the xlsx parser's own.
"""

import csv
import io
import tracemalloc
from functools import partial

import numpy as np
import openpyxl
from python_calamine import CalamineWorkbook

from benchmarks.turns import best_times
from efviz.io import read_table

NAMES = list("abcde")


def numbers(rows):
    return np.random.default_rng(0).normal(500, 100, (rows, len(NAMES))).round(4).tolist()


def plain(rows):
    return "\n".join(",".join(map(str, row)) for row in [NAMES, *numbers(rows)]).encode()


def european(rows):
    return "Größen\n\n".encode("cp1252") + plain(rows).replace(b",", b";").replace(b".", b",")


def xlsx(rows):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in [NAMES, *numbers(rows)]:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def ours(data):
    return read_table(io.BytesIO(data))


def bare_csv(data, separator=","):
    rows = list(csv.reader(io.StringIO(data.decode("cp1252")), delimiter=separator))[3:]
    return np.array([[float(cell.replace(",", ".")) for cell in row] for row in rows])


def bare_xlsx(data):
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def peak_megabytes(data):
    tracemalloc.start()
    ours(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main():
    print("| File | Rows | MB | Seconds | Ratio to the peer | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    for name, write, peer in (
        ("CSV", plain, bare_csv),
        ("CSV, decimal commas, Windows", european, partial(bare_csv, separator=";")),
        ("xlsx", xlsx, bare_xlsx),
    ):
        for rows in (20_000, 200_000):
            data = write(rows)
            seconds, bare = best_times([partial(ours, data), partial(peer, data)], 2)
            print(
                f"| {name} | {rows:,} | {len(data) / 1e6:.1f} | {seconds:.2f} "
                f"| {seconds / bare:.1f} | {peak_megabytes(data):.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
