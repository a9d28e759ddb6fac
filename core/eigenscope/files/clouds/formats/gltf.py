"""glTF and GLB, through trimesh: every mesh and set of points, where the scene puts it."""

import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh

from eigenscope.arrays import Array
from eigenscope.errors import InputError
from eigenscope.files.clouds.cloud import Cloud
from eigenscope.files.clouds.records import make_cloud
from eigenscope.files.reading import report, require_memory, wrong_format
from eigenscope.text import tr

_LOOKS = ("material", "texture", "light")  # extensions with these words leave the geometry alone


def read(path: Path) -> Cloud:
    require_memory(8 * path.stat().st_size)
    report(None)
    _check(path)
    scene = trimesh.load_scene(path, file_type=path.suffix.lower()[1:], process=False)
    points, faces, colors, count = [np.empty((0, 3))], [np.empty((0, 3), np.int64)], [], 0
    for node in scene.graph.nodes_geometry:
        report(None)
        matrix, name = scene.graph[node]
        part = scene.geometry[name]
        points.append(np.asarray(part.vertices, np.float64) @ matrix[:3, :3].T + matrix[:3, 3])
        if isinstance(part, trimesh.Trimesh):
            mirrored = np.linalg.det(matrix[:3, :3]) < 0
            faces.append(np.asarray(part.faces)[:, :: -1 if mirrored else 1] + count)
        colors.append(_colors(part))
        count += len(points[-1])
    fields = {}
    if any(each is not None for each in colors):
        white = (np.full(each.shape, 255, np.uint8) for each in points[1:])
        fields["rgb"] = np.concatenate(
            [w if c is None else c for c, w in zip(colors, white, strict=True)]
        )
    return make_cloud(np.concatenate(points), fields, faces=np.concatenate(faces))


def _check(path: Path) -> None:
    """trimesh gives zeros or skips a part where it does not know how the part is stored."""
    data = path.read_bytes()
    if path.suffix.lower() == ".glb":
        if data[:4] != b"glTF":
            raise wrong_format("GLB")
        if len(data) < int.from_bytes(data[8:12], "little"):
            raise InputError(tr("The file is cut short after its header."))
        data = data[20 : 20 + int.from_bytes(data[12:16], "little")]
    content = json.loads(data)
    needs = [n for n in content.get("extensionsRequired", ()) if not any(w in n for w in _LOOKS)]
    for part in (part for mesh in content.get("meshes", ()) for part in mesh["primitives"]):
        positions = content["accessors"][part["attributes"]["POSITION"]]
        require_memory(100 * positions["count"])
        needs += ["sparse"] * ("sparse" in positions) + ["TRIANGLE_FAN"] * (part.get("mode") == 6)
    if needs:
        message = tr("It uses {feature}, which Eigenscope does not read. Export it without that.")
        raise InputError(message.format(feature=needs[0]))
    for uri in (unquote(buffer.get("uri", "data:")) for buffer in content.get("buffers", ())):
        if not uri.startswith("data:") and not (path.parent / uri).is_file():
            raise InputError(tr("{file} does not exist.", file=uri))


def _colors(part: Any) -> Array | None:
    """(n, 3): the vertices' own, or those of the texture at them."""
    visual = getattr(part, "visual", None)
    if isinstance(visual, trimesh.visual.TextureVisuals):
        own = visual.vertex_attributes.get("color")
        found = visual.to_color().vertex_colors if own is None else trimesh.visual.to_rgba(own)
    elif visual is not None and visual.kind == "vertex":
        found = visual.vertex_colors
    else:
        return None
    return np.broadcast_to(found[..., :3], (len(part.vertices), 3)) if len(found) else None
