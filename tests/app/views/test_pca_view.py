import numpy as np
import pytest
from numpy.testing import assert_allclose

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
