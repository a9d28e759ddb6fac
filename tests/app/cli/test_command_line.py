import json
from fnmatch import fnmatch

import numpy as np
import pytest
from PIL import Image

import eigenscope as es
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.output import report_names, result_names
from eigenscope.workflow.output_folder import RECORD
from eigenscope.workflow.params import specs
from small_tables import write_noise


@pytest.mark.parametrize("name", NAMES)
def test_help_lists_every_parameter(run, name):
    code, out, _ = run("run", name, "--help")
    assert code == 0
    assert all(f"--{each.replace('_', '-')}" in out for each in specs(get_lab(name).params))


def test_json_matches_the_library(run, ordinary):
    path = ordinary / "line.csv"
    code, out, err = run("run", "lines", "--seed", 3, path, "--json")
    fit = es.fit_line(es.read_table(path).values[:, -2:], seed=3)
    assert (code, err) == (0, "")
    assert json.loads(out)["figures"]["slope"] == pytest.approx(fit.model.slope)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nonsense"], "no lab"),
        (["lines", "gone.csv"], "gone.csv"),
        (["lines", "--threshold", "-1"], "threshold"),
        (["lines", "--method", "magic"], "one of"),
        (["lines", "--treshold", "1"], "unrecognized"),
        (["lines", "--sample", "none"], "classic"),
        (["lines", "--sweep", "threshold=1:9"], "LOW:HIGH:COUNT"),
        (["lines", "--sweep", "threshold=1:9:1000000000"], "limited"),
        (["gone.eigenscope"], "gone.eigenscope"),
    ],
)
def test_bad_input_exits_2_with_its_cause(run, arguments, cause):
    code, out, err = run("run", *arguments)
    assert (code, out) == (2, "") and cause in err


def test_noise_exits_3_and_still_prints_one_document(run, tmp_path):
    code, out, err = run("run", "lines", write_noise(tmp_path / "noise.csv"), "--json")
    assert code == 3 and json.loads(out)["no_model"] in err


def test_a_sweep_gives_a_row_for_each_cell(run):
    sweep = ["--sweep", "threshold=2:32:3", "--sweep", "method=textbook,ransac", "--seeds", 2]
    rows = json.loads(run("run", "lines", *sweep, "--json")[1])["tables"]["sweep"]
    assert [row["threshold"] for row in rows] == [2, 2, 8, 8, 32, 32]
    counts = [es.run_lab("lines", threshold=8, seed=seed).values["inliers"] for seed in (0, 1)]
    assert (rows[2]["inliers_mean"], rows[2]["inliers_std"]) == (np.mean(counts), np.std(counts))


@pytest.mark.parametrize("name", NAMES)
def test_out_writes_the_data_and_the_figure(run, qapp, tmp_path, name):
    light = ["--sample", "tunnel-38645"] if get_lab(name).reads == "cloud" else []
    code, out, _ = run("run", name, *light, "--out", tmp_path / "new", "--json")
    assert code == 0 and json.loads((tmp_path / "new/result.json").read_text()) == json.loads(out)
    assert np.asarray(Image.open(tmp_path / "new/figure.png").convert("L")).std() > 10
    assert len(list((tmp_path / "new").iterdir())) > 3
    assert_declared(tmp_path / "new", (*result_names(get_lab(name)), "figure.png"))


@pytest.mark.parametrize("how", [("--sweep", "components=1,2"), ("--study", "rate_distortion")])
def test_out_writes_a_report(run, tmp_path, how):
    code, out, _ = run("run", "image", *how, "--out", tmp_path, "--json")
    assert code == 0 and (tmp_path / "report.json").read_text() == out
    assert_declared(tmp_path, report_names(get_lab("image")))


def assert_declared(folder, names):
    """Or a user's file of such a name would be noticed only after the work."""
    written = {path.name for path in folder.iterdir()} - {RECORD}
    assert [each for each in written if not any(fnmatch(each, name) for name in names)] == []
