import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.arrays import as_days, as_rows


def table_of(cells, name="when"):
    return es.parse_table("\n".join([f"{name}\tlevel", *(f"{cell}\t1.5" for cell in cells)]))


def times_of(cells, name="when"):
    return table_of(cells, name).times[name].tolist()


FORMATS = {
    "%Y-%m-%d": "D",
    "%Y/%m/%d %H:%M": "m",
    "%Y-%m-%dT%H:%M:%S.%fZ": "us",
    "%Y%m%dT%H%M%S": "s",
    "%Y年%m月%d日": "D",
    "%d/%m/%Y": "D",
    "%m/%d/%Y %I:%M:%S %p": "s",
    "%d.%m.%Y, %H:%M": "m",
    "%d-%m-%Y": "D",
    "%m/%d/%y": "D",
    "%d-%b-%y": "D",
    "%d%b%Y": "D",
    "%A, %B %d, %Y": "D",
    "%a, %d %b %Y %H:%M:%S GMT": "s",
    "%a %b %d %H:%M:%S %Y": "s",
    "%G-W%V-%u": "D",
    "%Y-%m": "M",
    "%m/%Y": "M",
    "%B %Y": "M",
}


@pytest.mark.parametrize("spelling", FORMATS)
@given(st.lists(st.datetimes(dt.datetime(1990, 1, 1), dt.datetime(2035, 1, 1)), min_size=2))
def test_what_strftime_writes_reads_back(spelling, moments):
    moments = [dt.datetime(1999, 12, 31, 12), *moments]  # tells day from month
    cells = [moment.strftime(spelling.encode("unicode_escape").decode()) for moment in moments]
    table = table_of(cell.encode().decode("unicode_escape") for cell in cells)
    assert table.time_names == ["when"] and table.names == ["level"] and "when" in table.labels
    expected = np.array(moments, "M8[us]").astype(f"M8[{FORMATS[spelling]}]")
    np.testing.assert_array_equal(table.times["when"], expected)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (
            ["2024-03-31T01:30+01:00", "2024-03-31 03:30 +0200"],
            ["2024-03-31T00:30", "2024-03-31T01:30"],
        ),
        (["2024-01-01 23:00-05:30", "2024-01-01 10:00Z"], ["2024-01-02T04:30", "2024-01-01T10:00"]),
        (
            ["1st March 2024", "3. März 2024", "Sept. 4, 2024"],
            ["2024-03-01", "2024-03-03", "2024-09-04"],
        ),
        (["01.02.2024", "01.03.2024"], ["2024-02-01", "2024-03-01"]),
        (["1/1/2020", "1/1/2021"], ["2020-01-01", "2021-01-01"]),
        (["13/1/24", "2/2/24"], ["2024-01-13", "2024-02-02"]),
        (["12/31/45", "12/31/70", "12/31/05"], ["1945-12-31", "1970-12-31", "2005-12-31"]),
        (["Nov-23", "Dec-23", "Jan-24"], ["2023-11-01", "2023-12-01", "2024-01-01"]),
        (["2023 Q4", "2024-Q1"], ["2023-10-01", "2024-01-01"]),
        (["2024-01-05", "", "NA", "NaT", "2024-01-06"], ["2024-01-05", *["NaT"] * 3, "2024-01-06"]),
    ],
)
def test_dates_as_people_write_them(cells, expected):
    assert times_of(cells) == np.array(expected, "M8[us]").tolist()


def test_times_of_day_and_durations():
    cells = ["0:30", "12:15 am", "12:15 PM", "23:59:59.25", "36:00:00", "2 days, 1:00:00", "1:02.5"]
    seconds = [1800, 900, 44100, 86399.25, 129600, 176400, 62.5]
    assert [time.total_seconds() for time in times_of(cells)] == seconds


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["01/01/2024", "01/02/2024"], "01/02/2024.*dd/mm"),
        (["24-01-30", "24-01-31", "24-02-01"], "told apart"),
        (["Jan-24", "Jan-25", "Jan-26"], "told apart"),
        (["13/01/2024", "14/01/2024", "01/15/2024"], "01/15/2024"),
        (["2023-02-28", "2023-02-29"], "2023-02-29"),
        (["2024-01-01", "soon", "2024-01-03"], "soon"),
        (["2024-01-01", "10:30", "2024-01-03"], "10:30"),
        (["10:30", "10:75"], "10:75"),
        (["2024-03-01 10:00 CET", "2024-04-01 10:00 CEST"], "time zones"),
    ],
)
def test_a_doubt_is_raised_only_for_whoever_asks_for_the_column(cells, words):
    table = table_of(cells)
    assert table.time_names == ["when"] and "when" in table.times
    with pytest.raises(es.InputError, match=words):
        table.times["when"]


def test_the_columns_name_may_give_the_order():
    cells = ["01/02/2024", "01/03/2024"]
    assert [time.month for time in times_of(cells, "Date (DD/MM/YYYY)")] == [2, 3]
    assert [time.day for time in times_of(cells, "date mm/dd")] == [2, 3]


def test_other_labels_are_no_times():
    for cells in (
        ["Oslo", "Rome"],
        ["plot 2024", "plot 2025"],
        ["A-12", "x" * 90],
        ["May", "June"],
    ):
        assert table_of(cells).time_names == []


def test_a_workbooks_dates_times_and_durations(tmp_path):
    rows = [
        [dt.datetime(2024, 1, day, 6 * (day - 1)), dt.time(day, 30), dt.timedelta(day - 1, 60), day]
        for day in (1, 2, 3)
    ]
    book = openpyxl.Workbook()
    for row in [["when", "clock", "lasted", "level"], *rows]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    times = es.read_table(tmp_path / "log.xlsx").times
    assert times["when"].tolist() == [row[0] for row in rows]
    assert times["clock"].tolist() == [dt.timedelta(hours=hour + 0.5) for hour in (1, 2, 3)]
    assert times["lasted"].tolist() == [row[2] for row in rows]


def test_dates_in_arrays_are_days_since_1970():
    dates = pd.Series(pd.to_datetime(["1970-01-02 12:00", None, "2024-03-01 00:00"]))
    days, level = [1.5, np.nan, 19783], [1, 2, 3]
    for column in (
        dates,
        dates.astype("M8[ns]"),
        dates.astype(object),
        dates.astype(str),
        dates.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        dates - pd.Timestamp(0),
        dates.convert_dtypes(dtype_backend="pyarrow"),
    ):
        frame = pd.DataFrame({"site": "A", "date": column, "level": pd.array(level, "Int64")})
        np.testing.assert_array_equal(as_rows(frame, "xy", 2), np.c_[days, level])
        np.testing.assert_array_equal(as_days(column), days)
        if column.dtype != "str":
            pairs = list(zip(column, level, strict=True))
            np.testing.assert_array_equal(as_rows(pairs, "xy", 2), np.c_[days, level])
    assert as_days(np.array(["1970-03"], "M8[M]")).tolist() == [59]
    assert as_rows([(dt.time(6), 1), (dt.time(18), 2)], "xy").tolist() == [[0.25, 1], [0.75, 2]]
    assert as_rows([(np.timedelta64(12, "h"), 3)], "xy").tolist() == [[0.5, 3]]


def test_a_slope_against_dates_is_per_day():
    days = np.arange(40)
    frame = pd.DataFrame({"date": pd.date_range("2024-01-01", periods=40), "level": 3 + days / 4})
    for table in frame, es.parse_table(frame.to_csv(index=False, date_format="%d/%m/%Y")):
        assert es.fit_line(table).model.slope == pytest.approx(0.25)
