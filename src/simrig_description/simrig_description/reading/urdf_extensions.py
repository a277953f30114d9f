"""A URDF's `<gazebo>` blocks, which hold what URDF itself cannot say."""

from copy import deepcopy

from simrig_core.xml_reader import Element
from simrig_description.elements import (
    by_name,
    ensure,
    mark_like,
    remove,
    remove_all,
    select,
    set_text,
    switch_in,
    text_in,
)
from simrig_description.report import Report

# Each short form, and where SDF has it.
_OF_COLLISIONS = {
    "mu1": "surface/friction/ode/mu",
    "mu": "surface/friction/ode/mu",
    "mu2": "surface/friction/ode/mu2",
    "fdir1": "surface/friction/ode/fdir1",
    "slip1": "surface/friction/ode/slip1",
    "slip2": "surface/friction/ode/slip2",
    "kp": "surface/contact/ode/kp",
    "kd": "surface/contact/ode/kd",
    "maxVel": "surface/contact/ode/max_vel",
    "minDepth": "surface/contact/ode/min_depth",
    "maxContacts": "max_contacts",
    "laserRetro": "laser_retro",
}
_OF_LINKS = {"selfCollide": "self_collide", "self_collide": "self_collide", "gravity": "gravity"}
_OF_JOINTS = {
    "springStiffness": "axis/dynamics/spring_stiffness",
    "springReference": "axis/dynamics/spring_reference",
    "stopCfm": "physics/ode/limit/cfm",
    "stopErp": "physics/ode/limit/erp",
    "fudgeFactor": "physics/ode/fudge_factor",
    "stopKp": "axis/limit/stiffness",
    "stopKd": "axis/limit/dissipation",
    "provideFeedback": "physics/provide_feedback",
    "implicitSpringDamper": "physics/ode/implicit_spring_damper",
    "cfmDamping": "physics/ode/implicit_spring_damper",
}
_OF_MODEL = (
    *("plugin", "frame", "include", "model", "gripper"),
    *("pose", "static", "self_collide", "enable_wind", "allow_auto_disable"),
)
_ALWAYS_TRUE = ("disableFixedJointLumping", "preserveFixedJoint")
_ADDED_WHOLE = ("sensor", "plugin", "light", "projector", "particle_emitter", "battery")
_MERGED = ("velocity_decay", "enable_wind", "kinematic", "physics", "axis")


def apply_extensions(robot: Element, model: Element, report: Report) -> None:
    """Apply the `<gazebo>` blocks of `robot` to the model that was made from it."""
    _add_members(robot, model, report)
    links, joints = by_name(model, "link"), by_name(model, "joint")
    for block in robot.iterfind("gazebo"):
        name = block.get("reference", "").strip()
        if name and name not in links and name not in joints:
            held = ", ".join(dict.fromkeys(f"<{setting.tag}>" for setting in block))
            if held:
                report.warn(block, f"no link or joint is named {name!r}; left out: {held}")
            continue
        for setting in list(block):
            if not name and setting.tag in _OF_MODEL:
                model.append(setting)
            elif not (
                (name in links and _apply_to_link(setting, links[name]))
                or (name in joints and _apply_to_joint(setting, joints[name]))
            ):
                tag = str(setting.tag).rpartition("}")[2]
                report.warn(
                    setting, f"<{tag}> has no meaning for {name or model.get('name')!r}; left out"
                )


def _add_members(robot: Element, model: Element, report: Report) -> None:
    """Add the links and joints that only Gazebo sees, to which other blocks may refer."""
    taken = {(member.tag, member.get("name")) for member in model}
    for member in select(
        robot, "gazebo[not(normalize-space(@reference))]/*[self::link or self::joint]"
    ):
        if (member.tag, member.get("name")) in taken:
            report.warn(
                member, f"the URDF has a {member.tag} {member.get('name')!r}; this one is left out"
            )
            remove(member)
        else:
            model.append(member)


def _value(setting: Element) -> str:
    return setting.get("value") or text_in(setting, ".")


def _apply_to_link(setting: Element, link: Element) -> bool:
    tag = setting.tag
    if tag in _OF_COLLISIONS:
        for collision in link.iterfind("collision"):
            set_text(collision, _OF_COLLISIONS[tag], _value(setting))
    elif tag in _OF_LINKS:
        set_text(link, _OF_LINKS[tag], _value(setting))
    elif tag == "turnGravityOff":
        set_text(link, "gravity", not switch_in(setting, "."))
    elif tag == "dampingFactor":
        for motion in ("linear", "angular"):
            set_text(link, f"velocity_decay/{motion}", _value(setting))
    elif tag == "material":
        for visual in link.iterfind("visual"):
            if len(setting):
                _merge(setting, ensure(visual, "material"))
            else:
                set_text(visual, "material/script/name", _value(setting))
                mark_like(ensure(visual, "material/script"), setting)
    elif tag in ("visual", "collision"):
        for part in link.iterfind(tag):
            _merge(setting, part)
    else:
        return _apply_as_sdf(setting, link)
    return True


def _apply_to_joint(setting: Element, joint: Element) -> bool:
    if setting.tag in _OF_JOINTS:
        if joint.get("type") != "fixed":
            set_text(joint, _OF_JOINTS[setting.tag], _value(setting))
        return True
    return setting.tag in _ALWAYS_TRUE or _apply_as_sdf(setting, joint)


def _apply_as_sdf(setting: Element, owner: Element) -> bool:
    if setting.tag in _ADDED_WHOLE:
        owner.append(setting)
    elif setting.tag in _MERGED:
        _merge(setting, ensure(owner, setting.tag))
    else:
        return False
    return True


def _merge(source: Element, target: Element) -> None:
    """Copy the values of `source` into `target`, over those that it has."""
    if not len(source):
        target.text = source.text
    for part in source:
        if len(part) and part.tag not in _ADDED_WHOLE and target.find(part.tag) is not None:
            _merge(part, ensure(target, part.tag))
            continue
        if part.tag not in _ADDED_WHOLE:
            remove_all(target, part.tag)
        target.append(deepcopy(part))
