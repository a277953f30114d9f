"""A run's TF tree, as a listener such as RViz assembles it."""

from rclpy.qos import DurabilityPolicy, QoSProfile
from tf2_msgs.msg import TFMessage

from simrig_core.transforms import Transform
from simrig_core.waiting import wait_until


class TfTree:
    """The newest transform of every edge. Leaving a `with` block unsubscribes."""

    def __init__(self, ros, namespace=""):
        self.edges = {}
        self._node = ros.node
        latched = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._subscriptions = [
            ros.node.create_subscription(TFMessage, f"{namespace}/tf", self._take, 100),
            ros.node.create_subscription(TFMessage, f"{namespace}/tf_static", self._take, latched),
        ]

    def _take(self, message):
        self.edges.update((edge.child_frame_id, edge) for edge in message.transforms)

    def _chain(self, frame):
        result = Transform()
        while frame != "world":
            if frame not in self.edges:
                return None
            edge = self.edges[frame]
            p, q = edge.transform.translation, edge.transform.rotation
            result = Transform((p.x, p.y, p.z), (q.x, q.y, q.z, q.w)) @ result
            frame = edge.header.frame_id
        return result

    def world_pose(self, frame):
        """Return a frame's pose in `world`, waiting until TF connects the two."""
        return wait_until(lambda: self._chain(frame), f"the frame {frame} in TF")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
