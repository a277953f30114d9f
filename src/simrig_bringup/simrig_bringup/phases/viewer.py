"""What the viewer is told of a run. The viewer's `Scenario` has the same form."""

from collections.abc import Iterator
from typing import Any

from simrig_bringup.options import Options
from simrig_bringup.parts import Part
from simrig_bringup.phases.assemble import Assembly
from simrig_bringup.phases.sensors import full_topic
from simrig_camera.topics import REAL_CAMERA_TOPIC, compressed_beside
from simrig_core.names import in_namespace
from simrig_description.bridge_config import OWN_CONTACTS, STOCK_CONTACTS
from simrig_record.names import RECORD_SERVICE, RECORDING_TOPIC

_ANY_ROBOT = "robot"
"""The scenario that runs a user's own file."""


def viewer_offer(
    name: str, assembly: Assembly, options: Options, *, records: bool
) -> dict[str, Any]:
    """Return the title, robots, cameras and sensors of the scenario of this name."""
    robots = [
        {
            "name": model,
            "description_topic": body.description_topic,
            "joint_states_topic": in_namespace(body.namespace, "joint_states"),
            "frame_prefix": body.frame_prefix,
            **({"tf_topics": list(body.tf_remappings.values())} if body.has_own_tf else {}),
            **body.tools,
        }
        for model, body in assembly.bodies.items()
    ]
    cameras = [
        {
            "name": (part.body.frame_prefix if part.body else "") + camera.name,
            "robot": part.name,
            "image_topic": camera.image_topic,
            "compressed_topic": compressed_beside(camera.image_topic),
            "info_topic": camera.info_topic,
            "frame": _missing_prefix(part) + camera.frame,
        }
        for part in assembly.parts
        for camera in part.cameras
        if camera.name  # A camera's further topic has none.
    ]
    if name == _ANY_ROBOT:
        name = next(iter(assembly.bodies)) if len(robots) == 1 else assembly.world.name
    offer: dict[str, Any] = {"name": name, "robots": robots, "cameras": cameras}
    offer["sensors"] = list(_sensors(assembly, options))
    # Even with no source of ours, since the driver of a real robot's camera may publish there.
    if options.real_camera or any("joint_command_topic" in robot for robot in robots):
        offer["real_camera_topic"] = REAL_CAMERA_TOPIC
    if records:
        offer["record"] = {"service": RECORD_SERVICE, "state_topic": RECORDING_TOPIC}
    if assembly.sea:
        offer["sea"] = assembly.sea
    if background := assembly.world.element.findtext("scene/background"):
        offer["background"] = background
    return offer


def _missing_prefix(part: Part) -> str:
    """Return what the viewer must put before the frames in a part's messages."""
    return part.body.frame_prefix if part.body and part.body.has_own_tf else ""


def _sensors(assembly: Assembly, options: Options) -> Iterator[dict[str, str]]:
    """Yield one topic for each lidar and each contact sensor."""
    contacts = [OWN_CONTACTS, *[STOCK_CONTACTS] * (options.bridge != "stock")]
    kinds = {
        "sensor_msgs/msg/PointCloud2": "cloud",
        "sensor_msgs/msg/LaserScan": "scan",
        **dict.fromkeys(contacts, "contacts"),
    }
    offers = {
        full_topic(entry.gz_topic): {
            "kind": kinds[entry.ros_type],
            "topic": entry.ros_topic,
            "frame_prefix": _missing_prefix(part),
        }
        for part in assembly.parts
        for entry in part.bridge
        if entry.to_ros and entry.ros_type in kinds
    }
    for sensor in assembly.sensors:
        # A scan holds one ring of a lidar that has several.
        offer = offers.get(f"{sensor.topics[0]}/points") or offers.get(sensor.topics[0])
        if offer and sensor.kind in ("lidar", "contact"):
            yield offer
