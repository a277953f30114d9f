"""The pairs of types that the bridge knows, with the meanings that ros_gz_bridge gives them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_description.bridge_config import OWN_CONTACTS
from simrig_gazebo.bindings import message_type
from simrig_gazebo.bridge.rules import (
    Rule,
    all_of,
    choice,
    each,
    header_frame,
    inside,
    ros_class,
    ros_frame,
    scalars,
    values,
)
from simrig_gazebo.contacts import contacts_in
from simrig_gazebo.pixel_formats import format_of_encoding, format_of_gz_image


def _joints_to_ros(ros: Any, gz: Any) -> None:
    axes = [joint.axis1 for joint in gz.joint]
    ros.name = [joint.name for joint in gz.joint]
    ros.position = [axis.position for axis in axes]
    ros.velocity = [axis.velocity for axis in axes]
    ros.effort = [axis.force for axis in axes]


def _joints_to_gz(ros: Any, gz: Any) -> None:
    axes = [gz.joint.add(name=name).axis1 for name in ros.name]
    for field, column in (
        ("position", ros.position),
        ("velocity", ros.velocity),
        ("force", ros.effort),
    ):
        if len(column) not in (0, len(axes)):
            raise InputError(f"{len(axes)} joint names, but {len(column)} values of {field}")
        for axis, value in zip(axes, column, strict=False):
            setattr(axis, field, value)


def _scan_to_ros(ros: Any, gz: Any) -> None:
    # A LaserScan is flat, so a lidar with several rows gives its middle one.
    start = gz.vertical_count // 2 * gz.count
    ros.ranges = gz.ranges[start : start + gz.count]
    ros.intensities = gz.intensities[start : start + gz.count]


def _scan_to_gz(ros: Any, gz: Any) -> None:
    gz.count = len(ros.ranges)
    gz.ranges.extend(ros.ranges)
    gz.intensities.extend(ros.intensities)


def _noted(gz: Any, key: str) -> list[float]:
    """Return what `simrig_gazebo.noise` has put in a header, for want of a field."""
    return [float(text) for entry in gz.header.data if entry.key == key for text in entry.value]


def _fix_to_ros(ros: Any, gz: Any) -> None:
    # Gazebo's receiver always has a fix, which is status 0; the default in ROS is "unknown".
    ros.status.status = 0
    if variances := _noted(gz, "variance"):
        ros.position_covariance[::4] = variances
        ros.position_covariance_type = ros.COVARIANCE_TYPE_DIAGONAL_KNOWN


def _range_to_ros(ros: Any, gz: Any) -> None:
    ros.radiation_type = ros.INFRARED
    ros.field_of_view = max(
        gz.angle_max - gz.angle_min,
        gz.vertical_angle_max - gz.vertical_angle_min,
        *_noted(gz, "cone"),
    )
    ros.variance = sum(_noted(gz, "variance"), 0.0)
    ros.range = min(gz.ranges, default=math.inf)


def _range_to_gz(ros: Any, gz: Any) -> None:
    gz.angle_min = gz.vertical_angle_min = -ros.field_of_view / 2
    gz.angle_max = gz.vertical_angle_max = ros.field_of_view / 2
    gz.count = gz.vertical_count = 1
    gz.ranges.append(ros.range)


def _contacts_to_ros(ros: Any, gz: Any) -> None:
    for contact in contacts_in(gz):
        ros.contacts.append(item := ros_class("simrig_msgs/msg/Contact")())
        for name, value in contact._asdict().items():
            if isinstance(value, tuple):
                vector = getattr(item, name)
                vector.x, vector.y, vector.z = value
            else:
                setattr(item, name, value)


def _contacts_to_gz(_ros: Any, _gz: Any) -> None:
    raise InputError("contacts cross only from Gazebo to ROS")


def _layout_to_ros(ros: Any, gz: Any) -> None:
    pixel_format = format_of_gz_image(gz)
    ros.encoding = pixel_format.encoding
    # Some sensors fill in the step of another format than the one that they send.
    ros.step = gz.width * pixel_format.pixel_bytes


def _layout_to_gz(ros: Any, gz: Any) -> None:
    gz.pixel_format_type = format_of_encoding(ros.encoding).gz_name
    gz.step = ros.step


def _own_frame(gz_name: str) -> Rule:
    """For the messages that name their frame in a field, which wins over their header."""

    def to_ros(ros: Any, gz: Any) -> None:
        ros.header.frame_id = ros_frame(getattr(gz, gz_name)) or ros.header.frame_id

    return Rule(to_ros, lambda ros, gz: setattr(gz, gz_name, ros.header.frame_id))


def _with_covariance(rule: Rule, name: str) -> Rule:
    covariance = values("covariance", "covariance.data", size=36)
    return inside(all_of(inside(rule, name), covariance), name, f"{name}_with_covariance")


def _stamped(*rules: Rule) -> Rule:
    return all_of(HEADER, *rules)


DATA = scalars("data")
BYTES = Rule(DATA.to_ros, lambda ros, gz: setattr(gz, "data", bytes(ros.data)))
TIME = scalars("sec", nanosec="nsec")
HEADER = inside(all_of(inside(TIME, "stamp"), header_frame("frame_id")), "header")
CHILD_FRAME = inside(header_frame("child_frame_id"), "", "header")
VECTOR = scalars("x", "y", "z")
QUATERNION = scalars("x", "y", "z", "w")
POSE = all_of(inside(VECTOR, "position"), inside(QUATERNION, "orientation"))
TWIST = all_of(inside(VECTOR, "linear"), inside(VECTOR, "angular"))
WRENCH = all_of(inside(VECTOR, "force"), inside(VECTOR, "torque"))
TRANSFORM = _stamped(
    CHILD_FRAME,
    inside(VECTOR, "transform.translation", "position"),
    inside(QUATERNION, "transform.rotation", "orientation"),
)
TRAJECTORY_POINT = all_of(
    *map(values, ("positions", "velocities", "accelerations", "effort")),
    inside(TIME, "time_from_start"),
)
POINT_FIELD = all_of(
    scalars("name", "offset", "count"), choice("datatype", "datatype", range(1, 9))
)

RULES: dict[tuple[str, str], Rule] = {
    ("rosgraph_msgs/msg/Clock", "Clock"): inside(TIME, "clock", "sim"),
    ("std_msgs/msg/Bool", "Boolean"): DATA,
    ("std_msgs/msg/Empty", "Empty"): all_of(),
    ("std_msgs/msg/Float32", "Float"): DATA,
    ("std_msgs/msg/Float64", "Double"): DATA,
    ("std_msgs/msg/Int32", "Int32"): DATA,
    ("std_msgs/msg/String", "StringMsg"): DATA,
    ("std_msgs/msg/UInt32", "UInt32"): DATA,
    ("geometry_msgs/msg/Point", "Vector3d"): VECTOR,
    ("geometry_msgs/msg/Pose", "Pose"): POSE,
    ("geometry_msgs/msg/PoseArray", "Pose_V"): _stamped(
        each(POSE, "geometry_msgs/msg/Pose", "poses", "pose")
    ),
    ("geometry_msgs/msg/PoseStamped", "Pose"): _stamped(inside(POSE, "pose", "")),
    ("geometry_msgs/msg/Quaternion", "Quaternion"): QUATERNION,
    ("geometry_msgs/msg/TransformStamped", "Pose"): TRANSFORM,
    ("geometry_msgs/msg/Twist", "Twist"): TWIST,
    ("geometry_msgs/msg/TwistStamped", "Twist"): _stamped(inside(TWIST, "twist", "")),
    ("geometry_msgs/msg/Vector3", "Vector3d"): VECTOR,
    ("geometry_msgs/msg/Wrench", "Wrench"): WRENCH,
    ("geometry_msgs/msg/WrenchStamped", "Wrench"): _stamped(inside(WRENCH, "wrench", "")),
    ("nav_msgs/msg/Odometry", "Odometry"): _stamped(
        CHILD_FRAME, inside(POSE, "pose.pose", "pose"), inside(TWIST, "twist.twist", "twist")
    ),
    ("nav_msgs/msg/Odometry", "OdometryWithCovariance"): _stamped(
        CHILD_FRAME, _with_covariance(POSE, "pose"), _with_covariance(TWIST, "twist")
    ),
    (OWN_CONTACTS, "Contacts"): _stamped(Rule(_contacts_to_ros, _contacts_to_gz)),
    ("tf2_msgs/msg/TFMessage", "Pose_V"): each(
        TRANSFORM, "geometry_msgs/msg/TransformStamped", "transforms", "pose"
    ),
    ("trajectory_msgs/msg/JointTrajectory", "JointTrajectory"): _stamped(
        values("joint_names"),
        each(TRAJECTORY_POINT, "trajectory_msgs/msg/JointTrajectoryPoint", "points"),
    ),
    ("sensor_msgs/msg/CameraInfo", "CameraInfo"): _stamped(
        scalars("width", "height"),
        inside(
            choice(
                "distortion_model", "model", ("plumb_bob", "rational_polynomial", "equidistant")
            ),
            "",
            "distortion",
        ),
        values("d", "distortion.k"),
        values("k", "intrinsics.k", size=9),
        values("r", "rectification_matrix", size=9),
        values("p", "projection.p", size=12),
    ),
    ("sensor_msgs/msg/FluidPressure", "FluidPressure"): _stamped(
        scalars("variance", fluid_pressure="pressure")
    ),
    ("sensor_msgs/msg/Image", "Image"): _stamped(
        scalars("width", "height"), Rule(_layout_to_ros, _layout_to_gz), BYTES
    ),
    ("sensor_msgs/msg/Imu", "IMU"): _stamped(
        inside(QUATERNION, "orientation"),
        inside(VECTOR, "angular_velocity"),
        inside(VECTOR, "linear_acceleration"),
        *(
            values(f"{name}_covariance", f"{name}_covariance.data", size=9)
            for name in ("orientation", "angular_velocity", "linear_acceleration")
        ),
    ),
    ("sensor_msgs/msg/JointState", "Model"): _stamped(Rule(_joints_to_ros, _joints_to_gz)),
    ("sensor_msgs/msg/Joy", "Joy"): _stamped(values("axes"), values("buttons")),
    ("sensor_msgs/msg/LaserScan", "LaserScan"): _stamped(
        _own_frame("frame"),
        scalars("angle_min", "angle_max", "range_min", "range_max", angle_increment="angle_step"),
        Rule(_scan_to_ros, _scan_to_gz),
    ),
    ("sensor_msgs/msg/MagneticField", "Magnetometer"): _stamped(
        inside(VECTOR, "magnetic_field", "field_tesla")
    ),
    ("sensor_msgs/msg/NavSatFix", "NavSat"): _stamped(
        _own_frame("frame_id"),
        scalars("altitude", latitude="latitude_deg", longitude="longitude_deg"),
        Rule(_fix_to_ros, lambda *_: None),
    ),
    ("sensor_msgs/msg/PointCloud2", "PointCloudPacked"): _stamped(
        scalars("width", "height", "is_bigendian", "point_step", "row_step", "is_dense"),
        each(POINT_FIELD, "sensor_msgs/msg/PointField", "fields", "field"),
        BYTES,
    ),
    ("sensor_msgs/msg/Range", "LaserScan"): _stamped(
        _own_frame("frame"),
        scalars(min_range="range_min", max_range="range_max"),
        Rule(_range_to_ros, _range_to_gz),
    ),
}

# The Gazebo types whose file is not their name in snake case.
_GZ_MODULES = {
    "LaserScan": "laserscan",
    "NavSat": "navsat",
    "PointCloudPacked": "pointcloud_packed",
    "StringMsg": "stringmsg",
}


@dataclass(frozen=True)
class Converter:
    """Turns messages of one pair of types into each other."""

    ros_class: Any
    gz_class: Any
    rule: Rule

    def to_ros(self, serialized_gz: bytes, amend: Callable[[Any], None] | None = None) -> Any:
        """Return the ROS message for a serialized Gazebo message, which `amend` changes first."""
        ros, gz = self.ros_class(), self.gz_class.FromString(serialized_gz)
        if amend:
            amend(gz)
        self.rule.to_ros(ros, gz)
        return ros

    def to_gz(self, ros: Any) -> bytes:
        """Return the serialized Gazebo message for a ROS message."""
        gz = self.gz_class()
        self.rule.to_gz(ros, gz)
        return bytes(gz.SerializeToString())


def find_converter(ros_type: str, gz_type: str) -> Converter:
    """Return the converter for a pair. Raises InputError, with what would do, if there is none."""
    gz_name = gz_type.removeprefix("gz.msgs.")
    if (ros_type, gz_name) not in RULES:
        partners = [f"gz.msgs.{gz}" for ros, gz in RULES if ros == ros_type]
        if partners:
            raise InputError(f"{ros_type} pairs with {' or '.join(partners)}, not with {gz_type}")
        unknown = unknown_choice("ROS type", ros_type, {ros for ros, _ in RULES})
        raise InputError(f"{unknown}. ros_gz_bridge knows more: run with bridge:=stock")
    gz_class = message_type(gz_name, _GZ_MODULES.get(gz_name))
    return Converter(ros_class(ros_type), gz_class, RULES[ros_type, gz_name])
