"""Writes the bay's meshes: `./simrig exec python models/bay/make_meshes.py [FOLDER]`.

The output depends on nothing but this file. Meshes are in metres, with z up.
"""

import sys
from pathlib import Path

import numpy as np
import trimesh

from simrig_marine.grid_mesh import mesh_text

SIZE, CELL = (160.0, 120.0), 2.0
OPEN_SEA = -8.0
"""The z of the mesh's edge, and of the flat seabed round it."""


def ramp(value: np.ndarray, start: float, end: float) -> np.ndarray:
    """Return 0 up to `start` and 1 from `end` on, and a smooth step between."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return np.asarray(share**2 * (3 - 2 * share))


def seabed(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the z of a bay that opens to the east, in a crescent of land."""
    shore = np.hypot((x - 22) / 46, y / 38)  # 1 along an ellipse.
    z = -3.4 - 0.025 * x + 0.12 * np.sin(0.45 * x + 0.2 * y)
    z += (1.6 - z) * ramp(shore, 0.72, 1.12) * (1 - ramp(x, 15, 50))
    channel = np.exp(-(((y - 4 * np.sin(x / 16)) / 6) ** 2)) * ramp(x, -6, 14)
    bank = np.exp(-(((x - 30) / 10) ** 2) - ((y - 16) / 5) ** 2)
    z += 3.2 * bank - 2.6 * channel
    outside = np.maximum(ramp(shore, 1.22, 1.56), ramp(x, 56, 80))
    return np.asarray(z + (OPEN_SEA - z) * outside)


def wreck() -> trimesh.Trimesh:
    """Return a fishing boat that is 11 m long, with its keel on z = 0 and its bow to +x."""
    ribs = [(-5.5, 1.3, 1.7), (-2, 1.7, 1.6), (2, 1.6, 1.7), (4.2, 0.8, 2.0), (5.5, 0.05, 2.2)]
    corners = [
        point
        for x, half, top in ribs
        for side in (-1, 1)
        for point in ((x, side * half, top), (0.85 * x, 0.5 * side * half, 0))
    ]
    cabin = trimesh.creation.box((2.4, 1.8, 1.2)).apply_translation((-2.6, 0, 2.3))
    return trimesh.util.concatenate([trimesh.PointCloud(corners).convex_hull, cabin])


def main(folder: Path) -> None:
    """Write both."""
    width, length = SIZE
    x, y = np.meshgrid(
        np.arange(-width / 2, width / 2 + 1, CELL), np.arange(length / 2, -length / 2 - 1, -CELL)
    )
    (folder / "seabed.obj").write_text(mesh_text(seabed(x, y), SIZE))
    wreck().export(folder / "wreck.stl")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("meshes"))
