import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest

import eigenscope as es
from eigenscope_resources import SAMPLES
from pointer import drag_on_plot


def strokes(curve):
    """(n, 2, 2): the start and the end of each stroke."""
    return np.column_stack(curve.getData()).reshape(-1, 3, 2)[:, :2]


def heading(curve):
    reach = np.diff(strokes(curve)[0], axis=0)[0]
    return reach / np.linalg.norm(reach)


def test_axes_projections_and_residuals_follow_a_dragged_point(window):
    d = window("pca")
    plot, before = d.view.pages.current.picture, d.result.data.values
    row = before[:, 0].argmin()
    drag_on_plot(d, plot, before[row], (2, 4), (2, 6.5))
    xy = d.result.data.values
    assert_allclose(xy[row], (2, 6.5), atol=0.05)
    pca = es.fit_pca(xy, 1)
    feet = pca.inverse_transform(pca.transform(xy))
    assert_allclose(heading(plot.axes), pca.components[0])
    assert_allclose(np.column_stack(plot.feet.getData()), feet)
    assert_allclose(strokes(plot.residuals), np.stack([xy, feet], axis=1))


def test_a_line_turned_by_its_handle_shows_its_variance(window):
    d = window("pca")
    plot, mean = d.view.pages.current.picture, d.result.model.pca.mean
    drag_on_plot(
        d, plot, tuple(plot.handle.pos()), mean + np.array([1, 2]), mean + np.array([0, 2])
    )
    assert d.params.angle == pytest.approx(90, abs=2)
    drawn = np.var(plot.feet.getData(), axis=1, ddof=1).sum()
    assert d.result.values["line_variance"] == pytest.approx(drawn)


def test_neurons_swing_onto_the_axes(window):
    d = window("pca").choose("method", "sanger")
    plot, axes = d.view.pages.current.picture, es.fit_pca(d.result.data.values).components
    assert_allclose([heading(neuron) for neuron in plot.neurons], axes, atol=0.01)
    d.click("timeline.first")
    assert abs(heading(plot.neurons[0]) @ axes[0]) < 0.9


def test_a_wide_table_opens_on_its_scores_coloured_by_label(window):
    d = window("pca", SAMPLES / "tables/wine.csv")
    wine = es.read_table(SAMPLES / "tables/wine.csv").values
    d.workspace.set_params(standardize=True)
    pca = es.fit_pca(wine[:, :13], standardize=True)
    scores, page = pca.transform(wine[:, :13]), d.idle().view.pages.current
    for kind in range(3):
        drawn = np.column_stack(page.picture.dots[kind].getData())
        assert_allclose(drawn, scores[wine[:, 13] == kind, :2])
    d.drag("components", 0.2, 0.5)
    assert_allclose(page.scree.kept_bars.counts, 100 * pca.explained[: d.params.components])
    assert_allclose(d.click("page.loadings").view.pages.current.axes, pca.components)
    assert_allclose(d.click("page.space").view.pages.current.main.points, scores[:, :3])


def test_the_kernel_unfolds_the_rings_until_it_is_too_wide(window):
    d = window("pca")
    d.workspace.open_sample("rings")
    page = d.idle().view.pages.current

    def gap():
        inner, outer = (dots.getData()[0] for dots in page.aside.dots[:2])
        return max(inner.min() - outer.max(), outer.min() - inner.max())

    assert page.picture.field.isVisible()
    assert gap() > 0
    d.drag("width", 0.8, 1.0)
    assert gap() < 0


def drawn(dots):
    return np.column_stack(dots.getData())


@pytest.fixture
def gappy(window, tmp_path):
    """The window on named rows, of which every fifth has a gap."""
    values = es.read_table(SAMPLES / "tables/wine.csv").values[:70, :6]
    values[::5, 2] = np.nan
    names = [f"<b>cask {row}" for row in range(70)]
    es.write_table(
        tmp_path / "casks.csv", {"cask": names, **dict(zip("abcdef", values.T, strict=True))}
    )
    d = window("pca", tmp_path / "casks.csv")
    d.workspace.set_params(standardize=True)
    return d.idle(), es.fit_pca(values, standardize=True).transform(values)


def test_any_two_components_are_drawn_to_one_scale_with_incomplete_rows_as_rings(gappy):
    d, scores = gappy
    plot = d.view.pages.current.picture
    for across, up in (1, 2), (5, 3):
        d.choose("across", f"PC{across}").choose("up", f"PC{up}")
        pair = scores[:, [across - 1, up - 1]]
        assert_allclose(drawn(plot.dots[0]), np.delete(pair, np.s_[::5], axis=0))
        assert_allclose(drawn(plot.dots[1]), pair[::5])
        assert plot.item.getAxis("bottom").labelText.startswith(f"PC{across} (")
        wide, tall = plot.box.viewPixelSize()
        assert wide == pytest.approx(tall, rel=0.01)
    assert [swatch.shape for swatch in plot.legend.swatches if "missing" in swatch.label] == [
        "ring"
    ]
    assert (d.view.state()["across"], d.view.state()["up"]) == ("PC5", "PC3")
    d.workspace.open_sample("cloud")
    d.idle().click("page.scores")
    assert_allclose(drawn(plot.dots[0]), d.result.scores[:, :2])


def test_hovering_names_a_row(gappy):
    d, scores = gappy
    plot = d.view.pages.current.picture

    def hover(place):
        QTest.qWait(15)  # pyqtgraph drops moves that come faster than 100 a second
        point = plot.canvas.mapFromScene(plot.box.mapViewToScene(QPointF(*place)))
        QTest.mouseMove(d.window.windowHandle(), plot.canvas.viewport().mapTo(d.window, point))
        d.wait_until(lambda: plot.tip.isVisible() == (place is not corner), 5)

    corner = np.array(plot.box.viewRange()) @ (0.98, 0.02)
    hover(corner)
    hover(scores[10, :2])
    assert plot.tip.toPlainText() == "<b>cask 10\nRow 11\nMissing cells: 1 of 6"
    hover(corner)


def test_a_share_can_be_typed_for_the_components(window):
    d = window("pca")
    d.workspace.open_sample("wine")
    d.idle().type("components", 0.8)
    assert (d.params.components, d.result.kept, d.find("components").value()) == (0.8, 5, 5)
    assert d.find("components.box").text() == "0.8"
    assert d.type("components", 3.2).params.components == 3
