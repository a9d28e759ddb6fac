import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import eigenscope as es
from eigenscope.workflow.document import Document
from eigenscope.workflow.lab import get_lab
from eigenscope.workflow.project import Project, has_digest, read_project, save_project
from eigenscope.workflow.setup import Edit, File, Input, ReadOptions

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version1.eigenscope"


@pytest.fixture
def saved(tmp_path):
    table = tmp_path / "work" / "data" / "points.csv"
    table.parent.mkdir(parents=True)
    table.write_text("x,y\n0,1\n1,3\n2,5\n")
    input = Input(files=(File.at(table),), reading=ReadOptions(columns=("y", "x")))
    path = tmp_path / "work" / "study.eigenscope"
    save_project(path, Project(Document("lines").with_input("lines", input)))
    return path, table


def test_a_project_moves_with_its_folder_and_names_no_absolute_path(saved, tmp_path):
    path, _ = saved
    assert str(tmp_path) not in path.read_text()
    moved = path.parent.rename(tmp_path / "elsewhere")
    project = read_project(moved / path.name)
    assert project.document.setup.input.paths == (moved / "data" / "points.csv",)
    assert project.document.setup.input.reading.columns == ("y", "x")
    assert not project.missing and not project.changed


def test_a_moved_input_is_reported_and_can_be_relocated(saved, tmp_path):
    path, table = saved
    found = table.rename(tmp_path / "renamed.csv")
    project = read_project(path)
    assert list(project.missing) == [table] and has_digest(File.at(found), project.missing[table])
    assert project.document.with_files({table: File.at(found)}).setup.input.paths == (found,)


def test_a_changed_input_is_noticed_but_a_mere_copy_is_not(saved):
    path, table = saved
    table.write_bytes(table.read_bytes())
    assert not read_project(path).changed
    table.write_text("x,y\n0,1\n1,3\n2,60\n")
    assert read_project(path).changed == (table,)


def test_a_newer_version_is_refused_as_such(saved):
    path, _ = saved
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 3}))
    with pytest.raises(es.InputError, match="newer"):
        read_project(path)


def test_version_1_opens_whole():
    project = read_project(VERSION_1)
    document = project.document
    assert not project.missing and not project.changed
    assert document.setup.input.edits[0] == Edit("add", (0, 1, 3, 40))
    assert [pin.setup.params.threshold for pin in document.pins] == [2.0]
    assert document.pins[0].picture.startswith(b"\x89PNG")
    assert document.setup_of("curvature").input.edits[0].kind == "crop"
    assert document.setup_of("image").params.components == 5
    assert project.views["curvature"]
    assert (
        document.setup.params.residuals
        == document.pins[0].setup.params.residuals
        == "perpendicular"
    )
    values = get_lab("lines").run(document.setup).values
    assert (values["slope"], values["intercept"]) == pytest.approx((2, 1))


def places(content, path=()):
    yield path
    if isinstance(content, dict | list):
        for key in content if isinstance(content, dict) else range(len(content)):
            yield from places(content[key], (*path, key))


JUNK = st.sampled_from([None, -1, 1e999, 10**400, "", "x", "\0", [], [[]], {}, {"a": 1}, True])


@given(st.data())
def test_a_damaged_project_opens_or_gives_an_input_error(tmp_path_factory, draws):
    folder = tmp_path_factory.mktemp("damaged")
    shutil.copytree(VERSION_1.parent, folder, dirs_exist_ok=True)
    path = folder / VERSION_1.name
    for _ in range(20):
        content = json.loads(VERSION_1.read_text())
        *route, last = draws.draw(st.sampled_from(list(places(content))[1:]))
        parent = content
        for key in route:
            parent = parent[key]
        parent[last] = draws.draw(JUNK)
        text = json.dumps(content)
        path.write_text(text[: draws.draw(st.sampled_from([None, None, None, len(text) // 2]))])
        try:
            document = read_project(path).document
            assert all(isinstance(f.text, str) for pin in document.pins for f in pin.metrics)
            get_lab(document.lab).run(document.setup)
        except es.InputError as error:
            assert str(error)
