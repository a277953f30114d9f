"""A grid of heights as a mesh. Its first row is to the north, and its middle at the origin."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def grid(z: NDArray[Any], size: tuple[float, float]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return the points and the triangles of heights that cover so many metres along x and y."""
    (rows, columns), (width, length) = z.shape, size
    x, y = np.meshgrid(
        np.linspace(-width / 2, width / 2, columns), np.linspace(length / 2, -length / 2, rows)
    )
    a = np.arange(z.size).reshape(z.shape)[:-1, :-1].ravel()
    faces = np.column_stack((a, a + columns, a + 1, a + 1, a + columns, a + columns + 1))
    return np.dstack((x, y, z)).reshape(-1, 3), faces.reshape(-1, 3)


def mesh_text(z: NDArray[Any], size: tuple[float, float]) -> str:
    """Return that as a Wavefront OBJ file, to the millimetre and with smooth normals."""
    points, faces = grid(z, size)
    south, east = np.gradient(z, size[1] / (len(z) - 1), size[0] / (z.shape[1] - 1))
    normals = np.dstack((-east, south, np.ones_like(z))).reshape(-1, 3)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    lines = ["v {:.9g} {:.9g} {:.9g}".format(*point) for point in (points.round(3) + 0.0).tolist()]
    lines += ["vn {:g} {:g} {:g}".format(*normal) for normal in (normals.round(2) + 0.0).tolist()]
    lines += ["f {0}//{0} {1}//{1} {2}//{2}".format(*face) for face in (faces + 1).tolist()]
    return "\n".join(lines) + "\n"
