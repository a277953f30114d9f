"""The cameras of an assembled world, whoever carries them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from simrig_bringup.nodes import Node
from simrig_bringup.options import CameraOptions
from simrig_bringup.parts import Part, Wait
from simrig_bringup.phases.sensors import Sensor
from simrig_core.errors import InputError
from simrig_core.names import ros_name
from simrig_core.xml_reader import Element, parse_xml
from simrig_description.classic.cameras import CAMERA_TYPES
from simrig_description.elements import remove, set_text

SHUTTER = "simrig_shutter"
SHUTTER_TOPIC = "/simrig/shutter"

_RENDERED_TYPES = ("camera", "depth", "rgbd", "thermal", "gpu_")
"""Parts of the names of sensor types."""

_SHUTTER = f"""
<model name="{SHUTTER}"><static>true</static><link name="link">
  <sensor name="shutter" type="camera">
    <topic>{SHUTTER_TOPIC}</topic>
    <camera>
      <triggered>true</triggered>
      <trigger_topic>{SHUTTER_TOPIC}/trigger</trigger_topic>
      <image><width>4</width><height>4</height></image>
      <visibility_mask>0</visibility_mask>
    </camera>
  </sensor>
</link></model>
"""


def adjust_cameras(holder: Element, options: CameraOptions | None) -> None:
    """Set the rates of the cameras in a model or a world, or take them out."""
    for sensor in holder.findall(".//sensor"):
        if options and sensor.get("type") in CAMERA_TYPES:
            if not options.camera:
                remove(sensor)  # Gazebo starts its renderer for any camera, watched or not.
            elif options.camera_rate:
                set_text(sensor, "update_rate", options.camera_rate)


def connect_cameras(parts: Sequence[Part], sensors: Sequence[Sensor]) -> Iterator[Part]:
    """Yield the parts, with a relay for each camera that is on, and without those that are off."""
    topics: set[str] = set()
    own = {each.topics[0].strip("/"): _relay_parameters(each) for each in sensors}
    triggered = {each.topics[0].strip("/") for each in sensors if each.period_ns is None}
    for part in parts:
        options = part.camera_options
        if not (options and options.camera):
            yield replace(part, cameras=())
            continue
        nodes, waits = list(part.nodes), list(part.waits)
        for camera in part.cameras:
            if (topic := camera.image_topic) in topics:
                problem = f"two cameras publish on {topic}; give {camera.name!r} another topic"
                raise InputError(problem, part.place)
            parameters = {
                "gz_image_topic": camera.gz_image_topic,
                "gz_info_topic": camera.gz_info_topic,
                "image_topic": topic,
                "info_topic": camera.info_topic,
                "depth_info_topic": camera.depth_info_topic,
                "frame_id": camera.frame,
                "max_rate": 0.0 if options.camera_rate else camera.max_rate,
                "baseline": camera.baseline,
                **own.get(camera.gz_image_topic.strip("/"), {}),
            }
            name = ros_name(f"relay{topic}") if topics else "camera_relay"
            nodes.append(Node("simrig_camera", "relay", parameters, name))
            if camera.gz_image_topic.strip("/") not in triggered:
                waits.append(Wait("message", topic, needs_steps=True))
            topics.add(topic)
        yield replace(part, nodes=tuple(nodes), waits=tuple(waits))


def _relay_parameters(sensor: Sensor) -> dict[str, object]:
    noise = sensor.noise.get(sensor.topics[0])
    depth_noise = {"depth_noise": json.dumps(noise)} if noise else {}
    return {**sensor.optics, "has_lens": sensor.has_lens, **depth_noise}


def shutter(world: Element) -> Element | None:
    """Return the model that makes a paused world render, if this one has anything to render."""
    kinds = {sensor.get("type", "") for sensor in world.iter("sensor")}
    renders = any(word in kind for word in _RENDERED_TYPES for kind in kinds)
    has_renderer = any(each.get("name", "").endswith("::Sensors") for each in world.iter("plugin"))
    return parse_xml(_SHUTTER, "the shutter") if renders and has_renderer else None
