"""Whether OpenGL can be used. Ask before making any OpenGL widget: a bad driver blanks or crashes
the whole window."""

from functools import cache

from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

from eigenscope.text import tr

_VERSION = (3, 2)  # what VTK needs


def prepare_surface_format() -> None:
    """Call this before the `QApplication` exists."""
    QSurfaceFormat.setDefaultFormat(_surface_format())


@cache
def opengl_problem() -> str | None:
    """Why the 3-D view cannot use OpenGL here, or None if it can."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return tr("There is no display.")
    context, surface = QOpenGLContext(), QOffscreenSurface()
    context.setFormat(_surface_format())
    surface.setFormat(_surface_format())
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return tr("No driver for OpenGL 3.2 was found.")
    # A driver may hand out an older context than was asked for.
    found = context.format().majorVersion(), context.format().minorVersion()
    context.doneCurrent()
    if context.isOpenGLES() or found < _VERSION:
        version = "{}{}.{}".format("ES " if context.isOpenGLES() else "", *found)
        return tr("The driver offers OpenGL {version}, and 3.2 is needed.", version=version)
    return None


def _surface_format() -> QSurfaceFormat:
    wanted = QSurfaceFormat()
    wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setVersion(*_VERSION)
    wanted.setAlphaBufferSize(8)
    return wanted
