"""Cameras, for the kinds of scenario that have them."""

import re

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import user_path
from simrig_bringup.plan import Plan
from simrig_camera.topics import REAL_CAMERA_TOPIC, compressed_beside, info_beside
from simrig_core.errors import InputError
from simrig_core.names import ros_name
from simrig_core.values import parse_number
from simrig_core.xml_reader import Element, add_element

ARGUMENTS = (
    Argument("camera", "true", "render and relay the simulated cameras"),
    Argument("camera_rate", "", "frames a simulated second (default: each camera's own)"),
    Argument("shadows", "true", "false turns them off, which halves a frame's cost with no GPU"),
    Argument("real_camera", "", f"camera device or video file to relay on {REAL_CAMERA_TOPIC}"),
)

_CAMERA_TYPES = ("camera", "depth", "depth_camera", "rgbd", "rgbd_camera", "wideanglecamera")


def add_camera(
    plan: Plan,
    name: str,
    *,
    gz_topic: str,
    image_topic: str,
    frame: str,
    info_topic: str = "",
    gz_info_topic: str = "",
    max_rate: float = 0.0,
    baseline: float = 0.0,
) -> None:
    """Relay one Gazebo camera, unless `camera:=false`. Call it once its model is in the world.

    The relay applies the sensor's `<distortion>` and `<noise>`, which Gazebo's renderer does not.

    Args:
        plan: The run, whose kind has this module's ARGUMENTS.
        name: What the viewer calls the camera.
        gz_topic: The sensor's image topic in Gazebo.
        image_topic: The full name of the ROS image topic.
        frame: The optical frame (z forward), which the caller puts in TF.
        info_topic: The ROS camera_info topic, if it is not beside the image topic.
        gz_info_topic: The same, in Gazebo.
        max_rate: Most frames a simulated second, or 0 for all. `camera_rate` overrides it.
        baseline: Metres to the right of a stereo pair's first camera.
    """
    if not plan.settings["camera"].switch():
        return
    if any(other["image_topic"] == image_topic for other in plan.viewer["cameras"]):
        raise InputError(f"two cameras publish on {image_topic}; give {name!r} another topic")
    info_topic = info_topic or info_beside(image_topic)
    plan.world.require_system("Sensors")
    parameters = {
        "gz_image_topic": gz_topic,
        "gz_info_topic": gz_info_topic or info_beside(gz_topic),
        "image_topic": image_topic,
        "info_topic": info_topic,
        "frame_id": frame,
        "max_rate": max_rate if plan.settings["camera_rate"].is_null else 0.0,
        "baseline": baseline,
        **_take_noise(plan, gz_topic),
    }
    node_name = ros_name(f"relay{image_topic}") if plan.viewer["cameras"] else "camera_relay"
    plan.add_node("simrig_camera", "relay", parameters, name=node_name)
    plan.wait_for("message", image_topic, unless_paused=True)
    plan.viewer["cameras"].append(
        {
            "name": name,
            "image_topic": image_topic,
            "compressed_topic": compressed_beside(image_topic),
            "info_topic": info_topic,
            "frame": frame,
        }
    )


def apply_camera_arguments(plan: Plan) -> None:
    """Act on this module's ARGUMENTS. Call it once, when the models are in the world."""
    if not plan.settings["camera_rate"].is_null:
        _set_rates(plan, plan.settings["camera_rate"].number(above=0))
    if not plan.settings["camera"].switch():
        # Gazebo starts its renderer for any camera, watched or not.
        for holder in plan.world.element.findall(".//sensor/.."):
            holder[:] = [child for child in holder if not _is_camera(child)]
    if not plan.settings["shadows"].switch():
        for switch in plan.world.element.iterfind(".//light/cast_shadows"):
            switch.text = "false"
    _add_real_camera(plan)
    # Even with no source of ours, since a camera's own driver may publish there.
    plan.viewer["real_camera_topic"] = REAL_CAMERA_TOPIC


def _add_real_camera(plan: Plan) -> None:
    source = plan.settings["real_camera"]
    if source.is_null or source.text().lower() == "false":
        return
    # OpenCV is slow to load, so only a run with a real camera pays for this check.
    from simrig_camera.video_source import VideoSource

    name = source.text() if source.text().isdecimal() else str(user_path(source))
    VideoSource(name).close()
    plan.add_node("simrig_camera", "real_camera", {"source": name})
    plan.wait_for("message", REAL_CAMERA_TOPIC)


def _set_rates(plan: Plan, rate: float) -> None:
    for sensor in filter(_is_camera, plan.world.element.findall(".//sensor")):
        for old_rate in sensor.findall("update_rate"):
            sensor.remove(old_rate)
        add_element(sensor, "update_rate", rate)


def _is_camera(element: Element) -> bool:
    return element.tag == "sensor" and element.get("type") in _CAMERA_TYPES


def _take_noise(plan: Plan, gz_topic: str) -> dict[str, float]:
    """Move an 8-bit camera's noise out of the world, and return it as the relay's parameters."""
    for sensor in plan.world.element.iterfind(".//sensor[@type='camera']"):
        noise = sensor.find("camera/noise[type='gaussian']")
        is_this_one = sensor.findtext("topic", "").strip("/ \n") == gz_topic.strip("/")
        is_deep = re.search("16|32", sensor.findtext("camera/image/format", ""))
        if noise is not None and is_this_one and not is_deep:
            sensor.findall("camera")[0].remove(noise)
            return {
                f"noise_{key}": parse_number(noise.findtext(key, "0"), f"the camera's noise {key}")
                for key in ("mean", "stddev")
            }
    return {}
