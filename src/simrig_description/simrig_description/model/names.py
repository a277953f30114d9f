"""Names that URDF and Classic allowed, and Harmonic does not."""

import re

from simrig_core.transforms import Transform
from simrig_description.elements import attribute, by_name, pose_of, text_in, unused_name
from simrig_description.model.wiring import Wiring


def name_apart(wiring: Wiring) -> None:
    """Give a flat model's links and joints different names, and put its `<frame>`s in TF.

    A joint that moves keeps its name, since commands use it. The link's stays as a TF frame.
    """
    model = wiring.model
    # Gazebo puts the model's name in topics.
    model.set("name", re.sub(r"[^\w.-]+", "_", attribute(model), flags=re.ASCII))
    links, joints = by_name(model, "link"), by_name(model, "joint")
    taken = {*links, *joints, *by_name(model, "frame")}
    for name in [name for name in joints if name in links]:
        is_weld = joints[name].get("type") == "fixed"
        renamed = joints[name] if is_weld else links[name]
        new_name = unused_name(f"{name}_{renamed.tag}", taken)
        taken.add(new_name)
        renamed.set("name", new_name)
        wiring.report.note(
            renamed, f"a link and a joint are named {name!r}; the {renamed.tag} is now {new_name!r}"
        )
        if not is_weld:
            _follow_link(wiring, name, new_name)
    for frame in model.iterfind("frame[@attached_to]"):
        wiring.frame(attribute(frame), attribute(frame, "attached_to"), pose_of(frame))


def _follow_link(wiring: Wiring, old: str, new: str) -> None:
    for element in wiring.model.iter("parent", "child", "bodyName", "link_name"):
        if text_in(element, ".") == old:
            element.text = new
    for element in wiring.model.iter("model", "frame"):
        for key in ("canonical_link", "attached_to"):
            if element.get(key) == old:
                element.set(key, new)
    wiring.frame(old, new, Transform())
