"""Project files: a document and its views as versioned JSON."""

import base64
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from eigenscope.arrays import as_count
from eigenscope.errors import EigenscopeError, InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.files.tables.options import TableOptions
from eigenscope.runtime import tasks
from eigenscope.text import tr
from eigenscope.workflow.cache import stage
from eigenscope.workflow.document import Document, Pin
from eigenscope.workflow.lab import NAMES, get_lab
from eigenscope.workflow.result import Metric, plain
from eigenscope.workflow.setup import Edit, File, Input, ReadOptions, Setup, files_in
from eigenscope.workflow.steps import step_at, step_places

VERSION = 2
MISSHAPEN = (ValueError, TypeError, LookupError, AttributeError, OverflowError)  # from bad JSON
_MOST_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Project:
    document: Document
    views: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by lab
    # Inputs that are not where they were, with the digests of their contents.
    missing: Mapping[Path, str | None] = field(default_factory=dict)
    changed: tuple[Path, ...] = ()  # inputs whose contents are not what they were
    edition: str | None = None  # the digest of the file that it was read from


class ChangedElsewhere(EigenscopeError):
    """Saving would discard what another window or program has saved."""


def save_project(path: Path, project: Project, over: str | None = None) -> str:
    """Returns the edition written. Given `over`, it replaces no edition but that."""
    document = project.document
    folder = path.resolve().parent
    # Defaults may change between releases, so the lab on screen is written out in full.
    document = document.with_setup(document.setup)
    content = {
        "format": "eigenscope",
        "version": VERSION,
        "lab": document.lab,
        "inputs": {family: _input_json(each, folder) for family, each in document.inputs.items()},
        "params": {lab: params.values() for lab, params in document.params.items()},
        "pins": [_pin_json(pin, folder) for pin in document.pins],
        "views": project.views,
    }
    text = (json.dumps(plain(content), indent=1, allow_nan=False) + "\n").encode()
    with atomic_write(path) as temporary:
        temporary.write_bytes(text)
        if over is not None and path.exists() and _edition(path.read_bytes()) != over:
            message = tr("{name} has been saved by another window or program in the meantime.")
            raise ChangedElsewhere(message.format(name=path.name))
    return _edition(text)


def read_project(path: Path) -> Project:
    try:
        if File.at(path).size > _MOST_BYTES:
            raise ValueError(tr("it is larger than 256 MB"))
        text = path.read_bytes()
        content = json.loads(text)
        if not isinstance(content, dict) or content.get("format") != "eigenscope":
            raise ValueError(tr("its format is not “eigenscope”"))
        if as_count(content["version"], "version") > VERSION:
            raise InputError(tr("It was saved by a newer Eigenscope; please update."))
        _migrate(content)
        return replace(_Reader(path.resolve().parent).project(content), edition=_edition(text))
    except InputError as error:
        message = tr("Cannot open the project {path}. {reason}", path=path.name, reason=error)
        raise InputError(message) from error
    except (OSError, RecursionError, *MISSHAPEN) as error:
        reason = tr("{key} is missing", key=error) if isinstance(error, KeyError) else error
        message = tr("{path} is damaged or not a project: {reason}.", path=path.name, reason=reason)
        raise InputError(message) from error


def has_digest(file: File, digest: str | None) -> bool:
    """Whether an input's contents are those that a project recorded."""
    return _digest(file) == digest


def _edition(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()


def _migrate(content: dict[str, Any]) -> None:
    """In version 1, every line's residuals were perpendicular."""
    if content["version"] == 1:
        pinned = [pin["params"] for pin in content.get("pins", ()) if pin["lab"] == "lines"]
        for params in content["params"].get("lines", {}), *pinned:
            params["residuals"] = "perpendicular"


def _input_json(input: Input, folder: Path) -> dict[str, Any]:
    content = {
        "sample": input.sample,
        "files": [{"path": _relative(f.path, folder), "sha256": _digest(f)} for f in input.files],
        "text": input.text,
        "reading": input.reading.given(),
        "edits": [_edit_json(edit) for edit in input.edits],
        "later": [_edit_json(edit) for edit in input.later],
    }
    return {key: value for key, value in content.items() if value}


def _edit_json(edit: Edit) -> dict[str, Any]:
    params = {"params": dict(edit.params)} if edit.params else {}
    return {"kind": edit.kind, "values": edit.values, **params}


def _pin_json(pin: Pin, folder: Path) -> dict[str, Any]:
    return {
        "lab": pin.setup.lab,
        "input": _input_json(pin.setup.input, folder),
        "params": pin.setup.params.values(),
        "figures": [asdict(metric) for metric in pin.metrics],
        "picture": base64.b64encode(pin.picture).decode(),
    }


def _relative(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


@stage
def _digest(file: File) -> str | None:
    """Of the contents as they were opened; None if they have changed or gone since."""
    try:
        if File.at(file.path) != file:
            return None
        digest = hashlib.sha256()
        for part in files_in(file.path):
            with part.open("rb") as stream:
                while block := stream.read(2**22):
                    tasks.checkpoint()
                    digest.update(block)
    except (InputError, OSError):
        return None
    return digest.hexdigest()


def _metric(content: Mapping[str, Any]) -> Metric:
    metric = Metric(**content)
    _require_text(metric.key, metric.label, metric.unit, metric.text, f"{metric.number}")
    return metric


def _reading(content: Mapping[str, Any]) -> ReadOptions:
    reading = ReadOptions(**content)
    words = reading.given("separator", "decimal", "encoding", "sheet")
    _require_text(*(reading.columns or ()), *words.values())
    if reading.mesh_points is not None:
        as_count(reading.mesh_points, "mesh_points")
    TableOptions(**reading.given("header", "skip_rows"))
    return reading


def _require_text(*values: object) -> None:
    for value in values:
        if not isinstance(value, str):
            raise TypeError(tr("{value!r} is not text", value=value))


@dataclass
class _Reader:
    folder: Path
    missing: dict[Path, str | None] = field(default_factory=dict)
    changed: dict[Path, None] = field(default_factory=dict)

    def project(self, content: Mapping[str, Any]) -> Project:
        lab_of = {get_lab(name).family: name for name in NAMES}
        params = ((get_lab(name), values) for name, values in content["params"].items())
        document = Document(
            get_lab(content["lab"]).name,
            {key: self.input(lab_of[key], each) for key, each in content["inputs"].items()},
            {lab.name: lab.params().changed(values) for lab, values in params},
            tuple(self.pin(pin) for pin in content.get("pins", ())),
        )
        views = {lab: dict(state) for lab, state in content.get("views", {}).items()}
        return Project(document, views, self.missing, tuple(self.changed))

    def pin(self, content: Mapping[str, Any]) -> Pin:
        lab = get_lab(content["lab"])
        params = lab.params().changed(content["params"])
        metrics = tuple(map(_metric, content["figures"]))
        setup = Setup(lab.name, self.input(lab.name, content["input"]), params)
        return Pin(setup, metrics, base64.b64decode(content["picture"]))

    def input(self, lab: str, content: Mapping[str, Any]) -> Input:
        sample, text = content.get("sample"), content.get("text")
        files = tuple(self.file(each) for each in content.get("files", ()))
        if not (sample or files or text):
            raise KeyError("files")
        input = Input(
            sample,
            get_lab(lab).sample(sample).files if sample else (),
            files,
            None if text is None else str(text),
            _reading(content.get("reading", {})),
            tuple(Edit(**edit) for edit in content.get("edits", ())),
            later=tuple(Edit(**edit) for edit in content.get("later", ())),
        )
        whole = replace(input, edits=input.edits + input.later)
        for place in step_places(whole):
            step_at(whole, place)  # refuses a lab or a parameter that does not exist
        return input

    def file(self, content: Mapping[str, Any]) -> File:
        recorded = Path(os.path.normpath(self.folder / content["path"]))
        # Handed out with its project, an input usually ends up beside it.
        for path in recorded, self.folder / recorded.name:
            if path.exists():
                file = File.at(path)
                if not has_digest(file, content["sha256"]):
                    self.changed[file.path] = None
                return file
        self.missing[recorded] = content["sha256"]
        return File(recorded, 0, 0)
