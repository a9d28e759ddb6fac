import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.files.reading import LONG_TEXT_BYTES
from eigenscope.files.tables.columns import pick_coordinates
from eigenscope.files.tables.plain_numbers import parse_rows

VALUES = [[1234.5, -2.0], [3.0, 0.25], [5.0, 6.0]]
NAN = np.nan

SPELLINGS = {
    "plain": "x,y\n1234.5,-2\n3,.25\n5,6",
    "line ends": "x,y\r1234.5,-2\r\n\r\n3,0.25\n \n5,6\n\n\x1a",
    "semicolons": "x;y;\n1234,5;-2;\n;;\n3;0,25;\n5;6;\n",
    "hint": "sep=|\nx|y\n1234.5|-2\n3|0.25\n5|6\n",
    "quoted commas": '"x","y"\n"1.234,5","-2"\n"3","0,25"\n"5","6"\n',
    "thousands": 'x,y\n"1,234.5",(2)\n$3,25%\n５,6D0\n',
    "spaces in numbers": "x\ty\n1\u202f234,5\t−2\n3\t0,25\n5\t6\n",
    "spaced": "  x   y\n 1234,5  -2\n 3 \t 0,25\n5 6 # checked\n",
    "aligned tabs": "x\t\ty\n1234.5\t-2\n3\t\t0.25\n5\t\t6\n",
    "comma and space": "x, y\n1234.5, -2\n3, 2.5e-1\n5, +6\n",
    "titles": "Site 7, 2024\nOperator,Li\nYear,2024\n\nx,y\n1234.5,-2\n3,0.25\n5,6\nSource: me\n",
    "units": "x,y\n[m],[m]\n1234.5,-2\n3,0.25\n5,6\n",
    "comments": "# made 1 2\n# x y\n1234.5 -2\n# 9 9\n3 0.25\n5 6\n",
    "captioned names": "# Source: me\n# Columns: x y\n1234.5 -2\n3 0.25\n5 6\n",
    "slashes": "//x,y\n1234.5,-2\n3,0.25\n5,6\n",
    "repeated header": "x,y\n1234.5,-2\nx,y\n3,0.25\n5,6\n",
    "totals": "name,x,y\na,1234.5,-2\nb,3,0.25\nc,5,6\nTotal,1242.5,4.25\n",
    "row names": 'x y\n"a b" 1234.5 -2\n"c" 3 0.25\n"d" 5 6\n',
    "long labels": "city x y\nNew York 1234.5 -2\nRome 3 0.25\nOslo 5 6\n",
    "dates": "when\tx\ty\n2024-01-01 10:00\t1234.5\t-2\n2024-01-02 10:00\t3\t0.25\n\t5\t6\n",
    "remarks": 'x,y,note\n1234.5,-2,"a; b,\n1,2"\n3,0.25\n5,6,\n',
    "odd labels": "c;x;y\n#ff0000;1234,5;-2\nMean;3;0,25\n# gone;1;1\n#12;5;6\n",
    "commented row": "x,y\n1234.5,-2\n#7,7\n3,0.25\n5,6\n",
    "units and dashes": "n,x,y\n,$,-\na,1234.5,-2\nb,3,0.25\nc,5,6\n",
    "compound units": "x,y\nkm/h,metres\n1234.5,-2\n3,0.25\n5,6\n",
    "units in cells": "x,y\n1234.5 m,-2°C\n3m,0.25°C\n5,6 °C\n",
    "brackets": "x, y\n[[1234.5, -2],\n [3, 0.25],\n (5, 6)]\n",
    "wide commas": "x，y\n1234.5，-2\n3，0.25\n5，6\n",
    "statistics": "n,x,y\na,1234.5,-2\nMax,3,0.25\nc,5,6\nMean:,414,1.4\nSD,710,4\n",
    "subtotals": "n,x,y\na,1234.5,-2\na Total,1234.5,-2\nb,3,.25\nb,5,6\nGrand Total,1242.5,4\n",
    "total on the right": "x,y,n\n1234.5,-2,a\n3,0.25,b\n5,6,c\n1242.5,4.25,Total\n",
    "padded notes": "n,x,y\na,1234.5,-2\nb,3,0.25\nc,5,6\nRows:,3,\nSource: me,,\n",
    "spaced note": "x y\n1234.5 -2\n3 0.25\n5 6\nMeasured on 3 May\n",
    "dated source": "x,y\n1234.5,-2\n3,0.25\n5,6\nSource: me, 2020\n",
    "dated source, labels": "n,x,y\na,1234.5,-2\nb,3,0.25\nc,5,6\nSource: me, 2020\n",
    "spaced commas, labels": "x y n\n1234,5 -2,0 a\n3,0 0,25 b\n5,0 6,0 c\n",
    "long preamble": "remark\n" * 400 + "\n" * 600_000 + "x,y\n1234.5,-2\n3,0.25\n5,6\n",
    "markdown": "| x | y |\n|---|---|\n| 1234.5 | -2 |\n| 3 | 0.25 |\n| 5 | 6 |\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_the_ways_that_people_save_a_table(name):
    table = es.parse_table(SPELLINGS[name])
    assert (table.values.tolist(), table.names) == (VALUES, ["x", "y"])


@given(
    rows=st.lists(
        st.tuples(*[st.floats(-1e9, 1e9).map(lambda v: round(v, 4))] * 3), min_size=1, max_size=6
    ),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", " .", " ,", "|."]),
    header=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252", "gbk"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_dialect_gives_the_same_numbers(tmp_path, rows, marks, header, encoding, newline):
    lines = [marks[0].join(str(value).replace(".", marks[1]) for value in row) for row in rows]
    lines = [marks[0].join(["a", "b", "dé"]), *lines] if header else lines
    (tmp_path / "a.txt").write_bytes(newline.join(lines).encode(encoding))
    doubtful = marks == ";." and all(f"{abs(v):.3f}" == str(abs(v)) for row in rows for v in row)
    table = es.read_table(tmp_path / "a.txt", decimal="." if doubtful else None)
    assert table.values.tolist() == [list(row) for row in rows]
    assert table.layout.header == header


def test_what_was_understood_is_recorded():
    table = es.parse_table("Title\n\nname;a;a;\nÅ;1,5;;\nB;n/a;2;\n")
    assert np.array_equal(table.values, [[1.5, NAN], [NAN, 2]], equal_nan=True)
    assert table.names == ["a", "a_2"] and table.labels["name"].tolist() == ["Å", "B"]
    layout = table.layout
    assert (layout.separator, layout.decimal, layout.header, layout.skipped) == (";", ",", True, 1)


@pytest.mark.parametrize("first", ["name,2019,2020,2021", ",0,1,2", "name,450nm,500nm,700nm"])
def test_numbers_can_head_columns(first):
    table = es.parse_table(f"{first}\na,5,1,2.5\nb,4,4,1\nc,9,2,3\n")
    assert table.names == first.split(",")[1:] and len(table.values) == 3


def test_a_comma_after_a_decimal_point_parts_cells():
    assert es.parse_table("1.5,2\n2.25,4\n").values.tolist() == [[1.5, 2], [2.25, 4]]


def test_a_first_row_that_counts_up_is_still_data():
    assert es.parse_table("1,2,3\n5.5,1,2\n4,4,1\n").values[0].tolist() == [1, 2, 3]
    assert len(es.parse_table("a,b,c,d,e,f\n1,2,3,4,5,6\n" + "3,1,4,1,5,9\n" * 2).values) == 3


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n1,0\n0,1\n1,1\n2,2\n",
        "n,x\nAnn,1\nBo,2\nLi,4\nMax,7\n",
        "x,code\n1,a\n2,b\n4,c\n9,total\n",
        "n,x\na,1\nb,2\nc,4\nd:,7\n",
        "n,x\nMin,1\nMax,2\nN,4\nMean,7\n",
        "n,x\nMen,1\nTotal,2\nMen,4\nTotal,6\n",
    ],
)
def test_a_last_row_that_only_looks_like_a_total_is_kept(text):
    assert len(es.parse_table(text).values) == 4


def test_a_column_of_spoilt_numbers_is_pointed_out():
    table = es.parse_table("a,b,day\n<0.1,1,2024-01-01\n<0.1,2,2024-01-02\n5,3,2024-01-03\n")
    assert table.names == ["b"] and len(table.notes) == 1 and "<0.1" in table.notes[0]


def test_a_legacy_encoding_can_be_named(ordinary):
    path = ordinary / "gbk.csv"
    unaided, named = es.read_table(path), es.read_table(path, encoding="gbk")
    assert named.names == ["东坐标", "北坐标", "高程"] and not named.notes
    assert np.array_equal(unaided.values, named.values) and "encoding" in unaided.notes[0]


def test_options_override_what_is_guessed():
    text = "a\tb\n1,234\t5\n2,345\t6\n"
    with pytest.raises(es.InputError, match=r"1,234.*decimal"):
        es.parse_table(text)
    assert es.parse_table(text, decimal=".").values[0, 0] == 1234
    assert es.parse_table(text, "b,a", "tab", ",").values[0].tolist() == [5, 1.234]
    assert es.parse_table("1,5\n2,5\n", separator=";", decimal=",").values.tolist() == [
        [1.5],
        [2.5],
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("x,y\nabout 1,2\n3,4\n5,6\n", {}, "Line 2, column x: “about 1”"),
        ("x,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 has 3 values"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", {}, "Line 3 has 2 values"),
        ("1,2\n3,4\nbad,row\n5,6\n", {}, "Line 3 holds text"),
        ("x;y\n1,5;2\n2,5;1.5\n3,5;1\n", {}, "Line 3, column y"),
        ('x,y,n\n1,2,a\n3,4,"b\n5,6,c\n', {}, "quote opens on line 3"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "Line 1 has 2 values"),
        ("1 2\n3 4\n1 2 3\n4 5 6\n7 8 9\n", {}, "Line 1 has 2 values"),
        ("x,y\n1,2\n3,4\n5;6\n7,8\n", {}, "Line 4 has 1 values"),
        ("x,y\n1 2\n3,4\n5,6\n7,8\n", {}, "Line 2 has 1 values"),
        ("x,y\n1,2\n3,4\n5O,6O\n", {}, "Line 4, column x: “5O”"),
        ("x;y\n1.234;5\n800;6\n2.500;7\n", {}, "“1.234” may stand for decimals or thousands"),
        ("x\ty\n1.234\t5\n800\t6\n2.500\t7\n", {}, "decimals or thousands"),
        ("x,y\n1,234.5,2\n3,456.5,4\n", {}, "Line 2 is longer.*“1,234.5”"),
        ("x;y\n1,5;2.5\n2,5;4.5\n", {}, "column x: “1,5” has another decimal mark"),
        ("x,y\n1 m,2\n3 cm,4\n", {}, "Line 3, column x: “3 cm” is not in m"),
        pytest.param("a," * 999 + "a\n" + "1,2\n" * 999, {}, "Line 2 has 2", id="sparse"),
        ("x,y\n", {}, "no rows"),
        ("", {}, "no rows"),
        ("x,y\n1,2\n", {"columns": ["q"]}, "no numeric column q.*x, y"),
        ("x,y\n1,2\n", {"separator": "ab"}, "one character"),
    ],
)
def test_faults_name_place_and_cause(text, options, cause):
    with pytest.raises(es.InputError, match=cause):
        es.parse_table(text, **options)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id,a,b\n1,5,6\n2,7,8\n", ["a", "b"]),
        ("w,Y (m),X (m)\n1,5,6\n2,7,8\n", ["X (m)", "Y (m)"]),
        ("year,a,b\n2001,5,6\n2002,7,8\n", ["year", "a"]),
        (",a,b\n0,5,6\n1,7,8\n", ["a", "b"]),
        ("1,5\n2,7\n", ["col1", "col2"]),
        ("id,a\n1,5\n2,7\n", ["id", "a"]),
    ],
)
def test_two_coordinate_columns(text, names):
    table = es.parse_table(text)
    assert [table.names[index] for index in pick_coordinates(table.by_name(), 2)] == names


def test_sheets(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Report", 2024])
    for title, scale in (("Data", 1), ("More", 2)):
        sheet = workbook.create_sheet(title)
        for row in [[], [None, "x", "y"], *([None, x * scale, str(y)] for x, y in VALUES)]:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    table = es.read_table(tmp_path / "a.xlsx")
    assert (table.values.tolist(), table.names, table.layout.sheet) == (VALUES, ["x", "y"], "Data")
    assert es.read_table(tmp_path / "a.xlsx", sheet="More").values[1, 0] == 6
    with pytest.raises(es.InputError, match="Data, More"):
        es.read_table(tmp_path / "a.xlsx", sheet="Less")


def test_surprises_late_in_a_long_file(tmp_path):
    count = LONG_TEXT_BYTES // 20
    body = "id;x;y\n" + "1000000;2000000;3000000\n" * count
    (tmp_path / "a.csv").write_text(body + "7;;1,5\n")
    table = es.read_table(tmp_path / "a.csv")
    assert table.values.shape == (count + 1, 3) and table.layout.decimal == ","
    assert np.array_equal(table.values[-2:], [[1e6, 2e6, 3e6], [7, NAN, 1.5]], equal_nan=True)
    (tmp_path / "a.csv").write_text(body + "7;x;1\n")
    with pytest.raises(es.InputError, match=f"Line {count + 2}, column x"):
        es.read_table(tmp_path / "a.csv")


@pytest.mark.parametrize("style", ["%r", "%.18e", "%.3f", "%+.10G"])
def test_the_fast_reader_rounds_as_python_does(style):
    random = np.random.default_rng(0)
    values = random.normal(size=20_000) * 10.0 ** random.integers(-25, 12, 20_000)
    words = [style % value for value in values.tolist()]
    parsed = parse_rows("\n".join(words).encode(), " ", ".", [True])
    assert parsed[0].ravel().tolist() == [float(word) for word in words]


@given(st.text("0123456789.eE+- \t\n", max_size=30) | st.just("9007199254740993"))
def test_the_fast_reader_accepts_only_what_python_does(text):
    parsed = parse_rows(text.encode(), " ", ".", [True])
    assert parsed is None or parsed[0].ravel().tolist() == [float(word) for word in text.split()]


def test_small_files_load_no_heavy_library(tmp_path):
    script = """
import sys, eigenscope.files.kinds
assert "numpy" not in sys.modules
import eigenscope as es
es.write_table("a.csv", {"x": [1, 2], "y": [3, 4]}); es.read_table("a.csv")
for name in "a.ply", "a.pcd", "b.csv":
    es.write_cloud(name, [[0.1, 2, 3]]); es.read_cloud(name)
es.write_image("a.png", [[1, 2]]); es.read_image("a.png")
print({"numba", "pyarrow", "scipy", "vtkmodules", "cv2", "laspy"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"set()"
