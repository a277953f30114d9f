"""The sensors and plugins of a world's models that are not run as robots."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

from lxml import etree

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.bridge_config import BridgeEntry
from simrig_description.elements import attribute, by_name, pose_of, switch_in
from simrig_description.model.inertia import mend_inertias
from simrig_description.model.kinematics import Joint
from simrig_description.model.urdf_writer import write_urdf
from simrig_description.model.wiring import Camera, Wiring
from simrig_description.report import Report
from simrig_description.robot import wire


@dataclass
class Scenery:
    """What such models need, with the meanings that these attributes have for a Robot."""

    cameras: list[Camera] = field(default_factory=list)
    bridge: list[BridgeEntry] = field(default_factory=list)
    systems: list[str] = field(default_factory=list)
    frames: dict[str, Transform] = field(default_factory=dict)
    """The pose in the world of each sensor frame of a static model."""
    _topics: set[str] = field(default_factory=set)

    def copy(self) -> "Scenery":
        """Return one that can be added to, and leave this as it is."""
        return deepcopy(self)

    def add(self, model: Element, report: Report) -> None:
        """Convert a flat model, which is posed in the world's frame."""
        wiring = wire(Wiring(model, "", report, topics=self._topics))
        mend_inertias(model, report)
        used = [camera.frame for camera in wiring.cameras]
        used += [entry.frame_id for entry in wiring.bridge if entry.frame_id]
        names = {name: self._place(name, wiring) for name in dict.fromkeys(used)}
        self.cameras += [replace(each, frame=names[each.frame]) for each in wiring.cameras]
        self.bridge += [e._replace(frame_id=names.get(e.frame_id or "")) for e in wiring.bridge]
        self.systems += wiring.systems

    def urdf(self) -> str:
        """Return a URDF that welds each of `frames` to `world`."""
        model = etree.Element("model", name="scenery")
        etree.SubElement(model, "link", name="world")
        welds = [Joint(name, "fixed", "world", name, pose) for name, pose in self.frames.items()]
        return write_urdf(model, welds, ())

    def _place(self, name: str, wiring: Wiring) -> str:
        """Record where a frame is, and return its name, which no other model's frame has."""
        model = wiring.model
        if name == "world" or not switch_in(model, "static"):
            return name
        weld = wiring.frames.get(name, Joint(name, "fixed", name, name))
        pose = pose_of(model) @ pose_of(by_name(model, "link")[weld.parent])
        if name in self.frames:
            name = f"{attribute(model)}/{name}"
        self.frames[name] = pose @ weld.parent_from_joint
        return name
