"""Making a flat model's links and joints into one tree that Gazebo and TF can both carry."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter

from simrig_core.errors import unknown_choice
from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import (
    URDF_ATTRIBUTE,
    attribute,
    bound,
    by_name,
    ensure,
    error_at,
    mark_like,
    number_in,
    place,
    pose_of,
    remove,
    remove_all,
    set_pose,
    set_text,
    switch_in,
    text_in,
    unused_name,
    vector,
)
from simrig_description.model.kinematics import MOVABLE_TYPES, Joint, Mimic, with_direct_mimics
from simrig_description.report import Report

_TWO_AXES = ("universal", "revolute2")
_SDF_TYPES = (*MOVABLE_TYPES, *_TWO_AXES, "fixed", "ball", "screw", "gearbox")
_NO_LIMIT = 1e15
"""SDF spells a missing limit as 1e16."""


@dataclass(frozen=True)
class Tree:
    """A robot's root link, and its joints with parents first."""

    root: str
    joints: list[Joint]
    is_fixed_to_world: bool


def make_tree(model: Element, report: Report) -> Tree:
    """Mend the model's joints in place, and return them. A loop of links raises InputError."""
    if model.find("link") is None:
        raise error_at(model, f"the model {model.get('name')!r} has no <link>")
    for joint in model.findall("joint"):
        _mend_type(joint, model, report)
    _open_loops(model, report)
    if switch_in(model, "static"):
        remove_all(model, "static")
        for group in _groups(model):
            if "world" not in group:
                _add_joint(model, f"{group[0]}_to_world", "world", group[0])
    root = _anchor(model)
    is_fixed = root is not None
    groups = [group for group in _groups(model) if "world" not in group]
    root = root or groups.pop(0)[0]
    model.set("canonical_link", root)
    links = by_name(model, "link")
    poses = {name: pose_of(link) for name, link in links.items()}
    joints = _walk(model, root, poses, report)
    for loose, *_ in groups:
        report.warn(links[loose], f"no joint holds link {loose!r}; TF shows it fixed to {root!r}")
        pose = poses[root].inverse() @ poses[loose]
        joints += [Joint(f"{loose}_loose", "fixed", root, loose, pose)]
        joints += _walk(model, loose, poses, report)
    named = {joint.name: joint for joint in with_direct_mimics(joints)}
    joints = [_with_room_to_follow(joint, named, model, report) for joint in named.values()]
    return Tree(root, joints, is_fixed)


def _with_room_to_follow(
    joint: Joint, joints: dict[str, Joint], model: Element, report: Report
) -> Joint:
    """Widen a mimic joint's limits to where its leader takes it. RViz never minded them."""
    if not (rule := joint.mimic) or not rule.multiplier:
        return joint
    leader = joints[rule.joint]
    ends = [rule.multiplier * end + rule.offset for end in (leader.lower, leader.upper)]
    lower, upper = min(joint.lower, *ends), max(joint.upper, *ends)
    if math.isclose(lower, joint.lower) and math.isclose(upper, joint.upper):
        return joint
    element = by_name(model, "joint")[joint.name]
    for end, value in (("lower", lower), ("upper", upper)):
        remove_all(element, f"axis/limit/{end}")
        if math.isfinite(value):
            set_text(element, f"axis/limit/{end}", value)
    report.note(element, f"the limits of {joint.name!r} are widened, to follow {leader.name!r}")
    return replace(joint, lower=lower, upper=upper)


def _ends(joint: Element) -> tuple[str, str]:
    return text_in(joint, "parent"), text_in(joint, "child")


def _free_name(model: Element, name: str) -> str:
    return unused_name(name, {element.get("name", "") for element in model})


def _add_link(model: Element, name: str, pose: Transform) -> str:
    link = add_element(model, "link", name=_free_name(model, name))
    set_pose(link, pose)
    set_text(link, "inertial/mass", 0.01)
    for moment in ("ixx", "iyy", "izz"):
        set_text(link, f"inertial/inertia/{moment}", 1e-5)
    return attribute(link)


def _add_joint(model: Element, name: str, parent: str, child_link: str) -> Element:
    joint = add_element(model, "joint", name=_free_name(model, name), type="fixed")
    add_element(joint, "parent", parent)
    add_element(joint, "child", child_link)
    return joint


def _mend_type(joint: Element, model: Element, report: Report) -> None:
    name, kind = attribute(joint), attribute(joint, "type")
    if kind not in _SDF_TYPES:
        raise unknown_choice("joint type", kind, _SDF_TYPES, place(joint))
    if kind == "gearbox":
        report.warn(joint, f"gearbox joint {name!r} is left out; a <mimic> does the same")
        remove(joint)
    elif kind == "ball":
        report.warn(joint, f"ball joint {name!r} swings freely, and TF shows it fixed")
    elif kind == "screw":
        report.warn(joint, f"screw joint {name!r} turns, and does not advance")
        joint.set("type", "revolute")
    elif kind == "continuous":
        joint.set("type", "revolute")
        for end in ("lower", "upper"):
            remove_all(joint, f"axis/limit/{end}")
    elif kind in _TWO_AXES:
        # One position for each joint is all that JointState and URDF can say.
        _, outer = _ends(joint)
        pose = pose_of(by_name(model, "link")[outer]) @ pose_of(joint)
        cross = _add_link(model, f"{name}_cross", pose)
        second = mark_like(_add_joint(model, f"{name}_axis2", cross, outer), joint)
        set_pose(second, pose_of(joint))
        second.append(ensure(joint, "axis2"))
        second[-1].tag = "axis"
        set_pose(joint, Transform())
        set_text(joint, "child", cross)
        for half in (joint, second):
            half.set("type", "revolute")
        report.note(joint, f"{kind} joint {name!r} is now {name!r} and {attribute(second)!r}")


def _open_loops(model: Element, report: Report) -> None:
    """Take a joint out of each closed mechanism. A link that is its own ancestor is an error."""
    above: dict[str, dict[str, Element]] = defaultdict(dict)
    firsts, others = list[Element](), list[Element]()
    for joint in model.iterfind("joint"):
        parent, outer = _ends(joint)
        (others if above[outer] else firsts).append(joint)
        above[outer][parent] = joint
    try:
        TopologicalSorter(above).prepare()
    except CycleError as error:
        loop = error.args[1]
        raise error_at(above[loop[1]][loop[0]], f"a loop of links: {' -> '.join(loop)}") from None
    for joint in connect(model, [*firsts, *others])[1]:
        parent, outer = _ends(joint)
        report.warn(
            joint,
            f"joint {attribute(joint)!r} closes a loop between {parent!r} and {outer!r}, "
            "which Harmonic cannot do; left out",
        )
        remove(joint)


def connect(model: Element, joints: list[Element]) -> tuple[dict[str, list[str]], list[Element]]:
    """Return each link's group of connected links, and the joints that connect nothing new."""
    group_of = {name: [name] for name in ("world", *by_name(model, "link"))}
    needless = []
    for joint in joints:
        larger, smaller = sorted((group_of[end] for end in _ends(joint)), key=len, reverse=True)
        if larger is smaller:
            needless.append(joint)
        else:
            larger += smaller
            group_of.update(dict.fromkeys(smaller, larger))
    return group_of, needless


def _groups(model: Element) -> list[list[str]]:
    """Return the sets of connected links, each with the best root first."""
    names, joints = list(by_name(model, "link")), model.findall("joint")
    group_of, _ = connect(model, joints)
    children = {_ends(joint)[1] for joint in joints}
    below = defaultdict(list)
    for parent, outer in map(_ends, joints):
        below[parent].append(outer)
    order = {name: index for index, name in enumerate(names)}
    first = model.get("canonical_link") or names[0]
    groups = list({id(group_of[name]): group_of[name] for name in (first, *names)}.values())
    for group in groups:
        # Where joints point both ways, the root is the link from which most of them lead away.
        tops = [
            name for name in group if name not in children and URDF_ATTRIBUTE not in model.attrib
        ]
        reach = {top: _count_from(top, below) for top in tops}
        group.sort(key=lambda name: (-reach.get(name, 0), order.get(name, -1)))
    return groups


def _count_from(top: str, below: dict[str, list[str]]) -> int:
    reached = [top]
    for name in reached:
        reached += below[name]
    return len(reached)


def _anchor(model: Element) -> str | None:
    """Return the link that is fixed to the world, which is added if joints need one."""
    grounded = [joint for joint in model.iterfind("joint") if _ends(joint)[0] == "world"]
    if not grounded:
        return None
    # Gazebo's force-torque sensor needs a link on either side.
    if len(grounded) == 1 and grounded[0].xpath("@type = 'fixed' and not(sensor)"):
        return _ends(grounded[0])[1]
    anchor = _add_link(model, "anchor", Transform())
    for joint in grounded:
        set_text(joint, "parent", anchor)
    _add_joint(model, "anchor_to_world", "world", anchor)
    return anchor


def _walk(model: Element, root: str, poses: dict[str, Transform], report: Report) -> list[Joint]:
    """Return the joints that hang from a link, turning round those that point towards it."""
    touching = defaultdict(list)
    for element in model.iterfind("joint"):
        if "world" not in _ends(element):
            for end in _ends(element):
                touching[end].append(element)
    joints = []
    waiting = [(root, element) for element in reversed(touching[root])]
    while waiting:
        inner, element = waiting.pop()
        if _ends(element)[0] != inner:
            _turn_round(element, poses, report)
        joints.append(joint := _read_joint(element, poses, report))
        waiting += [(joint.child, e) for e in reversed(touching[joint.child]) if e is not element]
    return joints


def _turn_round(joint: Element, poses: dict[str, Transform], report: Report) -> None:
    """Swap parent and child. The axis is reversed, so that a position means what it did."""
    outer, inner = _ends(joint)
    set_pose(joint, poses[outer].inverse() @ poses[inner] @ pose_of(joint))
    set_text(joint, "parent", inner)
    set_text(joint, "child", outer)
    if joint.get("type") in MOVABLE_TYPES:
        axis = vector(text_in(joint, "axis/xyz", "0 0 1"), joint)
        set_text(joint, "axis/xyz", [-value for value in axis])
    for gauge in joint.iterfind("sensor/force_torque"):
        frame, way = text_in(gauge, "frame"), text_in(gauge, "measure_direction", "child_to_parent")
        set_text(gauge, "frame", {"child": "parent", "parent": "child"}.get(frame, frame))
        set_text(gauge, "measure_direction", "_".join(reversed(way.split("_"))))
    report.note(joint, f"joint {attribute(joint)!r} is turned round, to point away from the root")


def _read_joint(element: Element, poses: dict[str, Transform], report: Report) -> Joint:
    name, kind = attribute(element), attribute(element, "type")
    parent, outer = _ends(element)
    lower, upper, effort, velocity = _limits(element, report)
    if kind == "revolute" and lower == -math.inf and upper == math.inf:
        kind = "continuous"
    mimic = None
    if kind in MOVABLE_TYPES and (rule := element.find("axis/mimic")) is not None:
        multiplier = number_in(rule, "multiplier", 1.0)
        offset = number_in(rule, "offset", 0.0) - multiplier * number_in(rule, "reference", 0.0)
        mimic = Mimic(attribute(rule, "joint"), multiplier, offset)
    return Joint(
        name=name,
        type=kind,
        parent=parent,
        child=outer,
        parent_from_joint=poses[parent].inverse() @ poses[outer] @ pose_of(element),
        joint_from_child=pose_of(element).inverse(),
        axis=vector(text_in(element, "axis/xyz", "0 0 1"), element),
        lower=lower,
        upper=upper,
        effort=effort,
        velocity=velocity,
        mimic=mimic,
        place=place(element),
    )


def _limits(joint: Element, report: Report) -> tuple[float, float, float, float]:
    """Return lower, upper, effort and velocity. A joint that could never move is freed."""
    lower, upper, effort, velocity = (
        bound(joint.findtext(f"axis/limit/{key}"), default, joint)
        for key, default in (
            ("lower", -math.inf),
            ("upper", math.inf),
            ("effort", -1),
            ("velocity", -1),
        )
    )
    if lower > upper:
        problem = f"the lower limit of joint {attribute(joint)!r}, {lower:g}, is above the upper"
        raise error_at(joint, f"{problem}, {upper:g}")
    for key, value in (("effort", effort), ("velocity", velocity)):
        if value == 0:
            # CAD exporters write these zeros for "not filled in". Gazebo would lock the joint.
            report.note(joint, f"the {key} limit of joint {attribute(joint)!r} is 0; taken as none")
            remove_all(joint, f"axis/limit/{key}")
    return (
        lower if lower > -_NO_LIMIT else -math.inf,
        upper if upper < _NO_LIMIT else math.inf,
        effort if effort > 0 else math.inf,
        velocity if velocity > 0 else math.inf,
    )
