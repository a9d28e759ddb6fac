import os
import subprocess
import sys

import pytest

CALLEE = "from eigenscope.runtime.kernels import kernel\n@kernel\ndef gain(x):\n    return {} * x\n"
CALLER = """
import os, sys
exec(os.environ.get("BEFORE", ""))
from callee import gain
from constant import OFFSET
from eigenscope.runtime.kernels import kernel

@kernel
def caller(x):
    return gain(x) + OFFSET

exec(os.environ.get("AFTER", ""))
print(caller(10), sum(caller.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""


def launch(folder, factor, offset=1, **variables):
    (folder / "constant.py").write_text(f"OFFSET = {offset}")
    (folder / "callee.py").write_text(CALLEE.format(factor))
    if not (folder / "caller.py").exists():
        (folder / "caller.py").write_text(CALLER)
    environment = os.environ | {"NUMBA_CACHE_DIR": ""} | variables
    command = [sys.executable, "-B", folder / "caller.py"]
    return subprocess.check_output(command, text=True, env=environment).split()


def test_the_cache_serves_a_read_only_install_and_follows_an_edited_callee(tmp_path):
    (tmp_path / "__pycache__").touch()  # a file in the way stops even root
    home = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "HOME": str(tmp_path)}
    assert launch(tmp_path, 2, **home)[:2] == ["21", "0"]
    assert launch(tmp_path, 2, **home) == ["21", "1", "False"]
    assert launch(tmp_path, 3, **home)[:2] == ["31", "0"]


def test_kernels_run_where_no_folder_can_be_written(tmp_path):
    blocked = tmp_path / "__pycache__"
    blocked.touch()
    assert launch(tmp_path, 2, XDG_CACHE_HOME=str(blocked), HOME=str(blocked))[:2] == ["21", "0"]


def cached_files(folder):
    return {path: path.read_bytes() for path in (folder / "__pycache__").iterdir()}


def test_a_damaged_file_is_compiled_again_and_mended(tmp_path):
    launch(tmp_path, 2)
    whole = cached_files(tmp_path)
    for cut, rest in (0, 0), (1000, 0), (1000, 1):  # empty, cut short, and ending in zeros
        for path, content in whole.items():
            path.write_bytes(content[:cut].ljust(rest * len(content), b"\0"))
        assert launch(tmp_path, 2)[:2] == ["21", "0"]
    assert launch(tmp_path, 2)[:2] == ["21", "1"]


def test_a_save_that_never_reached_the_disk_does_not_run_the_old_kernel(tmp_path):
    launch(tmp_path, 2)
    old = cached_files(tmp_path)
    (tmp_path / "caller.py").write_text(CALLER.replace("+ OFFSET", "- OFFSET") + "\n")
    launch(tmp_path, 2)
    for path, content in old.items():
        if path.suffix != ".nbi":  # an index would have been written first
            path.write_bytes(content)
    assert launch(tmp_path, 2)[0] == "19"


def test_the_cache_follows_an_imported_constant_and_an_edit_made_while_running(tmp_path):
    edit = f"open({str(tmp_path / 'callee.py')!r}, 'w').write({CALLEE.format(3)!r})"
    assert launch(tmp_path, 2, AFTER=edit)[0] == "21"
    assert launch(tmp_path, 3)[0] == "31"
    assert launch(tmp_path, 3, offset=5)[0] == "35"


@pytest.mark.parametrize(
    "change",
    [
        "sys.modules['eigenscope.runtime.kernel_cache'] = None",
        "import numba.core.runtime as r; import numba.core.cpu; kept = r.rtsys; r.rtsys = None;"
        "import eigenscope.runtime.kernel_cache; r.rtsys = kept",
    ],
    ids=["on import", "on loading"],
)
def test_numbas_own_cache_takes_over_where_its_private_interface_differs(tmp_path, change):
    assert launch(tmp_path, 2, BEFORE=change)[:2] == ["21", "0"]
    assert launch(tmp_path, 2, BEFORE=change)[:2] == ["21", "1"]
    assert {path.suffix for path in cached_files(tmp_path)} == {".nbi", ".nbc"}
