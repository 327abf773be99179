"""Tables as people save them give the clean table's values, or a refusal that names the cause."""

import io
import zipfile

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from efviz import EfvizError
from efviz.io import read_table
from efviz.io.source import MAX_BYTES
from efviz.io.table_rows import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from tests.references import cases

NAN = float("nan")
CLEAN = "name,größe,n\nJosé,1.5,3\nZoë,-1.625,1200\nAnn,1260.25,0\nBo,2,12\n"
VALUES = {
    "name": ["José", "Zoë", "Ann", "Bo"],
    "größe": [1.5, -1.625, 1260.25, 2],
    "n": [3, 1200, 0, 12],
}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
HEAD, BODY = CLEAN.split("\n", 1)
SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "quoted decimal commas": '"' + EUROPEAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands commas": CLEAN.replace("1260.25", '"1,260.25"').replace("1200", '"1,200"'),
    "thousands points": EUROPEAN.replace("1260", "1.260").replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1260", "1\xa0260").replace("1200", "1\u202f200"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-1.625", "(1.625)"),
    "currency": CLEAN.replace("1260", "$1260"),
    "exponents": CLEAN.replace("1200", "1.2E+03"),
    "separate accents": CLEAN.replace("ö", "o\u0308").replace("é", "e\u0301"),
    "Windows lines": CLEAN.replace("\n", "\r\n"),
    "old Mac lines": CLEAN.replace("\n", "\r"),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "title": "Heights, 2024\n\n" + CLEAN,
    "padded title": "Heights;;\n" + EUROPEAN,
    "export details": "Exported by,Ann\nRows,4\n\n" + CLEAN,
    "comments": f"# made by a script\n# {HEAD}\n" + BODY.replace("Ann", "# later\nAnn"),
    "separator line": "sep=;\n" + EUROPEAN,
    "group names": "who,measured,measured\n" + CLEAN,
    "units": f"{HEAD}\n,cm,-\n{BODY}",
    "total": CLEAN + "Total,1262.125,1215\n",
    "footnote": CLEAN + "\nSource: our class\n",
    "mean and spread": CLEAN + "Mean,315.53,303.75\nStd dev,629.8,597.5\nMax,1260.25,1200\n",
    "total with no label": CLEAN + ",1262.125,1215\n",
    "footnote with commas": CLEAN + "Note: weighed by Ann, Bo, Cy, and Di\n",
    "two files joined": CLEAN.replace("Ann", f"{HEAD}\nAnn"),
    "space after a quote": CLEAN.replace("Ann", '"Ann" '),
    "unseen marks": CLEAN.replace("1200", "\u200e1200\u200b"),
    "Chinese commas": CLEAN.replace(",", "，"),
    "a database's rules": "+---+---+\n" + CLEAN.replace(",", "|").replace("\n", "\n+---+---+\n"),
    "Markdown": "```\n|name|größe|n|\n|:--|---|--:|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.splitlines())
    + "```",
}


def read(content, **options):
    data = content.encode() if isinstance(content, str) else content
    return read_table(io.BytesIO(data), **options)


def assert_holds(table, expected):
    np.testing.assert_equal({name: list(table[name]) for name in table.columns}, expected)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [list(VALUES), *zip(*VALUES.values(), strict=True)]


@pytest.mark.parametrize("case", cases("table"))
def test_reference_cases(case):
    assert_holds(read(case["input"]["text"]), case["expected"]["columns"])


def test_a_clean_table_from_a_path_or_text_has_no_notes(tmp_path):
    (path := tmp_path / "t.dat").write_text(CLEAN, encoding="utf-8")
    for source in (path, str(path), io.StringIO(CLEAN)):
        table = read_table(source)
        assert_holds(table, VALUES)
        assert (table.notes, len(table), table.numeric_columns) == ((), 4, ["größe", "n"])


@pytest.mark.parametrize("how", SAVED)
def test_the_same_table_saved_another_way(how):
    assert_holds(read(SAVED[how]), VALUES)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert_holds(read(EUROPEAN.encode(encoding)), VALUES)


@pytest.mark.parametrize("name", ["1×10³", "'a'", "±µ°", "x\u200b", "身高", "€"])
@pytest.mark.parametrize("end", ["", "\n"])
def test_utf8_is_never_taken_for_another_encoding(name, end):
    table = read(f"{name} x,b\n1,2\n3,5{end}")
    assert (table.columns, table.notes) == ([f"{name} x", "b"], ())


def test_a_legacy_encoding_is_noted_and_can_be_named():
    data = "рост;вес\n1;2\n3;5\n".encode("cp1251")
    assert "Western European" in read(data).notes[0]
    assert read(data, encoding="cp1251").columns == ["рост", "вес"]


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("1.5,2\n3,4\n", {"column 1": [1.5, 3], "column 2": [2, 4]}, "No header"),
        ("3, 1, 4, 1", {"column 1": [3, 1, 4, 1]}, "read as a column"),
        ("h\n1,5\n1,75\n", {"h": [1.5, 1.75]}, None),
        ("h, cm\n1,5\n2\n1,75\n", {"h, cm": [1.5, 2, 1.75]}, None),
        ("1,5\n2\n1,75\n", {"column 1": [1.5, 2, 1.75]}, "No header"),
        ("x\n1.234\n2.345\n", {"x": [1.234, 2.345]}, "was read as 1.234"),
        ("Class 3\nbody mass\n60\n70\n", {"body mass": [60, 70]}, "above the data (line 1"),
        ("x\n1\n\n2\n", {"x": [1, 2]}, "1 empty row"),
        ("x\nabout 5\n1\n2\n3\n", {"x": [NAN, 1, 2, 3]}, "line 2: “about 5”"),
        ("x\ninf\n1\n2\n3\n", {"x": [NAN, 1, 2, 3]}, "line 2: “inf”"),
        ("x\n1\n10²\n2\n1_0\n3\n", {"x": [1, NAN, 2, NAN, 3]}, "2 cells are not numbers"),
        ("n,x\nA,absent\nB,1\nC,2\n", {"n": [*"ABC"], "x": [NAN, 1, 2]}, "“absent”"),
        ("a,b\nNA,1\n2,\n3,#DIV/0!\n", {"a": [NAN, 2, 3], "b": [1, NAN, NAN]}, None),
        ("p\n12%\n50 %\n", {"p": [0.12, 0.5]}, "divided by 100"),
        ("H\nT\nH\n", {"column 1": [*"HTH"]}, "No header"),
        (
            "city\nNew York\nLos Angeles\n",
            {"city": ["New York", "Los Angeles"]},
            "taken as the header",
        ),
        ("a,a\n1,2\n3,5\n", {"a": [1, 3], "a (2)": [2, 5]}, "second column"),
        ('"x" "y"\n"1" 5 6\n"2" 7 9\n', {"row": [1, 2], "x": [5, 7], "y": [6, 9]}, "row names"),
        (",x\n0,5\n1,7\n", {"column 1": [0, 1], "x": [5, 7]}, None),
        ("n,2019,2020\nA,1,2\nB,3,5\n", {"n": [*"AB"], "2019": [1, 3], "2020": [2, 5]}, None),
        ('t,x\n"a, ""b""\nc",1\nd,2\n', {"t": ['a, "b"\nc', "d"], "x": [1, 2]}, None),
        (
            "d;x\n01.02.2024;1,5\n2.2.2024;2\n",
            {"d": ["01.02.2024", "2.2.2024"], "x": [1.5, 2]},
            None,
        ),
        ("[3, 1,\n 4]", {"column 1": [3, 1, 4]}, "read as a column"),
        ("Our two dice\n\n1 5\n2 6\n", {"column 1": [1, 2], "column 2": [5, 6]}, "above the data"),
        ("H T T H", {"column 1": [*"HTTH"]}, "read as a column"),
        ("body mass  age\n60  17\n70  18\n", {"body mass": [60, 70], "age": [17, 18]}, None),
        ("  x y\n0 5 6\n1 7 9\n", {"row": [0, 1], "x": [5, 7], "y": [6, 9]}, "row names"),
        ("x,y\n#old\n1,2\n#3,4\n5,6\n", {"x": [1, 5], "y": [2, 6]}, "2 lines were left out as a c"),
        ("n,x\nAnn,1\nMax,2\n", {"n": ["Ann", "Max"], "x": [1, 2]}, None),
        ("n,x\nTotal,3\nA,3\n", {"n": ["Total", "A"], "x": [3, 3]}, "Line 2 was kept, but"),
        (
            "n,x\nnone,1\nNA,2\nb,3",
            {"n": ["none", "", "b"], "x": [1, 2, 3]},
            "“NA” was taken as missing",
        ),
        ("a,b\n1,2\n2,2\n4,1\n7,5\n", {"a": [1, 2, 4], "b": [2, 2, 1]}, "as a total"),
    ],
)
def test_each_guess_leaves_a_note(text, expected, note):
    table = read(text)
    assert_holds(table, expected)
    assert note in " ".join(table.notes) if note else not table.notes


@pytest.mark.parametrize(
    ("text", "point", "comma"),
    [
        ("a;b\n1;1.234\n2;2.345\n", [1.234, 2.345], [1234, 2345]),
        ("a\tb\n1\t1,234\n2\t2,345\n", [1234, 2345], [1.234, 2.345]),
        ("Heights, 2024\n\n1,5\n2,75\n", [5, 75], [1.5, 2.75]),
        ("1,5\n2,75\n", [5, 75], [1.5, 2.75]),
    ],
)
def test_a_toss_up_is_refused_until_the_mark_is_given(text, point, comma):
    with pytest.raises(EfvizError, match=r"Line \d: .* could be .*decimal mark"):
        read(text)
    for mark, expected in ((".", point), (",", comma)):
        table = read(text, decimal=mark)
        assert list(table[table.columns[-1]]) == expected


def test_the_header_can_be_stated():
    assert_holds(read("10,20\n1,2\n", header=True, decimal="."), {"10": [1], "20": [2]})
    assert_holds(read("red\ngreen\n", header=False), {"column 1": ["red", "green"]})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no row of data"),
        ("a,b\n1,2\n1,5,3\n4,5\n", "Line 3: This row has 3 cells, but the header has 2"),
        ("a,b\n1,5,60,25\n1,75,71,5\n", "Line 2: This row has 4 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", "Line 3: This row has 2 cells"),
        ('a,b\n1,2\n"3,4\n5,6\n', "Line 3: A quote"),
        ("a;b\n1;1.5\n2;1,75\n", "Line 3: .* different decimal marks"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x01\x02", "not a"),
        ('a,b\n1,2\n3,"4', "Line 3: A quote"),
        ('a,b\n"x,1\n"y",2\n', "Line 2: A quote"),
        ('[{"a": 1},\n{"a": 2}]', "not a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "old xls"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(EfvizError, match=cause):
        read(content)


def test_wrong_arguments_are_refused():
    for call, cause in (
        (lambda: read_table("no such file.csv"), "Cannot read"),
        (lambda: read_table(CLEAN), "StringIO"),
        (lambda: read_table(3), "path or an open file"),
        (lambda: read(CLEAN, decimal=";"), "decimal mark"),
        (lambda: read(CLEAN, header=0), "True, False or None"),
        (lambda: read(CLEAN, encoding="nonesuch"), "nonesuch"),
        (lambda: read(CLEAN)["mass"], "no column 'mass'"),
        (lambda: read(workbook(a=SHEET), sheet="b"), "no sheet 'b'"),
    ):
        with pytest.raises(EfvizError, match=cause):
            call()


def test_a_workbook_is_read_past_its_cover_sheet_and_title():
    shifted = [["Heights"], [], *([None, *row] for row in SHEET)]
    data = workbook(cover=[["Made by Ann"]], heights=shifted, more=[["x"], [1.234], [2.345]])
    table = read(data)
    assert_holds(table, VALUES)
    assert table.sheets == ("cover", "heights", "more")
    assert "“heights” was read" in table.notes[0]
    assert_holds(read(data, sheet="more"), {"x": [1.234, 2.345]})


def test_a_workbooks_own_numbers_survive_a_stated_mark():
    data = workbook(a=[["x"], [1.5], ["2,5"], [1.234]])
    assert_holds(read(data, decimal=","), {"x": [1.5, 2.5, 1.234]})


def test_one_far_cell_in_a_workbook_is_refused_before_memory_is_allotted():
    far = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(a=SHEET))) as old, zipfile.ZipFile(far, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'r="C5"', b'r="ALL400000"'))
    with pytest.raises(EfvizError, match="cells, which is the limit"):
        read(far.getvalue())


@pytest.mark.parametrize(
    ("line", "times", "what"),
    [
        ("1", MAX_BYTES + 1, "20 MB"),
        ("1\n", MAX_ROWS + 1, "500,000 rows"),
        ("1;" * (MAX_COLUMNS + 1) + "\n", 3, "1,000 columns"),
        ("1;" * 500 + "\n", MAX_CELLS // 500 + 100, "5,000,000 cells"),
    ],
    ids=["bytes", "rows", "columns", "cells"],
)
def test_limits(line, times, what):
    with pytest.raises(EfvizError, match=what):
        read(line * times)


def test_more_than_a_class_brings():
    values = np.random.default_rng(0).normal(size=(200_001, 2))
    text = "a;b\n" + "".join(f"{a!r};{b!r}\n" for a, b in values.tolist()).replace(".", ",")
    table = read(text)
    assert len(text) > 7.5e6
    np.testing.assert_array_equal(np.column_stack([table["a"], table["b"]]), values)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(*[st.integers(-(10**7), 10**7)] * 2), min_size=2, max_size=3),
    st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " .", " ,"]),
    st.sampled_from(["", "A title\n", "A title, with a comma\n\n"]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_any_numbers_come_back(cents, style, title, encoding):
    separator, mark = style
    rows = [("länge", "b"), *([f"{c / 100:.2f}".replace(".", mark) for c in r] for r in cents)]
    table = read((title + "\n".join(map(separator.join, rows))).encode(encoding))
    assert_holds(table, dict(zip(rows[0], (np.array(cents).T / 100).tolist(), strict=True)))


def test_a_mutated_table_is_read_or_refused():
    random = np.random.default_rng(0)
    originals = [text.encode() for text in SAVED.values()] + [workbook(a=SHEET)] * 3
    pieces = [b"", *(bytes([c]) for c in b'\n\r\0\xff",;\t |#.-e9%('), b"1e999", b"\n\n1\n"]
    outcomes = set()
    for _ in range(1500):
        data = originals[random.integers(len(originals))]
        for _ in range(random.integers(1, 6)):
            start, piece = random.integers(len(data) + 1), pieces[random.integers(len(pieces))]
            data = data[:start] + piece + data[start + random.choice([0, 1, 1, 8, 40]) :]
        try:
            table = read(data)
        except EfvizError:
            outcomes.add("refused")
        else:
            outcomes.add("read")
            assert {len(table[name]) for name in table.columns} == {len(table)} != {0}
            assert not any(np.isinf(table[name]).any() for name in table.numeric_columns)
    assert outcomes == {"read", "refused"}
