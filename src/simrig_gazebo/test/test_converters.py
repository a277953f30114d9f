import math
import time
from operator import attrgetter

import pytest
from google.protobuf import text_format

from simrig_core.errors import InputError
from simrig_gazebo.bridge.converters import RULES, find_converter
from simrig_ros.echoes import Echoes

STAMP = 'stamp {sec: 3 nsec: 4} data {key: "frame_id" value: "a::b"}'
HEADER = f"header {{{STAMP}}}"
EDGE = f'header {{{STAMP} data {{key: "child_frame_id" value: "c"}}}}'
POSE = "position {x: 1 y: 2 z: 3} orientation {x: 0.1 y: 0.2 z: 0.3 w: 0.4}"
TWIST = "linear {x: 1 y: 2 z: 3} angular {x: 4 y: 5 z: 6}"
WRENCH = "force {x: 1 y: 2 z: 3} torque {x: 4 y: 5 z: 6}"
STAMPED = {"header.stamp.sec": 3, "header.stamp.nanosec": 4, "header.frame_id": "a/b"}

# For each pair: a Gazebo message as text, and what the ROS message must then hold.
CASES = {
    ("Clock", "Clock"): (
        "sim {sec: 1 nsec: 2} real {sec: 9}",
        {"clock.sec": 1, "clock.nanosec": 2},
    ),
    ("Bool", "Boolean"): ("data: true", {"data": True}),
    ("Empty", "Empty"): ("", {}),
    ("Float32", "Float"): ("data: 0.5", {"data": 0.5}),
    ("Float64", "Double"): ("data: 0.1", {"data": 0.1}),
    ("Int32", "Int32"): ("data: -7", {"data": -7}),
    ("UInt32", "UInt32"): ("data: 7", {"data": 7}),
    ("String", "StringMsg"): ('data: "é<"', {"data": "é<"}),
    ("Point", "Vector3d"): ("x: 1 y: 2 z: 3", {"x": 1, "y": 2, "z": 3}),
    ("Vector3", "Vector3d"): ("x: 1 y: 2 z: 3", {"x": 1, "y": 2, "z": 3}),
    ("Quaternion", "Quaternion"): ("x: 1", {"x": 1, "w": 0}),
    ("Pose", "Pose"): (POSE, {"position.z": 3, "orientation.w": 0.4}),
    ("PoseStamped", "Pose"): (HEADER + POSE, STAMPED | {"pose.orientation.x": 0.1}),
    ("PoseArray", "Pose_V"): (f"{HEADER} pose {{}} pose {{{POSE}}}", {"poses.1.position.y": 2}),
    ("TransformStamped", "Pose"): (EDGE + POSE, STAMPED | {"transform.translation.y": 2}),
    ("TFMessage", "Pose_V"): (
        f"pose {{{EDGE} {POSE}}}",
        {"transforms.0.child_frame_id": "c", "transforms.0.transform.rotation.z": 0.3},
    ),
    ("Twist", "Twist"): (TWIST, {"linear.x": 1, "angular.z": 6}),
    ("TwistStamped", "Twist"): (HEADER + TWIST, STAMPED | {"twist.angular.y": 5}),
    ("Wrench", "Wrench"): (WRENCH, {"force.y": 2, "torque.x": 4}),
    ("WrenchStamped", "Wrench"): (HEADER + WRENCH, STAMPED | {"wrench.torque.z": 6}),
    ("Odometry", "Odometry"): (
        f"{EDGE} pose {{{POSE}}} twist {{{TWIST}}}",
        STAMPED | {"child_frame_id": "c", "pose.pose.position.x": 1, "twist.twist.angular.x": 4},
    ),
    ("Odometry", "OdometryWithCovariance"): (
        f"{EDGE} pose_with_covariance {{pose {{{POSE}}} covariance {{data: {list(range(36))}}}}}"
        f"twist_with_covariance {{twist {{{TWIST}}}}}",
        {"pose.covariance.35": 35, "twist.covariance.35": 0, "twist.twist.linear.z": 3},
    ),
    ("JointTrajectory", "JointTrajectory"): (
        'joint_names: ["a", "b"] points {positions: [1, 2] effort: 3 time_from_start {nsec: 5}}',
        {"joint_names.1": "b", "points.0.positions.1": 2, "points.0.time_from_start.nanosec": 5},
    ),
    ("CameraInfo", "CameraInfo"): (
        f"width: 4 height: 3 distortion {{model: EQUIDISTANT k: [1, 2]}}"
        f"intrinsics {{k: {list(range(9))}}} projection {{p: {list(range(12))}}}",
        {"width": 4, "distortion_model": "equidistant", "d.1": 2, "k.8": 8, "p.11": 11},
    ),
    ("FluidPressure", "FluidPressure"): ("pressure: 2 variance: 3", {"fluid_pressure": 2}),
    ("Image", "Image"): (
        f'{HEADER} width: 1 height: 2 pixel_format_type: R_FLOAT32 data: "abcdefgh"',
        STAMPED | {"encoding": "32FC1", "step": 4, "height": 2, "data.7": ord("h")},
    ),
    ("Imu", "IMU"): (
        "orientation {w: 1} angular_velocity {y: 2} linear_acceleration {z: 9}"
        f"linear_acceleration_covariance {{data: {list(range(9))}}}",
        {
            "angular_velocity.y": 2,
            "linear_acceleration.z": 9,
            "linear_acceleration_covariance.4": 4,
        },
    ),
    ("JointState", "Model"): (
        'joint {name: "a"} joint {name: "b" axis1 {position: 1 velocity: 2 force: 3}}',
        {"name.1": "b", "position.1": 1, "velocity.1": 2, "effort.1": 3},
    ),
    ("Joy", "Joy"): ("axes: [0.5] buttons: [0, 1]", {"axes.0": 0.5, "buttons.1": 1}),
    ("LaserScan", "LaserScan"): (
        'frame: "x::y" angle_step: 0.5 count: 2 vertical_count: 3 ranges: [1, 2, 3, inf, 5, 6]',
        {"header.frame_id": "x/y", "angle_increment": 0.5, "ranges.0": 3, "ranges.-1": math.inf},
    ),
    ("MagneticField", "Magnetometer"): ("field_tesla {y: 2}", {"magnetic_field.y": 2}),
    ("NavSatFix", "NavSat"): (
        f"{HEADER} latitude_deg: 48 longitude_deg: 11 altitude: 5",
        STAMPED | {"latitude": 48, "longitude": 11, "altitude": 5, "status.status": 0},
    ),
    ("PointCloud2", "PointCloudPacked"): (
        'width: 1 point_step: 4 field {name: "x" datatype: FLOAT32 count: 1} data: "abcd"',
        {"fields.0.datatype": 7, "fields.0.name": "x", "point_step": 4, "data.0": ord("a")},
    ),
    ("Range", "LaserScan"): (
        "angle_max: 0.25 vertical_angle_min: -0.25 vertical_angle_max: 0.25 range_max: 4"
        " ranges: [inf, 2, 3]",
        {"range": 2, "field_of_view": 0.5, "max_range": 4},
    ),
}


def field(message, path):
    for name in path.split("."):
        message = attrgetter(name)(message) if name.isidentifier() else message[int(name)]
    return message


@pytest.mark.parametrize(("ros_type", "gz_name"), [key for key in RULES if key[1] != "Contacts"])
def test_fields_cross_to_ros_and_survive_the_way_back(ros_type, gz_name):
    text, expected = CASES[ros_type.split("/")[-1], gz_name]
    converter = find_converter(ros_type, f"gz.msgs.{gz_name}")
    ros = converter.to_ros(text_format.Parse(text, converter.gz_class()).SerializeToString())
    assert {path: field(ros, path) for path in expected} == expected
    assert converter.to_ros(converter.to_gz(ros)) == ros


@pytest.mark.parametrize("sign", [1, -1])
def test_contacts_push_on_the_sensors_shape_whichever_gazebo_took_first(sign):
    text = f"""header {{ data {{ key: "7" value: ["0", "0", "2"] }} }} contact {{
      collision1 {{ id: 7 name: "bot::foot::sole" }} collision2 {{ name: "hall::lift::cab::floor" }}
      position {{ x: 3 z: 1 }} normal {{ z: {sign} }} depth: 0.01
      wrench {{ body_1_wrench {{ force {{ x: {sign} z: {5 * sign} }} }} }} }}"""
    converter = find_converter("simrig_msgs/msg/Contacts", "gz.msgs.Contacts")
    ros = converter.to_ros(text_format.Parse(text, converter.gz_class()).SerializeToString())
    (one,) = ros.contacts
    assert (one.collision, one.other_model, one.other_link) == ("sole", "hall", "lift::cab")
    assert (one.position.x, one.normal.z, one.force.x, one.force.z, one.depth) == (3, 1, 1, 5, 0.01)
    with pytest.raises(InputError, match="only from Gazebo to ROS"):
        converter.to_gz(ros)


@pytest.mark.parametrize(
    ("ros_type", "gz_name", "fields", "message"),
    [
        ("JointState", "Model", {"name": ["a"], "position": [1, 2]}, "1 joint names, but 2"),
        ("Image", "Image", {"encoding": "yuv422"}, "unknown image encoding 'yuv422'"),
        ("CameraInfo", "CameraInfo", {"distortion_model": "fish"}, "unknown distortion_model"),
    ],
)
def test_a_message_that_gazebo_cannot_hold_is_refused(ros_type, gz_name, fields, message):
    converter = find_converter(f"sensor_msgs/msg/{ros_type}", f"gz.msgs.{gz_name}")
    with pytest.raises(InputError, match=message):
        converter.to_gz(converter.ros_class(**fields))


def test_an_unsupported_pair_is_told_what_would_do():
    with pytest.raises(InputError, match=r"pairs with gz.msgs.Double, not with gz.msgs.Float"):
        find_converter("std_msgs/msg/Float64", "gz.msgs.Float")
    with pytest.raises(InputError, match=r"did you mean 'sensor_msgs/msg/Imu'.*bridge:=stock"):
        find_converter("sensor_msgs/msg/IMU", "gz.msgs.IMU")


def test_an_echo_has_both_the_content_and_the_time_of_a_sent_message():
    echoes = Echoes(depth=2)
    with echoes.publishing(b"a"):
        during = time.time_ns()
        assert echoes.is_echo(b"a", during)
    assert echoes.is_echo(b"a", during)
    assert not echoes.is_echo(b"b", during)
    assert not echoes.is_echo(b"a", time.time_ns() + 10_000)
