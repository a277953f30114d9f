"""A picture of a check: the map, the obstacles, each body's swept area and the contact."""

import io
import textwrap
from collections.abc import Iterable, Mapping, Sequence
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
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.options import Room
from simrig_footprint.shapes import Floats
from simrig_footprint.swept import bodies_at, grown, rings
from simrig_footprint.verdict import Contact, Verdict

_WIDTH = 9.0
"""Inches."""
_MARGIN = 2.0
"""The least metres shown round what matters."""


class Picture:
    """A room from above, to draw on."""

    def __init__(self, room: Room, points: Floats) -> None:
        """Draw the part of the room round N x 2 points."""
        margin = max(_MARGIN, 0.1 * np.ptp(points, axis=0).max())
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        width, height = high - low
        size = (_WIDTH, np.clip(_WIDTH * height / width, 3, 8) + 1)
        self._figure, self._footprint = Figure(size, layout="constrained"), room.footprint
        self._limits = {"xlim": (low[0], high[0]), "ylim": (low[1], high[1])}
        self.axes = self._figure.add_subplot(xlabel="x (m)", ylabel="y (m)")
        if room.grid:
            _draw_map(self.axes, room.grid)
        obstacles = map(grown, room.obstacles.values())
        _draw(self.axes, obstacles, color=palette.OBSTACLE, linewidth=0.8, zorder=3)

    def add_swept(self, swept: Mapping[str, shapely.Geometry]) -> None:
        """Draw the ground that each body covers."""
        for index, (name, area) in enumerate(swept.items()):
            colour, label = palette.body_colour(index), f"swept by {name}"
            _draw(self.axes, [area], facecolor=(*colour, 0.3), edgecolor=colour, label=label)

    def add_robot(self, pose: Sequence[float], hitch_angles: Sequence[float], alpha: float) -> None:
        """Draw the bodies where they stand."""
        for index, body in enumerate(bodies_at(self._footprint, pose, hitch_angles).values()):
            _draw(self.axes, [body], facecolor=(*palette.body_colour(index), alpha), edgecolor="k")

    def add_contact(self, contact: Contact, label: str) -> None:
        """Draw the robot at a contact, and mark the place."""
        self.add_robot(contact.pose, contact.hitch_angles, 0.8)
        style: dict[str, Any] = {"markeredgecolor": "white", "markersize": 11, "zorder": 4}
        point = contact.point or contact.pose[:2]
        self.axes.plot(*point, "X", color=palette.CONTACT, label=label, **style)

    def save(self, file: Path, title: str, *, is_good: bool) -> None:
        """Write it, in the format that the file's suffix names."""
        self.axes.set(aspect="equal", **self._limits)
        title = "\n".join(textwrap.fill(line, 90) for line in title.splitlines())
        colour = palette.FREE if is_good else palette.CONTACT
        self.axes.set_title(title, color=colour, fontsize=11, parse_math=False)
        for text in self._figure.legend(loc="outside lower center", ncols=4, fontsize=9).texts:
            text.set_parse_math(False)
        content = io.BytesIO()
        self._figure.savefig(content, format=file.suffix[1:].lower(), dpi=110, bbox_inches="tight")
        write_file(file, content.getvalue())


def plot_check(
    file: Path, room: Room, poses: Floats, swept: Mapping[str, shapely.Geometry], verdict: Verdict
) -> None:
    """Write the picture of a check."""
    points = np.concatenate([poses[:, :2], shapely.get_coordinates(list(swept.values()))])
    picture = Picture(room, points)
    picture.add_swept(swept)
    picture.axes.plot(
        *poses[:, :2].T, "o--k", markevery=[0], ms=4, linewidth=0.8, label="path, from its dot"
    )
    if contact := verdict.contact:
        picture.add_contact(contact, "first contact" if contact.point else verdict.outcome)
    title = str(verdict).replace(", with the robot", ",\nwith the robot")
    picture.save(file, title, is_good=not verdict.collision)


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
