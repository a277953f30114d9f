"""Giving every link an inertia that Gazebo accepts."""

import math

from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import (
    attribute,
    by_name,
    child,
    error_at,
    number_in,
    pose_of,
    remove_all,
    set_pose,
    set_text,
    switch_in,
)
from simrig_description.model.shapes import bounds_of, link_corners
from simrig_description.model.tree import connect
from simrig_description.report import Report

MOMENTS = ("ixx", "ixy", "ixz", "iyy", "iyz", "izz")
DENSITY = 500.0
"""Kilograms per cubic metre of a link's bounding box, which the link seldom fills."""
FRAME_MASS = 1e-6
"""Kilograms, for a link that only marks a frame."""
LEAST_MASS = 0.01
LEAST_SIDE = 0.02


def mend_inertias(model: Element, report: Report) -> None:
    """Estimate each inertia that is missing, zero or impossible, in a flat model.

    A static model needs none, so only those are taken out for which Gazebo would refuse it.
    """
    links = by_name(model, "link")
    faults = {name: fault for name, link in links.items() if (fault := _fault(link))}
    if switch_in(model, "static"):
        for name in faults:
            if _is_refused(links[name]):
                problem = f"link {name!r} has {faults[name]}; it is static, and now has none"
                report.warn(child(links[name], "inertial"), problem)
                remove_all(links[name], "inertial")
        return
    body_of, _ = connect(model, model.findall("joint[@type='fixed']"))
    shaped = {name for name in faults if links[name].find("*/geometry") is not None}
    for name, fault in faults.items():
        body = [other for other in body_of[name] if other != "world"]
        others = [other for other in body if other != name]
        is_carried = any(other not in faults for other in others)
        # Of welded links that have nothing at all, one must bear the mass that their joint moves.
        bears_mass = not is_carried and shaped.isdisjoint(others) and name == body[0]
        _estimate(links[name], fault, not bears_mass, is_carried, report)


def _fault(link: Element) -> str | None:
    inertial = link.find("inertial")
    if inertial is None:
        return "no inertia"
    if inertial.get("auto") in ("true", "1"):
        return None
    if number_in(inertial, "mass", 1.0) <= 0:
        return "no mass"
    if inertial.find("inertia") is None:
        return "a mass but no inertia"
    return None if is_possible(*_moments(link)) else "an inertia that no body can have"


def _is_refused(link: Element) -> bool:
    moments = _moments(link)
    return number_in(link, "inertial/mass", 1.0) < 0 or (any(moments) and not is_possible(*moments))


def _moments(link: Element) -> list[float]:
    return [number_in(link, f"inertial/inertia/{m}", float(m[1] == m[2])) for m in MOMENTS]


def is_possible(xx: float, xy: float, xz: float, yy: float, yz: float, zz: float) -> bool:
    """Whether the principal moments are positive, and none exceeds the sum of the other two."""
    half_trace = (xx + yy + zz) / 2
    spread = half_trace * (1 + 1e-12)
    return _is_positive(xx, xy, xz, yy, yz, zz) and _is_positive(
        spread - xx, -xy, -xz, spread - yy, -yz, spread - zz
    )


def _is_positive(xx: float, xy: float, xz: float, yy: float, yz: float, zz: float) -> bool:
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz)
    return xx > 0 and xx * yy - xy * xy > 0 and determinant > 0


def _estimate(
    link: Element, fault: str, may_be_frame: bool, is_carried: bool, report: Report
) -> None:
    """Treat the link as a uniform box round its shapes, with the mass and centre that it states.

    A link that is welded to one with a mass is light: by custom, that mass counts for both.
    """
    corners = link_corners(link)
    low, high = bounds_of(corners or [(0.0, 0.0, 0.0)])
    x, y, z = (max(upper - lower, LEAST_SIDE) for lower, upper in zip(low, high, strict=True))
    centre: Vector = ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2)
    mass = number_in(link, "inertial/mass", 0.0)
    is_frame = may_be_frame and not corners and mass <= 0
    if mass > 0:
        centre = next(pose_of(inertial).position for inertial in link.iterfind("inertial"))
    elif is_frame:
        mass = FRAME_MASS
    else:
        mass = LEAST_MASS if is_carried else max(DENSITY * x * y * z, LEAST_MASS)
    if not math.isfinite(mass * (x * x + y * y + z * z)):
        raise error_at(link, f"link {attribute(link)!r} is too large to have an inertia")
    if not is_frame:
        report.warn(
            link,
            f"link {attribute(link)!r} has {fault}; estimated as a box of "
            f"{x:.3g} x {y:.3g} x {z:.3g} m and {mass:.3g} kg",
        )
    remove_all(link, "inertial")
    inertial = add_element(link, "inertial")
    set_pose(inertial, Transform(centre))
    add_element(inertial, "mass", mass)
    moments = (y * y + z * z, 0, 0, x * x + z * z, 0, x * x + y * y)
    for name, moment in zip(MOMENTS, moments, strict=True):
        set_text(inertial, f"inertia/{name}", mass * moment / 12)
