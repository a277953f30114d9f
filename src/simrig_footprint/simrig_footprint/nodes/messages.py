"""Between ROS messages and the library's maps, paths and verdicts."""

import math

import numpy as np
from geometry_msgs.msg import Point, Pose, PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from simrig_msgs.msg import FootprintVerdict
from std_msgs.msg import Header

from simrig_core.errors import InputError
from simrig_core.transforms import Transform, about_axis
from simrig_footprint.occupancy import OccupancyMap
from simrig_footprint.paths import Waypoints, from_message_poses
from simrig_footprint.shapes import Floats
from simrig_footprint.verdict import Verdict
from simrig_ros.conversions import from_pose, to_pose


def frame_of(header: Header) -> str:
    """Return a header's frame, without the slash that ROS 1 put before it."""
    return str(header.frame_id).lstrip("/")


def from_grid(message: OccupancyGrid, occupied_from: int) -> OccupancyMap:
    """Return a map. Raises InputError if its size does not fit its data, or if it is tilted."""
    info = message.info
    if len(message.data) != info.width * info.height:
        raise InputError(f"it has {len(message.data)} cells, not {info.width} x {info.height}")
    (x, y, _), (qx, qy, qz, qw) = from_pose(info.origin)
    if not math.hypot(qx, qy) <= 1e-6:
        raise InputError("its origin is not level")
    cells = np.asarray(message.data, dtype=np.int8).reshape(info.height, info.width)
    # The message has single precision, in which 0.05 is not quite the 0.05 that was meant.
    resolution = float(str(np.float32(info.resolution)))
    return OccupancyMap(cells, resolution, (x, y, 2 * math.atan2(qz, qw)), occupied_from)


def from_path(message: Path, frame: str) -> Waypoints:
    """Return waypoints. Raises InputError unless the path is in this frame."""
    named = {frame_of(stamped.header) for stamped in message.poses} - {""}
    if others := (named | {frame_of(message.header)}) - {frame}:
        raise InputError(f"the path is in the frame {min(others)!r:.60}, not in {frame!r}")
    poses = (from_pose(stamped.pose) for stamped in message.poses)
    return from_message_poses([(*pose.position[:2], *pose.rotation) for pose in poses])


def to_planar_pose(x: float, y: float, yaw: float) -> Pose:
    """Return a pose on the ground."""
    return to_pose(Transform((x, y, 0.0), about_axis((0, 0, 1), yaw)))


def to_path(poses: Floats, header: Header) -> Path:
    """Return the message of N x 3 poses."""
    stamped = [PoseStamped(header=header, pose=to_planar_pose(*pose)) for pose in poses.tolist()]
    return Path(header=header, poses=stamped)


def to_verdict(verdict: Verdict, header: Header) -> FootprintVerdict:
    """Return a verdict's message."""
    least = verdict.clearance
    message = FootprintVerdict(
        header=header,
        outcome=verdict.outcome,
        message=str(verdict),
        heading=verdict.heading,
        clearance=-1.0 if least is None or math.isinf(least) else least,
    )
    if contact := verdict.contact:
        message.distance, message.pose = contact.distance, to_planar_pose(*contact.pose)
        message.body, message.obstacle = contact.body, contact.obstacle or ""
        if contact.point:
            message.point = Point(x=contact.point[0], y=contact.point[1])
    return message
