"""Values and names that Gazebo Classic let pass, and for which Harmonic refuses the whole file."""

import math

from simrig_core.xml_reader import Element
from simrig_description.elements import (
    attribute,
    ensure,
    number_in,
    remove,
    select,
    set_text,
    text_in,
    unused_name,
    vector,
)
from simrig_description.report import Report

_ENDLESS_FRICTION = 1e6
_FRICTIONS = ("ode/mu", "ode/mu2", "bullet/friction", "bullet/friction2", "torsional/coefficient")
_RANGES = {
    "bounce/restitution_coefficient": (0.0, 1.0),
    "noise/stddev": (0.0, math.inf),
    "noise/bias_stddev": (0.0, math.inf),
    "camera/horizontal_fov": (0.1, 6.283186),
    "camera/clip/near": (0.0, math.inf),
    "camera/clip/far": (0.1, math.inf),
}


def mend_legacy(model: Element, report: Report) -> None:
    """Mend a model's own links and joints in place. Its nested models are left alone."""
    _free_the_name_world(model, report)
    for owner in model.iterchildren("link", "joint"):
        _mend_values(owner, report)
    for xyz in select(model, "joint[@type != 'fixed']/*[self::axis or self::axis2]/xyz"):
        if not any(vector(text_in(xyz, ".", "0 0 1"), xyz)):
            report.warn(xyz, "the axis 0 0 0 has no direction; taken as 0 0 1")
            xyz.text = "0 0 1"


def _mend_values(owner: Element, report: Report) -> None:
    for path in _FRICTIONS:
        for friction in owner.iterfind(f"collision/surface/friction/{path}"):
            if number_in(friction, ".", 0) < 0:  # Classic's way to say that nothing slips.
                friction.text = str(_ENDLESS_FRICTION)
    for path, (least, most) in _RANGES.items():
        for setting in owner.iterfind(f".//{path}"):
            if next(setting.iterancestors("plugin"), None) is not None:
                continue
            value = number_in(setting, ".", least)
            if (allowed := min(max(value, least), most)) != value:
                report.warn(
                    setting, f"Harmonic takes no <{setting.tag}> of {value:g}; now {allowed:g}"
                )
                setting.text = str(allowed)


def _free_the_name_world(model: Element, report: Report) -> None:
    """Harmonic keeps the name for the world itself, and has it only as a joint's parent."""
    taken = {member.get("name", "") for member in model}
    for member in select(model, "(link | joint)[@name = 'world']"):
        if member.tag == "link" and not member.xpath("visual | collision | sensor"):
            remove(member)
            continue
        member.set("name", name := unused_name(f"world_{member.tag}", taken))
        report.note(
            member, f"only the world may be named 'world'; this {member.tag} is now {name!r}"
        )
        if member.tag == "link":
            for end in select(
                model, "joint/*[self::parent or self::child][normalize-space() = 'world']"
            ):
                end.text = name
    for joint in select(model, "joint[normalize-space(child) = 'world']"):
        _hang_from_world(joint, report)


def _hang_from_world(joint: Element, report: Report) -> None:
    """Swap the ends of a joint whose child is the world. A position means what it did."""
    set_text(joint, "child", text_in(joint, "parent"))
    set_text(joint, "parent", "world")
    # The joint's pose was in the world's frame, for which the model's now stands.
    ensure(joint, "pose").set("relative_to", "__model__")
    xyz = ensure(joint, "axis/xyz")
    set_text(joint, "axis/xyz", [-value for value in vector(text_in(xyz, ".", "0 0 1"), xyz)])
    report.note(joint, f"joint {attribute(joint)!r} is turned round, to point away from the world")
