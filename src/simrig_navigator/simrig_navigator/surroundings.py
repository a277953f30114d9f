"""The world's links as a robot meets them: their shapes from the run's files, seen from above."""

import functools
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import shapely
from lxml import etree

from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_description.model.outlines import link_shapes, outlines, surface_points
from simrig_footprint import Body, Circle, Footprint, Polygon
from simrig_footprint.shapes import Floats, Shape, placed
from simrig_navigator.lookout import Sighting
from simrig_systems.run_folder import spawned_file

Solid = tuple[Element, Transform]
"""A shape, and its pose in its link."""

_DETAIL = 0.004
"""Metres, to which a robot's own outline is simplified."""


@functools.lru_cache(maxsize=256)
def _links_in(file: Path, _stamp: int) -> dict[tuple[str, str], list[Solid]]:
    # simrig wrote this file, and it may be larger than what a user's may be.
    root = etree.parse(str(file), etree.XMLParser(huge_tree=True)).getroot()
    return {
        (model.get("name", "") if root.tag == "world" else "", link.get("name", "")): [
            *link_shapes(link)
        ]
        for model in root.iterfind("model")
        for link in model.iterfind("link")
    }


class Surroundings:
    """Those of one robot."""

    def __init__(self, solids: Path) -> None:
        self._solids = solids
        self._outlines: dict[tuple[str, str], tuple[object, list[Shape]]] = {}

    def points_of(self, links: Iterable[Sighting]) -> Floats:
        """Return N x 3 points in the world, whose convex hull is that of these links' shapes."""
        points = [
            surface_points(shape, Transform(*each[2]) @ pose)
            for each in links
            for shape, pose in self._shapes(each)
        ]
        if not points:
            raise InputError("the robot has no collision shape")
        return np.concatenate(points)

    def obstacles(self, links: Iterable[Sighting], floor: float, height: float) -> dict[str, Shape]:
        """Return what of the links is between a floor and so many metres above it.

        Each shape is named after its model, with a space and a number.
        """
        found: dict[str, Shape] = {}
        for each in links:
            model, link, pose, _ = each
            solids = self._shapes(each)
            # Outlining a map or a mesh takes long, and most links never move.
            facts = (pose, floor, height, solids)
            if self._outlines.get((model, link), (None,))[0] != facts:
                place = Transform((0.0, 0.0, -floor)) @ Transform(*pose)
                self._outlines[model, link] = facts, list(_outlined(model, solids, place, height))
            for shape in self._outlines[model, link][1]:
                found[f"{model} {len(found)}"] = shape
        return found

    def _shapes(self, sighting: Sighting) -> list[Solid]:
        model, link, _, box = sighting
        if box:
            low, high = np.reshape(box, (2, 3))
            add_element(shape := etree.Element("box"), "size", tuple((high - low).tolist()))
            return [(shape, Transform(tuple(((low + high) / 2).tolist())))]
        if (file := spawned_file(model)) and file.exists():
            return _links_in(file, file.stat().st_mtime_ns).get(("", link), [])
        return _links_in(self._solids, 0).get((model, link), [])


def _outlined(model: str, solids: list[Solid], place: Transform, height: float) -> Iterator[Shape]:
    for shape, pose in solids:
        if shape.tag != "heightmap":  # That is ground.
            try:
                found = outlines(shape, place @ pose, height)
            except InputError as error:
                raise InputError(f"{model}: {error.problem}") from None
            yield from (Polygon(o["points"]) if "points" in o else Circle(**o) for o in found)


def own_footprint(name: str, points: Floats, axle: Floats) -> Footprint:
    """Return the outline round a robot's points, in the frame whose pose is `axle`."""
    own = placed(points[:, :2] - axle[:2], 0.0, 0.0, -axle[2])
    hull, radius = shapely.MultiPoint(own).convex_hull, float(np.hypot(*own.T).max())
    if hull.area >= 0.9 * np.pi * radius**2 or not hull.area:
        return Footprint([Body(name, Circle(0.0, 0.0, radius))], _DETAIL)
    return Footprint([Body(name, Polygon(hull.simplify(_DETAIL).exterior.coords))], _DETAIL)
