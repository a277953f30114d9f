"""Between simrig's plain values and ROS messages."""

from builtin_interfaces.msg import Duration, Time
from geometry_msgs.msg import Pose, TransformStamped

from simrig_core.transforms import Transform


def to_stamp(seconds: float) -> Time:
    """Return a time in seconds as a message stamp."""
    sec, nanosec = divmod(round(seconds * 1e9), 1_000_000_000)
    return Time(sec=sec, nanosec=nanosec)


def to_seconds(time: Time | Duration) -> float:
    """Return a stamp or a duration in seconds."""
    return float(time.sec + time.nanosec / 1e9)


def to_pose(transform: Transform) -> Pose:
    """Return a transform as a Pose message."""
    pose = Pose()
    p, q = pose.position, pose.orientation
    p.x, p.y, p.z = map(float, transform.position)
    q.x, q.y, q.z, q.w = map(float, transform.rotation)
    return pose


def from_pose(pose: Pose) -> Transform:
    """Return a Pose message as a transform."""
    p, q = pose.position, pose.orientation
    return Transform((p.x, p.y, p.z), (q.x, q.y, q.z, q.w))


def to_tf(parent: str, child: str, parent_from_child: Transform, stamp: Time) -> TransformStamped:
    """Return one edge of the TF tree."""
    edge = TransformStamped(child_frame_id=child)
    edge.header.frame_id, edge.header.stamp = parent, stamp
    p, q = edge.transform.translation, edge.transform.rotation
    p.x, p.y, p.z = map(float, parent_from_child.position)
    q.x, q.y, q.z, q.w = map(float, parent_from_child.rotation)
    return edge
