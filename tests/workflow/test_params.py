import math
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest

import eigenscope as es
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.params import Params, choice, flag, integer, number, specs
from eigenscope.workflow.setup import Edit, File, Input


@dataclass(frozen=True)
class Example(Params):
    width: float | None = number(None, "Width", "", 0, math.inf, log=True)
    count: int = integer(3, "Count", "", 1, 9)
    block: int = choice(8, "Block", "", {4: "4", 8: "8"})
    refit: bool = flag(True, "Refit", "")


def test_typed_text_and_numpy_scalars_become_plain_values():
    params = Example(width="1e-3", count=np.int16(4), block="4", refit="No")
    assert repr(params.values()) == "{'width': 0.001, 'count': 4, 'block': 4, 'refit': False}"
    assert Example(width="AUTO").width is None


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("width", 0, "above 0"),
        ("width", "nan", "a number"),
        ("width", math.inf, "a number"),
        ("count", 2.5, "whole"),
        ("count", None, "whole"),
        ("count", 10, "at most 9"),
        ("block", 5, "one of 4, 8"),
        ("colour", 1, "no parameter"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value, cause):
    with pytest.raises(es.InputError, match=cause) as refusal:
        Example().changed({name: value})
    assert name in str(refusal.value)


@pytest.mark.parametrize("name", NAMES)
def test_declarations_are_complete_and_consistent(name):
    lab = get_lab(name)
    declared = specs(lab.params)
    for spec in declared.values():
        assert spec.label and spec.help.endswith(".")
        for other, values in spec.when.items():
            assert [declared[other].check(value) for value in values] == list(values)
    for ready in (*lab.samples, *lab.presets):
        assert lab.params().changed(ready.params).values().keys() >= ready.params.keys()
    assert all(path.exists() for sample in lab.samples for path in sample.input.paths)


def test_declarations_and_help_import_nothing_heavy():
    code = """
import contextlib, sys
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope_app.main import main
with contextlib.suppress(SystemExit):
    main(["--help"])
[get_lab(name) for name in NAMES]
sys.exit(", ".join({"numpy", "numba", "scipy", "PySide6"} & set(sys.modules)) or 0)
"""
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_new_data_drop_the_settings_that_belonged_to_the_old(tmp_path):
    own = Input(files=(File(tmp_path / "own.csv", 0, 0),))
    document = Document("lines")
    document = document.with_setup(document.setup.with_params(seed=7, threshold=12))
    params = document.with_input("lines", own).setup.params
    assert params == get_lab("lines").params(seed=7)


def test_the_cloud_labs_share_one_input_and_its_crops():
    document = Document("curvature")
    document = document.with_setup(document.setup.with_params(radius=0.4))
    building = get_lab("simplify").sample("building").input
    document = document.in_lab("simplify").with_input("simplify", building)
    assert document.setup_of("curvature").input == building
    assert document.setup_of("curvature").params.radius is None
    cropped = Input(building.sample, building.shipped, edits=(Edit("crop", (0, 0, 1, 0, 5)),))
    assert document.with_input("tunnel", cropped).setup_of("shapes").input == cropped
