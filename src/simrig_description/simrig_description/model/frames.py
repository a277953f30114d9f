"""Making a model flat and explicit, so that no later step needs SDF's rules for frames.

In a flat model there are no nested models. A link's pose is in the model's frame, a joint's in its
child link's, and an axis in its joint's. A `<frame>` is attached to a link and posed in it. All
that a link or joint holds is posed in that link or joint.
"""

from simrig_core.errors import unknown_choice
from simrig_core.transforms import Transform, conjugate, rotate
from simrig_core.xml_reader import Element, add_element
from simrig_description.elements import (
    attribute,
    by_name,
    child,
    ensure,
    error_at,
    place,
    pose_of,
    remove,
    remove_all,
    set_pose,
    set_text,
    switch_in,
    text_in,
    tidy,
    unused_name,
    vector,
)
from simrig_description.model.kinematics import unit_axis
from simrig_description.reading.documents import Version
from simrig_description.report import Report

MODEL_FRAME = "__model__"
_PARTS = ("inertial", "visual", "collision", "sensor", "light", "projector", "particle_emitter")
_SETTINGS = ("pose", "static", "self_collide", "enable_wind", "allow_auto_disable")


def flatten(model: Element, version: Version, report: Report) -> None:
    """Make a model flat. The models in it must be flat already; `arm::hand` becomes `arm_hand`."""
    graph = _FrameGraph(model, version, report)
    for nested in model.findall("model"):
        graph.absorb(nested)
    graph.rewrite()


def frame_pose(model: Element, name: str, asker: Element) -> Transform:
    """Return the pose of a link, joint or frame in a flat model."""
    return _FrameGraph(model, (1, 7), Report()).pose_of_frame(name.replace("::", "_"), asker)


class _FrameGraph:
    def __init__(self, model: Element, version: Version, report: Report) -> None:
        self._model = model
        self._version = version
        self._report = report
        # A link and a joint may share a name in URDF and in old SDF, where it means the link.
        self._named = by_name(model, "frame") | by_name(model, "joint") | by_name(model, "link")
        self._proxies: list[Element] = []
        self._poses: dict[Element, Transform] = {}
        self._taken = set(self._named)

    def absorb(self, nested: Element) -> None:
        """Move a nested model's content into this one, posed relative to a stand-in frame."""
        scope = "" if nested.attrib.pop("merge", "") else attribute(nested)
        if scope and f"{scope}::{MODEL_FRAME}" in self._named:
            raise error_at(nested, f"a second model named {scope!r}; give it a <name> of its own")
        members = list(nested.iterchildren("link", "joint", "frame"))
        prefix = f"{scope}_" if scope else ""
        names = {attribute(m): unused_name(prefix + attribute(m), self._taken) for m in members}
        self._taken.update(names.values())
        _rename(nested, names)
        proxy = add_element(self._model, "frame", name=f"{scope}::{len(self._proxies)}")
        proxy.extend(nested.findall("pose"))
        if links := nested.findall("link"):
            proxy.set(
                "attached_to", names.get(nested.get("canonical_link", ""), attribute(links[0]))
            )
        if not pose_frame(proxy):
            set_pose(proxy, pose_of(proxy)).set("relative_to", MODEL_FRAME)
        self._proxies.append(proxy)
        self._named[attribute(proxy)] = self._named[f"{scope}::{MODEL_FRAME}"] = proxy
        self._named.setdefault(scope, proxy)
        old_names = {new: old for old, new in names.items()}
        for member in members:
            if member.tag == "link":
                child(member, "pose").set("relative_to", attribute(proxy))
            name = attribute(member)
            for alias in (name, f"{scope}::{old_names[name]}"):
                if member.tag == "link" or alias not in self._named:
                    self._named[alias] = member
        for axis in nested.iterfind("joint/*/xyz"):
            axis.set("expressed_in", "")
        self._model.extend([element for element in nested if element.tag not in _SETTINGS])
        remove(nested)

    def rewrite(self) -> None:
        """Replace every pose, axis and reference by its flat form."""
        model = self._model
        members = list(model.iterchildren("link", "joint", "frame"))
        poses = [(member, self._owner_of(member), self._pose(member)) for member in members]
        for owner, _, pose in poses:
            for part in owner.iterchildren(*_PARTS):
                base = self._base_pose(part, pose)
                set_pose(part, pose.inverse() @ base @ pose_of(part))
        for joint in model.iterfind("joint"):
            self._rewrite_axes(joint)
        ends = [
            (end, self._link_name(text_in(end, "."), end))
            for joint in model.iterfind("joint")
            for end in (child(joint, "parent"), child(joint, "child"))
        ]
        if name := model.get("canonical_link"):
            model.set("canonical_link", self._link_name(name, model))
        for end, name in ends:
            end.text = name
        for member, link, pose in poses:
            set_pose(member, pose if link is None else self._pose(link).inverse() @ pose)
            if member.tag == "frame" and link is not None:
                member.set("attached_to", attribute(link))
        for proxy in self._proxies:
            remove(proxy)
        for setting in model.iterfind("plugin//*"):
            if (
                "::" in (name := text_in(setting, "."))
                and (found := self._lookup(name)) is not None
            ):
                setting.text = attribute(found)

    def pose_of_frame(self, name: str, asker: Element) -> Transform:
        """Return a named frame's pose in the model."""
        return Transform() if name == MODEL_FRAME else self._pose(self._find(name, asker))

    def _lookup(self, name: str) -> Element | None:
        name = (
            name.removeprefix(f"{self._model.get('name')}::") if name not in self._named else name
        )
        scope, colons, rest = name.partition("::")
        return self._named.get(name, self._named.get(scope + colons + rest.replace("::", "_")))

    def _find(self, name: str, asker: Element) -> Element:
        if (found := self._lookup(name)) is None:
            valid = [known for known, each in self._named.items() if each not in self._proxies]
            raise unknown_choice("link or frame", name, filter(None, valid), place(asker))
        return found

    def _base_name(self, element: Element) -> str:
        """Return the frame that an element's pose names, or nothing for the default."""
        name = pose_frame(element)
        if name in ("", MODEL_FRAME) or self._lookup(name) is not None:
            return name
        if self._version >= (1, 7) and element.tag not in _PARTS:
            return name  # Gazebo refuses a link, joint or frame that it cannot place.
        who = "Classic did" if self._version < (1, 7) else "Gazebo does"
        self._report.warn(element, f"no frame is named {name!r}; ignored, as {who}")
        return ""

    def _base_pose(self, element: Element, default: Transform) -> Transform:
        name = self._base_name(element)
        return self.pose_of_frame(name, child(element, "pose")) if name else default

    def _pose(self, element: Element) -> Transform:
        """Return the pose in the model of a link, joint or frame. A chain may be of any length."""
        chain: dict[Element, None] = {}
        base: Element | None = element
        while base is not None and base not in self._poses:
            self._extend(chain, base, "poses")
            name = self._base_name(base) or _attachment(base) or MODEL_FRAME
            base = None if name == MODEL_FRAME else self._find(name, base)
        pose = Transform() if base is None else self._poses[base]
        for member in reversed(chain):
            pose = self._poses[member] = pose @ pose_of(member)
        return pose

    def _owner_of(self, member: Element) -> Element | None:
        """Return the link that a joint or frame moves with."""
        return None if member.tag == "link" else self._link_of(member)

    def _link_of(self, element: Element | None) -> Element | None:
        chain: dict[Element, None] = {}
        while element is not None and element.tag != "link":
            self._extend(chain, element, "frames")
            name = _attachment(element)
            if name in ("", MODEL_FRAME):
                return self._canonical_link()
            element = self._find(name, element)
        return element

    def _canonical_link(self) -> Element | None:
        name = self._model.get("canonical_link")
        return self._find(name, self._model) if name else self._model.find("link")

    def _link_name(self, name: str, asker: Element) -> str:
        if name == "world" and asker.tag == "parent" and name not in self._named:
            return name
        found = self._canonical_link() if name == MODEL_FRAME else self._find(name, asker)
        if (link := self._link_of(found)) is None:
            raise error_at(asker, f"{name!r} is attached to no link")
        return attribute(link)

    def _extend(self, chain: dict[Element, None], element: Element, what: str) -> None:
        if element in chain:
            loop = " -> ".join(attribute(member) for member in [*chain, element])
            raise error_at(element, f"a loop of {what}: {loop}")
        chain[element] = None

    def _rewrite_axes(self, joint: Element) -> None:
        if joint.get("type") in ("fixed", "ball"):
            remove_all(joint, "axis")
        else:
            ensure(joint, "axis")
        for axis in joint.iterchildren("axis", "axis2"):
            set_text(axis, "xyz", text_in(axis, "xyz", "0 0 1"))
            xyz = child(axis, "xyz")
            direction = unit_axis(vector(text_in(axis, "xyz"), xyz), xyz)
            in_model = switch_in(axis, "use_parent_model_frame", self._version < (1, 5))
            if name := xyz.attrib.pop("expressed_in", MODEL_FRAME if in_model else ""):
                direction = rotate(self.pose_of_frame(str(name), xyz).rotation, direction)
                direction = rotate(conjugate(self._pose(joint).rotation), direction)
            set_text(axis, "xyz", tidy(direction))
            remove_all(axis, "use_parent_model_frame")


def pose_frame(element: Element) -> str:
    """Return the frame that an element's `<pose>` names, in SDF 1.7's spelling or the older one."""
    pose = element.find("pose")
    return "" if pose is None else (pose.get("relative_to") or pose.get("frame") or "").strip()


def _attachment(element: Element) -> str:
    if element.tag == "joint":
        return text_in(child(element, "child"), ".")
    return element.get("attached_to", "").strip()


def _rename(model: Element, names: dict[str, str]) -> None:
    """Rename a flat model's links, joints and frames, wherever they are named."""
    for member in model.iterchildren("link", "joint", "frame"):
        member.set("name", names[attribute(member)])
    for path, key in (("frame", "attached_to"), ("joint/axis/mimic", "joint")):
        for element in model.iterfind(path):
            if (name := element.get(key, "")) in names:
                element.set(key, names[name])
    for path in ("joint/parent", "joint/child", ".//plugin//*", ".//gz_frame_id"):
        for element in model.iterfind(path):
            is_topic = "topic" in element.tag.lower() or "camera" in element.tag.lower()
            if not is_topic and (name := text_in(element, ".")) in names:
                element.text = names[name]
