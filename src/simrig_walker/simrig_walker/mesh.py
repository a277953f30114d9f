"""Turns a user's mesh file into the walker's visual.

Gazebo, RViz and browsers disagree on the units and up axes of mesh files. So the mesh is written
again as a Wavefront file in the walker's own frame, which they all draw alike.
"""

import io
import math
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import trimesh
from trimesh.exchange.obj import export_obj
from trimesh.resolvers import FilePathResolver
from trimesh.visual.material import PBRMaterial, SimpleMaterial
from trimesh.visual.texture import TextureVisuals

from simrig_core.errors import InputError, Place, unknown_choice
from simrig_core.files import MEBIBYTE, read_bytes, read_text, write_file
from simrig_core.values import parse_number
from simrig_core.xml_reader import parse_xml, xml_text
from simrig_walker.body import Size

MAX_BYTES = 64 * MEBIBYTE
FORMATS = ("dae", "glb", "gltf", "obj", "ply", "stl")

_WHITE, _UNPAINTED, _BLACK = (255, 255, 255, 255), (200, 200, 205, 255), (0, 0, 0, 255)
_WALKER_FROM_MESH = {
    "z": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "y": ((0, 0, 1), (1, 0, 0), (0, 1, 0)),  # Facing +z, as glTF has it.
    "x": ((0, 1, 0), (0, 0, 1), (1, 0, 0)),
}
UP_AXES = tuple(_WALKER_FROM_MESH)


class _Material(SimpleMaterial):
    """The exporter merges materials by hash, and in trimesh's own two equal colours cancel out."""

    def __hash__(self) -> int:
        return hash((super().__hash__(), self.diffuse.tobytes()))


class StandingMesh(NamedTuple):
    """Triangle meshes in metres, centred over the origin, with their lowest point at z = 0."""

    parts: list[trimesh.Trimesh]
    size: Size

    def write(self, folder: Path) -> Path:
        """Write the mesh, its materials and its textures into a folder; return the mesh's file."""
        text, companions = export_obj(
            trimesh.Scene(self.parts),
            include_normals=True,
            include_color=False,
            return_texture=True,
            header=None,
        )
        for name, content in companions.items():
            write_file(folder / name, content)
        write_file(folder / "walker.obj", text)
        return folder / "walker.obj"


def read_mesh(
    path: Path, *, scale: float = 1.0, up: str | None = None, facing: float = 0.0
) -> StandingMesh:
    """Read a mesh file and stand it up. Raises InputError if it holds no usable shape.

    `up` is the file's up axis, by default the one that its format states, or z. `facing` is the
    angle in radians by which the standing mesh looks left of the walker's forward direction.
    """
    if not scale > 0:
        raise InputError(f"scale must be above 0, not {scale:g}")
    if up is not None and up not in UP_AXES:
        raise unknown_choice("up axis", up, UP_AXES)
    parts, unit, stated_up = _load(path)
    matrix = trimesh.transformations.rotation_matrix(-facing, (0, 0, 1))
    matrix[:3, :3] = matrix[:3, :3] @ _WALKER_FROM_MESH[up or stated_up] * scale * unit
    with np.errstate(all="ignore"):
        corners = np.concatenate([part.triangles.reshape(-1, 3) for part in parts])
        corners = corners @ matrix[:3, :3].T
        low, high = corners.min(axis=0), corners.max(axis=0)
        size = Size(*map(float, high - low))
    if not all(map(math.isfinite, size)):
        raise InputError("some of its coordinates are not finite numbers", Place(path))
    matrix[:3, 3] = (-(low[0] + high[0]) / 2, -(low[1] + high[1]) / 2, -low[2])
    return StandingMesh([part.apply_transform(matrix) for part in parts], size)


def read_triangles(path: Path) -> Any:
    """Return an array of a file's triangles as Gazebo has them: in metres, and not stood up."""
    parts, unit, _ = _load(path)
    return np.concatenate([part.triangles for part in parts]) * unit


def _load(path: Path) -> tuple[list[trimesh.Trimesh], float, str]:
    """Return a file's meshes as its scene places them, its unit in metres, and its up axis."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise unknown_choice("mesh format", kind, FORMATS, Place(path))
    unit, up = 1.0, "y" if kind in ("glb", "gltf") else "z"
    if kind == "dae":
        root = parse_xml(read_text(path, MAX_BYTES), path)
        if (stated_unit := root.find("{*}asset/{*}unit")) is not None:
            unit = parse_number(stated_unit.get("meter", "1"), "the unit", Place(path))
        stated_up = root.findtext("{*}asset/{*}up_axis", "").strip()
        up = {"X_UP": "x", "Z_UP": "z"}.get(stated_up, "y")
        content = xml_text(root).encode()
    elif kind in ("obj", "gltf"):
        content = read_text(path, MAX_BYTES).encode()
    else:
        content = read_bytes(path, MAX_BYTES)

    try:
        scene: Any = trimesh.load(
            io.BytesIO(content), kind, FilePathResolver(str(path)), force="scene", process=False
        )
        meshes = [m for m in scene.dump() if isinstance(m, trimesh.Trimesh) and len(m.faces)]
        parts = [_plain(mesh, f"part_{index}") for index, mesh in enumerate(meshes)]
    except Exception as error:  # The library's parsers raise whatever a broken file leads them to.
        raise InputError(f"not a valid {kind.upper()} mesh: {error!s:.200}", Place(path)) from None
    if not parts:
        raise InputError(f"found no triangles in it; is it a valid {kind.upper()}?", Place(path))
    return parts, unit, up


def _plain(mesh: Any, name: str) -> trimesh.Trimesh:
    """Return the mesh with one colour or texture, and none of the file's names.

    A material's name becomes that of its texture file. Every part gets texture coordinates, because
    the exporter numbers them as if all had some.
    """
    if mesh.triangles.shape[1:] != (3, 3):
        raise ValueError("a vertex needs three coordinates")
    uv, image, colour = getattr(mesh.visual, "uv", None), None, _UNPAINTED
    if hasattr(mesh.visual, "material"):
        source = mesh.visual.material
        if isinstance(source, PBRMaterial):
            image, colour = source.baseColorTexture, source.baseColorFactor
        else:
            image, colour = source.image, source.diffuse
    elif mesh.visual.defined:
        colour = mesh.visual.main_color
    if uv is None or np.shape(uv) != (len(mesh.vertices), 2):
        uv, image = np.zeros((len(mesh.vertices), 2)), None
    colour = _WHITE if colour is None else colour
    material = _Material(
        image and image.convert("RGBA"), diffuse=colour, ambient=colour, specular=_BLACK, name=name
    )
    visual = TextureVisuals(uv=uv, material=material)
    return trimesh.Trimesh(mesh.vertices, mesh.faces, visual=visual, process=False)
