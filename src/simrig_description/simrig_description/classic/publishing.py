"""What converting any sensor but a camera takes: its topic, its rate, its frame and its noise."""

from simrig_core.transforms import Transform
from simrig_core.xml_reader import Element
from simrig_description.classic.settings import ClassicPlugin
from simrig_description.elements import (
    attribute,
    ensure,
    number_in,
    pose_of,
    remove_all,
    set_text,
    text_in,
)
from simrig_description.model.wiring import Wiring


def settle_topic(
    sensor: Element, plugin: ClassicPlugin | None, wiring: Wiring, classic_topic: str
) -> str:
    """Settle a sensor's topic and rate. `classic_topic` is its plugin's, before remappings."""
    paths = ("contact/topic", "topic", "imu/topic")
    named = (text_in(sensor, path).replace("__default_topic__", "") for path in paths)
    topic = next(filter(None, named), wiring.default_topic(attribute(sensor)))
    if plugin:
        topic = plugin.topic(classic_topic)
        rates = (plugin.number("updateRate", "updateRateHZ"), number_in(sensor, "update_rate", 0))
        set_text(sensor, "update_rate", min((rate for rate in rates if rate > 0), default=0))
    remove_all(sensor, "imu/topic")
    set_text(sensor, "topic", topic := wiring.claim(wiring.topic(topic), sensor))
    return topic


def settle_frame(
    sensor: Element, plugin: ClassicPlugin | None, wiring: Wiring, link: str, pose: Transform
) -> str:
    """Return the TF frame of a sensor that measures at a pose in a link. It is made if need be."""
    name = text_in(sensor, "gz_frame_id") or text_in(sensor, "ignition_frame_id")
    if plugin:
        name = plugin.text("frameName", "frameId")
    for path in ("ignition_frame_id", "gz_frame_id"):
        remove_all(sensor, path)
    if name or pose == Transform():
        return wiring.frame(name or link, link, pose)
    return wiring.new_frame(f"{attribute(sensor)}_frame", link, pose)


def publish(
    sensor: Element, link: str, plugin: ClassicPlugin | None, wiring: Wiring, ros1_topic: str
) -> tuple[str, str]:
    """Settle the topic, frame and rate of a link's sensor. Return the first two."""
    default = ros1_topic if plugin and plugin.is_ros1 else "~/out"
    classic_topic = plugin.text("topicName", default=default) if plugin else ""
    topic = settle_topic(sensor, plugin, wiring, classic_topic)
    return topic, settle_frame(sensor, plugin, wiring, link, pose_of(sensor))


def set_noise(parent: Element, path: str, deviation: float) -> None:
    """Give a channel the noise that its plugin added, unless it has a `<noise>` of its own."""
    if deviation and parent.find(f"{path}/noise") is None:
        noise = ensure(parent, f"{path}/noise")
        set_text(noise, "stddev", deviation)
        if path == "lidar":
            set_text(noise, "type", "gaussian")
        else:
            noise.set("type", "gaussian")
