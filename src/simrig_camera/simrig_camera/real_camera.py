"""The node `real_camera`: a camera device or a video file as ROS image topics."""

from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node

from simrig_camera.image_publisher import ImagePublisher
from simrig_camera.topics import REAL_CAMERA_TOPIC
from simrig_camera.video_source import VideoSource
from simrig_gazebo.pixel_formats import Frame, format_of_encoding
from simrig_ros.dds import make_room_for_large_messages
from simrig_ros.node import parameter, run_node

_BGR = format_of_encoding("bgr8")


class RealCamera(Node):
    """Publishes at the source's own rate in wall-clock time, paused simulation or not."""

    def __init__(self, **options: Any) -> None:
        super().__init__("real_camera", **options)
        source = parameter(self, "source", "/dev/video0", "A camera device or a video file.")
        topic = parameter(self, "image_topic", REAL_CAMERA_TOPIC, "The image topic.")
        self._frame_id = parameter(self, "frame_id", "real_camera", "The frame in the headers.")
        self._source = VideoSource(source)
        self._images = ImagePublisher(self, topic)
        # A device sets the pace itself. Asking more often keeps its driver's queue empty.
        rate = self._source.rate * (2 if self._source.is_live else 1)
        self.create_timer(1 / rate, self._publish, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def destroy_node(self) -> None:
        """Free the device."""
        self._source.close()
        super().destroy_node()

    def _publish(self) -> None:
        if not (self._source.is_live or self._images.has_listeners):
            return
        pixels = self._source.read()
        height, width, _ = pixels.shape
        now = self.get_clock().now().nanoseconds
        self._images.publish(Frame(now, self._frame_id, width, height, _BGR, pixels.tobytes()))


def main() -> int:
    """Run the node."""
    make_room_for_large_messages()
    return run_node(RealCamera)
