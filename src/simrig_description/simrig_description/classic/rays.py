"""Classic's `ray` met collision shapes alone. Harmonic renders a lidar, which sees what is drawn.

So a robot's covers and posts would blind it. Each such visual lacks one bit of its flags, which is
the only bit in the mask of that robot's converted lidars. Every other sensor still sees it.
"""

from collections.abc import Sequence

from simrig_core.xml_reader import Element
from simrig_description.elements import attribute, number_in, pose_of, select, set_text, text_in
from simrig_description.model.shapes import bounds_of, corners_of
from simrig_description.model.tree import connect
from simrig_description.model.wiring import Wiring

_ALL = 0xFFFFFFFF
_BITS = [1 << shift for shift in range(19, 7, -1)]
"""Gazebo's renderer has its own uses for the higher ones, and people's files for the lowest."""


def see_past_drawn_parts(rays: Sequence[Element], wiring: Wiring) -> None:
    """Hide from a model's converted `ray` sensors those of its visuals that they never met."""
    rays = [ray for ray in rays if ray.find("lidar/visibility_mask") is None]
    if not rays:
        return
    body_of, _ = connect(wiring.model, wiring.model.findall("joint[@type='fixed']"))
    hidden = []
    for link in wiring.model.iterfind("link[visual]"):
        shapes = [
            shape
            for shape in link.iterfind("collision")
            if any(_may_meet(ray, shape, body_of[attribute(link)]) for ray in rays)
        ]
        hidden += [
            visual
            for visual in select(link, "visual[not(visibility_flags)]")
            if not any(_may_overlap(visual, shape) for shape in shapes)
        ]
    if hidden:
        _hide(hidden, rays, _BITS[0])


def tell_robots_apart(world: Element) -> None:
    """Give each model a bit of its own, so that other robots' lidars see all of it."""
    flagged = f"link/visual[visibility_flags = {_ALL - _BITS[0]}]"
    for index, model in enumerate(select(world, f"model[{flagged}]")):
        rays = select(model, f"link/sensor[lidar/visibility_mask = {_BITS[0]}]")
        _hide(select(model, flagged), rays, _BITS[index % len(_BITS)])


def _hide(visuals: Sequence[Element], rays: Sequence[Element], bit: int) -> None:
    for visual in visuals:
        set_text(visual, "visibility_flags", _ALL - bit)
    for ray in rays:
        set_text(ray, "lidar/visibility_mask", bit)


def _may_meet(ray: Element, shape: Element, welded: Sequence[str]) -> bool:
    """False only for a shape that is welded above or below the plane of a flat scan."""
    carrier, link = (next(each.iterancestors()) for each in (ray, shape))
    tilts = [number_in(ray, f"lidar/scan/vertical/{end}_angle", 0) for end in ("min", "max")]
    if any(tilts) or attribute(carrier) not in welded:
        return True
    to_ray = (pose_of(carrier) @ pose_of(ray)).inverse() @ pose_of(link)
    heights = [to_ray.apply(corner)[2] for corner in corners_of(shape)]
    return not heights or min(heights) <= 0 <= max(heights)


def _may_overlap(visual: Element, shape: Element) -> bool:
    if text_in(visual, "geometry/mesh/uri"):  # It is slow to measure, and seldom far away.
        return True
    ours, theirs = corners_of(visual), corners_of(shape)
    if not (ours and theirs):
        return True
    ends = zip(*bounds_of(ours), *bounds_of(theirs), strict=True)
    return all(low <= other_high and other_low <= high for low, high, other_low, other_high in ends)
