import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import eigenscope as es

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def pixel(plot, x, y):
    return plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))


def click(driver, at, button=LEFT):
    plot = driver.view.picture
    QTest.mouseClick(plot.canvas.viewport(), button, pos=pixel(plot, *at))
    driver.idle()


def drag(driver, plot, *places, each=lambda: None):
    surface, pixels = plot.canvas.viewport(), [pixel(plot, *at) for at in places]
    QTest.mousePress(surface, LEFT, pos=pixels[0])
    for position in pixels[1:]:
        QTest.qWait(15)  # pyqtgraph drops moves that come faster than 100 a second
        QTest.mouseMove(surface, position)
        driver.idle()
        each()
    QTest.mouseRelease(surface, LEFT, pos=pixels[-1])
    driver.idle()


def drawn_slope(overlay):
    x, y = overlay.curve.getData()
    return (y[1] - y[0]) / (x[1] - x[0])


def drawn_inliers(driver):
    return np.column_stack(driver.view.picture.dots[1].getData())


def test_sliders_draw_what_the_library_computes(window):
    driver = window("lines")
    for name in "threshold", "iterations", "seed", "noise", "outliers":
        before = getattr(driver.params, name)
        driver.drag(name, 0.9, 0.2, 0.8, 0.55)
        p, xy = driver.params, driver.result.points.xy
        assert getattr(p, name) != before and len(xy) == 100 + p.outliers
        fit = es.fit_line(
            xy,
            "textbook",
            threshold=p.threshold,
            iterations=p.iterations,
            confidence=1,
            seed=p.seed,
        )
        picture = driver.view.picture
        assert np.array_equal(drawn_inliers(driver), xy[fit.inliers])
        assert drawn_slope(picture.consensus) == pytest.approx(fit.model.slope)
        assert drawn_slope(picture.rivals["ols"]) == pytest.approx(np.polyfit(*xy.T, 1)[0])


def test_least_squares_swings_during_a_drag_while_ransac_holds(window):
    driver = window("lines")
    picture, start = driver.view.picture, driver.result.points.xy.copy()
    row, slopes = start[:, 0].argmax(), []

    def note_slopes():
        slopes.append((drawn_slope(picture.rivals["ols"]), drawn_slope(picture.consensus)))

    drag(driver, picture, start[row], (170, 200), (170, 100), (170, 0), each=note_slopes)
    swinging, holding = np.transpose(slopes)
    assert (np.diff(swinging) < -0.03).all() and np.ptp(holding) < 1e-9
    assert driver.result.points.xy[row] == pytest.approx((170, 0), abs=2)
    driver.trigger("undo")
    assert np.array_equal(driver.result.points.xy, start)


def test_points_are_added_sprayed_and_deleted(window):
    driver = window("lines")
    driver.click("tool.add")
    click(driver, (120, 30))
    assert driver.result.points.xy[105] == pytest.approx((120, 30), abs=2)
    click(driver, (120, 30), RIGHT)
    assert np.isnan(driver.result.points.xy[105]).all()
    driver.click("tool.spray")
    drag(driver, driver.view.picture, (100, 50), (110, 50), (120, 50), (130, 50))
    assert len(driver.result.points.xy) >= 109
    driver.click("tool.erase")
    drag(driver, driver.view.picture, (0, 300), *driver.result.points.xy[[10, 50, 90]])
    assert np.isnan(driver.result.points.xy[[10, 50, 90]]).all()
    driver.click("revert")
    assert len(driver.result.points.xy) == 105


def test_the_timeline_shows_each_draw_and_then_the_refit(window):
    driver = window("lines")
    picture, fit, xy = driver.view.picture, driver.result.fits[0], driver.result.points.xy
    driver.click("page.draws").click("timeline.first")
    for draw in range(1, 5):
        driver.click("timeline.forward")
        sample = xy[fit.trace.samples[draw]]
        slope = np.polyfit(*sample.T, 1)[0]
        assert np.array_equal(np.column_stack(picture.sample.getData()), sample)
        assert drawn_slope(picture.candidate) == pytest.approx(slope)
        assert len(drawn_inliers(driver)) == fit.trace.counts[draw]
        angle = driver.view.pages.current.plots[0].current.getData()[0][0]
        assert np.tan(np.radians(angle)) == pytest.approx(slope)
    driver.click("timeline.last")
    assert np.array_equal(drawn_inliers(driver), xy[fit.inliers])
    assert not picture.candidate.curve.isVisible()


def test_the_histograms_marker_sets_the_threshold(window):
    driver = window("lines")
    drag(driver, driver.view.pages.current.plots[0], (30, 5), (20, 5), (10, 5))
    assert driver.result.fits[0].threshold == pytest.approx(10, abs=1)


def test_all_methods_side_by_side(window):
    driver = window("lines").click("page.methods")
    xy = driver.result.points.xy
    for (method, overlay), (_, cells) in zip(
        driver.view.picture.rivals.items(), driver.view.pages.current.rows, strict=False
    ):
        slope = es.fit_line(xy, method).model.slope
        assert drawn_slope(overlay) == pytest.approx(slope)
        assert f"{slope:.4g}x" in cells[0].text()


def test_a_table_forgets_the_classic_threshold_and_offers_its_columns(window, ordinary):
    driver = window("lines").open(ordinary / "line.csv")
    assert driver.params.threshold is None and drawn_slope(driver.view.picture.consensus) > 0
    driver.open(ordinary / "pairs.csv").choose("x", "x3").choose("y", "y3")
    assert len(drawn_inliers(driver)) == 10 and "Weak" in driver.view.verdict.text()


def test_pasted_noise_is_drawn_with_its_verdict(window):
    driver = window("lines")
    rows = np.random.default_rng(0).random((200, 2))
    QApplication.clipboard().setText("\n".join(f"{x}\t{y}" for x, y in rows))
    driver.trigger("paste")
    assert np.array_equal(driver.result.points.xy, rows)
    assert driver.view.picture.consensus.curve.isVisible()
    assert "No reliable model" in driver.view.verdict.text()


def test_many_points_are_a_density_until_few_are_in_sight(window):
    driver = window("lines").type("outliers", 50_000)
    picture, xy = driver.view.picture, driver.result.points.xy
    assert picture.density.isVisible() and not any(dots.isVisible() for dots in picture.dots)
    picture.box.setRange(xRange=(50, 60), yRange=(50, 60), padding=0)
    driver.idle()
    assert not picture.density.isVisible()
    low, high = np.transpose(picture.box.viewRange())
    drawn = sum(len(dots.getData()[0]) for dots in picture.dots)
    assert drawn == ((xy >= low) & (xy <= high)).all(axis=1).sum() > 100


def test_the_laser_sweep_is_drawn_as_segments(window):
    driver = window("lines").choose("sample", "laser")
    xy, p = driver.result.points.xy, driver.params
    fits = es.fit_lines(xy, p.count, threshold=p.threshold)
    for fit, (_, drawn) in zip(fits, driver.view.picture.several, strict=True):
        ends = fit.model.segments(xy[fit.inliers]).reshape(-1, 2)
        assert np.array_equal(np.column_stack(drawn.getData()), ends)


def test_a_click_on_a_draws_dot_goes_to_that_draw(window):
    driver = window("lines")
    plot, counts = driver.view.pages.current.plots[1], driver.result.fits[0].trace.counts
    worst = counts.argmin()
    at = plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(worst + 1, counts[worst])))
    QTest.mouseClick(plot.canvas.viewport(), LEFT, pos=at)
    assert driver.view.timeline.position == worst


def test_a_sweep_of_the_threshold_on_measurements_finds_what_its_slider_does(window):
    driver = window("lines", sample="wine").trigger("sweep").choose("sweep.x", "threshold")
    driver.find("sweep.seeds").setValue(1)
    sweep = driver.click("sweep.run").window.docks.sweep.sweep
    x, y = driver.type("threshold", sweep.axes["threshold"][-4]).result.points.xy.T
    misses = abs(y - driver.result.fits[0].model.predict(x))
    assert sweep.values["inliers"][0, -4] == (misses <= driver.params.threshold).sum()


def test_measurements_keep_their_residuals_under_a_threshold_and_show_their_error(window):
    driver = window("lines", sample="wine")
    picture, line = driver.view.picture, driver.result.fits[0].model
    assert "along y" in driver.view.verdict.text() and not picture.box.state["aspectLocked"]
    band, x = picture.uncertainty.area.path(), line.mean_x
    for errors, inside in (1.8, True), (2.2, False):
        assert band.contains(QPointF(x, line.predict(x) + errors * line.mean_error)) == inside
    driver.type("threshold", 0.8)
    x, y = driver.result.points.xy.T
    assert driver.params.residuals == "vertical"
    assert (
        len(drawn_inliers(driver)) == (abs(y - driver.result.fits[0].model.predict(x)) <= 0.8).sum()
    )
    driver.choose("residuals", "perpendicular")
    assert picture.box.state["aspectLocked"] and "perpendicular" in driver.view.verdict.text()


def test_an_axis_of_dates_is_labelled_by_the_calendar(window, tmp_path):
    rows = [f"{2001 + n // 12}-{1 + n % 12:02}-15,{n + n % 3}" for n in range(100)]
    (tmp_path / "levels.csv").write_text("\n".join(["month,level", *rows]))
    axis = window("lines", tmp_path / "levels.csv").view.picture.item.getAxis("bottom")
    ((spacing, places),) = axis.tickValues(*axis.range, 600)
    assert {"2004", "2008"} <= set(axis.tickStrings(places, 1, spacing))
