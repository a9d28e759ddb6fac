import os
import subprocess
import sys

CALLEE = "from eigenscope.runtime.kernels import kernel\n@kernel\ndef gain(x):\n    return {} * x\n"
CALLER = """
import sys
from callee import gain
from eigenscope.runtime.kernels import kernel

@kernel
def caller(x):
    return gain(x) + 1

print(caller(10), sum(caller.stats.cache_hits.values()), "scipy.linalg" in sys.modules)
"""


def launch(folder, factor, **variables):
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
