"""The waves as Gazebo's cameras and window see them: a grid that a shader lifts.

Nothing can set a shader's parameters during a run. But a shader is told the pose of its model, and
the sea and the swell have just six numbers. So the sea's system gives them as that pose.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

import numpy as np

from simrig_core.transforms import Transform
from simrig_marine.grid_mesh import grid
from simrig_marine.sea import spectra
from simrig_marine.sea.weather import GRAVITY, Waves
from simrig_systems.entities import OWN_PREFIX

MODEL = f"{OWN_PREFIX}waves"
MESH, VERTEX_SHADER, FRAGMENT_SHADER = "water.glb", "water.vert", "water.frag"

_EVEN_CELLS, _GROWING_CELLS = 30, 30
"""From the camera outwards."""
_SPACING = 1000.0
"""Metres in the mesh. It is huge, so that the renderer finds it in view at any pose."""
_RADIANS_PER_UNIT = 0.04
"""Of a swell's metres and seconds, which keeps the pitch well below a right angle."""


def pose_for(trains: Sequence[Waves]) -> Transform:
    """Return the model's pose for a sea and a swell."""
    sea, (height, period, heading) = trains
    angles = (height * _RADIANS_PER_UNIT, period * _RADIANS_PER_UNIT, heading)
    return Transform.from_xyz_rpy(sea, angles)


def files(
    seed: int, centre: Sequence[float], size: Sequence[float], colour: Sequence[float]
) -> dict[str, bytes]:
    """Return the model's files, by name, for a rectangle of water. `colour` has an alpha too."""
    values = {
        "count": spectra.COUNT,
        "ripples": ", ".join(map(_glsl, spectra.jonswap(seed))),
        "swell": _glsl(spectra.SWELL[0]),
        "gravity": GRAVITY,
        "radians_per_unit": _RADIANS_PER_UNIT,
        "spacing": _SPACING,
        "even_cells": float(_EVEN_CELLS),
        "growing_cells": float(_GROWING_CELLS),
        "centre": _glsl(centre),
        "size": _glsl(size),
        "colour": _glsl(colour),
    }
    texts = {MESH: _grid()}
    for name in (VERTEX_SHADER, FRAGMENT_SHADER):
        lines = (Path(__file__).parent / "shaders" / name).read_text().splitlines(keepends=True)
        # Without its first line, so that `#version` is.
        texts[name] = Template("".join(lines[1:])).substitute(values).encode()
    return texts


def _grid() -> bytes:
    """Return a glTF file, since from that Gazebo keeps a shared vertex as one."""
    import trimesh  # It is slow to load, and Gazebo has no use for it.

    cells = 2 * (_EVEN_CELLS + _GROWING_CELLS)
    z, side = np.zeros((cells + 1, cells + 1)), cells * _SPACING
    z[0, 0], z[-1, -1] = -side / 2, side / 2
    points, faces = grid(z, (side, side))
    # A shader's material is drawn from one side, and a submersible looks from the other.
    faces = np.hstack((faces, faces[:, ::-1])).reshape(-1, 3)
    normals = np.tile((0.0, 0.0, 1.0), (len(points), 1))
    mesh = trimesh.Trimesh(points, faces, vertex_normals=normals, process=False)
    return bytes(trimesh.exchange.gltf.export_glb(trimesh.Scene(mesh), include_normals=True))


def _glsl(numbers: Iterable[float]) -> str:
    words = [repr(float(number)) for number in numbers]
    return f"vec{len(words)}({', '.join(words)})"
