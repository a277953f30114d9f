"""The node `topic_bridge`, which stands in for ros_gz_bridge's `parameter_bridge`."""

import copy
import json
import threading
from pathlib import Path
from typing import Any

from rclpy import qos as presets
from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from simrig_core.errors import Faults, InputError, Place
from simrig_description.bridge_config import (
    OWN_CONTACTS,
    STOCK_CONTACTS,
    BridgeEntry,
    read_bridge_config,
)
from simrig_gazebo.bridge.converters import find_converter
from simrig_gazebo.noise import SensorNoise
from simrig_gazebo.publication import Publication
from simrig_gazebo.subscription import Subscription, close_all
from simrig_ros.dds import make_room_for_large_messages
from simrig_ros.diagnostics import Warnings
from simrig_ros.echoes import Echoes
from simrig_ros.node import parameter, run_node

LAZY_PERIOD = 0.25
"""Wall-clock seconds between two looks for the Gazebo listeners of lazy entries."""

_ECHO_MARGIN = 1000
"""How many messages Gazebo may send while ROS's thread holds one that it has taken."""

_QOS_PROFILES = {
    "BEST_AVAILABLE": presets.qos_profile_best_available,
    "CLOCK": QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT),
    "PARAMETERS": presets.qos_profile_parameters,
    "PARAMETER_EVENTS": presets.qos_profile_parameter_events,
    "ROSOUT": QoSProfile(depth=1000, durability=DurabilityPolicy.TRANSIENT_LOCAL),
    "SENSOR_DATA": presets.qos_profile_sensor_data,
    "SERVICES": presets.qos_profile_services_default,
    "SYSTEM_DEFAULT": presets.qos_profile_system_default,
}


class Crossing:
    """One entry at work."""

    def __init__(
        self,
        node: Node,
        entry: BridgeEntry,
        max_rate: int,
        warnings: Warnings,
        noise: SensorNoise | None,
    ) -> None:
        """Advertise the entry's outputs; `update` then connects its inputs."""
        self._node, self._entry, self._warnings = node, entry, warnings
        self._add_noise = noise.add_to if noise else None
        self._converter = find_converter(entry.ros_type, entry.gz_type)
        # Time that came back from ROS would make Gazebo take /clock for another simulator's.
        self._to_gz = entry.to_gz and not (entry.to_ros and entry.gz_type == "gz.msgs.Clock")
        # Gazebo sends the time on every step, and even dropping most of that takes some CPU.
        self._is_lazy = entry.lazy or entry.gz_type == "gz.msgs.Clock"
        self._echoes = Echoes(entry.subscriber_queue + _ECHO_MARGIN)
        self._ros_subscription: Any = None
        self._ros_thread: threading.Thread | None = None
        self.gz_subscription: Subscription | None = None
        if self._to_gz:
            self._gz_publisher = Publication(
                entry.gz_topic, self._converter.gz_class, is_heard_here=entry.to_ros
            )
        if entry.to_ros:
            depth = 1 if entry.is_bulky else entry.publisher_queue
            profile = self._qos(depth)
            self._is_lazy &= entry.lazy or profile.durability == DurabilityPolicy.VOLATILE
            self._ros_publisher = node.create_publisher(
                self._converter.ros_class,
                entry.ros_topic,
                profile,
                event_callbacks=PublisherEventCallbacks(
                    matched=(lambda _: self.update()) if self._is_lazy else None
                ),
            )
            self.gz_subscription = Subscription(
                entry.gz_topic,
                self._converter.gz_class,
                self._from_gz,
                self._drop,
                max_rate=max_rate,
                # A two-way entry knows its own messages by the thread that they arrive in.
                newest_only=entry.is_bulky and not self._to_gz,
            )

    def update(self) -> None:
        """Listen on each side, unless the entry is lazy and nobody listens on the other."""
        entry = self._entry
        if self._to_gz:
            # Gazebo would count this bridge's own subscription as a listener.
            wanted = not entry.lazy or entry.to_ros or self._gz_publisher.has_listeners
            if wanted and not self._ros_subscription:
                self._ros_subscription = self._node.create_subscription(
                    self._converter.ros_class,
                    entry.ros_topic,
                    self._from_ros,
                    self._qos(entry.subscriber_queue),
                )
            elif self._ros_subscription and not wanted:
                self._node.destroy_subscription(self._ros_subscription)
                self._ros_subscription = None
        if self.gz_subscription:
            listeners = self._ros_publisher.get_subscription_count() - self._to_gz
            self.gz_subscription.listen(not self._is_lazy or listeners > 0)

    def _qos(self, depth: int) -> QoSProfile:
        name = self._entry.qos_profile
        return copy.copy(_QOS_PROFILES[name]) if name else QoSProfile(depth=depth)

    def _from_gz(self, data: bytes) -> None:
        # Gazebo delivers what this process publishes at once, in the publishing thread.
        if self._to_gz and threading.current_thread() is self._ros_thread:
            return
        message = self._converter.to_ros(data, self._add_noise)
        if self._entry.frame_id and hasattr(message, "header"):
            message.header.frame_id = self._entry.frame_id
        if self._to_gz:
            with self._echoes.publishing(self._converter.to_gz(message)):
                self._ros_publisher.publish(message)
        else:
            self._ros_publisher.publish(message)

    def _from_ros(self, message: Any, info: dict[str, Any]) -> None:
        try:
            data = self._converter.to_gz(message)
        except (InputError, ValueError) as error:
            self._drop(error)
            return
        if not (self._entry.to_ros and self._echoes.is_echo(data, info["source_timestamp"])):
            self._ros_thread = threading.current_thread()
            self._gz_publisher.publish(data)

    def _drop(self, error: Exception) -> None:
        if self._node.context.ok():
            self._warnings.warn("dropped", f"dropped a message of {self._entry.ros_topic}: {error}")


class TopicBridge(Node):
    """Carries the topics of a bridge file between ROS 2 and Gazebo."""

    def __init__(self, **options: Any) -> None:
        # The bridge only copies stamps, so following its own /clock would be wasted work.
        super().__init__(
            "topic_bridge", parameter_overrides=[Parameter("use_sim_time", value=False)], **options
        )
        path = parameter(self, "config_file", "", "A YAML file in ros_gz_bridge's format.")
        if not path:
            raise InputError("parameter config_file must name a bridge file")
        # Gazebo sends these two types on every physics step.
        max_rates = {
            "gz.msgs.Clock": self._rate("clock_rate", 200.0, "Clock"),
            "gz.msgs.Model": self._rate("joint_state_rate", 50.0, "JointState"),
        }
        noises = json.loads(parameter(self, "noise", "{}", "Set by `seed`: JSON, by Gazebo topic."))
        warnings = Warnings(self, ("dropped",))
        entries = read_bridge_config(Path(path))
        self._crossings: list[Crossing] = []
        faults = Faults()
        for entry in entries:
            if entry.ros_type == STOCK_CONTACTS:
                self.get_logger().info(f"{entry.ros_topic} is a {OWN_CONTACTS} with this bridge")
                entry = entry._replace(ros_type=OWN_CONTACTS)
            try:
                max_rate = max_rates.get(entry.gz_type, 0)
                settings = noises.get(f"/{entry.gz_topic.strip('/')}")
                noise = SensorNoise(settings) if settings else None
                self._crossings.append(Crossing(self, entry, max_rate, warnings, noise))
            except InputError as error:
                faults.add(InputError(f"{entry.ros_topic}: {error}", Place(path)))
        faults.raise_any()
        self._update()
        if any(entry.lazy and entry.to_gz for entry in entries):
            self.create_timer(LAZY_PERIOD, self._update)

    def destroy_node(self) -> None:
        """Stop Gazebo's callbacks before the publishers that they use are gone."""
        close_all(filter(None, (crossing.gz_subscription for crossing in self._crossings)))
        super().destroy_node()

    def _rate(self, name: str, default: float, kind: str) -> int:
        rate = parameter(self, name, default, f"Most {kind} messages a wall-clock second; 0: all.")
        if rate != 0 and not 1 <= rate <= 1e6:
            raise InputError(f"parameter {name} must be 0 (no limit) or 1 to 1000000, not {rate:g}")
        return int(rate)

    def _update(self) -> None:
        for crossing in self._crossings:
            crossing.update()


def main() -> int:
    """Run the bridge."""
    make_room_for_large_messages()
    return run_node(TopicBridge)
