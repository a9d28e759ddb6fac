import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.clouds.spatial.detail import detail_order
from eigenscope.clouds.spatial.region import inside, slab


@given(st.integers(0, 5000), st.integers(0, 5000))
def test_the_order_is_a_shuffle_and_shorter_ones_are_its_prefixes(total, count):
    order = detail_order(total, total)
    assert np.array_equal(np.sort(order), np.arange(total))
    assert np.array_equal(detail_order(total, count), order[:count])


def test_a_prefix_spreads_over_the_rows_and_columns_of_a_huge_scan():
    for place in np.divmod(detail_order(7000 * 7000, 70_000), 7000):
        counts = np.bincount(place // 100)
        assert 850 < counts.min() <= counts.max() < 1150


def test_regions_intersect_by_adding_and_keep_millimetres_in_utm():
    points = np.array([[0, 0, 0], [0.002, 0, 0], [0, 0.002, 0]]) + np.array([5e5, 5e6, 0])
    east, north, _ = np.eye(3)
    region = slab(east, 5e5 - 1, 5e5 + 0.001) + slab(north, 5e6 - 1, 5e6 + 0.001)
    assert inside(points, region).tolist() == [True, False, False]
    with pytest.raises(es.InputError, match="five"):
        inside(points, region[:7])
