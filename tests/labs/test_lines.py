from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

import eigenscope as es
from eigenscope.labs.lines import LAB, LinesParams
from eigenscope.runtime.tasks import Task
from eigenscope.workflow.setup import File, Input, Setup


def run(sample, **params):
    return LAB.run(LAB.start(sample).with_params(**params))


def run_text(text, **params):
    return LAB.run(Setup("lines", Input(text=text), LinesParams(**params)))


def as_text(xy, header="x,y"):
    return "\n".join([header, *(",".join(map(repr, row)) for row in xy.tolist())])


def test_the_classic_experiment_is_as_published():
    result = run("classic")
    x, y = result.points.xy[:100].T
    noise = y - (2.5 * x + 100)
    assert x.tolist() == list(range(100)) and len(result.points.xy) == 105
    assert -50 <= noise.min() < -47 and 17 < noise.max() <= 20
    expected = es.fit_line(result.points.xy, "textbook", threshold=30, iterations=50, confidence=1)
    assert np.array_equal(result.fits[0].inliers, expected.inliers)
    differences = expected.model.slope * x + expected.model.intercept - (2.5 * x + 100)
    assert result.values["error"] == pytest.approx(np.abs(differences).mean())
    assert result.values["error_deviation"] == pytest.approx(differences.std())
    assert result.values["iterations"] == 50
    assert any("−15" in note.text for note in result.notes)
    centred = run("classic-0", noise_kind="uniform", points=5000).method_fits[0]
    assert centred.error < 1 < 14 < run("classic-0", points=5000).method_fits[0].error < 16


@pytest.mark.parametrize(
    "sample", ["outliers-50", "outliers-80", "leverage", "vertical", "two-lines", "circle"]
)
def test_ransac_holds_where_least_squares_fails(sample):
    result = run(sample)
    assert result.no_model is None
    assert result.values["error"] < min(1.5, result.values["least_squares_error"] / 5)


def test_leverage_breaks_the_methods_in_the_order_that_the_lesson_says():
    def failed(outliers):
        return [e.method for e in run("leverage", outliers=outliers).method_fits if e.error > 10]

    assert failed(0) == []
    assert failed(25) == ["ols", "tls", "huber"]
    assert failed(80) == ["ols", "tls", "huber", "theil-sen"]


def test_noise_keeps_its_best_candidate_with_the_reason():
    result = run("noise")
    assert "chance" in result.no_model and result.fits[0].inliers.any()
    chosen = run("noise", threshold=5)
    assert chosen.no_model is None and chosen.notes[0].level == "warning"


def test_the_stars_need_no_tuning(data):
    stars = Input(files=(File.at(data / "tables" / "starsCYG.csv"),))
    result = LAB.run(Setup("lines", stars, LinesParams()))
    assert result.values["slope"] > 0 and result.axes.names == ("log.Te", "log.light")
    assert result.method_fits[0].equation == "y = −0.4133x + 6.793"


def test_survey_coordinates_keep_their_digits_and_columns_can_be_chosen():
    east = 500_000 + np.arange(40.0)
    table = np.column_stack([np.arange(40), east, 5e6 + 0.123456789 * (east - 500_000)])
    text = as_text(table, "id,easting,northing")
    slope, intercept = run_text(text).values["equation"].removeprefix("y = ").split("x + ")
    assert float(slope) * east + float(intercept) == pytest.approx(table[:, 2], abs=0.005)
    assert run_text(text, x="northing").axes.names == ("northing", "easting")
    assert run_text(text, y="id").values["slope"] == pytest.approx(1)
    with pytest.raises(es.InputError, match="no numeric column"):
        run_text(text, x="height")


def test_tables_that_cannot_give_a_line():
    with pytest.raises(es.InputError):
        LAB.load(Input(text="x\n1\n2\n3"))
    with pytest.raises(es.InputError, match="at least 2 points"):
        run_text("x,y\n1,2")
    assert "identical" in run_text("x,y\n1,2\n1,2\n1,2").no_model


def test_erasing_every_point_leaves_a_result_to_edit():
    setup = LAB.start()
    erased = replace(setup.input, edits=(LAB.run(setup).points.delete(range(105)),))
    result = LAB.run(replace(setup, input=erased))
    assert "at least 2 points" in result.no_model and not result.fits


def test_exported_points_line_up_with_the_input(tmp_path):
    result = run("two-lines")
    result.exports()[0].write(tmp_path / "points.csv")
    x, y, inlier, model, residual = es.read_table(tmp_path / "points.csv").values.T
    assert np.array_equal(np.column_stack([x, y]), result.points.xy)
    for number, fit in enumerate(result.fits, 1):
        assert np.array_equal(model == number, fit.inliers)
        assert np.abs(residual[fit.inliers]).max() <= fit.threshold
    assert inlier.sum() == result.values["inliers"]


def test_a_drag_on_many_points_hurries_only_the_rivals():
    setup = LAB.start("million").with_params(points=20_000, outliers=30_000)
    quick, full = Task(dragging=True).run(lambda: LAB.run(setup)), LAB.run(setup)
    assert quick.preview and not full.preview
    assert quick.fits[0] is full.fits[0]


def test_the_success_rate_follows_the_formula():
    formula, clean, found = LAB.study("success", LAB.start("outliers-50")).charts[0].series
    assert clean.y == pytest.approx(formula.y, abs=7)
    assert found.y[0] < clean.y[0] and found.y[-1] > 90


def heights(count=200):
    random = np.random.default_rng(0)
    x = random.normal(1.7, 0.1, count)
    return np.column_stack([x, 70_000 + 60_000 * (x - 1.7) + random.normal(0, 6000, count)])


def test_every_method_is_scored_on_the_same_points():
    xy = np.vstack([heights(), [(1.5, 300_000)] * 3 + np.arange(3)[:, None] / 100])
    result = run_text(as_text(xy, "metres,grams"))
    assert result.values["residuals"] == "Along y"
    x, y = xy[result.fits[0].inliers].T
    for each in result.method_fits:
        expected = np.sqrt(np.mean((each.model.slope * x + each.model.intercept - y) ** 2))
        assert each.error == pytest.approx(expected, rel=1e-6), each.method
    assert result.values["slope_error"] == pytest.approx(6000 / 0.1 / 200**0.5, rel=0.15)


def test_a_level_wall_is_geometry_where_the_columns_say_so():
    wall = np.column_stack([np.arange(50.0), np.random.default_rng(0).normal(9, 0.01, 50)])
    assert "perpendicular residuals" in run_text(as_text(wall, "hour,level")).no_model
    result = run_text(as_text(wall, "Easting,Northing"))
    assert result.no_model is None and result.residuals == "perpendicular"


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%b %d %Y"])
def test_dates_go_across_and_come_back_as_dates(form, tmp_path):
    days = [date(2019, 3, 1) + timedelta(7 * week) for week in range(90)]
    levels = 5 - 0.01 * 7 * np.arange(90) + np.random.default_rng(0).normal(0, 0.1, 90)
    rows = [
        f"{n + 1},{d:{form}},{level}" for n, (d, level) in enumerate(zip(days, levels, strict=True))
    ]
    result = run_text("\n".join(["id,when,level", *rows]))
    assert result.axes.names == ("when", "level") and result.no_model is None
    assert result.values["slope"] == pytest.approx(-0.01, abs=2e-4)
    assert result.values["yearly_slope"] == pytest.approx(-3.65, abs=0.08)
    start = result.values["equation"].partition(" (x − 2019-03-01) + ")[2]
    assert float(start) == pytest.approx(5, abs=0.06)
    result.exports()[0].write(tmp_path / "points.csv")
    assert es.read_table(tmp_path / "points.csv").labels["when"].tolist() == list(map(str, days))


def test_times_of_day_give_a_hourly_slope():
    rows = [
        f"{8 + m // 60:02}:{m % 60:02},{m / 20 + (-1) ** (m // 5) / 10}" for m in range(0, 300, 5)
    ]
    result = run_text("\n".join(["time,rain", *rows]))
    assert result.values["hourly_slope"] == pytest.approx(3, abs=0.02)
