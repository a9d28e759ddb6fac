"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from eigenscope.errors import EigenscopeError
from eigenscope.files.kinds import PathLike
from eigenscope.text import tr


@contextmanager
def atomic_write(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and rename it to `path` if all goes well."""
    target = Path(os.path.realpath(path))  # a link keeps pointing at the new contents
    temporary = target.parent / f".eigenscope-{secrets.token_hex(6)}{Path(path).suffix}"
    try:
        replacing = target.exists()
        if replacing and not (target.is_file() and os.access(target, os.W_OK)):
            code = errno.EISDIR if target.is_dir() else errno.EACCES
            raise OSError(code, os.strerror(code))
        temporary.touch(exist_ok=False)
        if replacing:
            with suppress(OSError):  # memory sticks and some shares have no modes
                shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        message = tr("Cannot write {file}: {cause}", file=path, cause=error.strerror or error)
        raise EigenscopeError(message) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
