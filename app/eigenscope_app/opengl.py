"""What OpenGL is like here, and whether it draws. Ask first: a bad driver can crash."""

import os
import re
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QWidget

from eigenscope.text import tr

RENDERERS = {"software": tr("Draw in software"), "opengl": tr("Draw with OpenGL")}
_VERSION = (3, 2)  # what VTK needs
_GL_RENDERER = 0x1F01
_SOFTWARE = re.compile("llvmpipe|softpipe|swiftshader|software|basic render", re.IGNORECASE)


@dataclass(frozen=True)
class OpenGL:
    problem: str = ""  # why it cannot be used
    accelerated: bool = False  # by a graphics card


def prepare_surface_format() -> None:
    """Call this before the `QApplication` exists."""
    QSurfaceFormat.setDefaultFormat(_surface_format())


@cache
def probe_opengl() -> OpenGL:
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return OpenGL(tr("There is no display."))
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(_surface_format())
    surface.setFormat(_surface_format())
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return OpenGL(tr("No driver for OpenGL 3.2 was found."))
    renderer = context.functions().glGetString(_GL_RENDERER)
    # A driver may hand out an older context than was asked for.
    found = context.format().majorVersion(), context.format().minorVersion()
    context.doneCurrent()
    if context.isOpenGLES() or found < _VERSION:
        version = "{}{}.{}".format("ES " if context.isOpenGLES() else "", *found)
        return OpenGL(tr("The driver offers OpenGL {version}, and 3.2 is needed.", version=version))
    return OpenGL(accelerated=not _SOFTWARE.search(str(renderer)))


def _surface_format() -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setVersion(*_VERSION)
    wanted.setAlphaBufferSize(8)
    return wanted


class RendererChoice(QObject):
    """The View menu's choice, else that of EIGENSCOPE_RENDERER, else the one that suits."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._wanted = os.environ.get("EIGENSCOPE_RENDERER", "").strip().lower()

    @property
    def name(self) -> str:
        if self._wanted == "software" or probe_opengl().problem:
            return "software"
        # Emulated OpenGL is far slower than the software renderer.
        suited = "opengl" if probe_opengl().accelerated else "software"
        return self._wanted if self._wanted in RENDERERS else suited

    def choose(self, name: str) -> None:
        self._wanted = name
        self.changed.emit()


@cache
def renderer_choice() -> RendererChoice:
    return RendererChoice()


def prepare_window(window: QWidget) -> None:
    """Call this before `show()`, or the first 3-D view would make the native window anew."""
    if renderer_choice().name == "opengl":
        from PySide6.QtOpenGLWidgets import QOpenGLWidget

        QOpenGLWidget(window).hide()
