"""Cameras, for the kinds of scenario that have them."""

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import user_path
from simrig_bringup.plan import Plan
from simrig_camera.topics import REAL_CAMERA_TOPIC, compressed_beside, info_beside
from simrig_core.errors import InputError
from simrig_core.names import ros_name
from simrig_core.xml_reader import add_element

ARGUMENTS = (
    Argument("camera", "true", "render and relay the simulated cameras"),
    Argument("camera_rate", "", "frames a simulated second (default: each camera's own)"),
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
    """Relay one Gazebo camera, unless `camera:=false`. Its `<distortion>` is applied and reported.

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
    """Act on `camera_rate` and `real_camera`. Call it once, when the models are in the world."""
    if not plan.settings["camera_rate"].is_null:
        _set_rates(plan, plan.settings["camera_rate"].number(above=0))
    source = plan.settings["real_camera"]
    if source.is_null or source.text().lower() == "false":
        return
    # OpenCV is slow to load, so only a run with a real camera pays for this check.
    from simrig_camera.video_source import VideoSource

    name = source.text() if source.text().isdecimal() else str(user_path(source))
    VideoSource(name).close()
    plan.add_node("simrig_camera", "real_camera", {"source": name})
    plan.wait_for("message", REAL_CAMERA_TOPIC)
    plan.viewer["real_camera_topic"] = REAL_CAMERA_TOPIC


def _set_rates(plan: Plan, rate: float) -> None:
    for sensor in plan.world.element.iter("sensor"):
        if sensor.get("type") in _CAMERA_TYPES:
            for old_rate in sensor.findall("update_rate"):
                sensor.remove(old_rate)
            add_element(sensor, "update_rate", rate)
