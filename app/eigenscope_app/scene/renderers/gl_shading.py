"""Eye-dome lighting on the graphics card, by the formula of `raster.shade`.

VTK's own pass leaves a parallel view unshaded, and rings every stray point with black.
"""

from typing import Any

from vtkmodules.vtkRenderingOpenGL2 import (
    vtkOpenGLRenderUtilities,
    vtkOpenGLVertexArrayObject,
    vtkTextureObject,
)

from eigenscope_app.scene.renderers.raster import DARKEST, SOFTNESS

_DEPTH_TEST, _BLEND, _ZERO, _ONE, _SOURCE_COLOR = 0x0B71, 0x0BE2, 0, 1, 0x0300
_SOURCE_ALPHA, _ONE_MINUS_SOURCE_ALPHA = 0x0302, 0x0303
_CORNERS = [-1.0, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0]
_TEXTURE_CORNERS = [0.0, 0, 1, 0, 1, 1, 0, 1]
_VERTEX = """//VTK::System::Dec
in vec4 vertexMC;
in vec2 tcoordMC;
out vec2 place;
void main() { place = tcoordMC; gl_Position = vertexMC; }
"""
_FRAGMENT = f"""//VTK::System::Dec
//VTK::Output::Dec
in vec2 place;
uniform sampler2D depths;
uniform vec2 reach;  // as a share of the width and of the height
uniform vec4 lens;   // near and far in pixels, 1 / focal, and the reach in pixels

float depth(vec2 step) {{
    float share = texture(depths, place + step * reach).r;
    if (share >= 1.0) return 1e30;
    return lens.z > 0.0 ? lens.x * lens.y / mix(lens.y, lens.x, share) : mix(lens.x, lens.y, share);
}}
float behind(float own, vec2 step) {{
    return max(0.0, min(own - depth(step), 0.5 * (own - depth(2.0 * step))));
}}
void main() {{
    float own = depth(vec2(0.0));
    if (own >= 1e30) discard;
    float drop = abs(behind(own, vec2(1.0, 0.0)) - behind(own, vec2(-1.0, 0.0)))
               + abs(behind(own, vec2(0.0, 1.0)) - behind(own, vec2(0.0, -1.0)));
    float soft = {SOFTNESS} * lens.w * (lens.z > 0.0 ? own * lens.z : 1.0);
    gl_FragData[0] = vec4(vec3(1.0 - {DARKEST} * drop / (drop + soft)), 1.0);
}}
"""


def shade(window: Any, near: float, far: float, bend: float, reach: int) -> None:
    """Darken what has just been drawn in a render window. The depths never leave the card."""
    (width, height), state = window.GetSize(), window.GetState()
    depths = vtkTextureObject()
    depths.SetContext(window)
    depths.AllocateDepth(width, height, vtkTextureObject.Fixed24)
    depths.CopyFromFrameBuffer(0, 0, 0, 0, width, height)
    depths.Activate()
    program = window.GetShaderCache().ReadyShaderProgram(_VERTEX, _FRAGMENT, "")
    program.SetUniformi("depths", depths.GetTextureUnit())
    program.SetUniform2f("reach", (reach / width, reach / height))
    program.SetUniform4f("lens", (near, far, bend, reach))
    state.vtkglDisable(_DEPTH_TEST)
    state.vtkglEnable(_BLEND)
    state.vtkglBlendFuncSeparate(_ZERO, _SOURCE_COLOR, _ZERO, _ONE)
    quad = vtkOpenGLVertexArrayObject()
    vtkOpenGLRenderUtilities.RenderQuad(_CORNERS, _TEXTURE_CORNERS, program, quad)
    state.vtkglBlendFuncSeparate(
        _SOURCE_ALPHA, _ONE_MINUS_SOURCE_ALPHA, _ONE, _ONE_MINUS_SOURCE_ALPHA
    )
    state.vtkglEnable(_DEPTH_TEST)
    depths.Deactivate()
    depths.ReleaseGraphicsResources(window)
