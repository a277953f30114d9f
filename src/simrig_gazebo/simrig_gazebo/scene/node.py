"""The node `scene_publisher`: Gazebo's scene on `/scene`, and its loose objects on `/tf`."""

import threading
import time
from functools import partial
from typing import TYPE_CHECKING, Any

from rclpy.node import Node
from std_msgs.msg import Empty, String
from tf2_msgs.msg import TFMessage
from visualization_msgs.msg import MarkerArray

from simrig_core.errors import InputError
from simrig_gazebo.entities import STATIC_MOVED_TOPIC
from simrig_ros import qos
from simrig_ros.node import parameter, run_node

if TYPE_CHECKING:
    from simrig_gazebo.scene.watcher import SceneWatcher

_CHECK_PERIOD = 0.25
_LEAST_GAP = 0.05
"""Wall-clock seconds between two checks: while nothing changes, and in a flood of changes."""


class ScenePublisher(Node):
    """Leaves Gazebo alone until `/scene` has a subscriber: every read slows the simulation."""

    def __init__(self, **options: Any) -> None:
        super().__init__("scene_publisher", **options)
        self._world = parameter(self, "world", "default", "The Gazebo world's name.")
        robots: list[str] = parameter(self, "robots", [], "The models whose links TF has already.")
        topics: list[str] = parameter(self, "description_topics", [], "Each robot's URDF topic.")
        prefixes: list[str] = parameter(self, "frame_prefixes", [], "Each robot's TF prefix.")
        if not len(robots) == len(topics) == len(prefixes):
            raise InputError("robots, description_topics and frame_prefixes must be equally long")
        self._prefixes = dict(zip(robots, prefixes, strict=True))
        self._urdfs: dict[str, str] = {}
        for robot, topic in zip(robots, topics, strict=True):
            self.create_subscription(String, topic, partial(self._on_urdf, robot), qos.LATCHED)

        self._scene = self.create_publisher(MarkerArray, "/scene", qos.LATCHED)
        self._collisions = self.create_publisher(MarkerArray, "/scene/collisions", qos.LATCHED)
        self._tf = self.create_publisher(TFMessage, "/tf", qos.STREAM)
        self._watcher: SceneWatcher | None = None
        self._news, self._is_ending = threading.Event(), False
        self.create_subscription(Empty, STATIC_MOVED_TOPIC, self._on_static_moved, qos.STREAM)
        # Reading a world takes long, and the executor may be other nodes' too.
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def destroy_node(self) -> None:
        """Stop Gazebo's thread from calling into a node that has gone."""
        self._is_ending = True
        self._news.set()
        self._thread.join(_CHECK_PERIOD)  # It may be waiting for a Gazebo that has ended.
        if self._watcher:
            self._watcher.close()
        super().destroy_node()

    def _on_urdf(self, robot: str, message: String) -> None:
        self._urdfs[robot] = message.data

    def _on_static_moved(self, message: Empty) -> None:
        if self._watcher:
            self._watcher.mark_stale(message)

    def _work(self) -> None:
        while not self._is_ending and self.context.ok():
            self._news.clear()
            self._check()
            if self._news.wait(_CHECK_PERIOD) and not self._is_ending:
                time.sleep(_LEAST_GAP)

    def _check(self) -> None:
        wants_collisions = self._collisions.get_subscription_count() > 0
        is_watched = wants_collisions or self._scene.get_subscription_count() > 0
        if self._watcher is None and is_watched and len(self._urdfs) == len(self._prefixes):
            self._watcher = self._start_watching()
        if self._watcher:
            self._watcher.update(is_watched)
            if wants_collisions and (collisions := self._watcher.new_collisions()):
                self._collisions.publish(collisions)

    def _start_watching(self) -> "SceneWatcher":
        # Imported late, so that a run that nobody watches never pays for Gazebo's bindings.
        from simrig_gazebo.scene.markers import robot_frames
        from simrig_gazebo.scene.watcher import SceneWatcher

        frames: dict[str, str] = {}
        for robot, prefix in self._prefixes.items():
            frames |= robot_frames(robot, self._urdfs[robot], prefix)
        outputs = (self._scene.publish, self._tf.publish, self.get_logger().warning)
        return SceneWatcher(self._world, frames, *outputs, self._news.set)


def main() -> int:
    """Run the node."""
    return run_node(ScenePublisher)
