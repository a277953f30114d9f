"""A joint's force-torque sensor, with a TF frame that has the axes in which it measures."""

from simrig_core.transforms import Transform
from simrig_core.values import parse_choice
from simrig_core.xml_reader import Element
from simrig_description.classic.publishing import set_noise, settle_frame, settle_topic
from simrig_description.classic.settings import ClassicPlugin
from simrig_description.elements import by_name, place, pose_of, set_text, text_in
from simrig_description.model.wiring import Wiring


def convert_force_torque(
    sensor: Element, joint: Element, plugin: ClassicPlugin | None, wiring: Wiring
) -> None:
    """Convert the sensor in place. Classic's plugin measured as SDF's defaults do."""
    wiring.systems["ForceTorque"] = None
    parent, link = text_in(joint, "parent"), text_in(joint, "child")
    axes = text_in(sensor, "force_torque/frame", "child")
    parse_choice(axes, ("child", "parent", "sensor"), "force-torque frame", place(sensor))
    if (axes, parent) == ("parent", "world"):
        wiring.report.warn(sensor, f"this sensor measures in the axes of {link!r}, not the world's")
        axes = "child"
    set_text(sensor, "force_torque/frame", axes)
    pose = pose_of(joint) @ pose_of(sensor)
    if axes == "parent":
        links = by_name(wiring.model, "link")
        pose, link = pose_of(links[parent]).inverse() @ pose_of(links[link]) @ pose, parent
    if axes != "sensor":
        pose = Transform(pose.position)
    classic_topic = ""
    if plugin:
        classic_topic = plugin.text("topicName", default="wrench")
        for path in (f"{vector}/{axis}" for vector in ("force", "torque") for axis in "xyz"):
            set_noise(sensor, f"force_torque/{path}", plugin.number("gaussianNoise"))
    topic = settle_topic(sensor, plugin, wiring, classic_topic)
    # On a joint, Classic's plugin took no frame's name.
    frame = settle_frame(sensor, None, wiring, link, pose)
    wiring.to_ros(topic, topic, "geometry_msgs/WrenchStamped", "Wrench", frame)
