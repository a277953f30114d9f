"""A gz.msgs.Contacts as a list of points, for the bridge and for scripts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from simrig_core.transforms import Vector


class Contact(NamedTuple):
    """The fields of simrig_msgs/Contact."""

    collision: str
    other_model: str
    other_link: str
    position: Vector
    normal: Vector
    force: Vector
    depth: float


def contacts_in(message: Any) -> Iterator[Contact]:
    """Yield the points, in an order that does not depend on Gazebo's.

    Gazebo gives the normal and force of whichever shape its physics took first. They are turned to
    the sensor's shape if the header has its centre, as from `simrig_systems.contacts.sampler`.
    """
    centres = {each.key: each.value for each in message.header.data}
    for pair in sorted(message.contact, key=lambda c: (c.collision1.name, c.collision2.name)):
        model, _, link = pair.collision2.name.rpartition("::")[0].partition("::")
        centre = [float(word) for word in centres.get(str(pair.collision1.id), ())]
        for index, point in enumerate(map(_xyz, pair.position)):
            normal = force = (0.0, 0.0, 0.0)
            depth = 0.0
            if index < len(pair.normal):  # Not every physics engine gives these.
                normal, depth = _xyz(pair.normal[index]), pair.depth[index]
                force = _xyz(pair.wrench[index].body_1_wrench.force)
            if sum(n * (c - p) for n, c, p in zip(normal, centre, point, strict=False)) < 0:
                normal, force = _negated(normal), _negated(force)
            own = pair.collision1.name.rpartition("::")[2]
            yield Contact(own, model, link, point, normal, force, depth)


def _xyz(vector: Any) -> Vector:
    return vector.x, vector.y, vector.z


def _negated(vector: Vector) -> Vector:
    return -vector[0], -vector[1], -vector[2]
