"""Where the world's models are, and which of them have changed. Runs inside Gazebo."""

import json
import math
from functools import cached_property
from pathlib import Path
from typing import Any

from simrig_navigator.survey import index_file
from simrig_systems.census import Census
from simrig_systems.entities import OWN_PREFIX
from simrig_systems.entities.skeleton import Skeleton, world_pose
from simrig_systems.run_folder import spawned_file

Sighting = tuple[str, str, tuple[Any, ...], tuple[float, ...]]
"""A model, one of its links, and that link's position and rotation in the world. Where no file has
its shapes, the last is the low and the high corner of a box round them, and otherwise empty."""

_SAME_PLACE, _SAME_TURN = 0.005, 0.002
"""Metres, and the distance between two quaternions."""


class Lookout:
    """That of one episode."""

    def __init__(self, solids: Path, ecm: Any) -> None:
        self._solids, self._census = solids, Census(ecm)
        self._links: dict[int, list[tuple[str, Any, tuple[float, ...]]]] = {}
        self._cleared: dict[int, Sighting] = {}
        """Each link where it stood when it was last known to be out of the way."""
        self._last: dict[int, Sighting] = {}

    def everything(self, ecm: Any) -> list[Sighting]:
        """Return every link, for a plan."""
        self._last = self._look(ecm)
        self._cleared = dict(self._last)
        return list(self._last.values())

    def changes(self, ecm: Any) -> tuple[list[Sighting], list[Sighting]]:
        """Return the links that have come to rest somewhere new, and those that are on the move."""
        last, self._last = self._last, self._look(ecm)
        resting, moving = [], []
        for entity, now in self._last.items():
            if not _is_same(now, last.get(entity)):
                moving.append(now)
            elif not _is_same(now, self._cleared.get(entity)):
                resting.append(now)
                self._cleared[entity] = now
        return resting, moving

    def _look(self, ecm: Any) -> dict[int, Sighting]:
        self._census.has_changed(ecm)
        found = {}
        for name, model in self._census.models.items():
            if name.startswith(OWN_PREFIX):
                continue
            if model.entity() not in self._links:
                self._links[model.entity()] = self._links_of(name, model, ecm)
            for link, entity, box in self._links[model.entity()]:
                found[entity] = (name, link, tuple(world_pose(entity, ecm)), box)
        return found

    def _links_of(
        self, name: str, model: Any, ecm: Any
    ) -> list[tuple[str, int, tuple[float, ...]]]:
        file = spawned_file(name)
        is_known = name in self._known or bool(file and file.exists())
        links = Skeleton(model, ecm).links.items()
        return [
            (link_name, link.entity(), () if is_known else _box(link, ecm))
            for link_name, link in links
            if link.collisions(ecm)
        ]

    @cached_property
    def _known(self) -> set[str]:
        return set(json.loads(index_file(self._solids).read_text()))


def _box(link: Any, ecm: Any) -> tuple[float, ...]:
    box = link.compute_axis_aligned_box(ecm)
    if box is None or box.min().x() > box.max().x():
        return ()
    return tuple(
        n for corner in (box.min(), box.max()) for n in (corner.x(), corner.y(), corner.z())
    )


def _is_same(now: Sighting, before: Sighting | None) -> bool:
    if before is None:
        return False
    (position, rotation), (old_position, old_rotation) = now[2], before[2]
    is_there = math.dist(position, old_position) < _SAME_PLACE
    return is_there and math.dist(rotation, old_rotation) < _SAME_TURN
