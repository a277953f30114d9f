"""The node `relay`: one Gazebo camera as ROS image, compressed and camera_info topics."""

import copy
import json
import math
import secrets
from typing import Any

from rclpy.event_handler import PublisherEventCallbacks
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo

from simrig_camera.image_publisher import ImagePublisher, header_of
from simrig_camera.optics import Optics
from simrig_camera.rate_cap import RateCap
from simrig_camera.topics import info_beside
from simrig_core.errors import InputError
from simrig_gazebo.camera_feed import CameraFeed
from simrig_gazebo.noise import SensorNoise
from simrig_gazebo.pixel_formats import Frame
from simrig_ros import qos
from simrig_ros.dds import make_room_for_large_messages
from simrig_ros.diagnostics import Warnings
from simrig_ros.node import parameter, run_node

PATIENCE = 5
"""How many frames may come before the camera's calibration without a warning."""


class Relay(Node):
    """Relays the newest frame. While nobody listens, Gazebo is spared the rendering too."""

    def __init__(self, **options: Any) -> None:
        super().__init__("camera_relay", **options)
        gz_image_topic = parameter(self, "gz_image_topic", "", "The camera's topic in Gazebo.")
        if not gz_image_topic:
            raise InputError("parameter gz_image_topic must name a Gazebo topic")
        self._gz_info_topic = parameter(
            self, "gz_info_topic", info_beside(gz_image_topic), "Its camera_info topic in Gazebo."
        )
        image_topic = parameter(self, "image_topic", "image_raw", "The ROS image topic.")
        info_topic = parameter(
            self, "info_topic", info_beside(image_topic), "The ROS camera_info topic."
        )
        depth_info_topic = parameter(
            self, "depth_info_topic", "", "That of an RGB-D camera's depth image, if any."
        )
        self._frame_id = parameter(self, "frame_id", "", "The optical frame; empty: Gazebo's.")
        baseline = parameter(self, "baseline", 0.0, "Metres right of a stereo pair's first.")
        has_lens = parameter(self, "has_lens", True, "False if no frame needs the calibration.")
        max_rate = parameter(self, "max_rate", 0.0, "Most frames a simulated second; 0: all.")
        if not 0 <= max_rate < math.inf:
            raise InputError(f"parameter max_rate must be 0 (no limit) or more, not {max_rate:g}")
        mean = parameter(self, "noise_mean", 0.0, "Of the noise added; 1 is white.")
        stddev = parameter(self, "noise_stddev", 0.0, "Of the noise added.")
        if not (abs(mean) <= 1 and 0 <= stddev <= 1):
            raise InputError("parameter noise_mean must be -1 to 1, and noise_stddev 0 to 1")
        if (seed := parameter(self, "noise_seed", 0, "Fixes that noise; 0: draw one.")) < 0:
            raise InputError(f"parameter noise_seed must be 0 (draw one) or more, not {seed}")
        depth_noise = parameter(
            self, "depth_noise", "", "Set by `seed`: a depth camera's, as JSON."
        )

        self._optics = Optics(baseline, mean, stddev, seed or secrets.randbits(64))
        self._cap = RateCap(max_rate)
        self._infos: list[CameraInfo] = []
        self._frames_without_info = 0
        self._warnings = Warnings(self, ("dropped", "no_calibration"))
        self._images = ImagePublisher(self, image_topic, self._follow_listeners)
        self._info_publishers = [
            self.create_publisher(
                CameraInfo,
                topic,
                qos.STREAM,
                event_callbacks=PublisherEventCallbacks(matched=self._follow_listeners),
            )
            for topic in filter(None, (info_topic, depth_info_topic))
        ]
        self._feed = CameraFeed(
            gz_image_topic,
            self._gz_info_topic,
            self._relay,
            self._drop,
            SensorNoise(json.loads(depth_noise)) if depth_noise else None,
            needs_info=has_lens,
        )

    def destroy_node(self) -> None:
        """Stop Gazebo's callbacks before the publishers that they use are gone."""
        self._feed.close()
        super().destroy_node()

    def _follow_listeners(self, _event: object) -> None:
        wants_info = any(each.get_subscription_count() for each in self._info_publishers)
        self._feed.listen(wants_info or self._images.has_listeners)

    def _relay(self, frame: Frame, gz_info: CameraInfo | None) -> None:
        if not self._cap.admits(frame.stamp_ns):
            return
        if self._frame_id:
            frame = frame._replace(frame_id=self._frame_id)
        if not self._infos and gz_info is not None:
            self._calibrate(gz_info, frame)
        if not self._infos:
            self._frames_without_info += 1
            if self._frames_without_info > PATIENCE:
                problem = f"Gazebo sends no camera_info for this camera on {self._gz_info_topic}"
                self._warnings.warn("no_calibration", problem)
        for publisher, info in zip(self._info_publishers, self._infos, strict=False):
            info.header = header_of(frame)
            publisher.publish(info)
        if self._images.has_listeners:
            self._images.publish(self._optics.develop(frame))

    def _calibrate(self, gz_info: CameraInfo, frame: Frame) -> None:
        developed = self._optics.calibrate(gz_info.k, gz_info.d, gz_info.p, frame)
        for calibration in (developed, developed.as_rendered()):
            self._infos.append(info := copy.deepcopy(gz_info))
            info.k, info.d, info.p = calibration

    def _drop(self, error: Exception) -> None:
        if self.context.ok():
            self._warnings.warn("dropped", f"dropped a frame: {error}")


def main() -> int:
    """Run the relay."""
    make_room_for_large_messages()
    return run_node(Relay)
