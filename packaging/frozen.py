"""The entry point of the frozen build, which also has to stand in for `python -m`."""

import runpy
import sys

module = "eigenscope_app"
if sys.argv[1:3] == ["-m", "eigenscope.files.clouds.formats.vtk_worker"]:
    module = sys.argv[2]
    del sys.argv[1:3]
runpy.run_module(module, run_name="__main__")
