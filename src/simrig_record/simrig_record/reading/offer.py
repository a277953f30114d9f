"""What the viewer is told of a bag: as for a run, but with nothing to command."""

from collections.abc import Mapping
from typing import Any

from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CameraInfo

from simrig_camera.topics import compressed_beside, info_beside
from simrig_record import names
from simrig_record.reading.bag import Bag

_SHOWN_OF_A_ROBOT = (
    *("name", "description_topic", "joint_states_topic", "frame_prefix", "tf_topics"),
    *("root_frame", "root_offset", "root_rotation", "is_submersible"),
)
_SENSORS = {"sensor_msgs/msg/LaserScan": "scan", "sensor_msgs/msg/PointCloud2": "cloud"}


def recorded_offer(live: Mapping[str, Any], bag: Bag) -> dict[str, Any]:
    """Return the offer for a recording of a run that had the offer `live`."""
    offer = {key: live[key] for key in ("name", "cameras", "sea", "background") if key in live}
    offer["robots"] = [
        {key: robot[key] for key in _SHOWN_OF_A_ROBOT if key in robot}
        | {"is_mobile": "cmd_vel_topic" in robot}
        for robot in live["robots"]
    ]
    offer["sensors"] = [sensor for sensor in live["sensors"] if sensor["topic"] in bag.topics]
    if (real := live.get("real_camera_topic")) and picture_topic(real, bag):
        offer["real_camera_topic"] = real
    return offer


def foreign_offer(bag: Bag, robot: str | None, description_topic: str) -> dict[str, Any]:
    """Return the offer for any other bag, with the robot of this name if there is one."""

    def of_type(*types: str) -> list[str]:
        return sorted(name for name, topic in bag.topics.items() if topic.type in types)

    states = [name for name in of_type(names.JOINT_STATE) if name.endswith("/joint_states")]
    images = {n.removesuffix("/compressed") for n in of_type(names.IMAGE, names.COMPRESSED_IMAGE)}
    own = {
        "name": robot,
        "description_topic": description_topic,
        "joint_states_topic": min(states, key=len, default="/joint_states"),
        "frame_prefix": "",
    }
    return {
        "name": bag.path.absolute().stem,
        "robots": [own] if robot else [],
        "cameras": [_camera(image, robot or "", bag) for image in sorted(images)],
        "sensors": [
            {"kind": _SENSORS[bag.topics[name].type], "topic": name, "frame_prefix": ""}
            for name in of_type(*_SENSORS)
        ],
    }


def picture_topic(image_topic: str, bag: Bag) -> str | None:
    """Return the topic on which a bag has a camera's pictures."""
    return next((t for t in (image_topic, compressed_beside(image_topic)) if t in bag.topics), None)


def _camera(image: str, robot: str, bag: Bag) -> dict[str, str]:
    info = info_beside(image)
    is_compressed = image in bag.topics and bag.topics[image].type == names.COMPRESSED_IMAGE
    has_info = info in bag.topics and bag.topics[info].type == "sensor_msgs/msg/CameraInfo"
    first = next(bag.forwards([info]), None) if has_info else None
    return {
        "name": image,
        "robot": robot,
        "image_topic": f"{image}/raw" if is_compressed else image,
        "compressed_topic": image if is_compressed else compressed_beside(image),
        "info_topic": info,
        "frame": deserialize_message(first.data, CameraInfo).header.frame_id if first else image,
    }
