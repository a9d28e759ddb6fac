"""The application as a process of its own: starting, being killed, and having no display."""

import os
import signal
import subprocess
import sys

import pytest
from PySide6.QtTest import QTest

from driver import LEFT

EIGENSCOPE = [sys.executable, "-m", "eigenscope_app"]

# Starts the real application, and runs `act(window)` once `ready(window)` holds.
SCRIPT = """
import os, sys
from PySide6.QtCore import QTimer
from eigenscope_app.main import main
from eigenscope_app.shell import warm_up, window

start = window.MainWindow.start
warm_up.WarmUp._start = lambda self: None

def watched(window, *arguments, **options):
    def poll():
        if {ready}:
            {act}
        else:
            QTimer.singleShot(1, poll)
    start(window, *arguments, **options)
    poll()

window.MainWindow.start = watched
sys.exit(main({arguments!r}))
"""


def launch(ready, act, *arguments, **variables):
    script = SCRIPT.format(ready=ready, act=act, arguments=list(arguments))
    command = [sys.executable, "-c", script]
    environment = os.environ | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_the_window_explains_and_run_still_draws(tmp_path):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    bare = {name: value for name, value in os.environ.items() if name not in hidden}
    window = subprocess.run(EIGENSCOPE, env=bare, capture_output=True, text=True)
    assert window.returncode == 2 and "no display" in window.stderr
    command = [*EIGENSCOPE, "run", "curvature", "--sample", "tunnel-38645", "--out", tmp_path]
    subprocess.run(command, env=bare, check=True, capture_output=True)
    assert (tmp_path / "figure.png").stat().st_size > 50_000


def test_the_window_is_up_while_kernels_compile_and_closes_cleanly_then(qapp, home):
    ready = "'Compiling' in window.picture.veil.text and window.picture.veil.isVisible()"
    run = launch(ready, "window.close()", "--lab", "curvature", NUMBA_CACHE_DIR=str(home / "cold"))
    assert run.returncode == 0 and "Traceback" not in run.stderr


def test_a_second_launch_compiles_nothing(window):
    window("lines")
    run = launch("window.workspace.final", "window.close()", NUMBA_DEBUG_CACHE="1")
    assert run.returncode == 0 and "data loaded" in run.stdout and "data saved" not in run.stdout


def test_without_opengl_the_cloud_labs_still_draw_and_say_why(qapp, home):
    ready = "window.workspace.final and window.picture.view.isVisible()"
    act = (
        "from eigenscope_app.opengl import probe_opengl; print(probe_opengl().problem);"
        "image = window.picture.view.cloud.to_image(400, 300);"
        "print(len(set(bytes(image.constBits())))); window.close()"
    )
    run = launch(ready, act, "--lab", "curvature", MESA_GL_VERSION_OVERRIDE="2.1")
    reason, shades = run.stdout.splitlines()
    assert run.returncode == 0 and "OpenGL" in reason and int(shades) > 100


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_work_survives_the_end_of_the_process(window, home, ending):
    saved = f"list(__import__('pathlib').Path({str(home)!r}).rglob('[!.]*.eigenscope'))"
    ready = f"window.workspace.set_params(threshold=17) or {saved}"
    run = launch(ready, f"os.kill(os.getpid(), {int(ending)})")
    assert run.returncode == (0 if ending == signal.SIGTERM else -ending)
    driver = window("pca")
    QTest.mouseClick(driver.window.banner.buttons[0], LEFT)
    assert driver.idle().params.threshold == 17 and driver.workspace.history.modified
