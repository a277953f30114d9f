"""Writes the BlueBoat's hull: `./simrig exec python src/simrig_composer/tools/make_hull_mesh.py`.

The hull is lofted in the chassis's frame, and stored with y up, as glTF demands.
"""

import sys
from pathlib import Path

import numpy as np
import trimesh
from numpy.typing import NDArray

HULL = Path(__file__).parent.parent / "simrig_composer/parts/blueboat_chassis/meshes/hull.glb"
STERN, SHOULDER, BOW = -0.53, 0.15, 0.665
KEEL, DECK, HALF_WIDTH = -0.031, 0.149, 0.104
STATIONS, POINTS = 28, 17
BLUE = (0.02, 0.22, 0.7, 1.0)


def section(x: float) -> NDArray[np.float64]:
    """Return the hull's outline at `x`, from the port edge of the deck down and round."""
    forward = max(0.0, (x - SHOULDER) / (BOW - SHOULDER))
    aft = max(0.0, (-0.25 - x) / (-0.25 - STERN))
    half_width = HALF_WIDTH * (1 - 0.96 * forward**2.4) * (1 - 0.15 * aft**2)
    depth = (DECK - KEEL) * (1 - 0.7 * forward**5)
    angles = np.linspace(0, np.pi, POINTS)
    across, down = np.cos(angles), np.abs(np.sin(angles))
    y = half_width * np.sign(across) * np.abs(across) ** 0.6
    return np.column_stack([np.full(POINTS, x), y, DECK - depth * down**0.6])


def hull() -> trimesh.Trimesh:
    """Return the hull, smooth but for the edges of its deck and transom."""
    spacing = np.sin(np.linspace(0, np.pi / 2, STATIONS))  # Closer where the bow curves.
    vertices = np.vstack([section(x) for x in STERN + (BOW - STERN) * spacing])
    mesh = trimesh.convex.convex_hull(vertices.round(5))
    mesh.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0)))
    mesh = trimesh.graph.smooth_shade(mesh, angle=np.radians(40), facet_minarea=None)
    paint = trimesh.visual.material.PBRMaterial(
        name="hull", baseColorFactor=BLUE, metallicFactor=0.0, roughnessFactor=0.5
    )
    mesh.visual = trimesh.visual.TextureVisuals(material=paint)
    return mesh


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else HULL).write_bytes(
        trimesh.exchange.gltf.export_glb(trimesh.Scene(hull()), include_normals=True)
    )
