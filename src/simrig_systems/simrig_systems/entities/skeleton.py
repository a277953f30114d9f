"""A model's links and joints, as far as measuring and placing it need them. Runs inside Gazebo."""

from collections.abc import Iterator
from typing import Any

from simrig_core.transforms import Transform, Vector
from simrig_systems.gazebo import from_gz_pose, sim
from simrig_systems.motion import Motion


def world_pose(entity: int, ecm: Any) -> Transform:
    """Return any entity's pose. Only `Link` has such a method, and it takes every entity."""
    return from_gz_pose(sim.Link(entity).world_pose(ecm))


class Gauge:
    """Reads the motion of a link, from the iteration after it was made.

    Gazebo renews a link's velocity only when the link has moved: not in a pause, and not when it
    stops dead. That of a shape is renewed on every iteration, so a shape is read if there is one.
    """

    def __init__(self, welded: list[Any], ecm: Any) -> None:
        """Take the link, followed by those that are welded to it."""
        shapes = (shape for link in welded for shape in (*link.collisions(ecm), *link.visuals(ecm)))
        shape = next(shapes, None)
        self._part = welded[0] if shape is None else sim.Link(shape)
        self._is_own = shape is not None and self._part.world_linear_velocity(ecm) is None
        self._part.enable_velocity_checks(ecm, True)

    def read(self, ecm: Any) -> Motion:
        """Return the motion of some frame that is fixed to the link."""
        return Motion(
            from_gz_pose(self._part.world_pose(ecm)),
            _vector(self._part.world_linear_velocity(ecm)),
            _vector(self._part.world_angular_velocity(ecm)),
        )

    def close(self, ecm: Any) -> None:
        """Spare the physics the work."""
        if self._is_own:
            self._part.enable_velocity_checks(ecm, False)


def _vector(v: Any) -> Vector:
    return (0.0, 0.0, 0.0) if v is None else (v.x(), v.y(), v.z())


class Skeleton:
    """Links are known by their names in the model, with `::` after each nested model's."""

    def __init__(self, model: Any, ecm: Any) -> None:
        """Take a `gz.sim.Model`."""
        self.links: dict[str, Any] = {}
        self._joints: list[tuple[str, str, bool]] = []
        """Parent, child, and whether it is a weld."""
        self.is_fixed_to_world = False
        for scope, part in _nested(model, "", ecm):
            for link in map(sim.Link, part.links(ecm)):
                self.links[scope + link.name(ecm)] = link
            for joint in map(sim.Joint, part.joints(ecm)):
                parent, child = joint.parent_link_name(ecm), joint.child_link_name(ecm)
                self.is_fixed_to_world |= parent == "world"
                is_weld = joint.type(ecm).name == "FIXED"
                self._joints.append((scope + parent, scope + child, is_weld))
        canonical = (name for name, link in self.links.items() if link.is_canonical(ecm))
        self.canonical = next(canonical, next(iter(self.links), None))
        """The link that the model's frame moves with."""

    @property
    def roots(self) -> list[str]:
        """The links that hang from no joint."""
        children = {child for _, child, _ in self._joints}
        return [name for name in self.links if name not in children]

    def gauge(self, link: str, ecm: Any) -> Gauge:
        """Return a new gauge on a link."""
        welded = [link]
        for name in welded:
            for parent, child, is_weld in self._joints:
                other = {parent: child, child: parent}.get(name)
                if is_weld and other in self.links and other not in welded:
                    welded.append(other)
        return Gauge([self.links[name] for name in welded], ecm)


def _nested(model: Any, scope: str, ecm: Any) -> Iterator[tuple[str, Any]]:
    yield scope, model
    for inner in map(sim.Model, model.models(ecm)):
        yield from _nested(inner, f"{scope}{inner.name(ecm)}::", ecm)
