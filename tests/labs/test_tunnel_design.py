"""The tunnel lab's design files, and the outlines that it writes."""

import ezdxf
import numpy as np
import pytest

import eigenscope as es
from eigenscope.clouds import synthetic
from eigenscope.clouds.tunnel.outline import standard_profile
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.setup import Input, Setup

LAB, ARCH = get_lab("tunnel"), standard_profile("arch", 5, 5)
TRUTH = synthetic.tunnel(30_000, length=10, profile=ARCH, overbreak=0.1, origin=synthetic.UTM)
SCAN = Input(data=es.Cloud(TRUTH.points))
VOLUME = 10 * 0.1 * (10 + 2.55 * np.pi)  # the layer's length along its middle


def run(**params):
    return LAB.run(Setup("tunnel", SCAN, LAB.params(**params)))


def lines_and_arcs(space):
    space.add_line((2500, 0), (2500, 2500))
    space.add_line((2500, 0), (-2500, 0))
    space.add_line((0, -500), (0, 5500))  # an axis
    space.add_arc((0, 2500), 2500, 0, 180)
    space.add_text("SECTION A")
    space.add_line((-2500, 0), (-2500, 2500))
    space.add_line((-2500, 2500), (-2500, 0))


def open_polyline(space):
    space.add_lwpolyline([(2.5, 0, 0), (2.5, 2.5, 1), (-2.5, 2.5, 0), (-2.5, 0, 0)], "xyb")


@pytest.mark.parametrize("draw", [lines_and_arcs, open_polyline])
def test_a_profile_from_a_drawing(tmp_path, draw):
    drawing = ezdxf.new()
    draw(drawing.modelspace())
    drawing.saveas(tmp_path / "a.DXF")
    result = run(profile=str(tmp_path / "a.DXF"))
    assert result.inspection.reference.outline.area == pytest.approx(12.5 + 3.125 * np.pi, rel=1e-4)
    assert result.values["overbreak"] == pytest.approx(VOLUME, rel=0.02)
    assert any("best fit" in note.text for note in result.notes)


def test_a_drawing_that_is_unclear_or_damaged_is_refused(tmp_path):
    drawing = ezdxf.new()
    for radius in 2.5, 2.8:
        drawing.modelspace().add_circle((0, 0), radius)
    drawing.saveas(tmp_path / "two.dxf")
    (tmp_path / "bad.dxf").write_text("no drawing")
    for name, cause in ("two.dxf", "2 separate"), ("bad.dxf", "bad.dxf"), ("gone.csv", "gone.csv"):
        with pytest.raises(es.InputError, match=cause):
            run(profile=str(tmp_path / name))


def test_tables_of_a_profile_and_an_alignment(tmp_path):
    rows = (f"{n};{up:.4f};{right:.4f}".replace(".", ",") for n, (right, up) in enumerate(ARCH, 1))
    (tmp_path / "p.csv").write_text("\n".join(["No;Up (m);Right (m)", *rows]))
    es.write_table(
        tmp_path / "a.csv", dict(zip("xyz", TRUTH.alignment.place([30, -5]).T, strict=True))
    )
    result = run(profile=str(tmp_path / "p.csv"), alignment=str(tmp_path / "a.csv"), start=500)
    assert result.listings[-1].by_column()["chainage"] == pytest.approx(520.5 + np.arange(10))
    assert result.values["overbreak"] == pytest.approx(VOLUME, rel=0.02)
    assert not any("best fit" in note.text for note in result.notes)


def test_sections_as_dxf_and_csv(tmp_path):
    result = run(design="arch", width=5, height=5)
    (export,) = (each for each in result.exports() if each.key == "outlines")
    for name in "a.dxf", "a.csv":
        export.write(tmp_path / name)
    table = es.read_table(tmp_path / "a.csv").by_name()
    assert np.median(table["deviation"]) == pytest.approx(0.1, abs=0.002)
    space = ezdxf.readfile(tmp_path / "a.dxf").modelspace()
    for layer, height in ("design", 5), ("as built", 5.2):
        tops = [max(p.z for p in line.points()) for line in space.query(f'*[layer=="{layer}"]')]
        assert tops == pytest.approx([synthetic.UTM[2] + 2.5 + height / 2] * 10, abs=0.005)
