"""A folder that holds one run's results, and in which nothing of the user's is ever replaced.

A hidden record lists the files that were written, with their SHA-256. Only a file that still
matches it is ours to replace or remove. Results are written aside, and moved in once all are whole.
"""

import hashlib
import json
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from eigenscope.errors import InputError
from eigenscope.files.atomic import atomic_write
from eigenscope.text import tr
from eigenscope.workflow.result import Export

RECORD = ".eigenscope-results.json"

Identity = tuple[int, int]  # device and inode, which see through links and letter case


def identities(paths: Iterable[Path]) -> frozenset[Identity]:
    """Of those that exist."""
    found = set()
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found.add((status.st_dev, status.st_ino))
    return frozenset(found)


def write_exports(folder: Path, exports: Iterable[Export]) -> None:
    """Each under its key, in its default format."""
    for export in exports:
        export.write(folder / (export.key + export.suffixes[0]))


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    names: Sequence[str]  # of the files that the run may write, with wildcards
    inputs: frozenset[Identity]

    def part(self, name: str, names: Sequence[str] = ()) -> "OutputFolder":
        """A subfolder with results of its own, as each file of a batch has."""
        return OutputFolder(self.path / name, names, self.inputs)

    def check(self) -> None:
        """Raise `InputError` unless the run's results can take the place of those here."""
        with self._explained():
            place = self.path.absolute()
            above = [each for each in (place, *place.parents) if os.path.lexists(each)]
            if not (above[0].is_dir() and os.access(above[0], os.W_OK)):
                raise InputError(tr("{path} is not a folder that can be written.", path=above[0]))
            for each in above:
                self._spare_input(each)
            self._earlier()
            for part in self._earlier_parts():
                part.check()

    def write(self, exports: Iterable[Export], parts: Collection[str] = ()) -> list[Path]:
        with self.staging() as staged:
            write_exports(staged, exports)
            return self.take(list(staged.iterdir()), parts)

    @contextmanager
    def staging(self) -> Iterator[Path]:
        """A temporary folder on the same disk, to write results in."""
        staged = self.path / f".eigenscope-{secrets.token_hex(6)}"
        try:
            with self._explained():
                staged.mkdir(parents=True)
            yield staged
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def take(self, files: Sequence[Path], parts: Collection[str] = ()) -> list[Path]:
        """Move `files` in. Earlier results go, but for those in the subfolders named in `parts`."""
        with self._explained():
            new = [(file.name, _sha256(file)) for file in sorted(files)]
            # The work may have taken long, so the folder is looked at again.
            old = replace(self, names=[*self.names, *dict(new)])._earlier()
            for part in self._earlier_parts():
                if part.path.name not in parts:
                    part.clear()
            self._record([*old, *new], parts)  # both, should this be cut short
            for name, _ in old:
                (self.path / name).unlink()
            for file in files:
                file.replace(self.path / file.name)
            self._record(new, parts)
        return [self.path / name for name, _ in new]

    def clear(self) -> None:
        """Remove earlier results, and the folder too if it held nothing else."""
        if self.used:
            self.take([])
            with suppress(OSError):
                self.path.rmdir()

    @property
    def used(self) -> bool:
        return (self.path / RECORD).is_file()

    def _earlier(self) -> list[tuple[str, str]]:
        """The name and digest of each earlier result. A user's file in the way is refused."""
        recorded = self._recorded()[0]
        written, found = dict(recorded), []
        for path in sorted(self.path.iterdir()) if self.path.is_dir() else ():
            name = path.name
            if name in written:
                self._spare_input(path)
                digest = _sha256(path) if path.is_file() and not path.is_symlink() else ""
                if (name, digest) not in recorded:
                    message = tr(
                        "{path} has been changed since Eigenscope wrote it. "
                        "Move it, or choose another output folder."
                    )
                    raise InputError(message.format(path=path))
                found.append((name, digest))
            elif any(fnmatchcase(name.casefold(), each.casefold()) for each in self.names):
                self._spare_input(path)
                message = tr(
                    "{path} has the name of a result, but is not from an earlier run here. "
                    "Move it, or choose another output folder."
                )
                raise InputError(message.format(path=path))
        return found

    def _earlier_parts(self) -> list["OutputFolder"]:
        names = self._recorded()[1]
        inside = sorted(self.path.iterdir()) if names else ()
        parts = (self.part(p.name) for p in inside if p.name in names and not p.is_symlink())
        return [part for part in parts if part.used]

    def _spare_input(self, path: Path) -> None:
        if identities([path]) & self.inputs:
            raise InputError(tr("{path} is an input; choose another output folder.", path=path))

    def _recorded(self) -> tuple[set[tuple[str, str]], set[str]]:
        """Files and parts. A damaged record vouches for nothing."""
        try:
            content = json.loads((self.path / RECORD).read_bytes())
            return {(name, digest) for name, digest in content["files"]}, set(content["folders"])
        except (FileNotFoundError, ValueError, TypeError, LookupError):
            return set(), set()

    def _record(self, files: Sequence[tuple[str, str]], parts: Collection[str]) -> None:
        if not (files or parts):
            (self.path / RECORD).unlink(missing_ok=True)
            return
        self.path.mkdir(exist_ok=True)
        with atomic_write(self.path / RECORD) as temporary:
            content = {"files": files, "folders": sorted(parts)}
            temporary.write_text(json.dumps(content) + "\n", encoding="utf-8")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            path = error.filename or self.path
            message = tr("Cannot write {file}: {cause}", file=path, cause=error.strerror or error)
            raise InputError(message) from error


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
