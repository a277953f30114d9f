"""A picture of a check: the map, the obstacles, each body's swept area and the contact."""

import io
import textwrap
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from simrig_core.files import write_file
from simrig_footprint import palette
from simrig_footprint.footprint import Footprint
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.shapes import Floats, Shape
from simrig_footprint.swept import bodies_at, grown, rings
from simrig_footprint.verdict import Verdict

_WIDTH = 9.0
"""Inches."""
_MARGIN = 2.0
"""The least metres shown round the swept areas."""


def write_plot(
    file: Path,
    *,
    footprint: Footprint,
    obstacles: Iterable[Shape],
    grid: OccupancyMap | None,
    poses: Floats,
    swept: Mapping[str, shapely.Geometry],
    verdict: Verdict,
) -> None:
    """Write the picture, in the format that the file's suffix names."""
    corners = np.concatenate([poses[:, :2], shapely.get_coordinates(list(swept.values()))])
    margin = max(_MARGIN, 0.1 * np.ptp(corners, axis=0).max())
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    width, height = high - low
    figure = Figure((_WIDTH, np.clip(_WIDTH * height / width, 3, 8) + 1), layout="constrained")
    axes = figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
    if grid:
        _draw_map(axes, grid)
    _draw(axes, map(grown, obstacles), color=palette.OBSTACLE, linewidth=0.8, zorder=3)
    for index, (name, area) in enumerate(swept.items()):
        colour = palette.body_colour(index)
        _draw(axes, [area], facecolor=(*colour, 0.3), edgecolor=colour, label=f"swept by {name}")
    axes.plot(
        *poses[:, :2].T, "o--k", markevery=[0], ms=4, linewidth=0.8, label="path, from its dot"
    )
    if contact := verdict.contact:
        for index, body in enumerate(bodies_at(footprint, contact).values()):
            _draw(axes, [body], facecolor=(*palette.body_colour(index), 0.8), edgecolor="black")
        axes.plot(
            *(contact.point or contact.pose[:2]),
            "X",
            color=palette.CONTACT,
            markeredgecolor="white",
            markersize=11,
            zorder=4,
            label="first contact" if contact.point else verdict.outcome,
        )
    axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    colour = palette.CONTACT if verdict.collision else palette.FREE
    lines = str(verdict).replace(", with the robot", ",\nwith the robot").splitlines()
    title = "\n".join(textwrap.fill(line, 80) for line in lines)
    axes.set_title(title, color=colour, fontsize=11, parse_math=False)
    for text in axes.legend(fontsize=9).get_texts():
        text.set_parse_math(False)
    content = io.BytesIO()
    figure.savefig(content, format=file.suffix[1:].lower(), dpi=110)
    write_file(file, content.getvalue())


def _draw_map(axes: Axes, grid: OccupancyMap) -> None:
    greys: NDArray[np.uint8] = np.full(grid.cells.shape, 255, dtype=np.uint8)
    greys[grid.cells > 0] = 235
    greys[grid.cells < 0] = 205
    greys[grid.cells >= grid.occupied_from] = 40
    x, y, yaw = grid.origin
    rows, columns = greys.shape
    axes.set_facecolor("0.8")
    axes.imshow(
        greys,
        cmap="gray",
        vmin=0,
        vmax=255,
        origin="lower",
        extent=(0, columns * grid.resolution, 0, rows * grid.resolution),
        transform=Affine2D().rotate(yaw).translate(x, y) + axes.transData,
    )


def _draw(axes: Axes, areas: Iterable[shapely.Geometry], **style: Any) -> None:
    outlines = [Outline(ring, closed=True) for area in areas for ring in rings(area)]
    if outlines:
        axes.add_artist(PathPatch(Outline.make_compound_path(*outlines), **style))
